"""`lytikos helmholtz` on a user's files."""

import csv
import struct
import zlib
from xml.etree import ElementTree

import h5py
import numpy as np
from program import ProgramTest, relative_error

ROUGH = np.random.default_rng(1).integers(1500, 2000, (9, 7, 8))
SEISMIC = "helmholtz --velocity=c.npy --spacing=10,8,9 --layer=5 --tolerance=1e-10 --accuracy=off"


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

    def test_xdmf_leads_to_the_field(self):
        for scalar in ("", "--scalar=c --tolerance=1e-4"):
            options = f"--frequency=12,7 --weights=1,0,1 {scalar}"
            self.report(f"{SEISMIC} {options} --output=u.h5", ranks=3)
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
            self.report(f"{SEISMIC} --frequency=18 --plot=u.png", ranks)
            data, at, chunks = (self.folder / "u.png").read_bytes(), 8, {}
            while at < len(data):
                length, kind = struct.unpack_from(">I4s", data, at)
                chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + length]
                at += length + 12
            width, height = struct.unpack_from(">II", chunks[b"IHDR"])
            pictures.append(np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8))
            self.assertEqual(pictures[-1].size, height * (3 * width + 1))
        self.assertGreater(np.count_nonzero(pictures[0]), 0.05 * pictures[0].size)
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
            ("--frequency=95", "fewer than 2.*--ppw=5"),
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
