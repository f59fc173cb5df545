"""Models as seismologists bring them, and what is said of those that look wrong."""

import csv

import h5py
import numpy as np
from program import ProgramTest, relative_error

X, Y, Z = np.indices((9, 7, 12))
CUBE = (1500 + 40 * Z + 3 * X + 7 * Y).astype(np.float32)
SOLVE = "helmholtz --spacing=10 --frequency=12 --layer=6 --tolerance=1e-10"


class Models(ProgramTest):
    def field(self, options, ranks=1):
        result = self.launch(f"{SOLVE} {options} --output=u.npy", ranks)
        self.assertEqual(result.returncode, 0, result)
        self.assertNotIn("warning:", result.stderr)
        return self.load("u.npy")

    def assert_same_as(self, array, options):
        found = self.field(options, ranks=2)
        self.save("c.npy", array)
        self.assertLess(relative_error(found, self.field("--velocity=c.npy")), 1e-8)

    def test_raw_floats_in_either_order(self):
        self.write("c.bin", CUBE.tobytes())
        self.assert_same_as(CUBE, "--velocity=c.bin --shape=9x7x12")
        self.write("vp", CUBE[:, 0].astype(">f4").tobytes("F"))
        self.assert_same_as(
            CUBE[:, 0], "--velocity=vp --shape=9x12 --order=fortran --byte-order=big"
        )

    def test_raw_floats_that_do_not_fit_name_the_cause(self):
        self.write("c.bin", CUBE.tobytes())
        self.assert_refused(f"{SOLVE} --velocity=c.bin", "raw float32 with --shape")
        for content, pattern in (
            (CUBE.astype(float).tobytes(), "float64"),
            (b"mark" + CUBE.tobytes() + b"mark", "record markers"),
            (CUBE.astype(">f4").tobytes(), "only in big-endian"),
            (CUBE.astype("i4").tobytes(), "none of its numbers|only in big-endian"),
            (CUBE.tobytes()[:-4], "take 3024 bytes, and the file has 3020$"),
        ):
            self.write("c.bin", content)
            self.assert_refused(f"{SOLVE} --velocity=c.bin --shape=9x7x12", pattern, ranks=2)
        x, z = np.indices((70, 40))
        self.write("c.bin", (1500 + 30 * z + x).astype("f4").tobytes())
        wrongly = self.launch(f"{SOLVE} --velocity=c.bin --shape=70x40 --order=fortran")
        self.assertIn("far smoother if z varies fastest", wrongly.stderr)

    def test_q_is_a_number_or_a_file(self):
        self.save("v.npy", CUBE)
        self.assert_same_as(CUBE.astype(float) * (1 - 1j / 60), "--velocity=v.npy --quality=30")
        self.write("q.bin", (20 + Z).astype("f4").tobytes())
        self.assert_same_as(CUBE * (1 - 0.5j / (20 + Z)), "--velocity=v.npy --quality=q.bin")
        self.save("flat.npy", CUBE[:, 0])
        self.save("holed.npy", np.where((X == 8) & (Z == 3), 0, 1))
        for options, pattern in (
            ("--quality=0", "--quality=0"),
            ("--density=flat.npy", r"\(9, 12\), and the model's is \(9, 7, 12\)"),
            ("--density=holed.npy", r"density at \[8, 0, 3\] is 0"),
            ("--quality=holed.npy", r"quality factor at \[8, 0, 3\] is 0"),
            ("--order=fortran", "goes with raw floats"),
        ):
            self.assert_refused(f"{SOLVE} --velocity=v.npy {options}", pattern, ranks=2)

    def test_turned_axes_and_other_units_are_told(self):
        _, z = np.indices((120, 40))
        self.save("c.npy", 1500 + 40 * z)
        self.save("turned.npy", 1500 + 40 * z.T)
        self.save("km.npy", 1.5 + 0.04 * z)
        self.write("km.txt", "0.001 0.0001\n0.002 0.0001\n")
        for options, pattern in (
            ("--velocity=turned.npy", "may be transposed"),
            ("--velocity=turned.npy --source=1000,20", "inside if the model were transposed"),
            ("--velocity=km.npy", "km/s"),
            ("--velocity=km.npy --ppw=5 --frequency=30", "km/s"),
            ("--velocity=c.npy --spacing=0.01", "in the same units"),
            ("--velocity=c.npy --spacing=0.01 --source=600,20", "a thousandth of that lies inside"),
            ("--velocity=c.npy --sources=km.txt", "first cell"),
            ("--velocity=c.npy --source=500100,6700100", "--origin tells"),
            ("--velocity=c.npy --layer=2", "may reflect"),
            ("--index=c.npy --frequency=1e-6", "if these are speeds"),
        ):
            with self.subTest(options):
                self.assertIn(pattern, self.launch(f"{SOLVE} {options} --max-iterations=1").stderr)

    def test_a_table_of_plane_waves_and_the_total_field(self):
        self.save("c.npy", 1500 + np.pad(np.full((9, 12), 90), 2))
        self.write("waves.csv", "x,z\n0,1\n3,4\n")
        scattered = self.field("--velocity=c.npy --plane-wave=0,1 --plane-wave=3,4")
        total = self.field("--velocity=c.npy --plane-waves=waves.csv --field=total", ranks=2)
        x, z = 10 * np.indices((13, 16))
        incident = np.exp(2j * np.pi * 12 / 1500 * np.stack([z, 0.6 * x + 0.8 * z]))
        self.assertLess(relative_error(total - incident, scattered), 1e-8)
        lossy = "--velocity=c.npy --quality=20 --plane-wave=3,4 --field=total --ppw=20"
        far_away = self.field(f"{lossy} --origin=500000,7000")
        self.assertLess(relative_error(far_away, self.field(lossy)), 1e-8)
        self.assert_refused(
            f"{SOLVE} --velocity=c.npy --field=scattered --stencil=7", "--stencil=27"
        )

    def test_each_shot_has_its_own_receivers(self):
        self.save("c.npy", CUBE[:, 0])
        self.write("s.csv", "shot,x,z\n101,20,20\n205,60,20\n")
        self.write("r.csv", "x,z,shot\n10,30,205\n30,40,101\n70,50,205\n")
        options = "--velocity=c.npy --receivers=r.csv --receiver-output=d.csv"
        u = self.field(f"{options} --sources=s.csv", ranks=2)
        rows = list(csv.DictReader((self.folder / "d.csv").read_text().splitlines()))
        self.assertEqual([row["solve"] + row["receiver"] for row in rows], ["01", "10", "12"])
        values = [float(row["real"]) + 1j * float(row["imag"]) for row in rows]
        np.testing.assert_allclose(values, [u[0, 3, 4], u[1, 1, 3], u[1, 7, 5]], rtol=1e-12)

    def test_receivers_of_a_shot_that_the_run_lacks_are_refused(self):
        self.save("c.npy", CUBE[:, 0])
        self.write("s.csv", "shot,x,z\n101,20,20\n205,60,20\n")
        command = f"{SOLVE} --velocity=c.npy --receivers=r.csv --receiver-output=d.csv"
        for sources, labels, stray in (
            ("", (205, 101), 101),
            ("--sources=s.csv", (0, 1), 0),
            ("--sources=s.csv", (101, 205, 20241101), 20241101),
            ("--source=20,20 --source=60,20", (1, 2), 2),
        ):
            self.write("r.csv", "x,z,shot\n" + "".join(f"10,30,{each}\n" for each in labels))
            pattern = f"r.csv has receivers for shot {stray}, which the run lacks"
            self.assert_refused(f"{command} {sources}", pattern)
        self.write("r.csv", "x,z,shot\n10,30,205\n")
        errors = self.launch(f"{command} --sources=s.csv").stderr
        self.assertIn("r.csv has no receivers for 1 of the shots", errors)

    def test_hdf5_tells_the_grid_and_the_sources(self):
        self.save("c.npy", CUBE)
        points = np.random.default_rng(1).uniform([100, -20, 5], [150, 30, 55], (3000, 3))
        self.write(
            "s.txt", "x y z shot imag\n" + "".join(f"{x} {y} {z} 1 2\n" for x, y, z in points)
        )
        self.report(f"{SOLVE} --velocity=c.npy --origin=100,-20,5 --sources=s.txt --output=u.h5", 2)
        with h5py.File(self.folder / "u.h5", "r") as file:
            grid = {name: value.tolist() for name, value in file.attrs.items()}
            self.assertEqual(
                grid, {"format_version": 1, "spacing": [10] * 3, "origin": [100, -20, 5]}
            )
            shot = file["solve_0"].attrs
            self.assertEqual((shot["frequency"], shot["field"]), (12, "total"))
            np.testing.assert_array_equal(shot["sources"], points)
            np.testing.assert_array_equal(shot["amplitudes"], np.full(3000, 2j))
        self.assertIn(">5 -20 100<", (self.folder / "u.xdmf").read_text())
