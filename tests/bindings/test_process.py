"""The package as a guest in a process: its start, its threads and signals, and its end."""

import itertools

from scripts import LAUNCHER, ScriptTest, python, with_mpi4py

SOLVE = "factor = lytikos.lu([[2]]); print(factor.solve([4]))"
#: `endless.solve(b)` would take an hour or more.
ENDLESS = """
import os, signal, threading, time
import numpy as np, scipy.sparse, lytikos
n = 20000
line = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], (n, n))
endless = lytikos.SparseSolver(line, method="gmres", restart=2, max_iterations=10**9)
b = np.ones(n)
"""


class Process(ScriptTest):
    def test_it_ends_quietly_with_objects_alive(self):
        script = """
            import ctypes, sys, numpy as np, lytikos
            def objects():
                waves = lytikos.Helmholtz(np.ones((9, 9)), spacing=1, frequency=0.1)
                waves.solve((4, 4))
                array = lytikos.to_device(np.eye(3))
                return [waves, waves.operator(), array, array.__dlpack__(), lytikos.lu(array)]
            cycle = objects()
            cycle.append(cycle)
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(objects()))  # never freed
        """
        self.assertEqual(self.output_of(script), "")
        self.assertEqual(python("-c", f"import sys, lytikos; {SOLVE}; sys.exit(3)").returncode, 3)

    def test_it_needs_no_path_and_its_children_may_launch(self):
        self.assertEqual(python("-c", f"import lytikos; {SOLVE}", PATH="").stdout, "[2.]\n")
        child = f"[*{LAUNCHER}, '1', sys.executable, '-c', 'import lytikos; {SOLVE}']"
        script = f"import subprocess, sys, lytikos; {SOLVE}; subprocess.run({child}, check=True)"
        self.assertEqual(self.output_of(script), "[2.]\n" * 2)

    @with_mpi4py
    def test_any_order_of_imports(self):
        steps = (f"import lytikos; {SOLVE}", "from mpi4py import MPI", "import scipy.linalg")
        for order in itertools.permutations(steps):
            script = "; ".join([*order, "print(lytikos.lu([[2]], comm=MPI.COMM_WORLD).inverse())"])
            self.assertEqual(self.output_of(script), "[2.]\n[[0.5]]\n")

    @with_mpi4py
    def test_objects_outlive_mpi(self):
        script = f"""
            from mpi4py import MPI
            import lytikos; {SOLVE}
            MPI.Finalize()
            try:
                factor.solve([1])
            except RuntimeError as error:
                print(error)
        """
        self.assertEqual(self.output_of(script), "[2.]\nMPI has been finalized\n")

    def test_another_thread_runs_and_ctrl_c_stops_a_call(self):
        script = f"""{ENDLESS}
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    endless.solve(b)
except KeyboardInterrupt:
    print(endless.solve(0 * b).max())
"""
        self.assertEqual(self.output_of(script), "0.0\n")

    def test_a_signal_handlers_own_exception_arrives(self):
        script = f"""{ENDLESS}
waves = lytikos.Helmholtz(np.ones((40, 40)), spacing=1, frequency=0.1)
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
signal.setitimer(signal.ITIMER_REAL, 0.5)
try:
    waves.solve(np.full((10**5, 2), 20), (1, 1))
except ZeroDivisionError:
    print("stopped")
"""
        self.assertEqual(self.output_of(script), "stopped\n")

    def test_a_daemon_thread_may_be_in_a_call_at_the_end(self):
        script = f"""
import threading, time
def work():
    exec({ENDLESS + "started.set(); endless.solve(b)"!r}, globals())
started = threading.Event()
threading.Thread(target=work, daemon=True).start()
started.wait()
time.sleep(0.3)
"""
        self.assertEqual(self.output_of(script), "")

    def test_threads_take_turns(self):
        script = """
            from concurrent.futures import ThreadPoolExecutor
            import numpy as np, lytikos
            def work(n):
                return np.allclose(lytikos.lu(n * np.eye(n)).solve(np.ones(n)), 1 / n)
            print(all(ThreadPoolExecutor(4).map(work, range(1, 100))))
        """
        self.assertEqual(self.output_of(script), "True\n")

    def test_a_callback_may_use_an_object_that_another_thread_uses(self):
        script = """
            import faulthandler, threading, numpy as np, lytikos
            faulthandler.dump_traceback_later(300, exit=True)
            def water(speed):
                return lytikos.Helmholtz(np.full((9, 9), speed), spacing=20, frequency=10)
            survey = {"sources": (30, 40), "receivers": [(130, 40), (90, 120)]}
            observed, shared, heard = water(2050).solve(**survey), water(2000), []
            def invert():
                listen = lambda *_: heard.append(shared.solve(**survey))
                water(2000).invert(**survey, observed=observed, iterations=5, callback=listen)
            work = threading.Thread(target=invert)
            work.start()
            while work.is_alive():
                shared.solve((50, 50), (99, 99))
            print(len(heard), np.allclose(heard, shared.solve(**survey)))
        """
        self.assertEqual(self.output_of(script), "6 True\n")
