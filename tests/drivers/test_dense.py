"""lu and cholesky, with NumPy as the judge."""

import contextlib
import json
import os
import pty
import re

import numpy as np
from program import ProgramTest

TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
SOLVERS = ("lu", "cholesky")
FILES = "--matrix=a.npy --rhs=b.npy --output=x.npy"


def random(shape, scalar="d", seed=0):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, *shape))
    return (real + 1j * imaginary if scalar in "cz" else real).astype(TYPES[scalar])


def matrix(solver, n, scalar="d", condition=100.0):
    wide = "z" if scalar in "cz" else "d"
    left, right = (np.linalg.qr(random((n, n), wide, seed))[0] for seed in (1, 2))
    other = left if solver == "cholesky" else right
    return (left * np.geomspace(1, 1 / condition, n) @ other.conj().T).astype(TYPES[scalar])


class DenseTest(ProgramTest):
    def solve(self, command, a, b, ranks=1):
        """Checks the solution by LAPACK's ratio, and returns the report."""
        self.save("a.npy", a)
        self.save("b.npy", b)
        report = self.report(f"{command} {FILES}", ranks)
        x = self.load("x.npy")
        self.assertEqual((x.shape, x.dtype), (b.shape, TYPES[report["scalar"]]))
        a, compact_x = a.astype(complex), x.astype(complex)
        scale = np.linalg.norm(a, 1) * abs(compact_x).sum(0) * np.finfo(x.dtype).eps / 2
        self.assertLess(np.max(abs(b - a @ compact_x).sum(0) / scale), 30)
        return report


class Solutions(DenseTest):
    def test_each_scalar_type_follows_the_file(self):
        for solver in SOLVERS:
            for scalar, ranks, grid in zip("sdcz", (1, 6, 3, 4), ("1x1", "2x3", "3x1", "2x2")):
                with self.subTest(solver=solver, scalar=scalar):
                    a, b = matrix(solver, 53, scalar), random((53, 11), scalar)
                    command = f"{solver} --grid={grid} --block=8 --condition"
                    report = self.solve(command, a, b, ranks)
                    self.assertEqual((report["scalar"], report["grid"]), (scalar, grid))
                    a = a.astype(complex)
                    error = report["log_determinant"] - np.linalg.slogdet(a)[1]
                    self.assertLess(abs(error), 1e4 * np.finfo(b.dtype).eps)
                    self.assertLess(abs(np.log10(report["rcond"] * np.linalg.cond(a, 1).real)), 1)

    def test_each_schedule_and_route(self):
        for solver in SOLVERS:
            for pipeline, more in [
                ("none", "--transport=staged"),
                ("lookahead", "--panel=host"),
                ("chunked", "--broadcast=tree"),
                ("split", "--broadcast=ring"),
            ]:
                command = f"{solver} --grid=2x2 --block=8 --pipeline={pipeline} {more}"
                report = self.solve(command, matrix(solver, 70), random((70,)), 4)
                self.assertEqual((report["pipeline"], report["block"]), (pipeline, 8))

    def test_the_residual_is_hpls(self):
        # In single precision, rounding in a product is as large as the residual itself.
        a, b = matrix("lu", 200, "s"), random((200,), "s")
        report = self.solve("lu", a, b, 2)
        a, x = a.astype(float), self.load("x.npy").astype(float)
        scale = 2.0**-24 * (np.linalg.norm(a, np.inf) * abs(x).max() + abs(b).max()) * 200
        self.assertLess(abs(np.log(report["residual"] * scale / abs(a @ x - b).max())), np.log(3))

    def test_generated_problems_do_not_depend_on_the_grid(self):
        known = 1 + np.add.outer(np.arange(90), np.arange(3)) % 7
        for solver in SOLVERS:
            command = f"{solver} --n=90 --nrhs=3 --scalar=z --output=x.npy"
            alone = self.report(command)
            spread = self.report(command + " --grid=3x2 --block=7", 6)
            self.assertAlmostEqual(alone["log_determinant"], spread["log_determinant"], places=9)
            np.testing.assert_allclose(self.load("x.npy"), known, atol=1e-10)

    def test_many_right_hand_sides_off_one_rank(self):
        for grid in ("2x1", "1x2"):
            self.report(f"lu --n=1000 --block=200 --nrhs=500 --grid={grid}", 2)

    def test_ranks_that_own_nothing(self):
        for solver in SOLVERS:
            for n, count in [(3, 1), (1, 2), (0, 1), (5, 0)]:
                command = f"{solver} --n={n} --nrhs={count} --block=4 --grid=2x3 --output=x.npy"
                self.report(command, 6)
                self.assertEqual(self.load("x.npy").shape, (n,) if count == 1 else (n, count))


class MixedPrecision(DenseTest):
    def test_reaches_double_precision_at_any_condition(self):
        for solver, scalar in [("lu", "d"), ("cholesky", "z")]:
            for condition in (1e1, 1e8, 1e14):
                a, b = matrix(solver, 120, scalar, condition), random((120, 2), scalar)
                report = self.solve(f"{solver} --precision=mixed --block=16", a, b, 2)
                if condition == 1e1:
                    self.assertNotIn("fallback", report)
                    self.assertGreater(report["refinements"], 0)

    def test_says_when_it_falls_back(self):
        a = np.array([[1, 1], [1, 1 + 1e-12]])
        self.assertIn("single", self.solve("lu --precision=mixed", a, np.ones(2))["fallback"])

    def test_entries_beyond_single_precision(self):
        for scale in (1e-200, 1e200):
            self.solve("lu --precision=mixed", scale * matrix("lu", 40), random((40,)))


class Failures(ProgramTest):
    def fail_on(self, command, a, status):
        self.save("a.npy", a)
        self.write("x.npy", "earlier")
        options = "--matrix=a.npy --output=x.npy --block=4 --grid=2x2"
        report = self.report(f"{command} {options}", 4, status)
        self.assertEqual((self.folder / "x.npy").read_text(), "earlier")
        self.assertIsNone(report["residual"])
        return report

    def test_a_zero_column_is_counted_from_one(self):
        for column, precision in [(0, "full"), (5, "mixed"), (17, "full")]:
            a = matrix("lu", 18)
            a[:, column] = 0
            report = self.fail_on(f"lu --condition --precision={precision}", a, "singular")
            self.assertEqual((report["column"], report["rcond"]), (column + 1, 0))

    def test_an_indefinite_last_block(self):
        a = matrix("cholesky", 18)
        a[17, 17] = -1
        self.assertEqual(self.fail_on("cholesky", a, "not-positive-definite")["column"], 18)

    def test_an_entry_that_is_not_finite(self):
        for solver in SOLVERS:
            for place, value in [((17, 17), np.nan), ((13, 6), np.inf), ((6, 13), np.nan)]:
                a = matrix(solver, 18)
                a[place] = value
                report = self.fail_on(f"{solver} --condition", a, "not-finite")
                self.assertEqual(report["column"], 1 + (place[1] if solver == "lu" else min(place)))
                self.assertIsNone(report["rcond"])

    def test_a_right_hand_side_that_is_not_finite(self):
        self.save("b.npy", np.array([1, np.nan, 3]))
        for precision in ("full", "mixed"):
            self.report(f"lu --n=3 --rhs=b.npy --precision={precision}", 2, "not-finite")

    def test_growth_fails_the_check_unless_the_answer_is_refined(self):
        a = np.eye(70) - 0.99 * np.tri(70, k=-1)
        a[:, -1] = 1
        self.save("a.npy", a)
        self.save("b.npy", random((70,)))
        self.assertGreater(self.report(f"lu {FILES} --refine=off", 2, "inaccurate")["residual"], 16)
        self.assertFalse((self.folder / "x.npy").exists())
        self.assertGreater(self.report(f"lu {FILES}", 2)["refinements"], 0)

    def test_cholesky_refuses_what_is_not_hermitian(self):
        a = matrix("cholesky", 18)
        a[0, 0], a[6, 13] = 1e30, a[6, 13] + 1e-4
        self.save("a.npy", a)
        self.assert_refused("cholesky --matrix=a.npy --block=4", "not symmetric.*14.*7", 4)
        self.save("a.npy", np.array([[2, 1j], [1j, 2]]))
        self.assert_refused("cholesky --matrix=a.npy", "not Hermitian")

    def test_too_large_a_problem_is_refused_at_once(self):
        size = r"7\d\d" if self.memories(2) == 1 else r"36\d"
        self.assert_refused("lu --n=10000000", rf"needs {size}\.?\d* TiB .* are available", 2)
        self.assert_refused("lu --n=10000000 --precision=mixed", r"needs 1\.4\d* PiB")
        self.assert_refused("cholesky --n=100000 --nrhs=2000000000", "too large")


class Observation(ProgramTest):
    def test_the_timeline_has_each_ranks_phases_on_one_clock(self):
        report = self.report("lu --n=600 --block=64 --grid=1x2 --timeline=t.json", 2)
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        named = {(each["pid"], each["tid"]) for each in events if each["name"] == "thread_name"}
        lanes = {}
        for span in (each for each in events if each["ph"] == "X"):
            lanes.setdefault((span["pid"], span["tid"]), []).append(span)
        self.assertEqual(set(lanes), named)
        for spans in lanes.values():
            edges = [edge for span in spans for edge in (span["ts"], span["ts"] + span["dur"])]
            self.assertGreater(np.diff([0, *edges, 1e6 * report["seconds"]]).min(), -0.01)
        for rank in (0, 1):
            phases = {each["name"] for each in events if each["pid"] == rank}
            self.assertLessEqual({"panel", "update", "wait for panel", "solve"}, phases)
        self.assertTrue(0 < report["share_outside_gemm"] < 1)

    def test_the_table_for_people(self):
        result = self.launch("cholesky --n=50")
        self.assertRegex(result.stdout, r"(?s)\Astatus +ok\n.*\ngflops +\d.*\nresidual +\d")
        self.assertNotIn("left", result.stderr)

    def test_progress_shows_on_a_terminal(self):
        for ranks in (1, 2):
            self.assertRegex(self.shown_on_terminal(ranks), rb"factoring: \d+%, \d+:\d\d left")

    def shown_on_terminal(self, ranks):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        os.set_blocking(screen, False)
        n, shown = 500, b""
        while b"%" not in shown:  # until the run lasts long enough to need a line
            n *= 2
            report = self.launch(f"lu --n={n} --block=16", ranks, stderr=terminal).stdout
            with contextlib.suppress(BlockingIOError):
                shown = os.read(screen, 65536)
            if float(re.search(r"seconds +(\S+)", report)[1]) > 2:
                break
        return shown
