"""ScaLAPACK's own test programs, unchanged, with liblytikos_scalapack.so preloaded."""

import os
import random
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

LAUNCHER = shlex.split(os.environ["LYTIKOS_LAUNCHER"])
PROGRAMS = Path(os.environ["LYTIKOS_SCALAPACK_TESTS"])
RANKS = 4


def llt_input(triangle):
    """The distribution's file, without the condition estimate, in which ScaLAPACK 2.2.1 hangs."""
    text = (PROGRAMS / "LLT.dat").read_text()
    text = re.sub(r"^'[UL]'", f"'{triangle}'", text, flags=re.M)
    return re.sub(r"^T\b", "F", text, flags=re.M)


def level_3_input(text, is_complex):
    """Twenty problems, whose operands start with a block, and differ in their blocks."""
    draw = random.Random(1)
    rows = {
        name: [draw.choice(each) for _ in range(20)]
        for name, each in [
            ("DIAG", "NU"),
            ("SIDE", "LR"),
            ("UPLO", "LU"),
            ("TRANSA", "NTC" if is_complex else "NT"),
            ("TRANSB", "NTC" if is_complex else "NT"),
            ("M", range(1, 21)),
            ("N", range(1, 21)),
            ("K", range(1, 21)),
        ]
    }
    for x in "ABC":
        blocks = [draw.choice((2, 3, 5)) for _ in range(20)]
        rows |= {f"{name}_{x}": blocks for name in ("IMB", "INB", "MB", "NB")}
        rows |= {f"{name}_{x}": [31] * 20 for name in "MN"}
        rows |= {f"{name}_{x}": [0] * 20 for name in ("RSRC", "CSRC")}
        rows |= {f"{name}{x}": [1 + draw.randrange(3) * each for each in blocks] for name in "IJ"}
    for name, values in rows.items():
        text = re.sub(rf"^.*\svalues of {name}$", " ".join(map(repr, values)), text, flags=re.M)
    return re.sub(r"^4(\s+number of tests problems)", r"20\1", text, flags=re.M)


# Narrow products are so slow here that every larger matrix is worth re-blocking.
WIDE_MACHINE = """machine:
  format: 2
  device: false
  gemm-rate: 1e6
  half-rate-width: 500
  memory-bandwidth: 1e12
  ranks-per-node: 4
  node-memory: 1e10
"""


class Preloaded(unittest.TestCase):
    def run_program(self, program, name, settings, machine=None, serve="all"):
        """Returns its output, and the most calls of each routine that a rank served, forwarded."""
        libraries = f"{os.environ['LYTIKOS_SHIM']} {os.environ.get('LD_PRELOAD', '')}"
        preload = ["env", f"LD_PRELOAD={libraries}", "LYTIKOS_SCALAPACK_REPORT=1"]
        preload.append(f"LYTIKOS_SCALAPACK_SERVE={serve}")
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / name).write_text(settings)
            if machine:
                (Path(folder) / "machine.yaml").write_text(machine)
                preload.append("LYTIKOS_MACHINE=machine.yaml")
            run = subprocess.run(
                [*LAUNCHER, str(RANKS), *preload, PROGRAMS / program],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
            )
        self.assertEqual(run.returncode, 0, run)
        self.assertNotIn("overwrite", run.stdout)
        if machine:
            self.assertEqual(len(re.findall(r"lytikos: re-blocked \d+", run.stderr)), RANKS)
        lines = re.findall(r"p.(\w+) +(\d+) served in \S+ s, (\d+) forwarded", run.stderr)
        rows = sorted((name, int(served), int(forwarded)) for name, served, forwarded in lines)
        return run.stdout, {name: (served, forwarded) for name, served, forwarded in rows}

    def check(self, program, name, settings, machine=None):
        with self.subTest(program):
            output, calls = self.run_program(program, name, settings, machine)
            counts = re.findall(r"(\d+) tests (?:completed and )?(\w+)", output)
            outcomes = {outcome: int(count) for count, outcome in counts}
            self.assertGreater(outcomes["passed"], 100, output)
            self.assertEqual((outcomes["failed"], outcomes["skipped"]), (0, 0), output)
            tested = [calls[name] for name in calls if name[:2] in ("ge", "po") and name != "gemm"]
            tested += [calls["trtri"]] if "trtri" in calls else []
            self.assertEqual({forwarded for _, forwarded in tested}, {0}, calls)
            self.assertGreaterEqual(sum(served for served, _ in tested), outcomes["passed"])

    def test_small_calls_go_on_to_scalapack(self):
        output, calls = self.run_program("xdllt", "LLT.dat", llt_input("U"), serve="")
        self.assertRegex(output, r" 0 tests completed and failed")
        self.assertEqual({served for served, _ in calls.values()}, {0}, calls)
        self.assertGreater(calls["potrf"][1], 20)

    def test_level_3(self):
        """The programs also try each wrong argument."""
        for scalar in "sdcz":
            with self.subTest(scalar):
                name = f"P{scalar.upper()}BLAS3TST.dat"
                settings = level_3_input((PROGRAMS / "PBLAS" / name).read_text(), scalar in "cz")
                output, calls = self.run_program(f"PBLAS/{scalar}pb3tst", name, settings)
                self.assertNotIn("ERROR", output)
                for routine in ["gemm", "syrk", "trmm", "trsm"] + ["herk"] * (scalar in "cz"):
                    row = re.search(rf"\| +P.{routine.upper()} +(\d+) +(\d+) +(\d+)", output)
                    passed, failed = int(row[2]), int(row[3])
                    self.assertTrue(passed > 20 and failed == 0, row[0])
                    self.assertGreaterEqual(calls[routine][0], 10, calls)

    def test_lu(self):
        for scalar in "sdcz":
            self.check(f"x{scalar}lu", "LU.dat", (PROGRAMS / "LU.dat").read_text())

    def test_cholesky(self):
        for scalar in "sdcz":
            for triangle in "LU":
                self.check(f"x{scalar}llt", "LLT.dat", llt_input(triangle))

    def test_inverses(self):
        text = (PROGRAMS / "INV.dat").read_text()
        text = re.sub(r"^4(\s+number of problems)", r"8\1", text, flags=re.M)
        for scalar in "sdcz":
            self.check(f"x{scalar}inv", "INV.dat", text)
            self.check(f"x{scalar}inv", "INV.dat", text, WIDE_MACHINE)

    def test_re_blocked_factorizations(self):
        self.check("xdlu", "LU.dat", (PROGRAMS / "LU.dat").read_text(), WIDE_MACHINE)
        for triangle in "LU":
            self.check("xzllt", "LLT.dat", llt_input(triangle), WIDE_MACHINE)
