"""The files that releases stored open, and their commands give what they gave."""

import json
import shutil

import h5py
import numpy as np
import scipy.io
from program import REPOSITORY, ProgramTest

RELEASE = REPOSITORY / "tests/release/8a7c962"
SURVEY = (
    "helmholtz --parameters=survey.yaml --receiver-output=data.csv --stencil=7 --absorber=sponge"
)


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def keys(report):
    """With those of the objects in its lists."""
    lists = [value for value in report.values() if isinstance(value, list)]
    return set(report) | {key for each in lists if isinstance(each[0], dict) for key in each[0]}


class Release8a7c962(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)

    def test_reports_keep_their_keys_and_words(self):
        shutil.copy(RELEASE / "machine-1.yaml", self.folder / "machine.yaml")
        for command in (
            "lu --parameters=dense.xml",
            "cholesky --parameters=dense.xml",
            "sparse --matrix=a.mtx --rhs=b.npy --method=cocg",
            f"{SURVEY} --method=cocg",
            "allreduce --topology=topology.yaml --bytes=64",
            "plan --machine=machine.yaml --solver=helmholtz",
        ):
            with self.subTest(command):
                then = json.loads((RELEASE / f"{command.split()[0]}.json").read_text())
                now = self.report(command)
                self.assertLessEqual(keys(then), keys(now))
                for key in {"n", "scalar", "method", "layer", "schedule", "steps"} & set(then):
                    self.assertEqual(now[key], then[key])
                for key in {"rcond", "log_determinant"} & set(then):
                    self.assertAlmostEqual(now[key], then[key])

    def test_stored_solutions_are_read_and_written_alike(self):
        stored = np.load(RELEASE / "x.npy")
        self.save("one.npy", np.eye(3))
        for name in ("x.npy", "x.mtx"):
            self.report(f"lu --matrix=one.npy --rhs={name} --output=again.npy", ranks=2)
            np.testing.assert_allclose(self.load("again.npy"), stored, atol=1e-14)
        self.report("cholesky --parameters=dense.xml --output=x.mtx")
        np.testing.assert_allclose(scipy.io.mmread(self.folder / "x.mtx"), stored, atol=1e-14)

    def test_a_survey_gives_the_stored_fields(self):
        """That release spread the source at x = 30.5 by cubic weights, which are spelt out here."""
        nodes = np.arange(20, 60, 10)
        weights = np.polyval(np.polyfit(nodes - 30, np.eye(4), 3), 0.5)
        spread = [(1, x, 10, 0, weight) for x, weight in zip(nodes, weights)]
        sources = [(1, 20, 10, 1, 0), *spread, (2, 60, 40, 2, 0)]
        np.savetxt(self.folder / "sources.csv", sources, header="shot x z real imag")
        self.report(f"{SURVEY} --output=u.npy", ranks=2)
        np.testing.assert_allclose(self.load("u.npy"), np.load(RELEASE / "u.npy"), atol=1e-10)
        self.report(f"{SURVEY} --output=u.h5", ranks=3)
        with h5py.File(self.folder / "u.h5", "r") as now, h5py.File(RELEASE / "u.h5", "r") as then:
            self.assertEqual(list(now), list(then))
            for name in (f"{group}/{part}" for group in then for part in ("real", "imag")):
                np.testing.assert_allclose(now[name], then[name], atol=1e-10)

        now, then = table(self.folder / "data.csv"), table(RELEASE / "data.csv")
        self.assertEqual(now.dtype.names, then.dtype.names)
        places = list(then.dtype.names[:-2])
        self.assertEqual(now[places].tolist(), then[places].tolist())
        on_a_node = then["receiver"] == 0  # the other one was read by cubic weights too
        np.testing.assert_allclose(now[on_a_node].tolist(), then[on_a_node].tolist(), atol=1e-10)


class Journals(ProgramTest):
    def test_one_of_version_1_is_resumed(self):
        stored = REPOSITORY / "tests/release/538a107/survey-journal-1"
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)
        self.report(f"{SURVEY} --output=u.npy")
        fields, data = self.load("u.npy"), table(self.folder / "data.csv")
        fields[:2], data[:4] = np.load(stored / "u.partial.npy"), table(stored / "data.partial.csv")
        shutil.copytree(stored, self.folder, dirs_exist_ok=True)
        self.assertEqual(self.report(f"{SURVEY} --output=u.npy --resume")["resumed"], 2)
        np.testing.assert_allclose(self.load("u.npy"), fields, atol=1e-10)
        found = table(self.folder / "data.csv")
        np.testing.assert_allclose(found.tolist(), data.tolist(), atol=1e-10)

    def test_one_of_version_2_is_resumed(self):
        """Two groups wrote it. Solve 2 has waited for its turn, and solve 6 still does."""
        stored = REPOSITORY / "tests/samples/survey-journal-2"
        shutil.copytree(stored, self.folder, dirs_exist_ok=True)
        command = "helmholtz --velocity=c.npy --spacing=10 --frequency=9,11,13,15 --sources=s.txt"
        command += " --receivers=r.txt --layer=4 --stencil=7 --absorber=sponge --method=direct"
        command += " --tolerance=1e-12"
        report = self.report(f"{command} --receiver-output=d.csv --history=h.csv")
        self.assertEqual(report["resumed"], 6)
        self.assertEqual(report["solves"][6]["residual"], 1.7902818377440326e-15)
        self.report(f"{command} --receiver-output=whole.csv")
        found, whole = (table(self.folder / name).tolist() for name in ("d.csv", "whole.csv"))
        np.testing.assert_allclose(found, whole, atol=1e-10)
        history = table(self.folder / "h.csv")
        self.assertEqual(history["solve"][history["iteration"] == 0].tolist(), list(range(8)))
