"""SparseSolver, against SuperLU."""

import numpy as np
import scipy.sparse
from fixture import COMM, BindingTest, alone_only, random
from scipy.sparse.linalg import spsolve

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
            self.assertEqual(system.reports[0].method, "cocg")
        self.assert_near(solver(a).solve((1 + 2j) * b[::-1]), (1 + 2j) * spsolve(a, b[::-1]), 1e-9)

    def test_ranks_may_hold_the_entries_in_different_orders(self):
        a, b = diffusion(), random((N,))
        self.assert_near(solver(a.tocsc() if COMM and COMM.rank else a) @ b, spsolve(a, b), 1e-9)

    def test_a_failure_keeps_its_iterate_for_a_new_start(self):
        a, b = diffusion(), random((N,))
        with self.assertRaises(lytikos.NotConvergedError) as caught:
            solver(a, max_iterations=50).solve(b)
        start, system = caught.exception.solution, solver(a)
        kept = start.copy()
        self.assert_near(system.solve(b, x0=start), spsolve(a, b), 1e-9)
        np.testing.assert_array_equal(start, kept)
        self.assert_near(
            system.reports[0].history[0], np.linalg.norm(b - a @ start) / np.linalg.norm(b), 1e-6
        )

    def test_an_ill_conditioned_system_is_solved_until_its_error_is_small(self):
        line = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], (150, 150))
        beam, x = line @ line, 1 + 0.1 * random((150,))
        hasty = lytikos.SparseSolver(beam, estimate_error=False, comm=COMM).solve(beam @ x)
        self.assertGreater(max(abs(hasty - x)), 0.1)
        system = lytikos.SparseSolver(beam, comm=COMM)
        error = max(abs(system.solve(beam @ x) - x))
        self.assertTrue(error < system.reports[0].error_estimate < 1e-3, system.reports)
        self.assertLess(system.reports[0].backward_error, 1e-6)
        with self.assertRaisesRegex(lytikos.SolveError, "estimate_error=False"):
            lytikos.SparseSolver(beam, method="gmres", tolerance=1e-3, comm=COMM).solve(beam @ x)

    def test_a_restart_on_the_way_to_a_right_answer_is_no_warning(self):
        a, b = scipy.sparse.diags([-1, 1.2], [-1, 0], (300, 300), "csc"), np.ones(300)
        self.assert_near(lytikos.SparseSolver(a, comm=COMM).solve(b), spsolve(a, b), 1e-5)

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
