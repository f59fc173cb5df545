"""Matrix Market files as SciPy writes them, as people save them, and broken."""

import os
import unittest
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from program import ProgramTest

RANDOM = np.random.default_rng(7)
REAL = np.round(20 * RANDOM.normal(size=(6, 6))) * (RANDOM.random((6, 6)) < 0.8)
COMPLEX = REAL + 1j * REAL[::-1].T / 8
CLEAN = """%%MatrixMarket matrix coordinate real symmetric
% a comment
3 3 5
1 1 4.0
2 1 -1.5
2 2 5.0
3 2 0.25
3 3 6.0
"""
CLEAN_MATRIX = np.array([[4, -1.5, 0], [-1.5, 5, 0.25], [0, 0.25, 6]])
PUBLIC = Path(os.environ.get("LYTIKOS_MATRICES", "/nonexistent"))


class MarketTest(ProgramTest):
    def assert_solves(self, a, command="lu", ranks=1):
        """a.mtx must hold `a`."""
        b = np.arange(2.0 * len(a)).reshape(-1, 2)
        scipy.io.mmwrite(self.folder / "b.mtx", b)
        report = self.report(f"{command} --matrix=a.mtx --rhs=b.mtx --output=x.mtx", ranks)
        self.assertEqual(report["scalar"], "z" if np.iscomplexobj(a) else "d")
        x = scipy.io.mmread(self.folder / "x.mtx")
        np.testing.assert_allclose(x, np.linalg.solve(a, b), rtol=1e-10, atol=1e-12)


class Reading(MarketTest):
    def test_every_kind_that_scipy_writes(self):
        kinds = [
            (REAL / 7, "real", "general"),
            (REAL.astype(int), "integer", "general"),
            (REAL + REAL.T, "real", "symmetric"),
            (REAL - REAL.T, "real", "skew-symmetric"),
            (COMPLEX, "complex", "general"),
            (COMPLEX + COMPLEX.T, "complex", "symmetric"),
            (COMPLEX + COMPLEX.conj().T, "complex", "hermitian"),
        ]
        for a, field, symmetry in kinds:
            for form, ranks in ((np.array, 1), (scipy.sparse.coo_matrix, 4)):
                with self.subTest(f"{form.__name__} {field} {symmetry}"):
                    scipy.io.mmwrite(self.folder / "a.mtx", form(a), field=field, symmetry=symmetry)
                    self.assert_solves(a, "lu --block=2", ranks)
        # SciPy 1.10 adds a diagonal to this kind, which the format does not have.
        self.write("a.mtx", "%%MatrixMarket matrix array complex skew-symmetric\n2 2\n3 4\n")
        self.assert_solves(np.array([[0, -3 - 4j], [3 + 4j, 0]]))
        pattern = np.eye(5, k=1) + np.eye(5) + np.eye(5, k=-4)
        scipy.io.mmwrite(self.folder / "a.mtx", scipy.sparse.coo_matrix(pattern), field="pattern")
        self.assert_solves(pattern)

    def test_files_as_people_save_them(self):
        upper = CLEAN.replace("2 1 -", "1 2 -").replace("3 2 0", "2 3 0")
        for text in [
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            "\n" + CLEAN.replace(" ", "\t").replace("\n", " \n\n  "),
            CLEAN.upper().rstrip(),
            CLEAN.lower().replace("%%", "%"),
            CLEAN.replace("1 1 4.0", "+1 1.0e0 +0.4D+01 % four"),
            CLEAN.replace("4.0", "0." + 100 * "0" + "4+101"),
            upper,
            upper.replace("3 3 5", "3 3 7").replace("5.0", "2\n2 2 3") + "1 2 0\n% the end",
        ]:
            with self.subTest(text):
                self.write("a.mtx", text)
                self.assert_solves(CLEAN_MATRIX, "cholesky")

    def test_broken_files_are_refused_with_their_line(self):
        array = "%%MatrixMarket matrix array real general\n2 2\n"
        for text, complaint in [
            ("", "1: expected a banner"),
            (CLEAN.split("\n", 1)[1], "2: expected a banner"),
            (CLEAN.replace("real", "quaternion"), "1: .*'quaternion' is not one of"),
            (CLEAN[:55], "2: the file ends before the line of sizes"),
            (CLEAN.replace("3 3 5", "3 3"), "3: expected the counts"),
            (CLEAN.replace("3 3 5", "3 4 5"), "3: a 3 x 4 matrix is not square"),
            (CLEAN.replace("3 3 5", "3 3 6"), "8: the file ends after 5 of the 6"),
            (CLEAN.replace("3 3 5", "3 3 4"), "8: .*more than the 4 entries"),
            (CLEAN[:-5], "8: expected a row, a column and a value"),
            (CLEAN.replace("1 1 4", "0 0 4"), "4: the row is 0, and .* counts from 1"),
            (CLEAN.replace("3 2 0", "3 4 0"), "7: the column 4 is beyond"),
            (CLEAN.replace("3 2 0", "2.5 2 0"), "7: the row must be a whole number"),
            (CLEAN.replace("3 2 0", "2 3 0"), "7: .*line 5 lie in different triangles"),
            (CLEAN.replace("0.25", "0,25"), "7: '0,25' has a comma"),
            (CLEAN.replace("0.25", "1e999"), "7: '1e999' is not a number"),
            (CLEAN.replace("0.25", "0.25 1"), "7: expected a row, a column and a value"),
            (CLEAN.replace("symmetric", "skew-symmetric"), "4: .*zeros on its diagonal"),
            (CLEAN.encode("utf-16"), "1: .*UTF-16"),
            (array + "1 2\n3 4\n", "3: expected one value on each line"),
            (array.replace("real", "pattern"), "1: an array cannot be a pattern"),
            (array.replace("2 2", "3000000000 3000000000"), "2: .*too large"),
        ]:
            with self.subTest(complaint):
                self.write("a.mtx", text)
                self.assert_refused("lu --matrix=a.mtx", "a.mtx:" + complaint)
        self.write("a.mtx", CLEAN[:-8])
        for command in ("lu", "sparse"):
            self.assert_refused(f"{command} --matrix=a.mtx", "a.mtx:7: the file ends", ranks=3)

    def test_a_file_cut_inside_its_last_number_is_told(self):
        entries = "".join(f"{k} {k} {k}.2500000e+02\n" for k in (1, 2, 3))
        whole = "%%MatrixMarket matrix coordinate real general\n3 3 3\n" + entries
        array = "%%MatrixMarket matrix array real general\n3 1\n-1.0625\n2.0625\n-3.0625\n"
        self.write("whole.mtx", whole)
        for command, text, line, number in (
            ("lu --matrix=a.mtx", whole[:-2], 5, "3.2500000e+0"),
            ("cholesky --matrix=a.mtx", whole[:-11], 5, "3.2"),
            ("sparse --matrix=a.mtx", whole[:-5], 5, "3.2500000"),
            ("lu --matrix=whole.mtx --rhs=a.mtx", array[:-2], 5, "-3.062"),
            ("sparse --matrix=whole.mtx --rhs=a.mtx", array[:-6], 5, "-3"),
        ):
            with self.subTest(command):
                self.write("a.mtx", text)
                warning = f"a.mtx:{line}: the last line has no end, and its number '{number}' is"
                self.assertEqual(self.launch(command, ranks=2).stderr.count(warning), 1)
        for text in (whole[:-1], whole[:-11] + "\n"):
            self.write("a.mtx", text)
            result = self.launch("lu --matrix=a.mtx")
            self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_shapes_must_fit(self):
        scipy.io.mmwrite(self.folder / "b.mtx", np.ones((4, 2)))
        self.assert_refused("lu --matrix=b.mtx", r"b.mtx: .*4 x 2 in line \d is not square")
        self.assert_refused("lu --n=5 --rhs=b.mtx", "b.mtx: .*4 x 2 .* does not match .* order 5")

    def test_a_header_beyond_memory_is_refused_at_once(self):
        for sizes, commands in [
            ("10000000 10000000 5", ["lu", "cholesky"]),
            ("1000000000000 1000000000000 5", ["lu", "sparse"]),
            ("3 3 1000000000000", ["sparse"]),
        ]:
            self.write("a.mtx", CLEAN.replace("3 3 5", sizes))
            for command in commands:
                self.assert_refused(f"{command} --matrix=a.mtx", "needs .*iB .* are available")

    def test_cholesky_compares_the_triangles(self):
        a = COMPLEX @ COMPLEX.conj().T + np.eye(6)
        a[1, 4] *= 1 + 1e-15
        scipy.io.mmwrite(self.folder / "a.mtx", a, symmetry="general", precision=17)
        self.assert_solves(a, "cholesky --block=2", ranks=4)
        for place, change in [((1, 4), 1), ((4, 1), 1), ((2, 2), 1j)]:
            changed = a.copy()
            changed[place] += change
            scipy.io.mmwrite(self.folder / "a.mtx", changed, symmetry="general")
            where = f"not Hermitian: row {max(place) + 1}, column {min(place) + 1}"
            self.assert_refused("cholesky --matrix=a.mtx --block=2", where, ranks=2)
        a[1, 4] = np.nan
        scipy.io.mmwrite(self.folder / "a.mtx", a, symmetry="general")
        self.report("cholesky --matrix=a.mtx", status="not-finite")

    def test_a_file_of_many_batches(self):
        a = RANDOM.normal(size=(300, 300)) + 30 * np.eye(300)
        scipy.io.mmwrite(self.folder / "a.mtx", a)
        self.assert_solves(a, ranks=3)

    @unittest.skipUnless(PUBLIC.exists(), "LYTIKOS_MATRICES names no Harwell-Boeing matrices")
    def test_public_matrices(self):
        for command, name, log_determinant, rcond in [
            ("cholesky", "494_bus", 1628.4060326072, 2.570e-07),
            ("lu", "west0479", 307.6175962917, 7.031e-13),
            ("lu", "young1c", 4062.6297536251, 9.946e-04),
        ]:
            report = self.report(f"{command} --matrix={PUBLIC / name}.mtx --condition", ranks=4)
            self.assertAlmostEqual(report["log_determinant"], log_determinant, places=6)
            self.assertTrue(0.999 < report["rcond"] / rcond < 10, report)


class Writing(MarketTest):
    def test_both_formats_hold_the_same_numbers(self):
        self.save("b.npy", 1e-30 * RANDOM.normal(size=(9, 3)))
        for scalar in "sdcz":
            for name in ("x.mtx", "x.npy"):
                self.report(f"lu --n=9 --rhs=b.npy --block=2 --scalar={scalar} --output={name}", 4)
            x = self.load("x.npy")
            np.testing.assert_array_equal(scipy.io.mmread(self.folder / "x.mtx"), x)

    def test_an_input_is_never_overwritten(self):
        self.write("a.mtx", CLEAN)
        self.assert_refused("lu --matrix=a.mtx --output=./a.mtx", "--matrix names the same file")
        self.assert_refused("lu --matrix=a.mtx --timeline=a.mtx", "--matrix names the same file")
