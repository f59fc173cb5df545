"""The files that releases stored open, and their commands give what they gave."""

import json
import shutil

import h5py
import numpy as np
import scipy.io
from program import REPOSITORY, ProgramTest

RELEASE = REPOSITORY / "tests/release/8a7c962"
SAMPLES = REPOSITORY / "tests/samples"
SURVEY = (
    "helmholtz --parameters=survey.yaml --receiver-output=data.csv --stencil=7 --absorber=sponge"
)


def keys(report):
    """With those of the objects in its lists."""
    lists = [value for value in report.values() if isinstance(value, list)]
    return set(report) | {key for each in lists if isinstance(each[0], dict) for key in each[0]}


class Release8a7c962(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)

    def assert_same_table(self):
        tables = [
            np.genfromtxt(each / "data.csv", delimiter=",", names=True)
            for each in (self.folder, RELEASE)
        ]
        self.assertEqual(tables[0].dtype.names, tables[1].dtype.names)
        np.testing.assert_allclose(tables[0].tolist(), tables[1].tolist(), atol=1e-10)

    def test_reports_keep_their_keys_and_words(self):
        shutil.copy(SAMPLES / "machine-1.yaml", self.folder / "machine.yaml")
        for command in (
            "lu --parameters=dense.xml",
            "cholesky --parameters=dense.xml",
            "sparse --matrix=a.mtx --rhs=b.npy",
            SURVEY,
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
        self.report(f"{SURVEY} --output=u.npy", ranks=2)
        np.testing.assert_allclose(self.load("u.npy"), np.load(RELEASE / "u.npy"), atol=1e-10)
        self.assert_same_table()
        self.report(f"{SURVEY} --output=u.h5", ranks=3)
        with h5py.File(self.folder / "u.h5", "r") as now, h5py.File(RELEASE / "u.h5", "r") as then:
            self.assertEqual(list(now), list(then))
            for name in (f"{group}/{part}" for group in then for part in ("real", "imag")):
                np.testing.assert_allclose(now[name], then[name], atol=1e-10)

    def test_a_journal_of_version_1_is_resumed(self):
        shutil.copytree(SAMPLES / "survey-journal-1", self.folder, dirs_exist_ok=True)
        self.assertEqual(self.report(f"{SURVEY} --output=u.npy --resume")["resumed"], 2)
        np.testing.assert_allclose(self.load("u.npy"), np.load(RELEASE / "u.npy"), atol=1e-10)
        self.assert_same_table()
