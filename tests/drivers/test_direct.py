"""`lytikos helmholtz --method=direct`, and surveys in blocks and groups."""

import numpy as np
import test_exact_fields as exact
from program import ProgramTest, relative_error


class Direct(ProgramTest):
    def survey(self, shape, shots):
        """The options for shots at random places in a rough model."""
        random = np.random.default_rng(3)
        self.save("c.npy", random.uniform(1500, 2100, shape))
        for name, count in (("s.txt", shots), ("r.txt", 7)):
            points = random.uniform(0, 10 * (np.array(shape) - 1), (count, len(shape)))
            np.savetxt(self.folder / name, points)
        return (
            "helmholtz --velocity=c.npy --spacing=10 --sources=s.txt --receivers=r.txt --layer=6"
            " --tolerance=1e-10 --output=u.npy --receiver-output=d.csv"
        )

    def results(self, command, ranks):
        self.last = self.report(command, ranks)
        return self.load("u.npy"), np.loadtxt(self.folder / "d.csv", delimiter=",", skiprows=1)

    def assert_gives(self, expected, command, ranks):
        with self.subTest(command, ranks=ranks):
            fields, table = self.results(command, ranks)
            self.assertLess(relative_error(fields, expected[0]), 1e-7)
            np.testing.assert_allclose(table, expected[1], atol=1e-7 * abs(expected[0]).max())

    def test_it_gives_the_exact_field_of_a_line_source(self):
        self.save("c.npy", np.ones((150, 90)))
        report = self.report(
            "helmholtz --velocity=c.npy --spacing=0.16 --frequency=1 --source=9.1,6.3"
            " --method=direct --output=u.npy",
            ranks=2,
        )
        self.assertEqual((report["method"], report["preconditioner"]), ("direct", "none"))
        r = exact.distances((150, 90), 0.16, [9.1, 6.3])
        field = exact.line_source(exact.K, r[r > 1], 0)
        self.assertLess(relative_error(self.load("u.npy")[r > 1], field), 0.01)

    def test_it_agrees_with_an_iterative_method(self):
        for shape, options in (
            ((41, 30), "--free-surface=zmin"),
            ((41, 30), "--stencil=7 --absorber=sponge"),
            ((13, 9, 11), "--quality=40"),
            ((13, 9, 11), "--stencil=7 --density=c.npy"),
        ):
            command = f"{self.survey(shape, 3)} --frequency=14 {options}"
            expected = self.results(f"{command} --method=bicgstab", 1)
            for precision, ranks in (("full", 1), ("mixed", 3)):
                direct = f"--method=direct --precision={precision} --groups=1"
                self.assert_gives(expected, f"{command} {direct}", ranks)
                self.assertEqual(self.last["precision"], precision)

    def test_blocks_and_groups_change_no_result(self):
        command = f"{self.survey((30, 24), 7)} --frequency=14,9"
        expected = self.results(f"{command} --method=direct --block=1", 1)
        for method, block, groups, ranks in (
            ("direct", 3, 2, 2),
            ("direct", 4, 2, 4),
            ("bicgstab", 3, 1, 2),
            ("cocg", 2, 3, 3),
        ):
            options = f"--method={method} --block={block} --groups={groups}"
            self.assert_gives(expected, f"{command} {options}", ranks)
            self.assertEqual((self.last["block"], self.last["groups"]), (block, groups))

    def test_auto_factors_for_many_shots_and_iterates_on_a_large_cube(self):
        many = self.report(f"{self.survey((120, 70), 60)} --frequency=20")
        self.assertEqual(many["method"], "direct")
        one = self.report("helmholtz --model=wedge --stencil=27 --n=56")
        self.assertEqual(one["method"], "bicgstab")

    def test_a_factor_that_cannot_fit_is_refused_at_once(self):
        command = "helmholtz --model=wedge --stencil=27 --n=700 --method=direct"
        self.assert_refused(command, "the direct method needs .* TiB .*bicgstab needs", ranks=2)

    def test_settings_that_do_not_go_together_are_refused(self):
        for options, pattern in (
            ("--method=direct --preconditioner=multigrid", "takes no preconditioner"),
            ("--method=gmres --precision=mixed", "--method=direct"),
            ("--block=65", "--block"),
            ("--groups=3", "must divide"),
        ):
            self.assert_refused(f"helmholtz --n=24 {options}", pattern, ranks=2)
