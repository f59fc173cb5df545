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
            ("--blok=64", "unknown option --blok; did you mean --block"),
            ("-n=30", "did you mean --n"),
            ("--n --json", "--n needs a value, as in --n=N"),
            ("--output= --json", "--output needs a value"),
            ("--machine=fronteir", "did you mean frontier"),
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
        self.assertEqual(self.launch("lu --n=10 --kokkos-disable-warnings").stderr, "")
        self.assertIn(
            "does not know --kokkos-treads=2", self.launch("lu --n=10 --kokkos-treads=2").stderr
        )

    def test_a_repeat_with_another_value_is_told(self):
        result = self.launch("lu --n=10 --n=12 --nrhs=2 --nrhs=2")
        self.assertEqual(result.stderr, "warning: --n=10 is overruled by the later --n=12\n")
        self.assertRegex(result.stdout, r"\nn +12\n")

    def test_near_misses(self):
        self.assertEqual(self.launch("help lu").stdout, self.launch("lu --help").stdout)
        self.assert_refused("helmholz", "did you mean helmholtz")
        self.assertRegex(self.report("plan --machine=frontier")["machine"], "/frontier.yaml$")


class ParameterFiles(ProgramTest):
    def test_clean_and_as_windows_saves_them(self):
        for name, text in [("P.XML", XML), ("p.yaml", YAML), ("p.yml", YAML[5:].replace("  ", ""))]:
            for content in (text, "\ufeff" + text.strip().replace("\n", "\r\n")):
                with self.subTest(content):
                    self.write(name, content)
                    report = self.report(f"lu --parameters={name}", ranks=2)
                    self.assertEqual((report["n"], report["scalar"]), (30, "z"))
                    self.assertIn("rcond", report)

    def test_yaml_names_come_through_as_written(self):
        for name in ("1.10", "no", "007", "null", "@h", "run#2.csv", "résultat.csv", '"a: b"'):
            self.write("p.yaml", f"n: 9 # Größe\nhistory: {name}\n")
            self.report("helmholtz --parameters=p.yaml")
            self.assertTrue((self.folder / name.strip('"')).exists(), name)

    def test_yaml_as_teuchos_takes_it(self):
        for text in (
            "run:\n\tn: 30\n\tcondition: Yes\n",
            "%YAML 1.1\n---\nrun:\n  n:30\n  condition: TRUE#why\n...\n",
            '"n":30\n---\ncondition: yes\n',
            "n: 3.0e1\ncondition: 'true'\n",
        ):
            self.write("p.yaml", text)
            report = self.report("lu --parameters=p.yaml")
            self.assertEqual((report["n"], "rcond" in report), (30, True))

    def test_deep_nesting_is_refused(self):
        self.write("t.xml", 20000 * '<ParameterList name="a/>">' + 20000 * "</ParameterList>")
        self.write("t.yaml", 2000 * "{a: " + "1" + 2000 * "}")
        self.write("u.yaml", "a: &x {b: *x}")
        for name in ("t.xml", "t.yaml", "u.yaml"):
            self.assert_refused(f"allreduce --topology={name}", "nested 64 deep at most")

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
            ("p.yaml", "{n: 30}\n,\n", "line 2: "),
            ("p.yaml", ",\n" + YAML, "line 1: "),
        ]:
            with self.subTest(text):
                self.write(name, text)
                self.assert_refused(f"lu --parameters={name}", f"{name}.*{complaint}")
