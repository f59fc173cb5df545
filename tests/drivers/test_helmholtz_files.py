"""`lytikos helmholtz` on a user's files, against exact fields."""

import csv
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
from program import ProgramTest
from scipy import special

ROUGH = np.random.default_rng(1).integers(1500, 2000, (9, 7, 8))
SEISMIC = "helmholtz --velocity=c.npy --spacing=10,8,9 --layer=5 --tolerance=1e-10"


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def scattered_by_sphere(k, index, radius, r, cosine):
    """The partial-wave series outside a sphere, for the incident wave exp(i k r cosine)."""
    j, y = special.spherical_jn, special.spherical_yn

    def hankel(n, x, derivative=False):
        return j(n, x, derivative) + 1j * y(n, x, derivative)

    x, field = k * radius, 0
    for n in range(20):
        inside, slope = j(n, index * x), index * j(n, index * x, True)
        share = (slope * j(n, x) - inside * j(n, x, True)) / (
            inside * hankel(n, x, True) - slope * hankel(n, x)
        )
        field += (2 * n + 1) * 1j**n * share * hankel(n, k * r) * special.eval_legendre(n, cosine)
    return field


class ExactFields(ProgramTest):
    def test_a_point_source_in_metres_and_hertz(self):
        self.save("c.npy", np.full((25, 27, 23), 1500, np.float32))
        command = "helmholtz --velocity=c.npy --spacing=10 --frequency=15 --source=123,130,105"
        self.report(f"{command} --output=u.npy", ranks=2)
        r = np.linalg.norm(
            10 * np.moveaxis(np.indices((25, 27, 23)), 0, -1) - [123, 130, 105], axis=-1
        )
        shell = abs(r - 100) < 50
        green = np.exp(2j * np.pi * r / 100) / (4 * np.pi * r)
        self.assertLess(relative_error(self.load("u.npy")[shell], green[shell]), 0.025)

    def test_a_2d_model_below_a_free_surface(self):
        self.save("c.npy", np.full((61, 41), 2.0))
        command = "helmholtz --velocity=c.npy --spacing=0.05 --frequency=2 --source=1.51,0.32"
        self.report(f"{command} --free-surface=zmin --output=u.npy", ranks=2)
        x, z = 0.05 * np.indices((61, 41))
        r, mirrored = np.hypot(x - 1.51, z - 0.32), np.hypot(x - 1.51, z + 0.32)
        exact = 0.25j * (
            special.hankel1(0, 2 * np.pi * r) - special.hankel1(0, 2 * np.pi * mirrored)
        )
        self.assertLess(relative_error(self.load("u.npy")[r > 0.5], exact[r > 0.5]), 0.03)
        self.assertFalse(self.load("u.npy")[:, 0].any())

    def test_a_sphere_in_water_scatters_as_its_series(self):
        h, n, radius, water, index = 0.05, 37, 0.5, 1.33, 1.4 + 0.01j
        centre, direction = h * (n - 1) / 2, np.array([1, 2, 2]) / 3
        offset = h * np.moveaxis(np.indices((n, n, n)), 0, -1) - centre
        r = np.linalg.norm(offset, axis=-1)
        filled = np.clip(0.5 + (radius - r) / h, 0, 1)
        self.save("n.npy", np.sqrt(water**2 + filled * (index**2 - water**2)))
        command = "helmholtz --index=n.npy --spacing=0.05 --wavelength=1 --plane-wave=1,2,2"
        self.report(f"{command} --tolerance=1e-4 --output=u.npy", ranks=2)
        k, outside = 2 * np.pi * water, r > radius + 2 * h
        cosine = offset[outside] @ direction / r[outside]
        exact = scattered_by_sphere(k, index / water, radius, r[outside], cosine)
        exact *= np.exp(1j * k * centre * direction.sum())
        self.assertLess(relative_error(self.load("u.npy")[outside], exact), 0.03)


class Files(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("c.npy", ROUGH.astype(float))

    def field(self, options, ranks=1):
        self.report(f"{SEISMIC} {options} --output=u.npy", ranks)
        return self.load("u.npy")

    def test_any_type_order_and_cut_gives_one_field(self):
        options = "--frequency=12 --free-surface=xmin,xmax,ymax"
        expected = self.field(options)
        self.assertFalse(expected[0].any() or expected[-1].any() or expected[:, -1].any())
        for kind, order, weights in ((">i2", "F", "0,5,1"), ("<c8", "C", "1,9,0")):
            self.save("c.npy", ROUGH.astype(kind, order=order))
            self.assertLess(
                relative_error(self.field(f"{options} --weights={weights}", 3), expected), 1e-8
            )

    def test_a_table_gives_what_single_runs_give(self):
        one = self.field("--frequency=12 --source=15,20,30")
        two = self.field("--frequency=12 --source=60,8,9")
        low = self.field("--frequency=7 --source=60,8,9")
        self.write(
            "s.csv",
            "\ufeffShot, x, y, z, frequency, real, imag\r\n# a comment\r\n\r\n"
            "4,15,20,30,12,2,0\r\n5,60,8,9,7,1,0\r\n4,60,8,9,12,0,-1",
        )
        self.write("r.txt", "20\t16  18\n\t80 48 63\n")
        fields = self.field("--sources=s.csv --receivers=r.txt --receiver-output=r.csv", ranks=2)
        self.assertLess(relative_error(fields, np.stack([2 * one - 1j * two, low])), 1e-8)
        rows = list(csv.DictReader((self.folder / "r.csv").read_text().splitlines()))
        self.assertEqual([float(row["frequency"]) for row in rows], [12, 12, 7, 7])
        values = [float(row["real"]) + 1j * float(row["imag"]) for row in rows]
        np.testing.assert_allclose(values, fields[:, [2, 8], [2, 6], [2, 7]].ravel(), rtol=1e-12)
        np.savetxt(self.folder / "n.txt", [[30, 20, 15]], header="z y x")
        self.assertLess(relative_error(self.field("--frequency=12 --sources=n.txt"), one), 1e-8)
        both = self.field("--frequency=12,7 --source=60,8,9")
        self.assertLess(relative_error(both, np.stack([two, low])), 1e-8)

    def test_tables_as_people_save_them(self):
        expected = self.field("--frequency=12 --source=15.5,20,30.125")
        for table in (
            "sep=;\r\nSurvey 3, north line;;\r\n;;\r\nZ;X;Y\r\n30,125;15,5;20\r\n;;\r\n",
            'name,x,y,z,remarks\n"S1, north",15.5,20,30.125\n',
            "# z y x (metres)\n30.125 20 15.5\n",
            "# positions x y z in metres\n15.5 20 30.125\n",
            " ## z[m] y[m] x[m] # as surveyed\n30.125 20 15.5\n",
            "Name\tz (m)\ty (m)\tx (m)\nNorth 1\t30.125\t20\t15.5\n",
            "2024-05-01 survey\n+15,5\t2,0D+01\t30,125",
            'Sources\n"x","y","z"\n"15,5","20","30,125"\n',
            "Sources of the survey\n15.5;20;30.125\n",
        ):
            with self.subTest(table):
                self.write("s.csv", table)
                found = self.field("--frequency=12 --sources=s.csv")
                self.assertLess(relative_error(found, expected), 1e-12)

    def optional_output(self, options, ranks):
        result = self.launch(f"{SEISMIC} {options}", ranks)
        if "this build has no" in result.stderr:
            self.skipTest(result.stderr)
        self.assertEqual(result.returncode, 0, result)

    def test_xdmf_leads_to_the_field(self):
        try:
            import h5py
        except ImportError:
            self.skipTest("h5py is not installed")
        for scalar in ("", "--scalar=c --tolerance=1e-4"):
            options = f"--frequency=12,7 --weights=1,0,1 {scalar}"
            self.optional_output(f"{options} --output=u.h5", ranks=3)
            grids = ElementTree.parse(self.folder / "u.xdmf").findall("Domain/Grid/Grid")
            self.assertEqual(len(grids), 2)
            for grid, expected in zip(grids, self.field(options, ranks=3)):
                self.assertEqual(grid.find("Topology").get("Dimensions"), "8 7 9")
                self.assertEqual(grid.findall("Geometry/DataItem")[1].text, "9 8 10")
                for part in ("real", "imag"):
                    name, path = grid.find(f"Attribute[@Name='{part}']/DataItem").text.split(":")
                    with h5py.File(self.folder / name, "r") as file:
                        np.testing.assert_allclose(file[path][()].T, getattr(expected, part), 1e-6)

    def test_the_plot_is_the_same_on_any_cut(self):
        pictures = []
        for ranks in (1, 3):
            self.optional_output("--frequency=18 --plot=u.png", ranks)
            data, at, chunks = (self.folder / "u.png").read_bytes(), 8, {}
            while at < len(data):
                length, kind = struct.unpack_from(">I4s", data, at)
                chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + length]
                at += length + 12
            width, height = struct.unpack_from(">II", chunks[b"IHDR"])
            pictures.append(np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8))
            self.assertEqual(pictures[-1].size, height * (3 * width + 1))
        self.assertGreater(np.count_nonzero(pictures[0]), 0.1 * pictures[0].size)
        self.assertLess(np.mean(pictures[0] != pictures[1]), 0.001)

    def test_bad_speeds_are_refused_with_their_position(self):
        self.write("u.npy", "an earlier result")
        for value, option, pattern in (
            (0, "velocity", r"speed at \[7, 2, 5\] is 0"),
            (np.nan, "velocity", r"speed at \[7, 2, 5\] is nan"),
            (1500 + 10j, "velocity", "amplifies"),
            (-2, "index", r"index at \[7, 2, 5\] is -2"),
        ):
            model = ROUGH.astype(np.result_type(value, float))
            model[7, 2, 5] = value
            self.save("bad.npy", model)
            command = f"helmholtz --{option}=bad.npy --spacing=10 --frequency=9 --output=u.npy"
            self.assert_refused(command, pattern, ranks=2)
        self.assertEqual((self.folder / "u.npy").read_text(), "an earlier result")

    def test_bad_set_ups_are_refused(self):
        self.save("line.npy", np.ones(5))
        for options, pattern in (
            ("", "needs --frequency"),
            ("--frequency=80", "fewer than 2"),
            ("--frequency=9 --source=10,10,64", r"\(10, 10, 64\) lies outside.*\(80, 48, 63\)"),
            ("--frequency=9 --output=c.npy", "same file"),
            ("--frequency=9 --velocity=line.npy", "shape"),
            ("--frequency=9 --plane-wave=0,0,0", "direction"),
        ):
            with self.subTest(options):
                self.assert_refused(f"{SEISMIC} {options}", pattern)

    def test_bad_tables_are_refused_with_their_line(self):
        for table, pattern in (
            ("1,2,3\n1,2\n", "s.csv:2: expected 3 cells"),
            ("x,y,depth\n1,2,3\n", "s.csv:1: 'x,y,depth' may be a title or"),
            ("x,z\n1,3\n", "no column named y"),
            ("1;2;3,5\n1;2;1.250\n", "s.csv:2: '1.250' has another decimal mark than line 1"),
            ('1,2,"1,500"\n', "s.csv:1: '1,500' may be a fraction or thousands"),
            ("A title\nx,y,hight,real\n1,2,3\n", "s.csv:2: 'x,y,hight,real' may be"),
            ("# depth, x, y\n1 2 3\n", "s.csv:1: .* may be a title or"),
            ("# z_m y_m x_m\n1 2 3\n", "s.csv:1: .* may be a title or"),
            ("Depth\tEasting (m)\tNorth of it\n1\t2\t3\n", "s.csv:1: .* may be a title or"),
            ("x (km), y (km), z (m)\n1,2,3\n", "s.csv:1: x, y, z must have one unit"),
            ("x,y,z,strength\n1,2,3,1+2j\n", "s.csv:1: 'strength' is not one of"),
            ("1 m 2 m 3 m\n1 2 3\n", "s.csv:1: expected 3 cells"),
            ("1\u00a02\u00a03\n1 2 3\n", "s.csv:1: expected 3 cells"),
            ("x\ty\tz\n1 500\t\t30\n", "s.csv:2: expected 3 cells"),
            ("x;y;z\n1,2,3\n", "s.csv:2: commas part its cells, and semicolons those of line 1"),
            ("x,y,z,freqency\n1,2,3,4\n", "s.csv:1: 'freqency'"),
            ("1,2,x3\n1,2,3\n", "s.csv:1: 'x3' is not"),
            ("1,2,3\n#N/A,2,3\n", "s.csv:2: #N/A"),
            ("1,2,nan\n", "'nan' is not a finite number"),
            ("x y z\n\n1 2 -3\n", "s.csv:3: .*outside"),
            ("x,y,z\n", "no rows"),
        ):
            with self.subTest(table):
                self.write("s.csv", table)
                self.assert_refused(f"{SEISMIC} --frequency=9 --sources=s.csv", pattern)
