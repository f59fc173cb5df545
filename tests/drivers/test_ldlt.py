"""`lytikos ldlt`, judged by NumPy."""

import shutil

import numpy as np
from program import REPOSITORY, ProgramTest, relative_error

SAMPLES = REPOSITORY / "tests/samples/ldlt-factors-1"
RANDOM = np.random.default_rng(11)
B = RANDOM.standard_normal((90, 2))


def saddle(kind):
    """Its last 30 rows are constraints, with zeros on the diagonal."""
    a = RANDOM.standard_normal((90, 90))
    a = a if kind == "real" else a + 1j * RANDOM.standard_normal((90, 90))
    a = a + (a.conj().T if kind == "hermitian" else a.T)
    a[60:, 60:] = 0
    return a


class Ldlt(ProgramTest):
    def solve(self, options, ranks, b=B):
        self.save("b.npy", b)
        report = self.report(f"ldlt --rhs=b.npy --output=x.npy {options}", ranks)
        return report, self.load("x.npy")

    def test_each_kind_gives_its_figures_its_inverse_and_a_saved_factor(self):
        for kind in ("real", "symmetric", "hermitian"):
            with self.subTest(kind):
                a = saddle(kind)
                self.save("a.npy", a)
                made, x = self.solve(
                    "--matrix=a.npy --save-factor=f.h5 --inverse=i.npy --block=7", 4
                )
                opened, again = self.solve("--factor=f.h5 --block=16", 3)
                self.assertLess(relative_error(self.load("i.npy"), np.linalg.inv(a)), 1e-11)
                negative = int(np.sum(np.linalg.eigvalsh(a) < 0))
                for report, found in ((made, x), (opened, again)):
                    self.assertLess(relative_error(a @ found, B), 1e-11)
                    self.assertAlmostEqual(report["log_determinant"], np.linalg.slogdet(a)[1], 8)
                    inertia = None if kind == "symmetric" else [negative, 0, 90 - negative]
                    self.assertEqual(report.get("inertia"), inertia)

    def test_mixed_precision_and_a_lower_triangle(self):
        a = saddle("symmetric")
        self.save("a.npy", np.tril(a))
        report, x = self.solve("--matrix=a.npy --lower --symmetry=symmetric --precision=mixed", 2)
        self.assertLess(relative_error(a @ x, B), 1e-12)
        self.assertEqual(report["precision"], "mixed")

    def test_what_has_no_factor_says_why(self):
        self.save("a.npy", RANDOM.standard_normal((9, 9)))
        self.assert_refused("ldlt --matrix=a.npy", "a.npy: .*not symmetric", ranks=2)
        self.save("a.npy", np.diag([1.0, 0, -2]))
        self.report("ldlt --matrix=a.npy", 2, "singular")

    def test_files_of_format_1_open(self):
        for kind in ("symmetric", "hermitian"):
            shutil.copy(SAMPLES / f"{kind}.h5", self.folder / "f.h5")
            expected = np.linalg.solve(np.load(SAMPLES / f"{kind}.npy"), B[:5])
            self.assertLess(
                relative_error(self.solve("--factor=f.h5", 2, B[:5])[1], expected), 1e-13
            )
