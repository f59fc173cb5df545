import json
import os

from program import ProgramTest


def planted(fault):
    library = os.environ["LYTIKOS_PLANTED_FAULTS"]
    return {
        "PLANTED_FAULT": fault,
        "LD_PRELOAD": f"{library} {os.environ.get('LD_PRELOAD', '')}",
        "LYTIKOS_EMULATOR_AWARE_MPI": "1",
        "KOKKOS_PROFILE_LIBRARY": library,
        "KOKKOS_TOOLS_LIBS": library,
        "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0",
    }


def failed_checks(report):
    return {c["name"]: c.get("avoid_with") for c in report["checks"] if c["status"] != "ok"}


class CheckTest(ProgramTest):
    def test_every_part_passes_and_every_rank_is_shown(self):
        report = self.report("check", ranks=3)
        self.assertEqual(failed_checks(report), {})
        names = [check["name"] for check in report["checks"]]
        self.assertEqual(len(names), len(set(names)))
        for part in [
            "messages --transport=staged",
            "lu --kernels=portable --scalar=c",
            "lu --pivoting=tournament",
            "lu --panel=gathered",
            "lu --inverse, and a product with it",
            "cholesky --pipeline=split",
            "cholesky --precision=mixed --scalar=z",
            "helmholtz --method=bicg --preconditioner=multigrid",
            "sparse --method=bicgstab on a real matrix",
        ]:
            self.assertIn(part, names)
        self.assertTrue(all(check["seconds"] > 0 for check in report["checks"]))
        self.assertEqual([rank["rank"] for rank in report["ranks"]], [0, 1, 2])
        self.assertRegex(report["ranks"][2]["may_run_on"], r"^\d+([-,]\d+)*$")

    def test_a_wrong_vendor_kernel_is_named_and_its_remedy_works(self):
        if self.report("info")["blas_library"] != "BLAS":
            self.skipTest("the fault is planted in the host's BLAS")
        fault = planted("trsm")
        report = self.report("check", status="failed", variables=fault)
        self.assertEqual(
            failed_checks(report),
            {
                "lu --kernels=vendor --scalar=d": "--kernels=portable",
                "cholesky --kernels=vendor --scalar=d": "--kernels=portable",
                "ldlh --kernels=vendor --scalar=d": "--kernels=portable",
            },
        )
        self.report("lu --n=300 --block=32 --kernels=vendor", status="inaccurate", variables=fault)
        self.report("lu --n=300 --block=32 --kernels=portable", variables=fault)

    def test_an_mpi_that_garbles_device_memory_fails_one_check(self):
        result = self.launch("check --transport=direct --json", 2, planted("garble"))
        self.assertEqual(result.returncode, 1, result)
        self.assertEqual(
            failed_checks(json.loads(result.stdout)),
            {"messages --transport=direct": "--transport=staged"},
        )
        self.assertIn("MPI garbled the data; --transport=staged avoids it", result.stderr)

    def test_an_mpi_that_crashes_on_device_memory_still_gives_a_report(self):
        report = self.report("check --transport=direct", 2, "failed", planted("crash"))
        self.assertEqual(
            failed_checks(report), {"messages --transport=direct": "--transport=staged"}
        )
        for solver in ("lu --n=200 --block=16 --grid=2x1", "helmholtz --n=16"):
            self.report(solver + " --transport=staged", 2, variables=planted("crash"))

    def test_a_solver_on_a_device_names_an_mpi_that_cannot_take_its_memory(self):
        if "device" not in self.report("info")["ranks"][0]:
            self.skipTest("only device memory is tried")
        for fault, verb in (("crash", "crashed"), ("garble", "garbled")):
            result = self.launch("lu --n=100 --transport=direct", 2, planted(fault))
            self.assertEqual(result.returncode, 2, result)
            self.assertRegex(result.stderr, f"lytikos: MPI {verb} .*--transport=staged avoids it")
