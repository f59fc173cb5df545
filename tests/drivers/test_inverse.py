"""--inverse and --gemm3m."""

import numpy as np
import scipy.io
import scipy.linalg
from program import ProgramTest, relative_error

RANDOM = np.random.default_rng(14)


class Inverse(ProgramTest):
    def test_in_each_precision_and_format(self):
        a = RANDOM.standard_normal((70, 70)) + 1j * RANDOM.standard_normal((70, 70))
        for dtype, ranks, name in [
            ("f4", 1, "i.npy"),
            ("f8", 3, "i.mtx"),
            ("c8", 2, "i.npy"),
            ("c16", 4, "i.npy"),
        ]:
            general = a if dtype[0] == "c" else a.real
            for solver, matrix in [
                ("lu", general),
                ("cholesky", general @ general.conj().T + 9 * np.eye(70)),
            ]:
                with self.subTest(solver=solver, dtype=dtype):
                    self.save("a.npy", matrix.astype(dtype))
                    report = self.report(
                        f"{solver} --matrix=a.npy --inverse={name} --block=8", ranks
                    )
                    self.assertLess(report["inverse_residual"], 1)
                    found = (
                        self.load(name) if name == "i.npy" else scipy.io.mmread(self.folder / name)
                    )
                    error = relative_error(found, np.linalg.inv(matrix))
                    self.assertLess(error, 10 * np.finfo(dtype).eps * np.linalg.cond(matrix))

    def test_of_the_hilbert_matrix_is_known(self):
        self.save("a.npy", scipy.linalg.hilbert(7))
        for solver in ("lu", "cholesky --refine=off"):
            self.report(f"{solver} --matrix=a.npy --inverse=i.npy --block=2", 2)
            self.assertLess(relative_error(self.load("i.npy"), scipy.linalg.invhilbert(7)), 1e-8)

    def test_a_smooth_covariance_has_the_residual_of_lapack(self):
        x = np.linspace(0, 1, 150)
        k = np.exp(-(np.subtract.outer(x, x) ** 2) / 0.02) + 1e-11 * np.eye(150)
        self.save("a.npy", k)
        lower = np.tril(scipy.linalg.lapack.dpotri(np.linalg.cholesky(k), lower=True)[0])
        theirs = abs(k @ (lower + np.tril(lower, -1).T) - np.eye(150)).max()
        for options, ranks in [("", 1), ("--block=16 --grid=2x2", 4)]:
            self.report(f"cholesky --matrix=a.npy --inverse=i.npy {options}", ranks)
            self.assertLess(abs(k @ self.load("i.npy") - np.eye(150)).max(), 10 * theirs)

    def test_huge_entries_overflow_nothing(self):
        a = RANDOM.standard_normal((100, 100))
        for scaled in ((3e37 * a).astype("f4"), 1e307 * a):
            self.save("a.npy", scaled)
            self.report("lu --matrix=a.npy --inverse=i.npy")
            self.assertLess(
                relative_error(self.load("i.npy").astype(float) @ scaled, np.eye(100)), 1e-3
            )

    def test_a_solution_outlives_an_inverse_that_fails(self):
        a = RANDOM.standard_normal((50, 49)) @ RANDOM.standard_normal((49, 50))
        self.save("a.npy", a)
        self.save("b.npy", a[:, 0])
        result = self.launch("lu --matrix=a.npy --rhs=b.npy --output=x.npy --inverse=i.npy")
        self.assertEqual(result.returncode, 1)
        self.assertIn("there is no inverse, though the solve passed", result.stderr)
        self.assertLess(relative_error(a @ self.load("x.npy"), a[:, 0]), 1e-12)

    def test_each_entry_survives_bad_scaling(self):
        a = RANDOM.standard_normal((40, 40))
        rows, columns = 2.0 ** RANDOM.integers(-90, 90, (2, 40))
        self.save("a.npy", rows[:, None] * a * columns)
        self.report("lu --matrix=a.npy --inverse=i.npy", 2)
        found = columns[:, None] * self.load("i.npy") * rows
        self.assertLess(relative_error(found, np.linalg.inv(a)), 1e-12)

    def test_a_generated_matrix_and_an_empty_one(self):
        self.assertLess(self.report("cholesky --n=300 --inverse=i.npy", 2)["inverse_residual"], 1)
        self.assertTrue((self.load("i.npy") == self.load("i.npy").T).all())
        self.report("lu --n=0 --inverse=i.npy", 2)
        self.assertEqual(self.load("i.npy").shape, (0, 0))

    def test_a_singular_matrix_ends_as_in_a_solve(self):
        exactly = RANDOM.standard_normal((50, 50))
        exactly[:, 17] = 0
        nearly = RANDOM.standard_normal((50, 49)) @ RANDOM.standard_normal((49, 50))
        self.save("b.npy", RANDOM.standard_normal(50))
        self.write("i.npy", "earlier")
        for solver, matrix, status in [
            ("lu", exactly, "singular"),
            ("lu", nearly, "singular"),
            ("lu --refine=off", nearly, "singular"),
            ("cholesky", -np.eye(50), "not-positive-definite"),
        ]:
            self.save("a.npy", matrix)
            solve = self.report(f"{solver} --matrix=a.npy --rhs=b.npy", 2, status)
            inverse = self.report(f"{solver} --matrix=a.npy --inverse=i.npy", 2, status)
            self.assertEqual(inverse["column"], solve["column"])
            self.assertEqual((self.folder / "i.npy").read_text(), "earlier")

    def test_growth_and_overflow_are_not_ok(self):
        grows = np.eye(70) - 0.99 * np.tri(70, k=-1)
        grows[:, -1] = RANDOM.uniform(0.5, 1, 70)
        self.save("a.npy", grows)
        self.report("lu --matrix=a.npy --inverse=i.npy", 1, "inaccurate")
        self.save("a.npy", 1e-310 * np.eye(3))
        self.report("lu --matrix=a.npy --inverse=i.npy", 1, "not-finite")
        self.assertFalse((self.folder / "i.npy").exists())

    def test_what_cannot_work_is_refused_first(self):
        self.assert_refused("lu --inverse=i.npy --precision=mixed", "full precision")
        self.assert_refused("lu --inverse=i.txt", "ends in .mtx or .npy")
        self.assert_refused("lu --inverse=no/i.npy", "cannot write")
        self.assert_refused("lu --inverse=x.npy --output=x.npy", "the same file")


class Gemm3m(ProgramTest):
    def test_it_is_off_unless_asked_for_and_tells_when_it_is_idle(self):
        self.assertFalse(self.report("lu --n=50 --scalar=z")["gemm3m"])
        for solver in ("lu", "cholesky"):
            report = self.report(f"{solver} --n=500 --scalar=z --gemm3m --inverse=i.npy", 2)
            self.assertLess(max(report["residual"], report["inverse_residual"]), 1)
        self.assertIn("does nothing for a real", self.launch("lu --n=50 --gemm3m").stderr)
        portable = self.launch("lu --n=50 --scalar=c --gemm3m --kernels=portable")
        self.assertIn("no such product", portable.stderr)
