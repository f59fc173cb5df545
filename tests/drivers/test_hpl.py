"""`lytikos hpl`, read as scripts for HPL read it."""

import itertools
import re
import time

from program import REPOSITORY, ProgramTest

HEADER = "T/V                N    NB     P     Q               Time                 Gflops"
RESULT = re.compile(r"^(W\w+) +(\d+) +(\d+) +(\d+) +(\d+) +\d+\.\d\d +\d\.\d{4}e[-+]\d\d$", re.M)
VERDICT = re.compile(r"^\|\|Ax-b\|\|_oo/\(eps.*\*N\)= +\d\.\d{8}e[-+]\d\d \.{6} (\w+)$", re.M)
SMALL = {6: "60 100", 8: "8 32", 10: "1", 11: "1", 12: "1"}


def example(changes):
    """examples/HPL.dat, made small, with other text on the lines given by number."""
    lines = (REPOSITORY / "examples/HPL.dat").read_text().splitlines()
    changes = {**SMALL, **changes}
    return "".join(changes.get(number, line) + "\n" for number, line in enumerate(lines, 1))


class Hpl(ProgramTest):
    def run_on(self, text, ranks=1, exit_status=0):
        self.write("HPL.dat", text)
        result = self.launch("hpl", ranks)
        self.assertEqual(result.returncode, exit_status, result)
        return result

    def test_the_sweep_nests_as_hpls_does_and_spare_ranks_idle(self):
        grids = {9: "1", 10: "2", 11: "2 1", 12: "2 3 Qs"}
        text = example({**grids, 14: "2", 15: "0 2", 22: "1", 23: "2", 24: "2", 25: "0 1"})
        output = self.run_on(text, ranks=5).stdout
        loops = itertools.product(["22", "13"], ["60", "100"], ["8", "32"], "01", "LR")
        expected = [(f"WC{depth}2C2{fact}4", n, nb, *grid) for grid, n, nb, depth, fact in loops]
        self.assertEqual(RESULT.findall(output), expected)
        self.assertEqual({len(line[0]) for line in RESULT.finditer(output)}, {len(HEADER)})
        self.assertEqual(VERDICT.findall(output), 32 * ["PASSED"])
        self.assertIn(HEADER, output)
        self.assertIn("\nFinished     32 tests with the following results:\n", output)
        self.assertIn("\n             32 tests completed and passed residual checks,\n", output)
        self.assertEqual(output.count("no effect: PFACT"), 1)

    def test_a_failed_check_exits_1(self):
        output = self.run_on(example({13: "1.0D-9"}), exit_status=1).stdout
        self.assertEqual(VERDICT.findall(output), 4 * ["FAILED"])
        self.assertIn(" 4 tests completed and failed residual checks,", output)
        self.report("hpl", status="inaccurate")

    def test_a_negative_threshold_skips_the_check(self):
        output = self.run_on(example({13: "-16.0"})).stdout
        self.assertEqual((len(RESULT.findall(output)), VERDICT.findall(output)), (4, []))
        self.assertIn(" 4 tests completed without checking,", output)

    def test_output_devices(self):
        self.assertEqual(len(RESULT.findall(self.run_on(example({4: "7"})).stderr)), 4)
        self.assertEqual(self.run_on(example({3: "my.out name", 4: "8"}), ranks=2).stdout, "")
        self.assertEqual(VERDICT.findall((self.folder / "my.out").read_text()), 4 * ["PASSED"])

    def test_any_word_as_the_device_means_the_file(self):
        self.assertEqual(self.run_on(example({3: "my.out", 4: "file"})).stderr, "")
        self.assertEqual(len(RESULT.findall((self.folder / "my.out").read_text())), 4)
        self.assertIn("'six' is neither 6 nor 7", self.run_on(example({4: "six"})).stderr)
        self.write("HPL.dat", example({3: "HPL.dat", 4: "8"}))
        self.assert_refused("hpl", "same file")

    def test_the_listing_echoes_the_input_and_tells_the_times(self):
        output = self.run_on(example({27: "32"})).stdout
        for line in (
            "N      :      60      100 ",
            "PFACT  :   Right ",
            "SWAP   : Mix (threshold = 32)",
        ):
            self.assertIn(f"\n{line}\n", output)
        times = re.findall(
            r"\nHPL_pdgesv\(\) start time (.*)\n\nHPL_pdgesv\(\) end time   (.*)\n\n", output
        )
        self.assertEqual(len(times), 4)
        for text in times[0]:
            self.assertLess(abs(time.mktime(time.strptime(text)) - time.time()), 120)

    def test_files_as_people_save_them(self):
        def runs(text):
            self.write("in.dat", text)
            tests = self.report("hpl --input=in.dat")["tests"]
            return [(test["code"], test["n"], test["block"], test["grid"]) for test in tests]

        clean = example({})
        expected = runs(clean)
        self.assertEqual(len(expected), 4)
        for text in [
            "\ufeff" + clean.strip().replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            "\n" + clean.replace("\n", "\n\n"),
            example({1: "", 2: ""}),
            example({2: ""}),
            example({3: ""}),
            example({1: "2 sizes", 2: "16 cores", 6: " \t60    \t+100   200 Ns"}),
            example({6: "60, 100", 8: "8 32#NBs", 15: "3", 26: "-1", 27: "-64"}),
            "".join(clean.splitlines(True)[:-1]),
            clean + "##### further lines, as for hpcc\n0\n1200 10000\n",
        ]:
            with self.subTest(text):
                self.assertEqual(runs(text), expected)

    def test_an_error_names_its_line(self):
        for line, text, complaint in [
            (5, "21", "count of N .* 1 to 20, not '21'"),
            (6, "1000 Ns", "N must be 2 whole numbers .* not 'Ns'"),
            (6, "1e3 2e3", "not '1e3'"),
            (8, "64", "NB .* too few"),
            (8, "0 64", "NB .* from 1"),
            (12, "2", "1x2 grid needs 2 ranks, and this run has 1"),
            (13, "16,0", "threshold must be a number"),
            (15, "right", "PFACT must be a whole number"),
        ]:
            self.write("HPL.dat", example({line: text}))
            self.assert_refused("hpl", f"HPL.dat:{line}: .*{complaint}")
        self.write("HPL.dat", "\n".join(example({}).splitlines()[:12]))
        self.assert_refused("hpl", "HPL.dat:13: the file ends before the threshold", ranks=2)

    def test_a_sweep_with_too_large_a_run_does_not_start(self):
        self.write("HPL.dat", example({6: "100 10000000"}))
        self.assert_refused("hpl", "too large")

    def test_memory_sizes_the_run(self):
        self.assert_refused("hpl", "no HPL.dat here.*--memory=0.8", ranks=2)
        self.assert_refused("hpl --memory=80", "at most 1")
        self.write("HPL.dat", example({6: "100 10000000"}))
        free, unit = re.search(r"where (\S+) (\w+) are", self.launch("hpl").stderr).groups()
        share = 2**26 / (float(free) * {"MiB": 2**20, "GiB": 2**30, "TiB": 2**40}[unit])
        (test,) = self.report(f"hpl --memory={share}", ranks=2)["tests"]
        self.assertTrue(0.25 < 8 * test["n"] ** 2 / self.memories(2) / 2**26 < 1, test)
