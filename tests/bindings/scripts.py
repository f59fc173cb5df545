"""Runs Python in processes of its own."""

import importlib.util
import os
import shlex
import subprocess
import sys
import textwrap
import unittest

import lytikos._core

LAUNCHER = shlex.split(os.environ["LYTIKOS_LAUNCHER"])


def python(*arguments, ranks=None, **variables):
    launcher = [*LAUNCHER, str(ranks)] if ranks else []
    command = [*launcher, sys.executable, "-B", *map(textwrap.dedent, arguments)]
    return subprocess.run(
        command, text=True, capture_output=True, timeout=1200, env={**os.environ, **variables}
    )


def mpi4py_is_on_our_mpi():
    if importlib.util.find_spec("mpi4py") is None:
        return False
    theirs = python("-c", "from mpi4py import MPI; print(MPI.Get_library_version())").stdout
    return theirs.split()[:3] == lytikos._core.mpi_library().split()[:3]


with_mpi4py = unittest.skipUnless(mpi4py_is_on_our_mpi(), "there is no mpi4py for this MPI")


class ScriptTest(unittest.TestCase):
    def output_of(self, script, ranks=None):
        """It must end well, and say nothing on standard error."""
        run = python("-c", script, ranks=ranks)
        self.assertEqual((run.returncode, run.stderr), (0, ""), run.stdout)
        return run.stdout
