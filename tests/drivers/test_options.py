"""The command line and parameter files."""

from program import ProgramTest

XML = """<ParameterList name="run">
  <Parameter name="n" type="int" value="30"/>
  <!-- a comment -->
  <Parameter name="scalar" type="string" value="z"/>
  <Parameter name="condition" type="bool" value="true"/>
</ParameterList>
"""
YAML = "run:\n  n: 30\n  # a comment\n  scalar: z\n  condition: true\n"


class CommandLine(ProgramTest):
    def test_a_number_is_never_misread(self):
        for value in ("1e5", "12x", "1.5", "-3", "0x10", "1,000", "99999999999999999999"):
            self.assert_refused(f"lu --n={value}", f"--n={value}: expected a whole number")

    def test_each_mistake_gets_one_message(self):
        for arguments, complaint in [
            ("--size=3", "unknown option --size"),
            ("--pause-for-debugging", "unknown option"),
            ("--n 30", "--n needs a value, as in --n=N"),
            ("30", "unexpected '30'"),
            ("--block=0", "from 1"),
            ("--scalar=q", "expected s, d, c or z"),
            ("--json=maybe", "expected true or false"),
            ("--transport=fast", "expected auto, direct or staged"),
            ("--grid=2", "expected PxQ"),
            ("--grid=2x2", "2x2 process grid does not match the 2 ranks"),
            ("--output=x.txt", "ends in .mtx or .npy"),
            ("--precision=mixed --scalar=s", "needs --scalar=d or z"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(f"lu {arguments}", complaint, ranks=2)

    def test_kokkos_takes_its_own_flags(self):
        self.report("lu --n=10 --kokkos-disable-warnings")


class ParameterFiles(ProgramTest):
    def test_clean_and_as_windows_saves_them(self):
        for name, text in [("P.XML", XML), ("p.yaml", YAML), ("p.yml", YAML[5:].replace("  ", ""))]:
            for content in (text, "\ufeff" + text.strip().replace("\n", "\r\n")):
                with self.subTest(content):
                    self.write(name, content)
                    report = self.report(f"lu --parameters={name}", ranks=2)
                    self.assertEqual((report["n"], report["scalar"]), (30, "z"))
                    self.assertIn("rcond", report)

    def test_flags_win(self):
        self.write("p.xml", XML)
        report = self.report("lu --n=20 --parameters=p.xml --condition=false")
        self.assertEqual((report["n"], report["scalar"]), (20, "z"))
        self.assertNotIn("rcond", report)

    def test_mistakes_name_the_file(self):
        for name, text, complaint in [
            ("p.xml", XML.replace('"30"', '"1e5"'), "n=1e5: expected a whole number"),
            ("p.xml", XML.replace('"n"', '"size"'), "unknown parameter 'size'"),
            ("p.xml", XML.replace('"scalar"', '"n"'), "'n' is given twice"),
            ("p.xml", XML[:-20], "line"),
            ("p.xml", XML.encode("utf-16"), "UTF-16"),
            ("p.yaml", YAML.replace("30", "12x"), "n=12x: expected a whole number"),
            ("p.yaml", YAML.replace("n: 30", "size: 30"), "unknown parameter 'size'"),
            ("p.yaml", YAML.replace("30", "[30"), "line"),
        ]:
            with self.subTest(text):
                self.write(name, text)
                self.assert_refused(f"lu --parameters={name}", f"{name}.*{complaint}")
