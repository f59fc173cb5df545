"""--save-factor and --factor."""

import shutil

import h5py
import numpy as np
import scipy.linalg
from program import REPOSITORY, ProgramTest, relative_error

SAMPLES = REPOSITORY / "tests/release/538a107/factors-1"
RANDOM = np.random.default_rng(7)
GENERAL = RANDOM.standard_normal((90, 90))
DEFINITE = GENERAL @ GENERAL.T + 90 * np.eye(90)
B = RANDOM.standard_normal((90, 3))


class SavedFactors(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("b.npy", B)

    def save_factor(self, solver, matrix, options="", ranks=1):
        self.save("a.npy", matrix)
        return self.report(f"{solver} --matrix=a.npy --save-factor=f.h5 {options}", ranks)

    def solve(self, solver, options="", ranks=1):
        report = self.report(f"{solver} --factor=f.h5 --rhs=b.npy --output=x.npy {options}", ranks)
        return report, self.load("x.npy")

    def test_they_open_on_any_grid_in_each_precision(self):
        twist = np.exp(1j * np.arange(90))
        for solver, real in [("lu", GENERAL), ("cholesky", DEFINITE)]:
            for dtype in ("f4", "f8", "c8", "c16"):
                a = twist[:, None] * real * twist.conj() if dtype[0] == "c" else real
                with self.subTest(solver=solver, dtype=dtype):
                    saved = self.save_factor(solver, a.astype(dtype), "--grid=2x1 --block=7", 2)
                    report, x = self.solve(solver, "--grid=1x3 --block=16", 3)
                    self.assertEqual(x.dtype, dtype)
                    self.assertEqual(report["log_determinant"], saved["log_determinant"])
                    self.assertAlmostEqual(report["rcond"] / saved["rcond"], 1, 2)
                    limit = 10 * np.finfo(dtype).eps * np.linalg.cond(a)
                    self.assertLess(relative_error(x, np.linalg.solve(a, B)), limit)

    def test_scipy_can_use_them(self):
        self.save_factor("lu", GENERAL, ranks=2)
        with h5py.File(self.folder / "f.h5") as file:
            x = scipy.linalg.lu_solve((file["factors"][:], file["pivots"][:]), B)
        self.assertLess(relative_error(GENERAL @ x, B), 1e-12)
        self.save_factor("cholesky", DEFINITE, ranks=2)
        with h5py.File(self.folder / "f.h5") as file:
            self.assertLess(relative_error(file["factors"][:], np.linalg.cholesky(DEFINITE)), 1e-14)

    def test_scales_are_kept_and_the_matrix_brings_refinement(self):
        scales = 2.0 ** RANDOM.integers(-60, 60, 90)
        saved = self.save_factor("lu", GENERAL * scales)
        for options in ("", "--matrix=a.npy"):
            report, x = self.solve("lu", f"{options} --inverse=i.npy", 2)
            self.assertLess(relative_error(scales[:, None] * x, np.linalg.solve(GENERAL, B)), 1e-12)
            self.assertLess(
                relative_error(scales[:, None] * self.load("i.npy"), np.linalg.inv(GENERAL)), 1e-12
            )
            self.assertAlmostEqual(report["rcond"] / saved["rcond"], 1, 6)
            self.assertEqual("forward_error" in report, bool(options))

    def test_a_real_factor_serves_complex_right_hand_sides(self):
        self.save_factor("cholesky", DEFINITE)
        self.save("b.npy", B * (1 + 2j))
        self.assertLess(
            relative_error(DEFINITE @ self.solve("cholesky", ranks=2)[1], B * (1 + 2j)), 1e-13
        )

    def test_an_answer_that_nobody_can_check_is_not_ok_after_growth(self):
        grows = np.eye(90) - 0.4 * np.tri(90, k=-1)
        grows[:, -1] = RANDOM.uniform(0.5, 1, 90)
        self.save_factor("lu", grows)
        self.report("lu --factor=f.h5 --rhs=b.npy", 1, "inaccurate")
        self.assertLess(relative_error(grows @ self.solve("lu", "--matrix=a.npy")[1], B), 1e-12)

    def test_a_failed_factorization_leaves_the_earlier_file(self):
        self.save_factor("lu", GENERAL)
        earlier = (self.folder / "f.h5").read_bytes()
        self.save("a.npy", 0 * GENERAL)
        self.report("lu --matrix=a.npy --save-factor=f.h5", 2, "singular")
        self.assertEqual((self.folder / "f.h5").read_bytes(), earlier)

    def test_what_does_not_fit_is_refused(self):
        self.save_factor("lu", GENERAL)
        self.save("other.npy", GENERAL[::-1])
        self.save("small.npy", GENERAL[:5, :5])
        self.save("single.npy", GENERAL.astype("f4"))
        for command, cause in [
            ("cholesky --factor=f.h5", "f.h5 holds a factor by lu, and not by cholesky"),
            (
                "lu --factor=f.h5 --matrix=other.npy",
                "f.h5 and other.npy: .* not one of this matrix",
            ),
            ("lu --factor=f.h5 --matrix=single.npy", "not one of this matrix"),
            ("lu --factor=f.h5 --matrix=small.npy", "90 x 90, and small.npy has"),
            ("lu --factor=f.h5 --rhs=small.npy", "small.npy"),
            ("lu --factor=f.h5 --scalar=s", "in double precision, and not in single"),
            ("lu --factor=f.h5 --output=x.npy", "needs --rhs or --matrix"),
            ("lu --factor=f.h5 --n=90", "--factor"),
            ("lu --factor=f.h5 --refine=on", "if --matrix is given"),
            ("lu --factor=none.h5", "cannot read none.h5"),
            ("lu --save-factor=f.npy", "ends in .h5"),
        ]:
            with self.subTest(command):
                self.assert_refused(command, cause, ranks=2)

    def test_the_factor_for_another_noise_is_refused(self):
        x = np.linspace(0, 1, 600)
        k = np.exp(-(np.subtract.outer(x, x) ** 2) / 0.02)
        for dtype, noise in [("f4", 0.1), ("f8", 1e-9)]:
            self.save_factor("cholesky", (k + noise * np.eye(600)).astype(dtype))
            self.report("cholesky --factor=f.h5 --matrix=a.npy --grid=3x1", 3)
            self.save("a.npy", (k + 1.01 * noise * np.eye(600)).astype(dtype))
            self.assert_refused("cholesky --factor=f.h5 --matrix=a.npy", "not one of this matrix")

    def test_a_compressed_copy_opens_or_names_its_filter(self):
        self.save_factor("lu", GENERAL)
        for filter in ("gzip", "lzf"):
            with (
                h5py.File(self.folder / "f.h5") as old,
                h5py.File(self.folder / f"{filter}.h5", "w") as new,
            ):
                new.attrs.update(old.attrs)
                for name, entries in old.items():
                    new.create_dataset(
                        name, data=entries, compression=filter if entries.size else None
                    )
        self.report("lu --factor=gzip.h5 --matrix=a.npy")
        self.assert_refused("lu --factor=lzf.h5", "compressed by a filter that this HDF5 lacks")

    def test_a_cut_or_damaged_file_is_refused_with_the_cause(self):
        self.save_factor("lu", GENERAL)
        path = self.folder / "f.h5"
        whole = path.read_bytes()
        with h5py.File(path) as file:
            factors, pivots = (file[name].id.get_offset() for name in ("factors", "pivots"))

        def flipped(place):
            return whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]

        for content, cause in [
            (whole[:-1], "is cut short"),
            (whole[: len(whole) // 2], "is cut short"),
            (whole[:100], "is cut short"),
            (b"", "not an HDF5 file"),
            (flipped(1), "not an HDF5 file"),
            (flipped(70), "is damaged"),
            (flipped(factors + 8 * 90 * 80), "is damaged: row 81 "),
            (whole[:factors] + bytes(4096) + whole[factors + 4096 :], "is damaged: row 1 "),
            (flipped(pivots), "is damaged: its pivots"),
        ]:
            with self.subTest(cause):
                self.write("f.h5", content)
                self.assert_refused("lu --factor=f.h5", f"f.h5 .*{cause}", ranks=2)

        self.write("f.h5", whole)
        with h5py.File(path, "r+") as file:
            file.attrs["factor_format"] = 2
        self.assert_refused("lu --factor=f.h5", "version 2 .* reads version 1")
        self.write("f.h5", whole)
        with h5py.File(path, "r+") as file:
            del file["pivots"]
        self.assert_refused("lu --factor=f.h5", "lacks the dataset pivots")
        with h5py.File(path, "r+") as file:
            file.attrs["kind"] = np.bytes_("qr")
        self.assert_refused("lu --factor=f.h5", "unknown kind")
        h5py.File(path, "w").close()
        self.assert_refused("lu --factor=f.h5", "not a saved factor")

    def test_files_of_format_1_open(self):
        self.save_factor("lu", np.eye(1))
        self.save("b.npy", B[:5])
        for solver in ("lu", "cholesky"):
            shutil.copy(SAMPLES / f"{solver}.h5", self.folder / "f.h5")
            expected = np.linalg.solve(np.load(SAMPLES / f"{solver}.npy"), B[:5])
            self.assertLess(relative_error(self.solve(solver, ranks=2)[1], expected), 1e-5)
