"""Tables of receivers as other programs write them, and points in odd places."""

import numpy as np
from program import ProgramTest

RUN = "helmholtz --velocity=c.npy --spacing=0.1 --frequency=1 --layer=6"
RECEIVERS = f"{RUN} --receivers=r.csv --receiver-output=d.csv"


class Tables(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("c.npy", np.ones((8, 38)))

    def read(self, table, options=""):
        """The receivers' positions, and what was printed on standard error."""
        self.write("r.csv", table)
        result = self.launch(f"{RECEIVERS} {options}")
        self.assertEqual(result.returncode, 0, result)
        data = np.loadtxt(self.folder / "d.csv", delimiter=",", skiprows=1, ndmin=2)
        return data[:, 3:5].tolist(), result.stderr

    def test_row_numbers_and_other_columns_are_skipped(self):
        for table in (
            ",x,z\n0,0.1,0.2\n1,0.3,0.4\n",
            "\tx\tz\n0\t0.1\t0.2\n1\t0.3\t0.4\n",
            "Unnamed: 0,x,z\n0,0.1,0.2\n1,0.3,0.4\n",
            '"","x","z"\n"1",0.1,0.2\n"2",0.3,0.4\n',
            '"";"x";"z"\n"1";0,1;0,2\n"2";0,3;0,4\n',
            '"x" "z"\n"1" 0.1 0.2\n"2" 0.3 0.4\n',
            "date,x,z\n2024-05-01,0.1,0.2\n01/05/2024,0.3,0.4\n",
            "station,x,z,line\n101,0.1,0.2,3A\n102,0.3,0.4,3B\n",
            "x,z,remark\n0.1,0.2,5 m off\n0.3,0.4,\n",
            "z,Well #,x\n0.2,1,0.1\n0.4,2,0.3\n",
            "x,station name,z\n0.1,North 1,0.2\n0.3,North 2,0.4\n",
            "name,x,z\nWell #1,0.1,0.2\nWell #2,0.3,0.4\n",
            "name\tx\tz\nWell #1\t0.1\t0.2\n5 m off\t0.3\t0.4\n",
        ):
            with self.subTest(table):
                self.assertEqual(self.read(table), ([[0.1, 0.2], [0.3, 0.4]], ""))

    def test_a_row_that_looks_like_a_comment_is_told(self):
        points, errors = self.read("name,x,z\nR1,.1,.1\n#2,.2,.2\n# a remark\n")
        self.assertEqual(points, [[0.1, 0.1]])
        self.assertRegex(errors, r"\Awarning: r.csv:3: '#2,.2,.2' is skipped as a comment.*\n\Z")

    def test_a_refusal_names_the_line_and_the_cell(self):
        self.write("r.csv", "name,x,z\nR1,.1,.1\nR2,.2,deep\n")
        self.assert_refused(RECEIVERS, r"r.csv:3: 'deep' is not .*cell 3, column z")

    def test_the_last_node_in_single_precision_is_inside(self):
        last = float(np.nextafter(np.float32(3.7), np.float32(4)))
        self.assertEqual(self.read(f"0.7 {last}\n")[0], [[0.7, last]])
        self.write("r.csv", "0.7 3.7001\n")
        self.assert_refused(f"{RECEIVERS} --free-surface=xmin", "outside")

    def test_points_on_a_free_surface_are_told(self):
        sources = "--free-surface=zmin --source=0.2,0"
        errors = self.read("0.1 0\n0.2 0\n0.3 1\n", f"{sources} --source=0.2,1")[1]
        self.assertIn("warning: a source lies on the free surface, where the field is zero", errors)
        self.assertIn("warning: 2 receivers lie on the free surface", errors)
        self.assert_refused(f"{RECEIVERS} {sources}", "source lies on the free surface.*only zeros")
        self.write("r.csv", "0.1 0\n0.2 0\n")
        self.assert_refused(f"{RECEIVERS} --free-surface=zmin", "receivers lie on.*only zeros")

    def test_weights_are_not_passed_over(self):
        for name in ("weight", "Weights", "w", "trace_weight", "TraceWeight", "sigma (Pa)", "dead"):
            self.write("r.csv", f"x,z,{name}\n0.1,0.2,1\n0.3,0.4,0\n")
            self.assert_refused(RECEIVERS, "r.csv:1: .* and weights cannot be applied")
        self.assert_refused(f"{RUN} --sources=r.csv", "'dead' .* and weights cannot be applied")
        self.assertEqual(self.read("x,z,note\n0.1,0.2,0\n"), ([[0.1, 0.2]], ""))

    def test_a_layer_that_explodes_names_its_cause(self):
        speeds = np.full((20, 20, 20), 1500)
        speeds[13, 4, 5] = 999999
        self.save("c.npy", speeds)
        command = "helmholtz --velocity=c.npy --spacing=10 --frequency=10"
        cause = r"grid is 30021x.* layer of 15000x.* fastest speed, 999999 at \[13, 4, 5\]"
        self.assert_refused(f"{command} --absorber=sponge", cause, 2)
        self.assertIn(
            "1500 to 999999; does one of them mark missing data", self.launch(command).stderr
        )
