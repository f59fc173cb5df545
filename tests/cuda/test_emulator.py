"""The emulator catches each kind of fault, and passes the same program without the fault."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUN = HERE.parent / "emulator/run"


def mpi_option(part):
    return subprocess.check_output(["mpicc", f"--showme:{part}"], text=True).split()


class PlantedFaults(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name) / "faults"
        options = ["-arch=sm_90", "-cudart=shared", "-DOMPI_SKIP_MPICXX", "-lcublas", "-lmpi"]
        options += [f"-I{path}" for path in mpi_option("incdirs")]
        options += [f"-L{path}" for path in mpi_option("libdirs")]
        subprocess.run(["nvcc", HERE / "faults.cu", *options, "-o", cls.program], check=True)

    def run_case(self, *arguments, aware_mpi=True):
        variables = {"LYTIKOS_EMULATOR_AWARE_MPI": str(int(aware_mpi))}
        return subprocess.run(
            [RUN, self.program, *arguments],
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )

    def assert_right(self, *arguments):
        result = self.run_case(*arguments)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "63\n", ""))

    def test_shuffles_atomics_and_functions_agree_with_the_host(self):
        self.assert_right("arithmetic")

    def test_a_fault_stops_the_program_and_is_named(self):
        for case, message in {
            "host-reads-device": "the host touched device memory",
            "kernel-writes-host": r"a kernel touched the host address[^$]*fill\(double\*, int\)",
            "out-of-bounds": "out of bounds\n  in thread 64 of block 0",
            "freed": "freed or out of bounds",
            "misaligned": "a misaligned address",
            "missing-barrier": "no barrier between them",
            "other-device": "the memory of another device",
            "unknown-instruction": "an unknown instruction\n.*`pmevent 1`",
            "unknown-call": "an unknown call: cudaGraphCreate",
        }.items():
            with self.subTest(case):
                result = self.run_case(case)
                self.assertNotEqual(result.returncode, 0)
                self.assertRegex(result.stderr, message)
                self.assert_right(case, "mended")

    def test_a_missing_wait_gives_stale_data(self):
        for case in (
            "missing-fence",
            "unordered-streams",
            "cublas-on-another-stream",
            "message-before-fence",
        ):
            with self.subTest(case):
                self.assertEqual(self.run_case(case).stdout, "-nan\n")
                self.assert_right(case, "mended")

    def test_a_launch_beyond_the_limits_does_not_run(self):
        result = self.run_case("too-many-threads")
        self.assertEqual(result.stdout, "-nan\n")
        self.assertIn("too many threads: 2048", result.stderr)
        self.assert_right("too-many-threads", "mended")

    def test_an_unaware_mpi_refuses_device_memory(self):
        result = self.run_case("message-before-fence", "mended", aware_mpi=False)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("it is not CUDA-aware", result.stderr)
