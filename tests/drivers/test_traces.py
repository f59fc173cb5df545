"""Seismograms against exact ones, and inversions of shot gathers that segyio wrote."""

import numpy as np
import segyio
from program import ProgramTest, relative_error, too_large_to_emulate
from segyio import TraceField as Field

TIMES = 0.004 * np.arange(151)
WAVELET = "--wavelet=ricker:10 --duration=0.6 --interval=0.004"


def ricker(t):
    square = (np.pi * (10 * t - 1.5)) ** 2
    return (1 - 2 * square) * np.exp(-square)


def from_line_source(distance, speed=2000):
    """The integral of w(t - r cosh(s) / c) / 2 pi over s."""
    s = np.arange(0.001, 6, 0.002)
    return ricker(TIMES[:, None] - distance * np.cosh(s) / speed).sum(axis=1) * 0.001 / np.pi


class Seismograms(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("c.npy", np.full((41, 31), 2000.0))
        self.write("r.txt", "420 200\n110.25 330\n")
        self.run_2d = "helmholtz --velocity=c.npy --spacing=12 --receivers=r.txt --source=100,60"

    @too_large_to_emulate
    def test_a_line_source_below_a_free_surface_as_segy(self):
        self.report(
            f"{self.run_2d} --source=300,90 --free-surface=zmin {WAVELET} --seismograms=u.sgy", 2
        )
        with segyio.open(self.folder / "u.sgy", ignore_geometry=True) as file:
            np.testing.assert_allclose(file.samples, 1e3 * TIMES)
            self.assertEqual(list(file.attributes(Field.FieldRecord)[:]), [1, 1, 2, 2])
            for header, trace in zip(file.header, file.trace):
                x = (header[Field.GroupX] - header[Field.SourceX]) / -header[
                    Field.SourceGroupScalar
                ]
                z, source = (
                    header[key] / header[Field.ElevationScalar]
                    for key in (Field.ReceiverGroupElevation, Field.SourceDepth)
                )
                exact = from_line_source(np.hypot(x, z + source)) - from_line_source(
                    np.hypot(x, z - source)
                )
                self.assertLess(relative_error(trace, exact), 0.01)
            self.assertEqual((x, z, source), (-189.75, 330, -90))

    @too_large_to_emulate
    def test_a_point_source_with_a_wavelet_from_a_table(self):
        self.save("c.npy", np.full((17, 11, 11), 2000.0))
        self.write("r.txt", "170 80 90\n900 -300 0\n")
        np.savetxt(
            self.folder / "w.txt", np.c_[TIMES - 0.15, ricker(TIMES)], header="time amplitude"
        )
        self.report(
            "helmholtz --velocity=c.npy --spacing=12 --receivers=r.txt --source=40,50,60"
            " --wavelet=w.txt --duration=0.6 --interval=0.004 --seismograms=u.npy --accuracy=off"
        )
        self.assertEqual(self.load("u.npy").shape, (1, 2, 151))
        for trace, away in zip(self.load("u.npy")[0], [(130, 30, 30), (860, -350, -60)]):
            r = np.linalg.norm(away)
            self.assertLess(
                relative_error(trace, ricker(TIMES + 0.15 - r / 2000) / (4 * np.pi * r)), 0.01
            )

    def test_refusals(self):
        self.write("w.txt", "0 0\n0.1 1\n0.3 0\n")
        command = f"{self.run_2d} {WAVELET} --seismograms=u.sgy"
        for options, pattern in [
            ("--frequency=5", "--frequency"),
            ("--wavelet=ricker", "expected ricker:F"),
            ("--wavelet=w.txt", "times must rise evenly"),
            ("--wavelet=ricker:40", "the wavelet's spectrum reaches"),
            ("--duration=600", "SEG-Y holds|same unit of time"),
            ("--interval=0.00012345", "whole number"),
            ("--absorption=1 --units=mm,us", "that of sound|in seconds"),
        ]:
            self.assert_refused(f"{command} {options}", pattern)
        self.assert_refused(f"{self.run_2d} --frequency=5 {WAVELET}", "goes with --seismograms")


class Gathers(ProgramTest):
    INVERT = "invert --velocity=c.npy --spacing=15 --frequency=6,11 --observed=d.sgy"
    SOURCES, RECEIVERS = [(45, 30), (405.5, 30)], [(30 + 50 * n, 260) for n in range(9)]

    def write_gathers(self, change=lambda n, header, trace: None, scalar=-10, form=1):
        """The exact traces in a medium of 2000 m/s. `change` may edit each."""
        layout = segyio.spec()
        layout.format, layout.samples, layout.tracecount = form, 1e3 * TIMES, 18
        with segyio.create(self.folder / "d.sgy", layout) as file:
            for n in range(18):
                (x, z), (to, depth) = self.SOURCES[n // 9], self.RECEIVERS[n % 9]
                factor = -scalar if scalar < 0 else 1 / scalar
                trace = from_line_source(np.hypot(to - x, depth - z)).astype(np.float32)
                header = {Field.FieldRecord: n // 9, Field.TRACE_SAMPLE_INTERVAL: 4000}
                header |= {Field.SourceGroupScalar: scalar, Field.ElevationScalar: 10}
                header |= {Field.SourceX: round(factor * x), Field.GroupX: round(factor * to)}
                header |= {Field.SourceDepth: z // 10 + 2, Field.SourceSurfaceElevation: 2}
                header |= {Field.ReceiverGroupElevation: -depth // 10}
                change(n, header, trace)
                file.header[n], file.trace[n] = header, trace

    def setUp(self):
        super().setUp()
        self.save("c.npy", np.full((31, 21), 2000.0))
        self.write_gathers()

    def misfit(self, options="", ranks=1):
        return self.report(f"{self.INVERT} --iterations=0 {options}", ranks)["relative_misfit"]

    def test_the_true_model_fits_with_a_known_or_an_unknown_wavelet(self):
        self.assertLess(self.misfit("--wavelet=ricker:10", ranks=2), 1e-4)
        self.assertGreater(self.misfit("--wavelet=ricker:10,0.14"), 0.1)
        self.write_gathers(scalar=-100, form=5)
        self.assertLess(self.misfit(), 1e-4)

    def test_delays_dead_traces_and_the_mute(self):
        def spoil(n, header, trace):
            trace[:] = np.roll(trace, -(n % 3))
            header[Field.DelayRecordingTime] = 4 * (n % 3)
            trace[5:9] += 0.05
            if n == 4:
                header[Field.TraceIdentificationCode], trace[:] = 2, 7
            if n == 11:
                trace[:] = 0

        self.write_gathers(spoil)
        self.assertGreater(self.misfit("--wavelet=ricker:10"), 0.1)
        self.assertLess(self.misfit("--wavelet=ricker:10 --mute=0.02,2000"), 1e-4)
        self.assertIn(
            "2 of its 18 traces are left out", self.launch(f"{self.INVERT} --iterations=0").stderr
        )

    @too_large_to_emulate
    def test_a_wrong_start_is_mended_between_the_lines(self):
        self.save("c.npy", np.full((31, 21), 2060.0))
        self.report(
            f"{self.INVERT} --wavelet=ricker:10 --smoothing=0.1 --iterations=8 --output=m.npy"
        )
        self.assertAlmostEqual(self.load("m.npy")[5:26, 3:17].mean(), 2000, delta=8)

    def test_refusals(self):
        def with_field(key, value):
            return lambda n, header, trace: header.update({key: value(n)})

        for change, options, pattern in [
            (with_field(Field.CoordinateUnits, lambda n: 2), "", "coordinates are angles"),
            (with_field(Field.GroupY, lambda n: 300 * n), "", "must run along x"),
            (lambda n, h, t: h.update({Field.SourceX: 0, Field.GroupX: 0}), "", "no coordinates"),
            (
                with_field(Field.ReceiverGroupElevation, lambda n: 26),
                "",
                "--receiver-depth",
            ),
            (lambda n, h, t: None, "--frequency=130", "hold no frequency of 130"),
            (lambda n, h, t: None, "--source=9,9", "their own sources"),
            (lambda n, h, t: t.put(9, np.nan if n == 12 else 0), "", "trace 13 .* not finite"),
        ]:
            self.write_gathers(change, form=5)
            self.assert_refused(
                f"{self.INVERT} {options}", pattern, ranks=2 if "13" in pattern else 1
            )

    def test_floats_of_the_other_kind_are_noticed(self):
        for form, kind in (1, "ibm"), (5, "ieee"):
            self.write_gathers(form=form)
            content = bytearray((self.folder / "d.sgy").read_bytes())
            content[3225] = 6 - form
            self.write("d.sgy", content)
            self.assert_refused(self.INVERT, f"look like {kind.upper()} floats")
            self.assertLess(self.misfit(f"--segy-format={kind}"), 1e-4)
