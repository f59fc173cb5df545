"""lu and cholesky, against NumPy."""

import contextlib
import tracemalloc

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from fixture import COMM, SCALARS, BindingTest, alone_only, random

import lytikos

N = 150


def general(dtype=float):
    return (random((N, N), dtype) + 30 * np.roll(np.eye(N), 1, axis=0)).astype(dtype)


def positive(dtype=float):
    a = general(dtype)
    return a @ a.conj().T


def in_every_layout(a):
    wide = np.zeros((2 * a.shape[0], 3 * a.shape[1]), a.dtype)
    wide[::2, ::3] = a
    frozen = a.copy()
    frozen.flags.writeable = False
    records = np.zeros(a.shape, [("tag", "u1"), ("entry", a.dtype)])
    records["entry"] = a
    return {
        "rows": np.ascontiguousarray(a),
        "columns": np.asfortranarray(a),
        "gaps": wide[::2, ::3],
        "backwards": a[::-1, ::-1].copy()[::-1, ::-1],
        "read-only": frozen,
        "other byte order": a.astype(a.dtype.newbyteorder()),
        "unaligned": records["entry"],
    }


class Foreign:
    """An array that speaks DLPack alone."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Results(BindingTest):
    def test_all_that_a_factor_gives_is_numpys(self):
        for dtype in SCALARS:
            for factorize, a in ((lytikos.lu, general(dtype)), (lytikos.cholesky, positive(dtype))):
                with self.subTest(dtype=dtype, factorize=factorize):
                    self.check_factor(factorize(a, comm=COMM), a)

    def check_factor(self, factor, a):
        tolerance, exact, b = (
            100 * np.finfo(a.dtype).eps,
            a.astype(complex),
            random((N, 3), a.dtype, 1),
        )
        for trans, matrix in (("N", exact), ("T", exact.T), ("H", exact.conj().T)):
            self.assert_near(factor.solve(b, trans), np.linalg.solve(matrix, b), tolerance)
        self.assertEqual(factor.solve(b).dtype, a.dtype)
        self.assert_near(factor.inverse(), np.linalg.inv(exact), tolerance)
        self.assert_near(factor.solve(b[:, 1]), np.linalg.solve(exact, b[:, 1]), tolerance)
        self.assert_near(factor.log_determinant(), np.linalg.slogdet(exact)[1], tolerance)
        self.assertTrue(0.99 < factor.reciprocal_condition() * abs(np.linalg.cond(exact, 1)) < 3)

    def test_ldlt_takes_each_symmetry_and_counts_eigenvalues(self):
        for dtype in SCALARS:
            half, b = random((40, 40), dtype), random((40, 2), dtype, 1)
            half[25:, 25:] = 0
            for a in (half + half.T, half + half.conj().T):
                factor = lytikos.ldlt(a, comm=COMM)
                self.assert_near(a @ factor.solve(b), b, 2000 * np.finfo(dtype).eps)
                self.assert_near(a.T @ factor.solve(b, trans="T"), b, 2000 * np.finfo(dtype).eps)
            negative = sum(np.linalg.eigvalsh(a) < 0)
            self.assertEqual(factor.inertia(), (negative, 0, 40 - negative))
        with self.assertRaises(ValueError):
            lytikos.ldlt(half + half.T, comm=COMM).inertia()

    def test_every_layout_gives_the_same_and_stays_as_it_is(self):
        for dtype in (float, np.complex64):
            a, b = general(dtype), random((N, 2), dtype)
            expected = lytikos.lu(a, comm=COMM).solve(b)
            for (name, matrix), rhs in zip(
                in_every_layout(a).items(), in_every_layout(b).values(), strict=True
            ):
                with self.subTest(name, dtype=dtype):
                    np.testing.assert_array_equal(
                        lytikos.lu(matrix, comm=COMM).solve(rhs), expected
                    )
                    np.testing.assert_array_equal(matrix, a)
                    np.testing.assert_array_equal(rhs, b)
                    spent = lytikos.lu(
                        matrix.copy("K") if name == "rows" else matrix, overwrite=True, comm=COMM
                    )
                    np.testing.assert_array_equal(spent.solve(b), expected)
                    if name == "read-only":
                        np.testing.assert_array_equal(matrix, a)

    def test_integers_lists_and_broadcasts(self):
        factor = lytikos.lu([[2, 1], [1, 3]], comm=COMM)
        self.assertEqual(factor.dtype, np.float64)
        self.assert_near(factor.solve([3, 4]), [1, 1], 1e-15)
        self.assert_near(factor.solve(np.broadcast_to(5.0, (2, 2))), [[2, 2], [1, 1]], 1e-15)
        self.assert_near(factor.solve([3 + 2j, 4 + 1j]), [1 + 1j, 1], 1e-15)
        self.assertEqual(lytikos.cholesky(np.eye(3, dtype=bool), comm=COMM).log_determinant(), 0)
        self.assertEqual(factor.solve(np.empty((2, 0))).shape, (2, 0))
        self.assertEqual(lytikos.lu(np.empty((0, 0)), comm=COMM).inverse().shape, (0, 0))

    def test_cholesky_reads_the_lower_triangle_in_either_order(self):
        a, b = positive(complex), random((N,))
        for order in "CF":
            half = np.array(np.tril(a) + np.triu(np.full_like(a, np.nan), 1), order=order)
            factor = lytikos.cholesky(half, overwrite=True, comm=COMM)
            self.assert_near(factor.solve(b), np.linalg.solve(a, b), 1e-13)

    def test_refinement_bounds_the_error(self):
        a = np.round(100 * general())
        x = np.round(100 * random((N, 2)))
        for options in ({"refine": True}, {"refine": True, "precision": "mixed"}):
            factor = lytikos.lu(a, comm=COMM, **options)
            errors = abs(factor.solve(a @ x) - x).max(0) / abs(x).max(0)
            self.assertTrue(all(errors <= factor.error_bounds) and all(factor.error_bounds < 1e-11))

    def test_a_mixed_factors_determinant_has_double_precision(self):
        hilbert = 1 / (1 + np.add.outer(np.arange(9), np.arange(9)))
        factor = lytikos.lu(hilbert, precision="mixed", comm=COMM)
        self.assert_near(factor.log_determinant(), np.linalg.slogdet(hilbert)[1], 1e-6)

    def test_scipy_takes_a_factor_for_the_inverse(self):
        a, b = general(), random((N,))
        near = lytikos.lu(a + 1e-3 * random((N, N), seed=2), comm=COMM)
        x, code = scipy.sparse.linalg.bicg(a, b, M=near, maxiter=3, atol=0)
        self.assertEqual(code, 0)
        self.assert_near(x, np.linalg.solve(a, b), 1e-4)
        self.assert_near(near.as_linear_operator().H @ np.eye(N), near.inverse().T, 1e-13)


class Faults(BindingTest):
    def test_failures_are_linalg_errors_with_their_column(self):
        a = np.eye(N)
        for entry, factorize, kind in (
            (0, lytikos.lu, lytikos.SingularError),
            (-1, lytikos.cholesky, lytikos.NotPositiveDefiniteError),
            (np.nan, lytikos.lu, lytikos.NotFiniteError),
        ):
            a[70, 70] = entry
            with self.assertRaises(np.linalg.LinAlgError) as caught:
                factorize(a, comm=COMM)
            self.assertEqual((type(caught.exception), caught.exception.column), (kind, 70))
        with self.assertRaises(lytikos.NotFiniteError):
            lytikos.lu(general(), comm=COMM).solve(np.full(N, np.inf))

    def test_a_singular_matrix_gives_no_answer_in_silence(self):
        for n, dtype in ((13, float), (30, float), (77, complex), (13, np.float32)):
            with self.subTest(n=n, dtype=dtype), contextlib.suppress(lytikos.SingularError):
                factor = lytikos.lu((n * np.eye(n) - 1).astype(dtype), comm=COMM)
                self.assertRaises(lytikos.SingularError, factor.solve, np.eye(n, dtype=dtype)[0])
                self.assertRaises(lytikos.SolveError, factor.inverse)
                with self.assertWarnsRegex(lytikos.AccuracyWarning, "determinant may be zero"):
                    factor.log_determinant()

    def test_mixed_precision_does_not_hide_a_singular_matrix(self):
        factor = lytikos.lu(13 * np.eye(13) - 1, precision="mixed", comm=COMM)
        nearly_in_range = np.arange(-6, 7) + 1e-4
        self.assertRaises(lytikos.SingularError, factor.solve, nearly_in_range)

    def test_an_inverse_without_a_sure_digit_is_no_answer(self):
        self.assertRaises(
            lytikos.SolveError, lytikos.lu(scipy.linalg.hilbert(14), comm=COMM).inverse
        )
        found = lytikos.lu(scipy.linalg.hilbert(9), comm=COMM).inverse()
        self.assert_near(found, scipy.linalg.invhilbert(9), 1e-4)

    def test_cholesky_refuses_what_is_not_hermitian(self):
        a, b = positive(complex), random((N,))
        for place in ((3, 3), (140, 7), (7, 140)):
            other = a.copy()
            other[place] += 5j
            for options in ({}, {"refine": True}, {"precision": "mixed"}):
                with self.assertRaisesRegex(ValueError, "not Hermitian.*lower=True"):
                    lytikos.cholesky(other, comm=COMM, **options)
        for matrix, lower in ((np.tril(a), False), (other, True)):
            factor = lytikos.cholesky(matrix, lower=lower, comm=COMM)
            self.assert_near(factor.solve(b), np.linalg.solve(a, b), 1e-13)

    def test_a_nearly_singular_matrix_warns_at_the_callers_line(self):
        hilbert = 1 / (1 + np.add.outer(np.arange(12), np.arange(12)))
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "nearly singular") as caught:
            lytikos.cholesky(hilbert, comm=COMM).matvec(hilbert.sum(1))
        self.assertEqual(caught.filename, __file__)

    def test_bad_arguments_are_named(self):
        eye = np.eye(3)
        for kind, message, a, options in (
            (ValueError, r"square matrix, not of the shape \(2, 3\)", eye[:2], {}),
            (TypeError, "must hold numbers", [["1"]], {}),
            (TypeError, "would lose digits", eye.astype(np.longdouble), {}),
            (TypeError, "SparseSolver", scipy.sparse.eye(3), {}),
            (ValueError, "masked", np.ma.masked_equal(eye, 0), {}),
            (ValueError, "unknown option 'pivot'.*pivoting", eye, {"pivot": True}),
            (ValueError, "precision=half: expected one of", eye, {"precision": "half"}),
            (TypeError, "comm must be", eye, {"comm": 0}),
        ):
            with self.assertRaisesRegex(kind, message):
                lytikos.lu(a, **{"comm": COMM, **options})
        with self.assertRaisesRegex(ValueError, "b must be a vector or matrix of 3 rows"):
            lytikos.lu(eye, comm=COMM).solve(np.ones(4))
        with self.assertRaisesRegex(ValueError, "too small for float32"):
            lytikos.lu(eye.astype("f4"), comm=COMM) @ np.full(3, 1e-50)
        with self.assertRaisesRegex(ValueError, "trans must be"):
            lytikos.lu(eye, comm=COMM).solve(np.ones(3), "C")


@alone_only
class Memory(BindingTest):
    def test_python_copies_no_matrix(self):
        for a in (general(), general().T, np.tile(general(), 2)[:, ::-2]):
            a += 50 * np.eye(N)
            tracemalloc.start()
            lytikos.lu(a)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            self.assertLess(peak, a.nbytes / 10)

    def test_a_device_array_is_factored_where_it_is(self):
        a, b = general(complex), random((N, 2), complex)
        on_device = lytikos.to_device(np.asfortranarray(a))
        factor = lytikos.lu(Foreign(on_device))
        np.testing.assert_array_equal(on_device.to_numpy(), a)
        x = factor.solve(lytikos.to_device(b))
        self.assertEqual(x.__dlpack_device__(), on_device.__dlpack_device__())
        self.assert_near(x.to_numpy(), np.linalg.solve(a, b), 1e-14)

        factor = lytikos.lu(on_device, overwrite=True)
        self.assertLess(abs(np.tril(on_device.to_numpy(), -1)).max(), 1.5)  # L
        del on_device
        self.assert_near(factor.inverse().to_numpy(), np.linalg.inv(a), 1e-14)
        self.assert_near(factor.solve(b), x.to_numpy(), 1e-15)
        with self.assertRaisesRegex(TypeError, "on a device, so it must be complex128"):
            factor.solve(lytikos.to_device(b.real))

    def test_a_result_on_the_device_has_the_order_of_its_argument(self):
        a, b = random((N, N)) + 60 * np.eye(N), random((N, 3))
        for order, steps in (("C", [3, 1]), ("F", [1, N])):
            factor = lytikos.lu(lytikos.to_device(np.array(a, order=order)))
            self.assertEqual(factor.inverse()._steps, [N, 1] if order == "C" else [1, N])
            self.assert_near(factor.inverse().to_numpy(), np.linalg.inv(a), 1e-14)
            for solver in (
                factor,
                lytikos.SparseSolver(scipy.sparse.csr_matrix(a), tolerance=1e-13),
            ):
                x = solver.solve(lytikos.to_device(np.array(b, order=order)))
                self.assertEqual(x._steps, steps)
                self.assert_near(x.to_numpy(), np.linalg.solve(a, b), 1e-11)

    def test_an_exporters_own_error_is_raised(self):
        class LazilyConjugated:
            def __dlpack_device__(self):
                return 2, 0

            def __dlpack__(self, **options):
                raise RuntimeError("the conjugate bit is set")

        with self.assertRaisesRegex(RuntimeError, "the conjugate bit is set"):
            lytikos.lu(LazilyConjugated())

    def test_host_memory_passes_by_dlpack(self):
        a = general()
        self.assert_near(lytikos.lu(Foreign(a)).inverse(), np.linalg.inv(a), 1e-14)
