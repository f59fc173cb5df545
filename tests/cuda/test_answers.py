"""The CUDA program solves from files, and gives the answers of the Serial one."""

import os
import shlex
import subprocess
import unittest

import numpy as np
import scipy.io
from program import IS_EMULATED, REPOSITORY, ProgramTest, relative_error

SERIAL = os.environ.get("LYTIKOS_SERIAL_PROGRAM", REPOSITORY / "build/serial/bin/lytikos")


@unittest.skipUnless(
    "LYTIKOS_SERIAL_PROGRAM" in os.environ or os.path.exists(SERIAL), "there is no Serial build"
)
class SerialsAnswers(ProgramTest):
    def assert_as_serial(self, command, tolerance):
        """Runs on one rank, and on four by each transport."""
        serial = [SERIAL, *shlex.split(command), "--output=serial.npy"]
        subprocess.run(serial, cwd=self.folder, check=True, capture_output=True)
        for ranks, aware in ((1, "0"), (4, "0"), (4, "1")):
            variables = {"LYTIKOS_EMULATOR_AWARE_MPI": aware, "LYTIKOS_EMULATOR_DEVICES": "4"}
            output = f"cuda-{ranks}-{aware}.npy"
            self.report(f"{command} --output={output}", ranks, variables=variables)
            self.assertLess(relative_error(self.load(output), self.load("serial.npy")), tolerance)
            machine = self.report("info", ranks, variables=variables)
            self.assertEqual(machine["backend"], "Cuda")
            if IS_EMULATED:
                self.assertEqual(machine["transport"], "direct" if aware == "1" else "staged")

    def test_lu_and_cholesky_from_a_matrix_file(self):
        random = np.random.default_rng(1)
        a = random.standard_normal((200, 200)) + 1j * random.standard_normal((200, 200))
        scipy.io.mmwrite(self.folder / "lu.mtx", a)
        scipy.io.mmwrite(self.folder / "cholesky.mtx", a.real @ a.real.T + np.eye(200))
        self.save("b.npy", random.standard_normal((200, 3)))
        for solver in ("lu", "cholesky"):
            with self.subTest(solver):
                command = f"{solver} --matrix={solver}.mtx --rhs=b.npy --block=32"
                self.assert_as_serial(command, 1e-11)

    def test_bicg_from_a_model_file(self):
        x, y, z = np.indices((11, 7, 9))
        self.save("c.npy", 1500.0 + 40 * z + 3 * x + 7 * y)
        solve = "helmholtz --velocity=c.npy --spacing=10 --frequency=15 --layer=4 --method=bicg"
        for stencil in (7, 27):
            with self.subTest(stencil):
                self.assert_as_serial(f"{solve} --stencil={stencil} --tolerance=1e-10", 1e-8)
