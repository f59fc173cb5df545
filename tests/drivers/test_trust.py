"""`ok` means an answer that can be used: singular and badly scaled systems, against exact ones."""

import json
import re

import numpy as np
import scipy.io
import scipy.linalg
import scipy.sparse
from program import ProgramTest

FILES = "--matrix=a.npy --rhs=b.npy --output=x.npy"
RANDOM = np.random.default_rng(5)


def laplacian(n):
    return 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)


def with_free_ends(*sizes):
    """A Laplacian with Neumann ends and uneven weights, which is singular but for rounding."""
    edges = abs(scipy.sparse.kronsum(*[laplacian(n) for n in sizes]).toarray())
    edges = np.triu(edges * RANDOM.uniform(0.5, 1.5, edges.shape), 1)
    return np.diag((edges + edges.T).sum(1)) - edges - edges.T


def wild(n, decades):
    return 10 ** RANDOM.uniform(-decades, decades, n)


class TrustTest(ProgramTest):
    def setUp(self):
        super().setUp()
        RANDOM.bit_generator.state = np.random.default_rng(5).bit_generator.state

    def run_on(self, command, a, b, ranks=1):
        """The report, and the warnings."""
        self.save("a.npy", a)
        self.save("b.npy", b)
        result = self.launch(f"{command} {FILES} --json", ranks)
        report = json.loads(result.stdout)
        self.assertEqual(result.returncode, int(report["status"] != "ok"))
        return report, re.findall(r"^warning: (?!a breakdown).*", result.stderr, re.M)

    def solve(self, command, a, b, ranks=1):
        report, warnings = self.run_on(command, a, b, ranks)
        self.assertEqual((report["status"], warnings), ("ok", []), report)
        return self.load("x.npy")


class Singular(TrustTest):
    def test_a_system_without_a_solution(self):
        counting = np.arange(1.0, 10).reshape(3, 3)
        low_rank = RANDOM.normal(size=(300, 299)) @ RANDOM.normal(size=(299, 300))
        free = with_free_ends(30, 25)
        scaled = wild(750, 20)[:, None] * free
        for name, a in [("1 to 9", counting), ("rank", low_rank), ("free", free), ("rows", scaled)]:
            b = abs(a).max(1) * (np.arange(len(a)) == 0)
            for command in ("lu", "lu --precision=mixed", "lu --refine=off", "lu --scalar=c"):
                if (name, command) in (("rows", "lu --scalar=c"), ("rank", "lu --scalar=c")):
                    continue  # beyond its range; and no nearer to singular than any of that size
                with self.subTest(name, command=command):
                    self.assertEqual(self.run_on(command, a, b, 2)[0]["status"], "singular")
        for _ in range(6):
            a = wild(750, 20)[:, None] * free * wild(750, 20)
            status = self.run_on("lu", a, a[:, 0].clip(0))[0]["status"]
            self.assertIn(status, ("singular", "inaccurate"))
        report, _ = self.run_on("cholesky", free, np.ones(750))
        self.assertIn(report["status"], ("singular", "not-positive-definite"))
        self.assertFalse((self.folder / "x.npy").exists())

    def test_an_answer_that_solves_the_system_stays_with_a_warning(self):
        hilbert = scipy.linalg.hilbert(13)
        for command in ("lu", "lu --precision=mixed", "lu --refine=off"):
            report, warnings = self.run_on(command, hilbert, hilbert.sum(1))
            self.assertEqual(report["status"], "ok")
            self.assertLess(report["rcond"], 2**-53)
            self.assertRegex("".join(warnings), "singular to working precision")

    def test_a_huge_answer_that_is_sure_is_no_failure(self):
        x = self.solve("lu", np.eye(90) - 2 * np.eye(90, k=1), np.eye(90)[-1])
        np.testing.assert_array_equal(x, 2.0 ** np.arange(89, -1, -1))

    def test_the_bounds_hold_and_are_not_idle(self):
        a, exact = scipy.linalg.pascal(12).astype(float), RANDOM.integers(-9, 9, (12, 3))
        for command in ("lu", "cholesky", "cholesky --precision=mixed"):
            report, _ = self.run_on(command, a, a @ exact, 2)
            errors = abs(self.load("x.npy") - exact).max(0) / abs(exact).max(0)
            np.testing.assert_array_less(errors, report["forward_errors"])
            self.assertLess(report["forward_error"], 1e-3)
            self.assertLess(max(report["backward_errors"]), 1e-15)


class Scaling(TrustTest):
    def test_penalties_on_the_diagonal(self):
        for penalty in (1e10, 1e30, 1e100):
            a, b = laplacian(50), np.zeros(50)
            a[0, 0] = a[-1, -1] = penalty
            b[0], b[-1] = penalty, 2 * penalty
            for command, error in [
                ("lu --precision=mixed", 1e-13),
                ("cholesky --precision=mixed", 1e-13),
                ("sparse", 1e-4),
                ("sparse --method=bicg --preconditioner=none", 1e-4),
                ("sparse --method=bicgstab", 1e-3),
            ]:
                with self.subTest(penalty=penalty, command=command):
                    x = self.solve(command, a, b, 2)
                    np.testing.assert_allclose(x, np.linspace(1, 2, 50), rtol=error + 2 / penalty)

    def test_three_rows_of_very_different_size(self):
        a = np.array([[1e10, -1, 0], [-1, 2, -1], [0, -1, 1e10]])
        np.testing.assert_allclose(self.solve("sparse", a, [1e10, 0, 2e10]), [1, 1.5, 2], 1e-6)

    def test_rows_columns_or_both(self):
        n = 120
        banded = laplacian(n) + np.eye(n) / 2
        full = RANDOM.normal(size=(n, n)) + 30 * np.eye(n)
        exact, one, left, right = RANDOM.uniform(1, 2, n), np.ones(n), wild(n, 12), wild(n, 12)
        graded, spike = np.geomspace(1e-20, 1e20, n), np.where(np.arange(n) == 60, 1e25, 1)
        for name, rows, columns in [
            ("rows", left, one),
            ("graded rows", graded, one),
            ("columns", one, right),
            ("one column", one, spike),
            ("both", left, right),
            ("symmetric", left, left),
        ]:
            for core in (banded, full):
                a, b = rows[:, None] * core * columns, rows * (core @ exact)
                commands = {"lu": 1e-12, "lu --precision=mixed": 1e-12}
                commands["sparse --tolerance=1e-10"] = 1e-6
                if name == "symmetric" and core is banded:
                    commands["cholesky --precision=mixed"] = 1e-12
                for command, error in commands.items():
                    with self.subTest(name, banded=core is banded, command=command):
                        np.testing.assert_allclose(
                            self.solve(command, a, b) * columns, exact, error
                        )

    def test_huge_rows_whose_right_side_is_zero(self):
        a, b = laplacian(40) + np.eye(40), np.eye(40)[0]
        exact = np.linalg.solve(a, b)
        a[5:9] *= 1e18
        np.testing.assert_allclose(self.solve("sparse", a, b, 3), exact, atol=1e-5)


class Covariances(TrustTest):
    def test_symmetry_to_the_digits_that_were_saved(self):
        t = np.linspace(0, 9, 30)
        a = 40 * np.exp(-(np.subtract.outer(t, t) ** 2)) + np.eye(30)
        for gap in (1e-9, 1e-7, 1e-6):
            off = a.copy()
            off[3, 7] += 41 * gap
            report, (warning,) = self.run_on("cholesky --block=4", off, t, 3)
            self.assertEqual(report["status"], "ok")
            self.assertIn(f"mirror image is {41 * gap:.2g}, in row 8, column 4", warning)
            np.testing.assert_allclose(self.load("x.npy"), np.linalg.solve(a, t), atol=1e-10)
            scipy.io.mmwrite(self.folder / "a.mtx", off, symmetry="general")
            result = self.launch("cholesky --matrix=a.mtx --block=4", 2)
            self.assertEqual(result.returncode, 0)
            self.assertIn("in row 8, column 4", result.stderr)
