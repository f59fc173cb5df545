"""The package under a launcher."""

import os
import re
import socket
import textwrap
import unittest
from unittest import mock

from scripts import ScriptTest, python, with_mpi4py

import lytikos

START = """
import os, signal, numpy as np, scipy.sparse, lytikos
from mpi4py import MPI
comm = MPI.COMM_WORLD
def report(call):
    try:
        outcome = call()
    except BaseException as error:
        outcome = f"{type(error).__name__}: {error}"
    outcomes = set(comm.allgather(str(outcome)))
    if comm.rank == 0:
        print(*outcomes, sep=" | ")
"""


class Launched(ScriptTest):
    def test_without_a_communicator_each_rank_works_alone(self):
        script = "import os, lytikos; n = os.getpid(); assert lytikos.lu([[2]]).solve([n]) == n / 2"
        self.assertEqual(self.output_of(script, 2), "")

    @unittest.skipUnless(lytikos.backend == "OpenMP", "this build has no threads")
    def test_ranks_without_a_communicator_share_out_the_cores(self):
        script = """
            import ctypes, os, lytikos
            lytikos.lu([[2]])
            threads = ctypes.CDLL(lytikos._core.__file__).omp_get_max_threads()
            os.write(1, b"%d " % threads)  # in one piece, or the ranks' digits could join
        """
        with mock.patch.dict(os.environ, OMPI_MCA_hwloc_base_binding_policy="none"):
            del os.environ["OMP_NUM_THREADS"]
            threads = sum(map(int, self.output_of(script, 2).split()))
        self.assertTrue(2 <= threads <= max(2, len(os.sched_getaffinity(0))), threads)


@with_mpi4py
class Ranks(ScriptTest):
    def lines_of(self, script):
        return self.output_of(START + textwrap.dedent(script), 3).splitlines()

    def test_all_else_passes_on_three_ranks(self):
        modules = ("test_dense", "test_distributed", "test_sparse", "test_waves")
        run = python("-m", "unittest", *modules, ranks=3, LYTIKOS_ON_RANKS="", OMP_NUM_THREADS="1")
        self.assertEqual((run.returncode, run.stderr.count("OK (skipped")), (0, 3), run.stderr)

    def test_one_ranks_mistake_is_raised_on_all(self):
        lines = self.lines_of("""
            last = comm.rank == 2
            report(lambda: lytikos.lu(np.ones((2, 2 + last)), comm=comm))
            report(lambda: lytikos.lu(np.eye(2) + last, comm=comm))
            report(lambda: lytikos.lu(np.eye(2), refine=last, comm=comm))
            report(lambda: lytikos.lu(np.eye(2), comm=comm).solve("b" if last else [1, 1]))
            report(lambda: lytikos.lu(lytikos.to_device(np.eye(2) + last), comm=comm))
            waves = lytikos.Helmholtz(np.ones((9, 9)), spacing=1, frequency=0.1, comm=comm)
            report(lambda: waves.solve((4, 4 + last)))
            callback = lambda *_: 1 / (1 - last)
            report(lambda: waves.invert((4, 4), receivers=(1, 1), observed=1, callback=callback))
            callback = lambda *_: last and next(iter(()))
            survey = {"sources": (4, 4), "receivers": (1, 1), "observed": 1}
            report(lambda: len(waves.invert(**survey, callback=callback).history))
            report(lambda: lytikos.lu([[4]], comm=comm.Split(last)).inverse())
        """)
        self.assertEqual(
            [line.split("; rank 2 on ")[0] for line in lines],
            [
                "ValueError: a must be a square matrix, not of the shape (2, 3)",
                "ValueError: a must be the same on every rank",
                "ValueError: the options must be the same on every rank",
                "TypeError: b must hold numbers, not <U1",
                "ValueError: a must be the same on every rank",
                "ValueError: the survey must be the same on every rank",
                "ZeroDivisionError: division by zero",
                "1",
                "[[0.25]]",
            ],
        )

    def test_one_entry_or_a_mask_that_one_rank_alone_has_is_refused(self):
        lines = self.lines_of("""
            a = np.eye(300) + 1
            a[123, 45] += comm.rank == 1
            report(lambda: lytikos.lu(a, comm=comm))
            report(lambda: lytikos.SparseSolver(scipy.sparse.csr_array(a), comm=comm))
            report(lambda: lytikos.Helmholtz(a, spacing=1, frequency=0.1, comm=comm))
            waves = lytikos.Helmholtz(np.ones((9, 9)), spacing=1, frequency=0.1, comm=comm)
            mask = np.eye(9) if comm.rank == 1 else None
            report(lambda: waves.invert((4, 4), receivers=(1, 1), observed=1, mask=mask))
        """)
        self.assertEqual(len(lines), 4)
        host = re.escape(socket.gethostname().split(".")[0])
        for line in lines:
            self.assertRegex(
                line, f"^ValueError: [^|]* the same on every rank; rank 1 on {host}[^|]*$"
            )

    def test_one_ranks_interrupt_stops_all(self):
        lines = self.lines_of("""
            line = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], (200000, 200000))
            options = {"method": "gmres", "restart": 2, "max_iterations": 10**9}
            endless = lytikos.SparseSolver(line, **options, comm=comm)
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, 2 * (comm.rank == 1))
            report(lambda: endless.solve(np.ones(200000)))
        """)
        self.assertEqual(lines, ["KeyboardInterrupt: "])
