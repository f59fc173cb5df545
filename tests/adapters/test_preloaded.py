"""ScaLAPACK's own test programs, unchanged, with liblytikos_scalapack.so preloaded."""

import os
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
    def check(self, program, name, settings, machine=None):
        libraries = f"{os.environ['LYTIKOS_SHIM']} {os.environ.get('LD_PRELOAD', '')}"
        preload = ["env", f"LD_PRELOAD={libraries}", "LYTIKOS_SCALAPACK_REPORT=1"]
        with self.subTest(program), tempfile.TemporaryDirectory() as folder:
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
            counts = re.findall(r"(\d+) tests (?:completed and )?(\w+)", run.stdout)
            outcomes = {outcome: int(count) for count, outcome in counts}
            self.assertGreater(outcomes["passed"], 100, run.stdout)
            self.assertEqual((outcomes["failed"], outcomes["skipped"]), (0, 0), run.stdout)
            self.assertNotIn("overwrite", run.stdout)
            tallies = re.findall(r"lytikos: served (\d+), forwarded (\d+)", run.stderr)
            self.assertEqual([forwarded for _, forwarded in tallies], ["0"] * RANKS, run.stderr)
            self.assertGreaterEqual(max(int(served) for served, _ in tallies), outcomes["passed"])
            if machine:
                self.assertEqual(len(re.findall(r"lytikos: re-blocked \d+", run.stderr)), RANKS)

    def test_lu(self):
        for scalar in "sdcz":
            self.check(f"x{scalar}lu", "LU.dat", (PROGRAMS / "LU.dat").read_text())

    def test_cholesky(self):
        for scalar in "sdcz":
            for triangle in "LU":
                self.check(f"x{scalar}llt", "LLT.dat", llt_input(triangle))

    def test_inverses(self):
        """Of the distribution's matrix types, the triangular ones are not ours."""
        text = (PROGRAMS / "INV.dat").read_text().replace("'UTR' 'LTR' ", "")
        text = re.sub(r"^5(\s+number of matrix types)", r"3\1", text, flags=re.M)
        text = re.sub(r"^4(\s+number of problems)", r"8\1", text, flags=re.M)
        for scalar in "sdcz":
            self.check(f"x{scalar}inv", "INV.dat", text)
            self.check(f"x{scalar}inv", "INV.dat", text, WIDE_MACHINE)

    def test_re_blocked_factorizations(self):
        self.check("xdlu", "LU.dat", (PROGRAMS / "LU.dat").read_text(), WIDE_MACHINE)
        for triangle in "LU":
            self.check("xzllt", "LLT.dat", llt_input(triangle), WIDE_MACHINE)
