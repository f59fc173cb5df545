"""Matrices that stay spread out, the parts of a factor, and stacks of small matrices."""

import numpy as np
import scipy.sparse
from fixture import COMM, SCALARS, BindingTest, alone_only, random

import lytikos

N = 300
RANK, RANKS = (COMM.rank, COMM.size) if COMM else (0, 1)
# Of several ranks, the first has no row.
OWN = (
    slice(*(N * rank * (rank - 1) // (RANKS * (RANKS - 1)) for rank in (RANK, RANK + 1)))
    if COMM
    else slice(0, N)
)


def spread(whole):
    return lytikos.from_rows(whole[OWN], comm=COMM)


class Distributed(BindingTest):
    def test_rows_and_blocks_give_the_same_results(self):
        for dtype in ("f8", "c8"):
            a, b = random((N, N), dtype) + 40 * np.eye(N, dtype=dtype), random((N,), dtype)
            tolerance = 200 * np.finfo(dtype).eps
            by_blocks = lytikos.from_function(lambda i, j, a=a: a[i, j], a.shape, dtype, comm=COMM)
            for matrix in (spread(a), spread(np.asfortranarray(a)), by_blocks):
                factor = lytikos.lu(matrix)
                np.testing.assert_array_equal(matrix.gather(), a)
                x, inverse = factor.solve(spread(b)), factor.inverse()
                self.assertEqual((x.rows, inverse.rows), (OWN, matrix.rows))
                self.assert_near(x.own_rows(), np.linalg.solve(a, b)[OWN], tolerance)
                self.assert_near(factor.solve(b), x.gather(), tolerance)
                self.assert_near(inverse.own_rows(), np.linalg.inv(a)[matrix.rows], tolerance)

    def test_what_is_overwritten_is_gone(self):
        matrix = spread(4 * np.eye(N))
        factor = lytikos.cholesky(matrix, overwrite=True)
        self.assert_near(factor.triangle().gather(), 2 * np.eye(N), 0)
        self.assert_near(factor.inverse(overwrite=True).own_rows(), np.eye(N)[OWN] / 4, 0)
        with self.assertRaisesRegex(ValueError, "overwritten"):
            matrix.gather()
        for call in (factor.triangle, factor.log_determinant, lambda: factor.solve(np.ones(N))):
            self.assertRaises(ValueError, call)

    def test_a_sparse_matrix_and_its_vectors(self):
        a = scipy.sparse.diags([-1.3, 2.5, -0.7], [-1, 0, 7], (N, N), "csr")
        b = random((N, 3))
        by_function = lytikos.from_function(lambda i, j: a[i, j], a.shape, sparse=True, comm=COMM)
        for matrix, method in ((spread(a), "direct"), (by_function, "gmres")):
            solver = lytikos.SparseSolver(matrix, method=method, tolerance=1e-12)
            self.assert_near(a @ solver.solve(spread(b)).gather(), b, 1e-11)
            solver.refactor(spread(2 * a))
            self.assert_near(2 * a @ solver.solve(b), b, 1e-11)

    def test_device_arrays_serve_as_rows_and_as_wholes(self):
        a, b = random((N, N)), random((N, 2))
        factor = lytikos.lu(lytikos.to_device(a), comm=COMM)
        self.assert_near(a @ factor.solve(lytikos.to_device(b)).to_numpy(), b, 1e-10)
        x = factor.solve(lytikos.from_rows(lytikos.to_device(b[OWN]), comm=COMM))
        self.assert_near(x.own_rows(on_device=True).to_numpy(), np.linalg.solve(a, b)[OWN], 1e-10)
        solver = lytikos.SparseSolver(2 * scipy.sparse.eye(N), comm=COMM)
        self.assert_near(solver.solve(lytikos.to_device(b)).to_numpy(), b / 2, 1e-15)

    def test_one_ranks_fault_is_raised_on_all(self):
        def faulty(i, j):
            return np.ones((i.stop - i.start, j.stop - j.start + (i.start + j.start == 0)))

        with self.assertRaisesRegex(ValueError, "must return the shape"):
            lytikos.from_function(faulty, (N, N), comm=COMM)
        factor = lytikos.lu(spread(np.eye(N)))
        with self.assertRaisesRegex(TypeError, "must be float64"):
            factor.solve(spread(np.ones(N, "f4")))
        with self.assertRaisesRegex(ValueError, "square"):
            lytikos.lu(spread(np.ones((N, 2))))


class Parts(BindingTest):
    def test_the_parts_multiply_to_the_matrix_as_it_was_given(self):
        scales = 2.0 ** np.arange(-20, 20)
        for dtype in ("f8", "c16"):
            half, b = random((40, 40), dtype), random((40, 2), dtype, 1)
            for make, a in [
                (lytikos.lu, half),
                (lytikos.cholesky, half @ half.conj().T),
                (lytikos.ldlt, half + half.T),
                (lytikos.ldlt, half + half.conj().T),
            ]:
                factor = make(scales[:, None] * a * scales, comm=COMM)
                lower, p = factor.triangle(), factor.permutation()
                if make is lytikos.lu:
                    right, order = factor.triangle(lower=False), np.arange(40)
                    x = factor.solve_triangle(b * scales[:, None], lower=False, trans="H")
                    self.assert_near(right.conj().T @ x / scales[:, None], b, 1e-9)
                else:
                    mirror = np.conj if np.allclose(a, a.conj().T) else np.array
                    right, order = mirror(lower.T), p
                if make is lytikos.ldlt:
                    diagonal, above = factor.block_diagonal()
                    right = (
                        np.diag(diagonal) + np.diag(above, 1) + np.diag(mirror(above), -1)
                    ) @ right
                self.assert_near(
                    lower @ right / scales[p, None] / scales[order], a[p][:, order], 1e-13
                )
                x = factor.solve_triangle(b * scales[p, None])
                self.assert_near(lower @ x / scales[p, None], b, 1e-9)
                self.assertAlmostEqual(factor.determinant_sign(), np.linalg.slogdet(a)[0])
        with self.assertRaisesRegex(ValueError, "only LU"):
            factor.triangle(lower=False)


@alone_only
class Stacks(BindingTest):
    def test_each_matrix_is_solved(self):
        for dtype in SCALARS:
            half, b = random((3, 50, 6, 6), dtype), random((50, 6, 2), dtype, 1)
            definite = half @ half.conj().swapaxes(2, 3) + np.eye(6, dtype=dtype)
            for make, a in ((lytikos.lu, half), (lytikos.cholesky, definite)):
                factor, tolerance = make(a), 2000 * np.finfo(dtype).eps
                for trans, each in (
                    ("N", a),
                    ("T", a.swapaxes(2, 3)),
                    ("H", a.conj().swapaxes(2, 3)),
                ):
                    self.assert_near(each @ factor.solve(b, trans), b + 0 * a[..., :2], tolerance)
                self.assert_near(factor.inverse(), np.linalg.inv(a), tolerance)
                self.assert_near(factor.log_determinant(), np.linalg.slogdet(a)[1], tolerance)
                self.assertEqual(factor.solve(np.ones(6)).shape, (3, 50, 6))

    def test_the_matrix_at_fault_is_named(self):
        a = np.tile(np.eye(3), (5, 1, 1))
        for entries, make, error in [
            (np.arange(1, 10).reshape(3, 3) / 10, lytikos.lu, lytikos.SingularError),
            (np.nan, lytikos.lu, lytikos.NotFiniteError),
            (-np.eye(3), lytikos.cholesky, lytikos.NotPositiveDefiniteError),
            (np.eye(3) + np.eye(3, k=1), lytikos.cholesky, ValueError),
        ]:
            a[3] = entries
            with self.assertRaisesRegex(error, "matrix 3 of the stack"):
                make(a)
        with self.assertRaisesRegex(ValueError, r"b\[..., None\]"):
            lytikos.cholesky(a, lower=True).solve(np.ones((5, 3)))
        self.assertEqual(lytikos.lu(np.ones((0, 3, 3))).inverse().shape, (0, 3, 3))
