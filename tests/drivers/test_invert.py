"""`lytikos invert`: its gradient, what it recovers, and what it refuses."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import test_exact_fields as exact
from program import (
    PROGRAM,
    QUICK_START,
    REPOSITORY,
    ProgramTest,
    relative_error,
    too_large_to_emulate,
)

SHAPE = (26, 21)
SURVEY = "--spacing=20 --frequency=12,6 --sources=s.txt --receivers=r.txt"
INVERT = f"invert --velocity=c.npy {SURVEY} --observed=d.csv"
HEADER = "solve,receiver,frequency,x,z,real,imag"


class InversionTest(ProgramTest):
    def setUp(self):
        """A lens, seen from all sides."""
        super().setUp()
        x, z = 20.0 * np.indices(SHAPE)
        self.truth = 2000 + 150 * np.exp(-((x - 260) ** 2 + (z - 190) ** 2) / 9000)
        self.save("true.npy", self.truth)
        self.save("c.npy", np.full(SHAPE, 2000.0))
        for name, angles in (("s.txt", np.arange(6) * 1.05), ("r.txt", np.arange(20) * 0.31)):
            np.savetxt(
                self.folder / name, np.c_[250 + 235 * np.cos(angles), 200 + 190 * np.sin(angles)]
            )
        self.report(f"helmholtz --velocity=true.npy {SURVEY} --receiver-output=d.csv")

    def table(self, name="d.csv"):
        return np.loadtxt(self.folder / name, delimiter=",", skiprows=1)

    def save_table(self, table, header=HEADER):
        np.savetxt(self.folder / "d.csv", table, "%.17g", ",", header=header, comments="")


class Gradient(InversionTest):
    def assert_matches_differences(self, command, model, places, ranks=2):
        def misfit(values, more="", ranks=1):
            self.save("c.npy", values)
            return self.report(f"{command} --iterations=0 {more}", ranks)["misfit"]

        misfit(model, "--gradient=g.npy", ranks)
        gradient = self.load("g.npy")
        self.assertEqual(gradient.shape, model.shape)
        for place in places:
            step = np.zeros_like(model)
            step[place] = 1e-4 * model[place]
            slope = (misfit(model + step) - misfit(model - step)) / (2 * step[place])
            self.assertLess(abs(gradient[place] / slope - 1), 1e-5, (command, place))

    def test_the_misfit_is_half_the_sum_of_squares(self):
        self.report(f"helmholtz --velocity=c.npy {SURVEY} --receiver-output=u.csv")
        expected = np.sum((self.table("u.csv") - self.table()) ** 2) / 2
        self.assertAlmostEqual(self.report(f"{INVERT} --iterations=0")["misfit"] / expected, 1, 4)

    def test_each_misfit_takes_the_weights_of_the_table(self):
        self.report(f"helmholtz --velocity=c.npy {SURVEY} --receiver-output=u.csv")
        u, d = (table[:, 5] + 1j * table[:, 6] for table in (self.table("u.csv"), self.table()))
        weights = np.arange(240) % 3
        self.save_table(np.c_[self.table(), weights][::-1], f"{HEADER},weight")
        for kind, differences in (("l2", u - d), ("intensity", abs(u) - abs(d))):
            found = self.report(f"{INVERT} --iterations=0 --misfit={kind}", ranks=2)["misfit"]
            self.assertAlmostEqual(2 * found / np.sum(abs(weights * differences) ** 2), 1, 3)

    def test_the_observed_rows_give_the_receivers(self):
        table, alone = self.table(), INVERT.replace("--receivers=r.txt", "--iterations=0")
        is_live = (np.arange(240) % 7 > 0) & (table[:, 1] != 4)
        self.save_table(np.c_[table, is_live], f"{HEADER},weight")
        expected = self.report(f"{INVERT} --iterations=0")["misfit"]
        table[:, 1] = 5000 - 10 * table[:, 1]
        self.save_table(table[is_live])
        self.assertAlmostEqual(self.report(alone, ranks=2)["misfit"] / expected, 1, 5)
        self.save_table(table[table[:, 0] != 3])
        self.assert_refused(alone, "d.csv has no row for solve 3")
        table[33, 3] += 5
        self.save_table(table)
        self.assert_refused(alone, "d.csv:35: .* receiver 4870 of an earlier row has")

    def test_a_run_with_another_misfit_is_not_resumed(self):
        command = f"{INVERT} --iterations=1 --output=m.npy"
        self.report(command)
        self.assert_refused(f"{command} --misfit=huber", "differs in its misfit")

    @too_large_to_emulate
    def test_at_a_source_a_face_a_corner_and_within(self):
        model = np.random.default_rng(2).uniform(1900, 2100, SHAPE)
        self.save("rho.npy", self.truth)
        for options in (
            "",
            "--method=bicgstab --quality=60 --density=rho.npy --free-surface=zmin",
            "--stencil=7 --absorber=sponge --layer=9 --estimate-amplitudes",
            "--ppw=6",
        ):
            places = [(24, 10), (0, 7), (25, 20), (12, 9)]
            self.assert_matches_differences(f"{INVERT} {options}", model, places)

    def test_by_the_index_under_plane_waves_in_3d(self):
        inside = np.random.default_rng(2).uniform(1.33, 1.38, (6, 5, 7))
        model = np.pad(inside, 1, constant_values=1.35)
        self.save("true.npy", model[::-1])
        self.write("r.txt", "0.1 0.2 0.3\n0.61 0.5 0.77\n")
        survey = "--spacing=0.1 --wavelength=1 --plane-wave=1,0,0 --plane-wave=0,1,2"
        survey += " --background=1.35 --receivers=r.txt --layer=5"
        self.report(f"helmholtz --index=true.npy {survey} --receiver-output=d.csv")
        command = f"invert --index=c.npy {survey} --observed=d.csv"
        self.assert_matches_differences(command, model, [(1, 2, 3), (7, 3, 4), (4, 0, 8)])


class Inversion(InversionTest):
    def error(self):
        return relative_error(self.load("m.npy") - 2000, self.truth - 2000)

    def test_it_finds_the_lens_from_low_frequencies_to_high(self):
        report = self.report(f"{INVERT} --output=m.npy --history=h.csv --plot=m.png", ranks=2)
        self.assertLess(self.error(), 0.15)
        self.assertEqual([stage["frequency"] for stage in report["stages"]], [6, 12])
        history = self.table("h.csv")
        self.assertEqual(len(history), report["iterations"] + 2)
        self.assertTrue((np.diff(history[:, 5])[history[1:, 1] > 0] < 0).all())
        self.assertEqual((self.folder / "m.png").read_bytes()[1:4], b"PNG")
        again = self.report(f"{INVERT} --velocity=m.npy --iterations=0")
        self.assertAlmostEqual(again["misfit"] / report["misfit"], 1, 2)

    def test_bounds_and_a_mask_hold(self):
        fixed = np.indices(SHAPE)[1] < 8
        self.save("mask.npy", fixed)
        self.report(f"{INVERT} --output=m.npy --iterations=5 --mask=mask.npy --bounds=1990,2060", 3)
        model = self.load("m.npy")
        self.assertTrue((model[fixed] == 2000).all())
        self.assertEqual((model.min(), model.max()), (1990, 2060))

    @too_large_to_emulate
    def test_penalties_keep_noise_out(self):
        table = self.table()
        noise = np.random.default_rng(5).normal(size=(len(table), 2))
        table[:, 5:] += 0.1 * table[:, 5:].std() * noise
        self.save_table(table)
        self.report(f"{INVERT} --output=m.npy")
        plain = self.error()
        for penalty in ("--smoothing=0.1", "--total-variation=0.03"):
            self.report(f"{INVERT} --output=m.npy --overwrite {penalty}")
            self.assertLess(self.error(), plain / 2, penalty)

    def test_unknown_amplitudes_are_estimated(self):
        table = self.table()
        amplitudes = (1 + np.arange(12)) * np.exp(2j * np.arange(12))
        data = amplitudes[table[:, 0].astype(int)] * (table[:, 5] + 1j * table[:, 6])
        self.save_table(np.c_[table[:, :5], data.real, data.imag])
        report = self.report(f"{INVERT} --output=m.npy --estimate-amplitudes", ranks=2)
        found = [complex(each["real"], each["imag"]) for each in report["amplitudes"]]
        np.testing.assert_allclose(found, amplitudes, rtol=0.05)
        self.assertLess(self.error(), 0.3)
        self.assertIn("energy unexplained", self.launch(f"{INVERT} --iterations=1").stderr)

    def test_a_resumed_run_ends_where_a_whole_one_does(self):
        command = f"{INVERT} --frequency=12 --tolerance=1e-11 --output=m.npy"
        self.save_table(self.table()[:120])
        whole = self.report(f"{command} --iterations=6")
        expected = self.load("m.npy")
        self.report(f"{command} --iterations=3 --overwrite", ranks=2)
        rest = self.report(f"{command} --iterations=6 --resume", ranks=3)
        self.assertLess(rest["evaluations"], whole["evaluations"])
        np.testing.assert_allclose(self.load("m.npy"), expected, atol=1e-4)

        self.assert_refused(f"{command} --resume --smoothing=1", "differs in its smoothing")
        state = (self.folder / "m.npy.state").read_bytes()
        for damaged in (state[:-8], state[:-1] + b"!", state[:60]):
            self.write("m.npy.state", damaged)
            self.assert_refused(f"{command} --resume", "m.npy.state: it is .*damaged", ranks=2)

    def test_a_state_of_version_2_goes_on_with_its_absorption_and_its_scaling(self):
        shutil.copytree(
            REPOSITORY / "tests/samples/inversion-state-2", self.folder, dirs_exist_ok=True
        )
        command = "invert --velocity=c.npy --spacing=20 --frequency=12 --source=10,20"
        command += " --observed=d.csv --tolerance=1e-11 --iterations=4 --unknowns=speed,absorption"
        self.assertEqual(self.report(f"{command} --output=m.npy --resume", ranks=2)["resumed"], 2)
        self.report(f"{command} --output=whole.npy")
        start = self.load("c.npy")
        self.assertLess(
            relative_error(self.load("m.npy") - start, self.load("whole.npy") - start), 1e-6
        )
        self.assertLess(self.load("m.npy").imag.min(), -1)

    def test_a_state_of_version_1_is_taken_up(self):
        sample = REPOSITORY / "tests/release/538a107/inversion-state-1"
        shutil.copytree(sample, self.folder, dirs_exist_ok=True)
        command = "invert --velocity=c.npy --spacing=20 --frequency=12 --source=10,20"
        command += " --receivers=r.txt --observed=d.csv --tolerance=1e-11 --iterations=4"
        (self.folder / "m.npy").unlink()
        self.report(f"{command} --output=m.npy --resume --iterations=0")
        np.testing.assert_array_equal(self.load("m.npy"), np.load(sample / "m.npy"))
        rest = self.report(f"{command} --output=m.npy --resume", ranks=2)
        whole = self.report(f"{command} --output=whole.npy --scaling=none")
        self.assertLess(rest["evaluations"], whole["evaluations"])
        # The state's steps were taken with the operator of 0.1.0, and without scaling.
        start = self.load("c.npy")
        self.assertLess(
            relative_error(self.load("m.npy") - start, self.load("whole.npy") - start), 0.1
        )


class Endings(InversionTest):
    def endings(self, options, status="ok"):
        return [each["ended"] for each in self.report(f"{INVERT} {options}", 1, status)["stages"]]

    def test_each_stage_tells_why_it_ended(self):
        self.assertEqual(self.endings("--iterations=1 --output=m.npy"), 2 * ["iterations"])
        longer = self.endings("--iterations=2 --output=m.npy --resume")
        self.assertEqual(longer, ["earlier", "iterations"])
        self.assertEqual(self.endings("--velocity=true.npy --tolerance=1e-11"), 2 * ["fitted"])

    def test_no_progress_is_not_ok(self):
        """The only free node wants to be faster than its bound."""
        fixed = np.ones(SHAPE)
        fixed[13, 10] = 0
        self.save("mask.npy", fixed)
        options = "--mask=mask.npy --bounds=1900,2000"
        self.assertEqual(self.endings(options, "not-converged"), 2 * ["stalled"])
        self.assertIn("made no progress", self.launch(f"{INVERT} {options}").stderr)
        self.assertEqual(self.endings("--mask=mask.npy --bounds=1900,2001"), 2 * ["stalled"])

    def test_the_gradient_at_the_end_of_a_run_needs_no_tolerance(self):
        found = self.report(f"{INVERT} --iterations=1 --output=m.npy")
        model = self.load("m.npy")
        again = self.report(f"{INVERT} --output=m.npy --resume --iterations=0 --gradient=g.npy")
        self.assertAlmostEqual(again["misfit"] / found["misfit"], 1, 4)
        np.testing.assert_array_equal(self.load("m.npy"), model)
        self.report(f"{INVERT} --velocity=m.npy --iterations=0 --gradient=anew.npy")
        self.assertLess(relative_error(self.load("g.npy"), self.load("anew.npy")), 1e-8)

    @too_large_to_emulate
    def test_data_of_the_other_time_factor_are_named_as_the_cause(self):
        self.save_table(self.table() * [1, 1, 1, 1, 1, 1, -1])
        command = f"{INVERT} --output=m.npy"
        cause = r"driven the least speed down.*time factor exp\(\+iwt\).* within --bounds"
        self.assert_refused(command, cause)
        self.assert_refused(f"{command} --resume", cause)
        bounded = self.launch(f"{command} --overwrite --bounds=1500,2500 --iterations=1")
        self.assertEqual(bounded.returncode, 0, bounded)
        self.assertIn("time factor exp(+iwt)", bounded.stderr)


class Refusals(InversionTest):
    def test_a_complex_start_needs_its_absorption_to_be_known(self):
        absorption = -1j * (self.truth - 2000)
        self.save("true.npy", 2000 + absorption)
        self.report(f"helmholtz --velocity=true.npy {SURVEY} --receiver-output=d.csv")
        for start in (np.full(SHAPE, 2000 - 1j), 2030 + absorption):
            self.save("c.npy", start)
            self.assert_refused(INVERT, "has imaginary parts.* --unknowns=speed", ranks=2)
        self.report(f"{INVERT} --unknowns=speed --iterations=3 --output=m.npy")
        found = self.load("m.npy")
        np.testing.assert_array_equal(found.imag, absorption.imag)
        self.assertLess(abs(found.real - 2000).mean(), 10)

    def test_map_coordinates_tell_one_station_from_the_next(self):
        east = 3554000
        line = np.c_[east + 150.4 + 20 * np.arange(10), np.full(10, 380)]
        survey = f"--velocity=true.npy --spacing=20 --origin={east},0 --frequency=10"
        survey += f" --source={east + 250},40 --receivers=r.txt"
        np.savetxt(self.folder / "r.txt", line)
        self.report(f"helmholtz {survey} --receiver-output=d.csv")
        command = f"invert {survey} --observed=d.csv --iterations=0"
        for stated in (line[::-1], np.add(line, [20, 0]), np.add(line, [-2, 0])):
            np.savetxt(self.folder / "r.txt", stated)
            cause = f"d.csv:2: x is 3554150.4, but receiver 0 of the survey has {stated[0, 0]:.1f}"
            self.assert_refused(command, cause)
        np.savetxt(self.folder / "r.txt", line)
        table = self.table()
        table[:, 3] = table[:, 3].astype(np.float32).round()
        self.save_table(table)
        self.assertLess(self.report(command)["relative_misfit"], 1e-10)

    def test_weights_of_the_data_are_not_passed_over(self):
        table = np.c_[self.table(), np.arange(240) % 2]
        for name in ("weights", "weigth"):
            self.save_table(table, f"{HEADER},{name}")
            self.assert_refused(INVERT, "d.csv:1: .* may stand for weight")
        for name in ("uncertainty", "std"):
            self.save_table(table, f"{HEADER},{name}")
            self.assert_refused(INVERT, "d.csv:1: .* only a column named weight is applied")
        table[33, -1] = -1
        self.save_table(table, f"{HEADER},Weight (1/Pa)")
        self.assert_refused(INVERT, "d.csv:35: the weight must be zero or more")

    def test_data_in_a_binary_format_are_told_by_its_name(self):
        shutil.copy(self.folder / "true.npy", self.folder / "SHOTS.SU")
        for name, kind in (("SHOTS.SU", "Seismic Unix"), ("true.npy", "a NumPy")):
            self.assert_refused(f"{INVERT} --observed={name}", f"{name} is {kind}.* table in CSV$")

    def test_data_that_do_not_match_are_refused_with_their_row(self):
        clean = self.table()
        for column, value, pattern in (
            (5, np.nan, "real"),
            (6, np.inf, "imag"),
            (0, 12, "no solve 12"),
            (1, 20, "no receiver 20"),
            (1, 0, "receiver 0"),
            (2, 7, "the frequency is 7"),
            (3, 1, "x is 1"),
        ):
            table = clean.copy()
            table[33, column] = value
            self.save_table(table)
            self.assert_refused(INVERT, rf"d\.csv\D+35\D.*{pattern}", ranks=2)
        self.save_table(np.delete(clean, 33, axis=0))
        self.assert_refused(INVERT, "no row for solve 1 and receiver 13")
        self.save_table(np.r_[clean, clean[:1]])
        self.assert_refused(INVERT, "242.*an earlier row")

    def test_rows_and_columns_may_come_in_any_order(self):
        expected = self.report(f"{INVERT} --iterations=0")["misfit"]
        self.save_table(self.table()[::-1, ::-1], ",".join(reversed(HEADER.split(","))))
        self.assertEqual(self.report(f"{INVERT} --iterations=0")["misfit"], expected)

    def test_bad_options_are_refused(self):
        self.save("half.npy", np.full(SHAPE, 0.5))
        self.save("small.npy", np.zeros((3, 4)))
        for options, pattern in (
            ("--bounds=2100,3000", r"2000 at \[0, 0\], outside the bounds"),
            ("--bounds=3,2", "LOW,HIGH"),
            ("--mask=half.npy", "expected 1 for a fixed value"),
            ("--mask=small.npy", "the model's shape"),
            ("--smoothing=-1", "zero or more"),
            ("--output=c.npy", "c.npy"),
            ("--resume", "--output"),
        ):
            self.assert_refused(f"{INVERT} {options}", pattern, ranks=2)


class Examples(ProgramTest):
    @too_large_to_emulate
    def test_each_draws_its_picture_and_lowers_the_misfit(self):
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        for name in ("cell", "fault"):
            subprocess.run(
                [
                    sys.executable,
                    REPOSITORY / f"examples/{name}.py",
                    "--iterations=1",
                    "--history=h.csv",
                ],
                cwd=self.folder,
                env={**QUICK_START, **os.environ, "PATH": path},
                capture_output=True,
                check=True,
            )
            self.assertEqual((self.folder / f"{name}.png").read_bytes()[1:4], b"PNG")
            misfits = np.loadtxt(self.folder / "h.csv", delimiter=",", skiprows=1)[:, 3]
            self.assertLess(misfits[1], misfits[0])


class Tomography(ProgramTest):
    @too_large_to_emulate
    def test_a_sphere_with_a_delay_of_2_7_radians(self):
        radius, side, nodes = 1.5, 2.1, 27
        contrast = 2.7 / (2 * radius * exact.K)
        directions = np.indices((3, 3, 3)).reshape(3, -1).T - 1
        directions = directions[np.isin(abs(directions).sum(axis=1), (1, 3))]
        points = np.indices((11, 11, 11)).reshape(3, -1).T - 5
        points = 0.38 * points[abs(points).max(axis=1) == 5]
        r, rows = np.linalg.norm(points, axis=1), []
        for solve, direction in enumerate(directions):
            cosine = points @ direction / (r * np.linalg.norm(direction))
            u = exact.field_of_sphere(exact.K, 1 + contrast, radius, r, cosine)
            rows += [(solve, n, 1, *points[n], u[n].real, u[n].imag) for n in range(len(u))]
        np.savetxt(self.folder / "d.txt", rows, header="solve receiver frequency x y z real imag")
        np.savetxt(self.folder / "waves.txt", directions)
        np.savetxt(self.folder / "r.txt", points)
        self.save("n.npy", np.ones((nodes,) * 3))
        spacing = 2 * side / (nodes - 1)
        self.report(
            f"invert --index=n.npy --spacing={spacing} --origin={-side},{-side},{-side}"
            " --wavelength=1 --plane-waves=waves.txt --receivers=r.txt --observed=d.txt"
            " --field=total --bounds=1,1.5 --iterations=20 --output=m.npy",
            ranks=2,
        )
        found, r = self.load("m.npy") - 1, exact.distances((nodes,) * 3, spacing, [side] * 3)
        self.assertLess(abs(found[r < 0.8 * radius].mean() / contrast - 1), 0.03)
        self.assertLess(found[r > 1.2 * radius].mean() / contrast, 0.03)
