"""SparseSolver, against SuperLU."""

import numpy as np
import scipy.sparse
from fixture import COMM, BindingTest, alone_only, random
from scipy.sparse.linalg import LinearOperator, spilu, spsolve

import lytikos

N = 400


def diffusion(wind=0.0):
    line = scipy.sparse.diags([-1 - wind, 2, -1 + wind], [-1, 0, 1], (20, 20))
    return scipy.sparse.kronsum(line, line, "csr")


def solver(a, **options):
    return lytikos.SparseSolver(a, tolerance=1e-11, comm=COMM, **options)


class Sparse(BindingTest):
    def test_each_method_solves(self):
        a, b = diffusion(0.2) + 0.1j * scipy.sparse.eye(N), random((N, 2), complex)
        for method in ("bicg", "bicgstab", "gmres"):
            system = solver(a, method=method)
            self.assert_near(system.solve(b), spsolve(a, b), 1e-9)
            self.assertEqual([report.method for report in system.reports], [method] * 2)
        with self.assertRaisesRegex(ValueError, "symmetric"):
            solver(a, method="cocg").solve(b)

    def test_a_factor_gives_transposes_figures_and_new_values(self):
        a, b = diffusion(0.2) * (1 + 1j), random((N, 40), complex)
        system = solver(a, method="direct")
        for trans, matrix in (("N", a), ("T", a.T), ("H", a.conj().T)):
            self.assert_near(matrix @ system.solve(b, trans=trans), b, 1e-13)
        self.assertEqual(system.factorization(), "lu")
        with self.assertRaisesRegex(ValueError, "inertia needs"):
            system.inertia()

        system = solver(diffusion(), precision="mixed")
        self.assertEqual(system.factorization(), "cholesky")
        for shift in (0.5, 3.1):
            shifted = diffusion() - shift * scipy.sparse.eye(N)
            values = np.linalg.eigvalsh(shifted.toarray())
            system.refactor(shifted)
            self.assertEqual(system.inertia(), (sum(values < 0), 0, sum(values > 0)))
            self.assertAlmostEqual(system.log_determinant(), sum(np.log(abs(values))), 1)
            self.assert_near(shifted @ system.solve(b), b, 1e-12)

    def test_a_singular_matrix_raises(self):
        a = diffusion() - scipy.sparse.diags(diffusion() @ np.ones(N))
        with self.assertRaises(lytikos.SingularError):
            solver(a).solve(random((N,)))
        # The third constraint is the sum of the others.
        b = np.array([[-2.0, -3, 0], [3, 2, -3], [1, -1, -3]])
        h = 1e-4 * (2 * np.eye(3) - np.eye(3, k=1) - np.eye(3, k=-1))
        system = solver(scipy.sparse.csr_matrix(np.block([[h, b.T], [b, 0 * h]])))
        with self.assertRaises(lytikos.SingularError):
            system.solve(np.ones(6))
        self.assertFalse(np.isfinite(system.log_determinant()))

    def test_a_huge_column_hides_no_asymmetry(self):
        a, scales = np.array([[1, 2, 0.1], [-2, 1, 0.1], [0.1, 0.1, 1]]), np.array([1, 1, 1e15])
        system = solver(scipy.sparse.csr_matrix(scales[:, None] * a * scales))
        self.assert_near(a.T @ (scales * system.solve(scales, trans="T")), np.ones(3), 1e-14)

    def test_matrices_whose_leading_blocks_are_singular_or_nearly(self):
        for seed in range(8, 14):
            draw = np.random.default_rng(seed)
            half = draw.standard_normal((150, 150)) * (draw.random((150, 150)) < 4 / 150)
            half += np.eye(150)[draw.permutation(150)]
            for a in (1j * (half - half.T), half + half.T + 1e-6 * np.eye(150)):
                system = solver(scipy.sparse.csr_matrix(a))
                self.assertAlmostEqual(system.log_determinant(), np.linalg.slogdet(a)[1], 5)
                self.assertEqual(system.inertia().negative, sum(np.linalg.eigvalsh(a) < 0))

    def test_a_preconditioner_of_the_callers_own_saves_iterations(self):
        a, b = diffusion(0.2), random((N,))
        incomplete = spilu(a.tocsc(), 1e-3)
        both = LinearOperator(a.shape, incomplete.solve, lambda x: incomplete.solve(x, "T"))
        for preconditioner, method in [
            (incomplete.solve, "auto"),
            (both, "bicg"),
            (solver(diffusion(0.19)), "bicgstab"),
        ]:
            system = solver(a, preconditioner=preconditioner, method=method)
            self.assert_near(system.solve(b), spsolve(a, b), 1e-9)
            self.assertEqual(system.reports[0].method, "gmres" if method == "auto" else method)
            self.assertLess(system.reports[0].iterations, 15)
        with self.assertRaises(ZeroDivisionError):
            solver(a, preconditioner=lambda x: 1 / 0).solve(b)

    def test_an_iteration_that_stalls_gives_way_to_a_factor(self):
        a, b = diffusion() - 3.1 * scipy.sparse.eye(N), random((N, 2))
        system = solver(a, preconditioner=lambda x: x, restart=3, max_iterations=200)
        self.assert_near(a @ system.solve(b), b, 1e-12)
        self.assertEqual([report.method for report in system.reports], ["direct"] * 2)

    def test_every_format_and_type(self):
        a, b = diffusion(), random((N,))
        halves = scipy.sparse.coo_matrix((np.tile(a.tocoo().data / 2, 2), np.tile(a.nonzero(), 2)))
        for matrix in (
            *(a.asformat(each) for each in ("csc", "dia", "lil")),
            a.astype(int),
            a.astype("f4"),
            scipy.sparse.csr_array(a),
            halves,
        ):
            system = solver(matrix)
            self.assert_near(system.solve(b), spsolve(a, b), 1e-9)
            self.assertEqual(system.reports[0].method, "direct")
        self.assert_near(solver(a).solve((1 + 2j) * b[::-1]), (1 + 2j) * spsolve(a, b[::-1]), 1e-9)

    def test_ranks_may_hold_the_entries_in_different_orders(self):
        a, b = diffusion(), random((N,))
        self.assert_near(solver(a.tocsc() if COMM and COMM.rank else a) @ b, spsolve(a, b), 1e-9)

    def test_a_failure_keeps_its_iterate_for_a_new_start(self):
        a, b = diffusion(), random((N,))
        with self.assertRaises(lytikos.NotConvergedError) as caught:
            solver(a, method="cocg", max_iterations=50).solve(b)
        start, system = caught.exception.solution, solver(a, method="cocg")
        kept = start.copy()
        self.assert_near(system.solve(b, x0=start), spsolve(a, b), 1e-9)
        np.testing.assert_array_equal(start, kept)
        self.assert_near(
            system.reports[0].history[0], np.linalg.norm(b - a @ start) / np.linalg.norm(b), 1e-6
        )

    def test_an_ill_conditioned_system_is_solved_until_its_error_is_small(self):
        line = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], (150, 150))
        beam, x = line @ line, 1 + 0.1 * random((150,))
        hasty = lytikos.SparseSolver(beam, method="cocg", estimate_error=False, comm=COMM)
        self.assertGreater(max(abs(hasty.solve(beam @ x) - x)), 0.1)
        system = lytikos.SparseSolver(beam, method="cocg", comm=COMM)
        error = max(abs(system.solve(beam @ x) - x))
        self.assertTrue(error < system.reports[0].error_estimate < 1e-3, system.reports)
        self.assertLess(system.reports[0].backward_error, 1e-6)
        with self.assertRaisesRegex(lytikos.SolveError, "estimate_error=False"):
            lytikos.SparseSolver(beam, method="gmres", tolerance=1e-3, comm=COMM).solve(beam @ x)

    def test_a_restart_on_the_way_to_a_right_answer_is_no_warning(self):
        a, b = scipy.sparse.diags([-1, 1.2], [-1, 0], (300, 300), "csc"), np.ones(300)
        self.assert_near(
            lytikos.SparseSolver(a, method="bicg", comm=COMM).solve(b), spsolve(a, b), 1e-5
        )

    def test_as_a_linear_operator_it_is_the_inverse(self):
        a, b = diffusion(0.2) * (1 + 1j), random((N,), complex)
        inverse = solver(a).as_linear_operator()
        self.assert_near(a @ (inverse @ b), b, 1e-10)

    def test_bad_arguments_are_named(self):
        with self.assertRaisesRegex(TypeError, "sparse matrix of SciPy, not ndarray"):
            solver(np.eye(3))
        with self.assertRaisesRegex(ValueError, "square"):
            solver(diffusion()[1:])
        with self.assertRaisesRegex(ValueError, "max_iterations=-1"):
            solver(diffusion(), max_iterations=-1)
        with self.assertRaises(lytikos.NotFiniteError):
            solver(diffusion()).solve(np.full(N, np.nan))

    @alone_only
    def test_device_vectors_give_device_vectors(self):
        a, b = diffusion(), random((N, 2))
        self.assert_near(solver(a).solve(lytikos.to_device(b)).to_numpy(), spsolve(a, b), 1e-9)
