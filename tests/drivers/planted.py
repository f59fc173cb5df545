"""Runs the program under a fault of planted_faults.cpp."""

import contextlib
import os
import shlex
import signal
import subprocess

from program import PROGRAM, QUICK_START, SECONDS_ALLOWED, ProgramTest


def planted(fault, at=0):
    """The variables that plant `fault`, perhaps `at` a change of a file."""
    return {
        "PLANTED_FAULT": fault,
        "PLANTED_AT": str(at),
        "LD_PRELOAD": f"{os.environ['LYTIKOS_PLANTED_FAULTS']} {os.environ.get('LD_PRELOAD', '')}",
        "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0",
    }


class PlantedTest(ProgramTest):
    def files(self):
        return set(os.listdir(self.folder))

    def keep_only(self, names):
        for name in self.files() - set(names):
            (self.folder / name).unlink()

    def changes(self, command):
        """Runs the command, and returns its changes of files, such as "rename u.partial.npy"."""
        result = self.launch(command, variables=planted("list"))
        self.assertEqual(result.returncode, 0, result)
        lines = result.stderr.splitlines()
        return [line.removeprefix("change: ") for line in lines if line.startswith("change: ")]

    def kill(self, command, at, ranks=1):
        result = self.launch(command, ranks, planted("kill", at))
        self.assertNotIn(result.returncode, (0, 1, 2), result)

    @contextlib.contextmanager
    def stopped(self, command, at):
        """Holds a run at a change of a file. Afterwards it goes on, and must succeed."""
        with subprocess.Popen(
            [PROGRAM, *shlex.split(command)],
            cwd=self.folder,
            env={**QUICK_START, **os.environ, **planted("stop", at)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as run:
            try:
                self.assertTrue(os.WIFSTOPPED(os.waitpid(run.pid, os.WUNTRACED)[1]))
                yield run
            finally:
                run.send_signal(signal.SIGCONT)
            self.assertEqual(run.wait(SECONDS_ALLOWED), 0)
