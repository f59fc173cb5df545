"""`lytikos sparse`, judged by SciPy."""

import numpy as np
import scipy.io
import scipy.sparse
from program import ProgramTest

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
        for a, default in [
            (SCATTERED + DIAGONAL, "bicg"),
            (SCATTERED + SCATTERED.T + DIAGONAL, "cocg"),
            (UNSYMMETRIC, "bicg"),
            (UNSYMMETRIC + UNSYMMETRIC.T, "cocg"),
            (UNSYMMETRIC + UNSYMMETRIC.conj().T, "bicg"),
        ]:
            report = self.solve(a, ranks=3)
            self.assertEqual((report["method"], report["entries"]), (default, a.nnz))
            self.assertEqual(self.solve(a, "--method=bicgstab", ranks=2)["method"], "bicgstab")

    def test_jacobi_saves_iterations(self):
        plain = self.solve(UNSYMMETRIC, "--preconditioner=none")
        self.assertLess(5 * self.solve(UNSYMMETRIC)["iterations"], plain["iterations"])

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
        self.report("sparse --matrix=a.npy --rhs=b.npy", 2, "breakdown")
        self.assertIn("zero in 3 rows", self.launch("sparse --matrix=a.npy").stderr)

    def test_a_failed_solve_leaves_the_earlier_solution(self):
        self.solve(UNSYMMETRIC)
        good = self.load("x.npy")
        command = "sparse --matrix=a.mtx --rhs=b.npy --output=x.npy --max-iterations=1"
        self.assertIn("x.failed.npy", self.launch(command, 2).stderr)
        np.testing.assert_array_equal(self.load("x.npy"), good)
        self.assertEqual(self.load("x.failed.npy").shape, good.shape)
