"""Runs the lytikos program as a user does. CTest names it in LYTIKOS_PROGRAM."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM = str(Path(os.environ["LYTIKOS_PROGRAM"]).resolve())
LAUNCHER = shlex.split(os.environ.get("LYTIKOS_LAUNCHER", "mpirun -np"))
REPOSITORY = Path(__file__).resolve().parents[2]
IS_EMULATED = "libemulator" in os.environ.get("LD_PRELOAD", "")
SECONDS_ALLOWED = int(os.environ.get("LYTIKOS_SECONDS_ALLOWED", "900" if IS_EMULATED else "120"))
too_large_to_emulate = unittest.skipIf(IS_EMULATED, "it is too large for the emulator")

# Open MPI otherwise looks for networks, starts a daemon for a lone process, and lingers after a
# non-zero status, which together take longer than most of these runs.
SESSIONS = tempfile.TemporaryDirectory()  # lone processes would race for the shared one
QUICK_START = {
    "OMPI_MCA_orte_tmpdir_base": SESSIONS.name,
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_ess_singleton_isolated": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder, in which the program runs."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save(self, name, array):
        np.save(self.folder / name, array)

    def load(self, name):
        return np.load(self.folder / name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def launch(self, command, ranks=1, variables=None, **popen):
        """Runs `lytikos COMMAND`, alone for one rank. A variable that is None is unset."""
        launcher = [*LAUNCHER, str(ranks)] if ranks > 1 else []
        environment = {**QUICK_START, **os.environ, **(variables or {})}
        with subprocess.Popen(
            [*launcher, PROGRAM, *shlex.split(command)],
            cwd=self.folder,
            env={name: value for name, value in environment.items() if value is not None},
            text=True,
            errors="replace",
            stdin=subprocess.DEVNULL,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen},
        ) as process:
            try:
                output, errors = process.communicate(timeout=SECONDS_ALLOWED)
            except subprocess.TimeoutExpired:
                process.terminate()  # unlike a kill, this lets mpirun end its ranks
                self.fail(f"lytikos {command} hangs on {ranks} ranks")
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def report(self, command, ranks=1, status="ok", variables=None):
        """The JSON object of a run that must end in `status`."""
        result = self.launch(command + " --json", ranks, variables)
        self.assertEqual(result.returncode, 0 if status == "ok" else 1, result)
        report = json.loads(result.stdout)
        self.assertEqual(report["status"], status)
        return report

    def memories(self, ranks):
        """How many memories that many ranks use: the host's, or one for each device."""
        return len({rank.get("device") for rank in self.report("info", ranks)["ranks"]})

    def assert_refused(self, command, pattern, ranks=1):
        """The run must end in status 2, no output, and one message that matches `pattern`."""
        result = self.launch(command, ranks)
        self.assertEqual((result.returncode, result.stdout), (2, ""), result)
        messages = [line for line in result.stderr.splitlines() if line.startswith("lytikos: ")]
        self.assertEqual(len(messages), 1, result.stderr)
        self.assertRegex(messages[0], pattern)
