"""Help, `lytikos info`, and what each rank is given at the start."""

import os
import re
import subprocess
from pathlib import Path

from program import ProgramTest

NO_THREAD_VARIABLES = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "KOKKOS_NUM_THREADS", "OMP_PROC_BIND"]
)


class Start(ProgramTest):
    def test_every_subcommand_has_help(self):
        names = re.findall(r"^  (\w+) ", self.launch("--help").stdout, re.MULTILINE)
        self.assertIn("info", names)
        for name in names:
            result = self.launch(f"{name} --help")
            self.assertEqual(result.returncode, 0)
            self.assertIn("--parameters=FILE", result.stdout)

    def test_version_is_printed_once(self):
        self.assertRegex(self.launch("--version", ranks=2).stdout, r"\Alytikos \d+\.\d+\.\d+\n\Z")

    def test_a_subcommand_is_required(self):
        self.assert_refused("", "name a subcommand")
        self.assert_refused("solve", "unknown subcommand 'solve'", ranks=3)

    def test_info_is_quiet_on_standard_error(self):
        result = self.launch("info", variables=NO_THREAD_VARIABLES)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertRegex(result.stdout, r"\Astatus +ok\n")

    def test_info_tells_the_transport_and_why(self):
        report = self.report("info --transport=staged", ranks=2)
        self.assertEqual(report["transport"], "staged")
        self.assertEqual(report["transport_reason"], "chosen by the user")
        self.assertEqual([rank["rank"] for rank in report["ranks"]], [0, 1])

    def test_ranks_share_out_the_cores(self):
        cores = len(os.sched_getaffinity(0))
        unbound = {**NO_THREAD_VARIABLES, "OMPI_MCA_hwloc_base_binding_policy": "none"}
        alone = self.report("info", variables=unbound)
        (rank,) = alone["ranks"]
        serial = alone["host_backend"] == "Serial"
        self.assertEqual(rank["threads"], 1 if serial else max(1, int(rank["cores"])))
        ranks = self.report("info", ranks=2, variables=unbound)["ranks"]
        self.assertAlmostEqual(sum(each["cores"] for each in ranks), rank["cores"])
        self.assertLessEqual(sum(each["threads"] for each in ranks), max(cores, 2))

    def test_the_hardware_threads_of_a_core_count_once(self):
        threads = max(os.sched_getaffinity(0)) + 1
        one_core = {"HWLOC_SYNTHETIC": f"package:1 core:1 pu:{threads}"}
        (rank,) = self.report("info", variables=one_core)["ranks"]
        self.assertLessEqual(rank["cores"], 1)

    def test_the_users_thread_count_wins(self):
        variables = {**NO_THREAD_VARIABLES, "OMP_NUM_THREADS": "2"}
        variables["OMPI_MCA_hwloc_base_binding_policy"] = "none"
        report = self.report("info", ranks=2, variables=variables)
        if report["host_backend"] == "Serial" and report["gemm_library"] != "BLAS":
            self.skipTest("this build has no threads")
        if len(os.sched_getaffinity(0)) < 2:
            self.skipTest("OpenBLAS takes no more threads than there are cores")
        self.assertEqual([rank["threads"] for rank in report["ranks"]], [2, 2])

    def test_the_reference_blas_is_named_and_warned_of(self):
        reference = next(Path("/usr/lib").glob("*/blas/libblas.so.3"), None)
        if reference is None or "blas_file" not in self.report("info"):
            self.skipTest("this needs Debian's libblas3 and a CPU build")
        result = self.launch("info", variables={"LD_PRELOAD": str(reference)})
        self.assertRegex(
            result.stderr, f"warning: GEMM, from the library {reference.resolve()}, reaches"
        )

    def test_mkl_is_given_its_threads_and_asked_for_them(self):
        stand_in = """static int threads = 77;
        void MKL_Set_Num_Threads(int count) { threads = count; }
        int MKL_Get_Max_Threads(void) { return threads + 100; }"""
        self.write("mkl.c", stand_in)
        subprocess.run(
            ["cc", "-shared", "-fPIC", "mkl.c", "-o", "mkl.so"], cwd=self.folder, check=True
        )
        variables = {"LD_PRELOAD": str(self.folder / "mkl.so"), "OMP_NUM_THREADS": "2"}
        for own, expected in ((None, 102), ("77", 177)):
            (rank,) = self.report("info", variables={**variables, "MKL_NUM_THREADS": own})["ranks"]
            self.assertEqual(rank["threads"], expected)
