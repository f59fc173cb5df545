"""`lytikos sparse`, judged by SciPy."""

import os
import unittest
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from program import ProgramTest

PUBLIC = Path(os.environ.get("LYTIKOS_MATRICES", "/nonexistent"))
N = 200
RANDOM = np.random.default_rng(3)
SCATTERED = scipy.sparse.random(N, N, density=0.03, random_state=1)
DIAGONAL = scipy.sparse.diags(np.geomspace(5, 5e4, N))
UNSYMMETRIC = SCATTERED + 1j * SCATTERED @ SCATTERED / 4 + (1 + 1j) * DIAGONAL


class Sparse(ProgramTest):
    def solve(self, a, options="", ranks=1, b=None):
        b = RANDOM.normal(size=N) if b is None else b
        scipy.io.mmwrite(self.folder / "a.mtx", a)
        self.save("b.npy", b)
        files = "--matrix=a.mtx --rhs=b.npy --output=x.npy"
        report = self.report(f"sparse {files} --tolerance=1e-9 {options}", ranks)
        x = self.load("x.npy")
        self.assertEqual(x.shape, b.shape)
        residual = np.max(np.linalg.norm(a @ x - b, axis=0) / np.linalg.norm(b, axis=0))
        self.assertLess(residual, 1e-9)
        self.assertAlmostEqual(report["residual"], residual, delta=1e-13)
        return report

    def test_each_method_on_each_kind(self):
        for a, factorization, iteration in [
            (SCATTERED + DIAGONAL, "lu", "bicg"),
            (SCATTERED + SCATTERED.T + DIAGONAL, "cholesky", "cocg"),
            (UNSYMMETRIC, "lu", "bicgstab"),
            (UNSYMMETRIC + UNSYMMETRIC.T, "ldlt", "cocg"),
            (UNSYMMETRIC + UNSYMMETRIC.conj().T, "cholesky", "bicg"),
        ]:
            report = self.solve(a, ranks=3)
            self.assertEqual((report["method"], report["entries"]), ("direct", a.nnz))
            self.assertEqual(report["factorization"], factorization)
            self.assertLess(report["backward_error"], 1e-14)
            self.assertAlmostEqual(report["log_determinant"], np.linalg.slogdet(a.toarray())[1], 8)
            self.assertEqual(self.solve(a, f"--method={iteration}", ranks=2)["method"], iteration)

    def test_a_saddle_point_in_each_ordering_and_precision(self):
        constraints = (SCATTERED + scipy.sparse.eye(N)).tocsr()[:50, :150]
        a = scipy.sparse.bmat([[DIAGONAL.tocsr()[:150, :150], constraints.T], [constraints, None]])
        for ordering, precision, ranks in [("metis", "full", 4), ("amd", "mixed", 1)]:
            report = self.solve(a, f"--ordering={ordering} --precision={precision}", ranks)
            self.assertEqual((report["ordering"], report["precision"]), (ordering, precision))
            self.assertEqual((report["factorization"], report["inertia"]), ("ldlt", [50, 0, 150]))

    def test_a_matrix_that_would_fill_in_is_iterated_on(self):
        random = np.random.default_rng(1)
        places = random.integers(0, 30000, (2, 150000))
        half = scipy.sparse.coo_matrix((random.random(150000), places), (30000, 30000))
        for other, method in ((half.T, "cocg"), (half, "bicg")):
            scipy.sparse.save_npz(
                self.folder / "a.npz", half + other + 20 * scipy.sparse.eye(30000)
            )
            self.assertEqual(self.report("sparse --matrix=a.npz", 2)["method"], method)

    def test_jacobi_saves_iterations(self):
        plain = self.solve(UNSYMMETRIC, "--method=bicg --preconditioner=none")
        scaled = self.solve(UNSYMMETRIC, "--method=bicg")
        self.assertLess(5 * scaled["iterations"], plain["iterations"])

    def test_several_complex_right_hand_sides_for_a_real_matrix(self):
        b = RANDOM.normal(size=(N, 3)) + 1j * RANDOM.normal(size=(N, 3))
        self.assertEqual(self.solve(SCATTERED + DIAGONAL, ranks=3, b=b)["scalar"], "z")

    def test_the_known_solution_with_idle_ranks_and_in_either_format(self):
        a = np.array([[2.0, 1], [0, 3]])
        self.save("a.npy", a)
        scipy.io.mmwrite(self.folder / "a.mtx", a)
        for name in ("a.npy", "a.mtx"):
            report = self.report(f"sparse --matrix={name} --output=x.mtx", ranks=4)
            self.assertEqual(report["entries"], 3)
            np.testing.assert_allclose(scipy.io.mmread(self.folder / "x.mtx"), [[1], [2]])

    def test_cocg_refuses_what_is_not_symmetric(self):
        self.save("a.npy", np.eye(5) + np.eye(5, k=-3))
        command = "sparse --matrix=a.npy --method=cocg"
        self.assert_refused(command, "a.npy: .*not symmetric: row 1, column 4", ranks=3)
        self.assert_refused("sparse", "--matrix=FILE")

    def test_outcomes_have_names(self):
        scipy.io.mmwrite(self.folder / "a.mtx", UNSYMMETRIC)
        command = "sparse --matrix=a.mtx --tolerance=0 --max-iterations=2"
        self.assertEqual(self.report(command, 2, "not-converged")["iterations"], 2)
        self.save("a.npy", np.diag([1, 2, np.inf]))
        self.report("sparse --matrix=a.npy", 2, "not-finite")
        self.save("a.npy", np.zeros((3, 3)))
        self.save("b.npy", np.ones(3))
        self.report("sparse --matrix=a.npy --rhs=b.npy", 2, "singular")
        self.report("sparse --matrix=a.npy --rhs=b.npy --method=bicg", 2, "breakdown")
        self.assertIn("zero in 3 rows", self.launch("sparse --matrix=a.npy --method=bicg").stderr)

    def test_a_failed_solve_leaves_the_earlier_solution(self):
        self.solve(UNSYMMETRIC)
        good = self.load("x.npy")
        command = (
            "sparse --matrix=a.mtx --rhs=b.npy --output=x.npy --method=bicg --max-iterations=1"
        )
        self.assertIn("x.failed.npy", self.launch(command, 2).stderr)
        np.testing.assert_array_equal(self.load("x.npy"), good)
        self.assertEqual(self.load("x.failed.npy").shape, good.shape)

    @unittest.skipUnless(PUBLIC.exists(), "LYTIKOS_MATRICES names no Harwell-Boeing matrices")
    def test_public_matrices(self):
        for name, log_determinant in [
            ("494_bus", 1628.4060326072),
            ("west0479", 307.6175962917),
            ("young1c", 4062.6297536251),
        ]:
            for ranks in (1, 4):
                report = self.report(f"sparse --matrix={PUBLIC / name}.mtx", ranks)
                self.assertAlmostEqual(report["log_determinant"], log_determinant, places=6)
                self.assertLess(report["backward_error"], 1e-12)
