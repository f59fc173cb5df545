"""The printed report fits a screen, and `--json` has the lists."""

import numpy as np
from program import ProgramTest

MODEL = "--spacing=20 --layer=4 --sources=s.txt --receivers=r.txt"


class PrintedReport(ProgramTest):
    def survey(self, shots):
        self.save("c.npy", np.full((12, 10), 2000.0))
        self.write("s.txt", "".join(f"{10 + 3 * k},40\n" for k in range(shots)))
        self.write("r.txt", "30,150\n110,160\n200,150\n")

    def screen(self, command, ranks=1, returncode=0):
        result = self.launch(command, ranks)
        self.assertEqual(result.returncode, returncode, result)
        lines = result.stdout.splitlines()
        self.assertLessEqual(len(lines), 24, result.stdout)
        self.assertLessEqual(max(map(len, lines)), 100, result.stdout)
        return result.stdout

    def test_many_shots_frequencies_and_ranks(self):
        self.survey(64)
        command = f"helmholtz --velocity=c.npy {MODEL} --frequency=9,4.5 --receiver-output=d.csv"
        command += " --weights=1,2,1"
        text = self.screen(command, ranks=3)
        report = self.report(command, ranks=3)
        self.assertEqual([each["solve"] for each in report["solves"]], list(range(128)))
        self.assertRegex(text, r"\nsolves +128: 64 shots at 2 frequencies \(4.5 to 9\), each in ")
        planes = [each["planes"] for each in report["slabs"]]
        self.assertRegex(
            text, rf"\nslabs +{min(planes)} to {max(planes)} planes on each of 3 ranks"
        )
        self.assertNotIn("failed", text)

    def test_failed_solves_are_counted(self):
        self.survey(30)
        command = f"helmholtz --velocity=c.npy {MODEL} --frequency=9 --receiver-output=d.csv"
        command += " --method=gmres --max-iterations=1 --tolerance=1e-9"
        text = self.screen(command, returncode=1)
        solves = self.report(command, status="not-converged")["solves"]
        failed = [each["solve"] for each in solves if each["status"] != "ok"]
        first = rf"solve {failed[0]} \(shot {failed[0]} at frequency 9\)"
        self.assertRegex(text, rf"\nfailed +{len(failed)}, the first is {first}\n")

    def test_many_stages_and_amplitudes(self):
        self.survey(3)
        survey = f"{MODEL} --frequency=" + ",".join(str(k) for k in range(3, 13))
        self.save("true.npy", 2000 + 5.0 * np.indices((12, 10))[1])
        self.report(f"helmholtz --velocity=true.npy {survey} --receiver-output=d.csv")
        command = f"invert --velocity=c.npy {survey} --observed=d.csv --iterations=1"
        command += " --estimate-amplitudes"
        text, report = self.screen(command), self.report(command)
        self.assertEqual((len(report["stages"]), len(report["amplitudes"])), (10, 30))
        self.assertRegex(text, r"\nstages +10: 10 took all iterations\n +frequency 3: misfit ")
        self.assertIn("... 4 more, which --json lists\n", text)
        self.assertIn(f" to {report['stages'][-1]['misfit']:.3g} in 1 iteration\n", text)
        self.assertRegex(text, r"\namplitudes +30, of magnitude ")
