"""A run that is killed at any change of its files goes on from there, and loses nothing.

These tests take a sample of the changes. With LYTIKOS_EVERY_KILL_POINT=1 they take each, which
needs some minutes.
"""

import os
import shutil
import tempfile

import h5py
import numpy as np
from planted import PlantedTest
from program import too_large_to_emulate

TAKES_EVERY_POINT = os.environ.get("LYTIKOS_EVERY_KILL_POINT") == "1"
SHOTS = 9  # the ninth name splits a node of HDF5's index
WAVES = "--spacing=10 --layer=4 --sources=s.txt --receivers=r.txt --tolerance=1e-11"
SURVEY = f"helmholtz --velocity=c.npy {WAVES} --frequency=15 --receiver-output=d.csv"
INPUTS = {"c.npy", "s.txt", "r.txt"}


@too_large_to_emulate
class KillPoints(PlantedTest):
    def setUp(self):
        super().setUp()
        self.save("c.npy", np.random.default_rng(1).uniform(1500, 1600, (12, 10)))
        self.write("s.txt", "".join(f"{10 + 8 * k} 30\n" for k in range(SHOTS)))
        self.write("r.txt", "20 70\n90 60\n")

    def points(self, changes, count, also=()):
        """Changes by their numbers from 1: about `count` from all over the run, and `also`."""
        every = range(1, len(changes) + 1)
        return every if TAKES_EVERY_POINT else sorted({*every[:: -len(every) // count], *also})

    def results(self, name):
        table = np.loadtxt(self.folder / "d.csv", delimiter=",", skiprows=1)
        if name.endswith(".npy"):
            return self.load(name), table
        with h5py.File(self.folder / name, "r") as file:
            self.assertEqual(set(file), {f"solve_{k}" for k in range(SHOTS)})
            self.assertEqual(file.attrs["spacing"].tolist(), [10, 10])
            groups = [file[f"solve_{k}"] for k in range(SHOTS)]
            self.assertEqual([g.attrs["sources"][0, 0] for g in groups], list(range(10, 82, 8)))
            return np.array([g["real"][()] + 1j * g["imag"][()] for g in groups]), table

    def whole_run(self, name):
        """Returns the command and its changes, and notes what it leaves."""
        command = f"{SURVEY} --output={name}"
        changes = self.changes(command)
        self.expected, self.left = self.results(name), self.files()
        return command, changes

    def assert_resumes(self, command, name):
        journal = self.folder / f"{name}.journal"
        listed = journal.read_text().count("\nsolve ") if journal.exists() else 0
        self.assertEqual(self.report(command).get("resumed", 0), listed)
        for found, expected in zip(self.results(name), self.expected):
            np.testing.assert_allclose(found, expected, atol=1e-10)
        self.assertEqual(self.files(), self.left)

    def assert_each_resumes(self, command, name, changes, points):
        for point in points:
            with self.subTest(point=point, change=changes[point - 1]):
                self.keep_only(INPUTS)
                self.kill(command, point)
                self.assert_resumes(command, name)

    def naming_of_the_last_solve(self, changes):
        """The changes of an HDF5 file while its index is not to be trusted."""
        first, last = (
            len(changes) - changes[::-1].index(f"{kind} u.partial.h5.groups")
            for kind in ("write", "remove")
        )
        self.assertGreater(last - first, 6)
        return range(first + 1, last + 1)

    def test_a_survey_in_hdf5(self):
        command, changes = self.whole_run("u.h5")
        naming = self.naming_of_the_last_solve(changes)[-8:]
        self.assert_each_resumes(command, "u.h5", changes, self.points(changes, 4, naming))

    def test_the_repair_of_an_hdf5_file(self):
        command, changes = self.whole_run("u.h5")
        self.keep_only(INPUTS)
        self.kill(command, self.naming_of_the_last_solve(changes)[-4])
        with tempfile.TemporaryDirectory() as spoilt:
            shutil.copytree(self.folder, spoilt, dirs_exist_ok=True)
            changes = self.changes(command)
            renaming = changes.index("rename u.partial.h5.mended") + 1
            for point in self.points(changes, 2, [renaming - 3, renaming - 1, renaming]):
                with self.subTest(point=point, change=changes[point - 1]):
                    self.keep_only([])
                    shutil.copytree(spoilt, self.folder, dirs_exist_ok=True)
                    self.kill(command, point)
                    self.assert_resumes(command, "u.h5")

    def test_a_survey_in_npy(self):
        command, changes = self.whole_run("u.npy")
        between_renamings = changes.index("rename d.partial.csv") + 1
        points = self.points(changes, 3, [between_renamings])
        self.assert_each_resumes(command, "u.npy", changes, points)

    def test_an_inversion(self):
        self.report(f"{SURVEY} --frequency=10,15")
        self.save("start.npy", np.full((12, 10), 1550))
        inputs = self.files()
        command = f"invert --velocity=start.npy {WAVES} --frequency=10,15 --observed=d.csv"
        command += " --iterations=2 --output=m.npy --history=h.csv"
        changes = self.changes(command)
        model, left = self.load("m.npy"), self.files()
        self.assertGreater(abs(model - 1550).max(), 1)
        for point in self.points(changes, 3):
            with self.subTest(point=point, change=changes[point - 1]):
                self.keep_only(inputs)
                self.kill(command, point)
                states = sum(c.startswith("rename m.npy.state") for c in changes[: point - 1])
                # Each stage stores its start and two iterations.
                self.assertEqual(self.report(command).get("resumed", 0), 2 * states // 3)
                np.testing.assert_allclose(self.load("m.npy"), model, atol=1e-4)
                self.assertEqual(self.files(), left)
