"""Models in SEG-Y, as segyio writes them, and with the faults that other writers leave."""

import struct
import subprocess

import numpy as np
import segyio
from program import PROGRAM, ProgramTest, relative_error

X, Y, Z = np.indices((9, 7, 12))
CUBE = (1500 + 40 * Z + 3 * X + 7 * Y).astype(np.float32)
LINE = CUBE[:, 0]
SOLVE = "helmholtz --spacing=10 --frequency=12 --layer=6 --tolerance=1e-10"
SEGY = f"{SOLVE} --velocity=c.sgy"
# The bytes of a trace's header, which count from 1.
RECORD, CDP, DELAY, SAMPLES, INTERVAL, CDP_X, INLINE, CROSSLINE = (
    9,
    21,
    109,
    115,
    117,
    181,
    189,
    193,
)


def ibm_floats(values, exponent):
    """The bits of fraction / 2**24 * 16**(exponent - 64)."""
    fractions = values.astype(float) * 2**24 / 16.0 ** (exponent - 64)
    assert (fractions % 1 == 0).all() and fractions.max() < 2**24
    return (exponent << 24) + fractions.astype(np.uint32)


def text_page(text, encoding="cp037"):
    return text.ljust(3200).encode(encoding)


class SegyTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.fields = {}

    def field(self, options, ranks=1):
        result = self.launch(f"{SOLVE} {options} --output=u.npy", ranks)
        self.assertEqual(result.returncode, 0, result)
        self.assertNotIn("warning:", result.stderr)
        return self.load("u.npy")

    def assert_holds(self, array, options="", ranks=1, name="c.sgy"):
        """The file must give the field that `array` gives."""
        key = (array.shape, array.tobytes())
        if key not in self.fields:
            self.save("c.npy", array)
            self.fields[key] = self.field("--velocity=c.npy")
        found = self.field(f"--velocity={name} {options}", ranks)
        self.assertEqual(found.shape, array.shape)
        self.assertLess(relative_error(found, self.fields[key]), 1e-8)

    def save_segy(self, columns, numbers=None, code=5, endian="big", name="c.sgy"):
        """`numbers` has the values of all traces for some bytes of their headers."""
        spec = segyio.spec()
        spec.format, spec.endian, spec.tracecount = code, endian, len(columns)
        spec.samples = range(len(columns[0]))
        with segyio.create(self.folder / name, spec) as file:
            for n, column in enumerate(columns):
                file.header[n] = {byte: int(each[n]) for byte, each in (numbers or {}).items()}
                file.trace[n] = column.astype(file.dtype)

    def save_cube(self, places, **layout):
        i, j = np.transpose(places)
        self.save_segy(CUBE[i, j], {INLINE: 100 + 2 * i, CROSSLINE: 7 + j}, **layout)

    def save_bytes(self, samples, code, binary=(), text=b"", extension=b"", trailer=b""):
        """Writes what segyio cannot. `binary` has the byte, type and value of further fields."""
        headers = bytearray(text_page("C 1") + bytes(400))
        for byte, kind, value in ((3221, "h", samples.shape[1]), (3225, "h", code), *binary):
            struct.pack_into(">" + kind, headers, byte - 1, value)
        rows = samples.astype(samples.dtype.newbyteorder(">"))
        traces = b"".join(bytes(240) + extension + row.tobytes() for row in rows)
        self.write("c.sgy", headers + text + traces + trailer)


class Samples(SegyTest):
    def test_each_format_of_numbers(self):
        for code, kind in ((2, "i4"), (3, "i2"), (6, "f8"), (10, "u4"), (11, "u2")):
            with self.subTest(code=code):
                self.save_bytes(LINE.astype(kind), code)
                self.assert_holds(LINE)

    def test_ibm_floats_whose_fraction_starts_with_zeros(self):
        speeds = LINE + 0.25
        for exponent in (67, 68, 69, 67 + Z[:, 0] % 3):
            with self.subTest(exponent=exponent):
                self.save_bytes(ibm_floats(speeds, exponent).astype("u4"), 1)
                self.assert_holds(speeds)

    def test_ieee_floats_under_the_code_of_ibm_floats(self):
        for speeds in (LINE, 2 * LINE, LINE - 1160, np.full_like(LINE, 2060)):
            self.save_bytes(speeds, 1)
            likely = f"likely IEEE floats from {speeds.min():g} to {speeds.max():g}"
            self.assert_refused(SEGY, f"c.sgy: its header says IBM.*{likely}.*--segy-format=ieee")
        self.save_bytes(LINE, 1)
        self.assert_holds(LINE, "--segy-format=ieee", ranks=2)

    def test_ibm_floats_under_the_code_of_ieee_floats(self):
        self.save_bytes(ibm_floats(LINE, 67), 5)
        self.assert_refused(SEGY, "says IEEE.*likely IBM floats from 1500 .*--segy-format=ibm")
        self.assert_holds(LINE, "--segy-format=ibm")

    def test_a_stated_format_must_fit(self):
        self.save_bytes(LINE.astype("i2"), 3)
        self.assert_refused(f"{SEGY} --segy-format=ieee", "format code is 3")
        self.save("c.npy", LINE)
        self.assert_refused(f"{SOLVE} --velocity=c.npy --segy-format=ibm", "goes with SEG-Y")


class Cubes(SegyTest):
    def test_any_format_byte_order_and_sorting(self):
        by_inline = list(np.ndindex(9, 7))
        by_crossline = sorted(by_inline, key=lambda place: place[::-1])
        for places, code, endian in (
            (by_inline, 1, "big"),
            (by_crossline, 5, "little"),
            (by_inline[::-1], 3, "big"),
            (by_crossline, 2, "little"),
        ):
            with self.subTest(code=code):
                self.save_cube(places, code=code, endian=endian)
                self.assert_holds(CUBE, ranks=2)
        self.assert_holds(CUBE, "--shape=9x7x12", ranks=2)
        self.assert_refused(f"{SEGY} --shape=7x9x12", "9 inlines of 7 traces")

    def test_without_line_numbers_it_is_a_line_or_has_a_stated_shape(self):
        self.save_segy(LINE, name="line.SEGY")
        self.assert_holds(LINE, ranks=2, name="line.SEGY")
        self.save_segy(CUBE.reshape(-1, 12))
        self.assert_holds(CUBE, "--shape=9x7x12", ranks=2)
        self.assert_refused(f"{SEGY} --shape=9x8x12", "63 traces of 12 samples")

    def test_line_numbers_at_other_bytes(self):
        i, j = np.indices((9, 7)).reshape(2, -1)
        for slow, fast in ((RECORD, CDP), (17, 13), (CDP_X, 185)):
            with self.subTest(slow=slow, fast=fast):
                self.save_segy(CUBE[i, j], {slow: 100 + 10 * i, fast: 200 + 10 * j})
                self.assert_refused(SEGY, f"looks like a cube.* --line-bytes={slow},{fast},")
        self.assert_holds(CUBE, "--line-bytes=181,185")

    def test_missing_and_repeated_traces_are_refused(self):
        places = list(np.ndindex(9, 7))
        for kept, pattern in (
            (places[:10] + places[11:], "no trace at inline 102 and crossline 10"),
            (places[:-1], "no trace at inline 116 and crossline 13"),
            (places + places[-1:], "several traces at inline 116 and crossline 13"),
            (places[:14] + places[21:], "inlines are not evenly numbered: 100, 102, 106"),
        ):
            self.save_cube(kept)
            self.assert_refused(SEGY, pattern, ranks=2)


class Lines(SegyTest):
    def save_line(self, traces, byte):
        numbers = {INLINE: np.full(len(traces), 7), byte: 100 + 25 * np.array(traces)}
        self.save_segy(LINE[traces], numbers)

    def test_unsorted_traces_are_sorted(self):
        for byte in (CROSSLINE, INLINE, CDP):
            with self.subTest(byte=byte):
                self.save_line([4, 5, 6, 0, 8, 7, 1, 2, 3], byte)
                self.assert_holds(LINE)

    def test_a_gap_or_a_repeated_trace_is_refused(self):
        for traces, byte, pattern in (
            ([0, 1, 2, 6, 7, 8], CROSSLINE, "crosslines are not evenly numbered: 125, 150, 250"),
            ([8, 0, 1, 2, 3, 4, 5, 6], CDP, "CDPs are not evenly numbered: 225, 250, 300"),
            ([0, 1, 2, 3, 3, 4], INLINE, "several traces with one inline number"),
            ([0, 1, 2, 3, 5, 6], CDP_X, "jumps by 50 after trace 4, where the usual step is 25"),
        ):
            with self.subTest(pattern):
                self.save_line(traces, byte)
                self.assert_refused(SEGY, f"c.sgy: .*{pattern}")

    def test_traces_at_other_depths_are_refused(self):
        later = np.arange(9) > 5
        for byte, values, pattern in (
            (DELAY, 10 * later, "start at different depths.* byte 109 reaches from 0 to 10"),
            (DELAY, -np.arange(9), "start at different depths.* from -8 to 0"),
            (INTERVAL, 10 + 10 * later, "differ in their sampling"),
            (SAMPLES, 12 - later, "differ in their length"),
        ):
            self.save_segy(LINE, {byte: values})
            self.assert_refused(f"{SEGY} --shape=9x12", pattern)
        self.save_segy(LINE, {DELAY: np.full(9, 30)})
        self.assert_holds(LINE)


class Headers(SegyTest):
    def test_further_text_headers(self):
        notes, end = "((Survey: Notes))", "((SEG: EndText))"
        for count, text in (
            (2, 2 * text_page(notes)),
            (-1, text_page(notes) + text_page(end)),
            (-1, text_page(end.upper(), "ascii")),
        ):
            self.save_bytes(LINE, 5, [(3501, "B", 1), (3505, "h", count)], text)
            self.assert_holds(LINE)
        self.save_bytes(LINE, 5, [(3501, "B", 1), (3505, "h", -1)], text_page(notes))
        self.assert_refused(SEGY, "no count of further text headers, and none of them has")

    def test_the_extensions_of_revision_2(self):
        second = (3501, "B", 2)
        for binary, parts in (
            ([(3507, "i", 2)], {"extension": 2 * bytes(232) + 2 * b"SEG00001"}),
            ([(3502, "B", 1), (3507, "h", 1)], {"extension": bytes(232) + b"SEG00001"}),
            ([(3221, "h", 0), (3269, "i", 12)], {}),
            ([(3521, "Q", 3700)], {"text": bytes(100)}),
            ([(3529, "i", 1)], {"trailer": text_page("((Notes))")}),
            ([(3513, "Q", 9), (3529, "i", -1)], {"trailer": text_page("((Notes))")}),
        ):
            with self.subTest(binary):
                self.save_bytes(LINE, 5, [second, *binary], **parts)
                self.assert_holds(LINE)
        self.save_bytes(LINE, 5, [second, (3507, "i", 1)])
        self.assert_refused(SEGY, "do not all have the 12 samples and 2 headers")
        self.save_bytes(LINE, 5, [second, (3513, "Q", 10)])
        self.assert_refused(SEGY, "cut short")

    def test_a_broken_file_is_refused(self):
        self.save_segy(LINE)
        whole = (self.folder / "c.sgy").read_bytes()
        for content, pattern in (
            (whole[:-5], "cut short"),
            (whole[:99], "too short"),
            (b"x" * 9000, "format code"),
        ):
            self.write("c.sgy", content)
            self.assert_refused(SEGY, f"c.sgy: .*{pattern}")

    def test_the_program_needs_no_version_of_segyio(self):
        self.assertNotIn("segyio", subprocess.check_output(["ldd", PROGRAM], text=True))
