from program import REPOSITORY, ProgramTest

RELEASES = REPOSITORY / "tests" / "release"
SETTINGS = ("block", "pipeline", "panel_strategy", "kernels")


class TuneTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.info = self.report("info")
        self.on_device = "device" in self.info["ranks"][0]
        sample = (RELEASES / "538a107/machine-2.yaml").read_text()
        self.write("tuned.yaml", sample.replace("false", str(self.on_device).lower()))

    def settings(self, command, **how):
        report = self.report(command, **how)
        return [report[key] for key in SETTINGS]

    def test_solvers_and_plan_take_what_tune_wrote(self):
        # The variable may well be set before its file exists.
        named = {"LYTIKOS_MACHINE": "here.yaml"}
        tuned = self.report("tune --seconds=6 --output=here.yaml", ranks=2, variables=named)
        self.assertIn("format: 2\n", (self.folder / "here.yaml").read_text())
        for solver in ("lu", "cholesky"):
            best = tuned[solver]
            self.assertIn(best["gflops"], [trial["gflops"] for trial in tuned[solver + "_trials"]])
            self.assertEqual(
                self.settings(f"{solver} --n={best['n']}", ranks=2, variables=named)[:2],
                [best["block"], best["pipeline"]],
            )
        self.assertEqual(self.report("plan", variables=named)["machine"], "here.yaml")
        self.report("helmholtz --n=16 --machine=here.yaml")

    def test_a_flag_overrules_the_file_and_the_option_the_variable(self):
        kernels = "portable" if self.info["vendor_kernels"] else "auto"
        from_file = [40, "split", "gathered", kernels]
        self.assertEqual(self.settings("lu --n=300 --machine=tuned.yaml"), from_file)
        stale = {"LYTIKOS_MACHINE": "gone.yaml"}
        self.assertEqual(
            self.settings("lu --n=300 --machine=tuned.yaml", variables=stale), from_file
        )
        named = {"LYTIKOS_MACHINE": "tuned.yaml"}
        self.assertEqual(
            self.settings("lu --n=300 --block=24 --panel=host", variables=named),
            [24, "split", "host", kernels],
        )
        self.assertEqual(
            self.settings("cholesky --n=300", variables=named)[:3], [56, "chunked", "host"]
        )
        result = self.launch("lu --n=300", variables=stale)
        self.assertEqual(result.returncode, 2)
        self.assertIn("LYTIKOS_MACHINE: cannot read gone.yaml", result.stderr)

    def test_format_1_opens_and_a_file_for_other_processors_is_not_used(self):
        self.report(f"lu --n=100 --machine={RELEASES / '8a7c962/machine-1.yaml'}")
        sample = (RELEASES / "538a107/machine-2.yaml").read_text()
        self.write("other.yaml", sample.replace("false", str(not self.on_device).lower()))
        self.assertEqual(
            self.settings("lu --n=300 --machine=other.yaml"), self.settings("lu --n=300")
        )
        self.assertIn(
            "warning: other.yaml is for", self.launch("lu --n=30 --machine=other.yaml").stderr
        )

    def test_bad_requests_are_refused_before_the_work(self):
        self.assert_refused("tune --seconds=0", "--seconds")
        self.assert_refused("tune --output=machine.txt", "--output")
        self.assert_refused("tune --output=no/such/folder.yaml", "no/such/folder.yaml")
        self.assert_refused("lu --panel=whole", "only on one rank", ranks=2)
        self.assert_refused("cholesky --pivoting=tournament", "pivoting")
        self.assert_refused("hpl --pivoting=tournament", "pivoting")
