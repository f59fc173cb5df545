"""A run never replaces finished work with less, and leaves no files of its own behind."""

import json
import os
import socket

import h5py
import numpy as np
from planted import PlantedTest, planted
from program import too_large_to_emulate

WAVES = "--spacing=10 --layer=4 --sources=s.txt --receivers=r.txt --tolerance=1e-11"
SURVEY = f"helmholtz --velocity=c.npy {WAVES} --frequency=12,15 --receiver-output=d.csv"
INVERT = f"invert --velocity=start.npy {WAVES} --frequency=12,15 --observed=d.csv --output=m.npy"
INVERT += " --iterations=2"
THIRD_SOLVE = "3 reserve u.partial.npy"


class WorkTest(PlantedTest):
    def setUp(self):
        super().setUp()
        self.save("c.npy", np.random.default_rng(1).uniform(1500, 1600, (12, 10)))
        self.save("start.npy", np.full((12, 10), 1550))
        self.write("s.txt", "20 30\n50 30\n80 30\n")
        self.write("r.txt", "20 70\n90 60\n")
        self.inputs = self.files()

    def contents(self):
        """Of all files but the locks, which each run takes anew."""
        kept = (each for each in self.folder.iterdir() if each.suffix != ".lytikos-lock")
        return {each.name: each.read_bytes() for each in kept}

    def assert_unchanged(self, earlier):
        now = self.contents()
        self.assertEqual([name for name in earlier if now.get(name) != earlier[name]], [])

    def table(self, name="d.csv"):
        return np.loadtxt(self.folder / name, delimiter=",", skiprows=1)


class SecondRuns(WorkTest):
    def test_a_survey_is_resumed_unasked_and_another_is_refused(self):
        command = f"{SURVEY} --output=u.npy"
        self.kill(command, THIRD_SOLVE)
        kept, before = self.load("u.partial.npy"), self.contents()
        self.assert_refused(f"{command} --layer=5", "differs in its layer; --overwrite discards")
        self.assert_refused(f"{command} --accuracy=off", "differs in its accuracy")
        self.assert_refused(f"{command} --resume --overwrite", "--resume.*--overwrite")
        self.assert_unchanged(before)
        self.assertEqual(self.report(command)["resumed"], 2)
        np.testing.assert_array_equal(self.load("u.npy")[:2], kept)

    @too_large_to_emulate
    def test_a_resumed_survey_remembers_the_error_of_its_finished_solves(self):
        self.write("s.txt", "x z frequency real\n20 30 60 1\n20 30 12 1\n20 30 15 0\n")
        survey = "helmholtz --velocity=c.npy --spacing=10 --sources=s.txt --output=u.npy --json"
        for options, status in (
            ("", "ok"),
            ("--ppw=2.5", "ok"),
            ("--accuracy=1e-13", "inaccurate"),
        ):
            with self.subTest(options):
                whole = json.loads(self.launch(f"{survey} {options}").stdout)
                self.kill(f"{survey} {options}", THIRD_SOLVE)
                run = self.launch(f"{survey} {options}")
                resumed = json.loads(run.stdout)
                self.assertEqual((resumed["resumed"], resumed["status"]), (2, status))
                self.assertEqual(resumed["grid"], whole["grid"])
                self.assertAlmostEqual(resumed["error_estimate"] / whole["error_estimate"], 1)
                self.assertEqual("an earlier run" in run.stderr, bool(options))

    def test_a_resumed_inversion_keeps_its_refined_grids(self):
        self.report(f"{SURVEY} --frequency=60")
        command = f"{INVERT} --frequency=60 --accuracy=0.01 --iterations=3"
        command = command.replace("--layer=4", "")
        self.kill(command, "3 rename m.npy.partial")
        state = json.loads((self.folder / "m.npy.state").read_bytes().split(b"\n")[2])
        self.assertNotEqual(state["refinements"], [{"cells": 1, "layer": 1, "has_stalled": False}])
        self.assertNotIn("was refined", self.launch(command).stderr)
        resumed = self.load("m.npy")
        self.assertIn("was refined", self.launch(f"{command} --overwrite").stderr)
        np.testing.assert_allclose(resumed, self.load("m.npy"), atol=1e-4)

    def test_overwrite_starts_a_survey_anew(self):
        command = f"{SURVEY} --output=u.npy"
        self.report(f"{command} --frequency=9")
        expected = self.load("u.npy")
        for killed in (command, f"{command} --frequency=9"):
            self.kill(killed, THIRD_SOLVE)
            self.assertNotIn("resumed", self.report(f"{command} --frequency=9 --overwrite"))
            np.testing.assert_allclose(self.load("u.npy"), expected, atol=1e-10)
            self.assertEqual(self.files() - self.inputs, {"u.npy", "d.csv"})

    def test_an_inversion_is_resumed_unasked_and_another_is_refused(self):
        self.report(SURVEY)
        self.kill(INVERT, "3 rename m.npy.partial")
        before = (self.folder / "m.npy.state").read_bytes()
        self.assert_refused(f"{INVERT} --smoothing=1", "its smoothing; --overwrite discards")
        self.assert_refused(f"{INVERT} --iterations=3", "iterations;.*--resume goes on from it")
        self.assertEqual((self.folder / "m.npy.state").read_bytes(), before)
        self.assertEqual(self.report(INVERT)["resumed"], 2)
        resumed = self.load("m.npy")
        self.assertNotIn("resumed", self.report(f"{INVERT} --overwrite"))
        np.testing.assert_allclose(resumed, self.load("m.npy"), atol=1e-4)

    def test_two_runs_cannot_write_one_output(self):
        self.report(SURVEY)
        for command, at, other, name in (
            (INVERT, "2 rename m.npy.state", "--smoothing=1 --overwrite", "m.npy"),
            (f"{SURVEY} --output=u.npy", THIRD_SOLVE, "--layer=5 --overwrite", "u.npy"),
            ("lu --n=5 --output=x.npy", "1 rename x.npy", "--n=6", "x.npy"),
        ):
            with self.subTest(name):
                with self.stopped(command, at) as first:
                    before = self.contents()
                    cause = f"another run is writing {name}: process {first.pid} on "
                    self.assert_refused(f"{command} {other}", cause)
                    self.assert_unchanged(before)
                self.assertIn(name, self.files())
                self.assertNotIn(f"{name}.lytikos-lock", self.files())


class FailedSolves(WorkTest):
    def test_a_sparse_iterate_takes_another_name(self):
        entries = "".join(f"{k} {k} 2\n{k} {k - 1} -1\n" for k in range(2, 51))
        banner = "%%MatrixMarket matrix coordinate real symmetric"
        self.write("a.mtx", f"{banner}\n50 50 99\n1 1 2\n{entries}")
        command = "sparse --matrix=a.mtx --method=cocg --preconditioner=none --output=x.npy"
        self.report(command)
        good = self.load("x.npy")
        result = self.launch(f"{command} --max-iterations=2", ranks=2)
        self.assertEqual(result.returncode, 1, result)
        self.assertIn("the last iterate is in x.failed.npy", result.stderr)
        np.testing.assert_array_equal(self.load("x.npy"), good)
        self.assertEqual(self.load("x.failed.npy").shape, good.shape)

    def test_the_results_of_a_survey_take_other_names(self):
        for name, made in (("u.npy", {"u.failed.npy"}), ("u.h5", {"u.failed.h5", "u.failed.xdmf"})):
            with self.subTest(name):
                self.keep_only(self.inputs)
                command = f"{SURVEY} --output={name} --method=bicgstab"
                self.report(command)
                good = self.contents()
                result = self.launch(f"{command} --max-iterations=1")
                self.assertEqual(result.returncode, 1, result)
                self.assertRegex(result.stderr, "a solve has failed.* are in u.failed")
                self.assertEqual(self.files() - set(good), made | {"d.failed.csv"})
                self.assert_unchanged(good)
                self.assertEqual(self.table("d.failed.csv").shape, self.table().shape)
        self.assertIn(">u.failed.h5:", (self.folder / "u.failed.xdmf").read_text())

    def test_an_inversion_keeps_the_earlier_model_and_gradient(self):
        self.report(SURVEY)
        command = f"{INVERT} --gradient=g.npy"
        self.report(command)
        good = self.contents()
        command += " --overwrite --method=bicgstab --preconditioner=none --max-iterations=1"
        for options in ("", "--iterations=0"):
            result = self.launch(f"{command} {options}", ranks=2)
            self.assertEqual(result.returncode, 1, result)
            self.assertIn("its gradient is in g.failed.npy", result.stderr)
            self.assert_unchanged(good)
            self.assertEqual(self.load("g.failed.npy").shape, (12, 10))
        stages = self.report(command, status="not-converged")["stages"]
        self.assertEqual([each["ended"] for each in stages], ["failed"])


class Groups(WorkTest):
    def test_each_solve_is_kept_as_it_ends(self):
        command = f"{SURVEY} --history=h.csv --method=direct --block=1"
        self.report(command)
        expected = self.table()
        for ranks in (1, 2):
            with self.subTest(ranks=ranks):
                self.keep_only(self.inputs)
                # The journal is cut to its length twice as it is begun, and then in each round.
                self.kill(f"{command} --groups=2", "5 truncate d.csv.journal", ranks=2)
                report = self.report(f"{command} --groups={ranks}", ranks)
                self.assertEqual(report["resumed"], 4)
                self.assertEqual(
                    [each["frequency"] for each in report["solves"]], 3 * [12] + 3 * [15]
                )
                np.testing.assert_allclose(self.table(), expected, atol=1e-10)
                self.assertEqual(np.unique(self.table("h.csv")[:, 0]).tolist(), list(range(6)))
                self.assertEqual(self.files() - self.inputs, {"d.csv", "h.csv"})


class Leftovers(WorkTest):
    def test_the_next_run_removes_those_of_runs_that_have_ended(self):
        others = {f"x.npy.partial-{os.getpid()}", "x.npy.partial-notes", "y.npy.partial-4999999"}
        for name in others:
            self.write(name, "not to be removed")
        self.kill("lu --n=5 --output=x.npy", "1 rename x.npy")
        self.assertEqual(len(list(self.folder.glob("x.npy.partial-*"))), 3)
        self.report("lu --n=5 --output=x.npy")
        self.assertEqual(self.files() - self.inputs, others | {"x.npy"})


class WithoutFileLocks(WorkTest):
    def test_hdf5_files_are_written_and_read(self):
        self.report(f"{SURVEY} --output=u.npy")
        self.report(f"{SURVEY} --output=u.h5", variables=planted("no-flock"))
        with h5py.File(self.folder / "u.h5", "r") as file:
            found = file["solve_5/real"][:, 0].T
        np.testing.assert_allclose(found, self.load("u.npy")[5].real, atol=1e-10)
        self.save("a.npy", np.diag([2.0, 4]))
        self.save("b.npy", [2.0, 8])
        for options in ("--matrix=a.npy --save-factor=f.h5", "--factor=f.h5 --output=x.npy"):
            self.report(f"lu --rhs=b.npy {options}", variables=planted("no-flock"))
        self.assertEqual(self.load("x.npy").tolist(), [1, 2])

    def test_a_living_run_keeps_its_output_and_a_dead_one_does_not(self):
        command = "lu --n=5 --output=x.npy"
        with self.stopped(command, "1 rename x.npy") as first:
            second = self.launch(command, variables=planted("no-flock"))
        self.assertEqual(second.returncode, 2, second)
        self.assertIn(f"another run is writing x.npy: process {first.pid}", second.stderr)
        self.write("x.npy.lytikos-lock", f"{socket.gethostname()} {first.pid}\n")
        self.report(command, variables=planted("no-flock"))
        self.assertEqual(self.files() - self.inputs, {"x.npy"})
