"""Harwell-Boeing and Rutherford-Boeing files, and SciPy's .npz."""

import numpy as np
import scipy.io
import scipy.sparse
from program import ProgramTest

RANDOM = np.random.default_rng(5)
REAL = RANDOM.normal(size=(12, 12)) * (RANDOM.random((12, 12)) < 0.4) + 3 * np.eye(12)
SYMMETRIC = np.array([[4, -1.5, 0], [-1.5, 5, 0.25], [0, 0.25, 6]])
CLEAN = """A title                                                                 KEY
             4             1             1             2
RSA                        3             3             5             0
(4I3)           (5I1)           (1P3D10.3)
  1  3  5  6
12233
 4.000D+00-1.500D+00 5.000D+00
 2.500D-01 6.000D+00
"""


class FormatTest(ProgramTest):
    def assert_holds(self, name, a, command="sparse", ranks=1):
        b = np.arange(1.0, len(a) + 1)
        self.save("b.npy", b)
        self.report(f"{command} --matrix={name} --rhs=b.npy --output=x.npy", ranks)
        np.testing.assert_allclose(self.load("x.npy"), np.linalg.solve(a, b), rtol=1e-11)


class Boeing(FormatTest):
    def test_what_scipy_writes(self):
        scipy.io.hb_write(self.folder / "a.hb", scipy.sparse.csc_matrix(REAL))
        self.assert_holds("a.hb", REAL, ranks=3)
        self.assert_holds("a.hb", REAL, "lu")

    def test_each_way_to_write_the_same_matrix(self):
        for old, new in [
            ("", ""),
            ("\n", "\r\n"),
            ("RSA", "rsa"),
            ("6.000D+00\n", "6.000D+00"),
            ("5.000D+00", "5.000D 00"),
            (" 2.500D-01", "     2.500"),  # the scale factor divides a number without an exponent
            (" 2.500D-01", " 2.500-001"),
            ("12233", "1 2 2 3 3"),
            ("(1P3D10.3)", "(1P, 3E10.3)"),
        ]:
            with self.subTest(new):
                self.write("a.RSA", CLEAN.replace(old, new))
                self.assert_holds("a.RSA", SYMMETRIC)

    def test_the_type_gives_the_other_triangle(self):
        hermitian = CLEAN.replace("RSA", "CHA").replace("1P", "").split("12233\n")[0] + "12233\n"
        self.write("a.rb", hermitian + "4. 0. -1.5\n2. 5. 0.\n.25 0. 6.\n0.\n")
        self.assert_holds("a.rb", SYMMETRIC + 2j * np.array([[0, -1, 0], [1, 0, 0], [0, 0, 0]]))
        self.write("a.rb", CLEAN.replace("RSA", "PSA"))
        self.assert_holds("a.rb", 1.0 * (SYMMETRIC != 0))

    def test_right_hand_sides_are_passed_over_with_a_word(self):
        self.write("a.rb", CLEAN.replace("  1  3", "F   1  0\n  1  3") + "1. 2. 3.\n")
        self.assert_holds("a.rb", SYMMETRIC)
        self.assertIn("right-hand sides", self.launch("sparse --matrix=a.rb").stderr)

    def test_a_fault_is_named_with_its_line(self):
        for old, new, cause in [
            ("RSA", "RSE", "3: .*sum of elements"),
            ("RSA", "XYZ", "3: expected a type"),
            ("(5I1)", "(5X1)", "4: .*not a format"),
            ("  3  5  6", "  5  3  6", "5: the column pointers must rise"),
            ("  3  5  6", "  3  5  5", "5: the column pointers must rise"),
            ("12233", "12243", "6: the row 4"),
            ("12233", "12133", "6: .*different triangles"),
            (" 4.000D+00", "         4", "7: .*no decimal point"),
            ("5.000D+00", "5,000D+00", "7: .*not a number"),
            (" 2.500D-01 6.000D+00\n", "", "7: the file ends after 3 of its 5 values"),
            ("6.000D+00\n", "6.0", "8: .*cut short"),
            ("A title", "%%MatrixMarket", "1: .*must end in .mtx"),
        ]:
            with self.subTest(new):
                self.write("a.rb", CLEAN.replace(old, new))
                self.assert_refused("sparse --matrix=a.rb", f"a.rb:{cause}")


class Npz(FormatTest):
    def test_each_format_and_type(self):
        rows = scipy.sparse.csr_matrix(REAL)
        blocks, diagonals = rows.tobsr((3, 2)), rows.todia()
        by_columns = [blocks.copy(), diagonals.copy()]
        for each in by_columns:
            each.data = np.asfortranarray(each.data)
        others = [rows.tocsc() * (1 + 2j), rows.tocoo().astype("f4"), (9 * rows).astype(int)]
        for number, a in enumerate([rows, blocks, diagonals, *by_columns, *others]):
            with self.subTest(number):
                scipy.sparse.save_npz(self.folder / "a.npz", a, compressed=number % 2)
                self.assert_holds("a.npz", a.toarray(), ranks=1 + number % 2)

    def test_a_damaged_archive_is_refused(self):
        path = self.folder / "a.npz"
        scipy.sparse.save_npz(path, scipy.sparse.csr_matrix(REAL), compressed=False)
        whole, arrays = path.read_bytes(), dict(np.load(path))
        place = whole.index(arrays["data"].tobytes())
        for content, cause in [
            (whole[:-30], "not a whole .npz archive"),
            (whole[:place] + b"\1\2" + whole[place + 2 :], "damaged"),
        ]:
            self.write("a.npz", content)
            self.assert_refused("sparse --matrix=a.npz", f"a.npz: .*{cause}", ranks=2)
        for changed, cause in [
            ({"a": REAL}, "save_npz"),
            ({**arrays, "format": "lil"}, "'lil' is not one of"),
            ({**arrays, "indices": arrays["indices"] + 1}, "outside the matrix"),
            ({**arrays, "indices": arrays["indices"][1:]}, "differ in length"),
            ({**arrays, "indptr": arrays["indptr"][:-1]}, "'indptr' ends"),
            ({**arrays, "shape": [12, 13]}, "12 x 13 is not square"),
        ]:
            with self.subTest(cause):
                np.savez(path, **changed)
                self.assert_refused("sparse --matrix=a.npz", f"a.npz: .*{cause}")
