from pathlib import Path

from program import ProgramTest

MACHINES = Path(__file__).parents[2] / "examples/machines"

# Format 1, as users have it.
GPUS = """machine:
  format: 1
  device: true
  gemm-rate: 1.0e13
  memory-bandwidth: 1.0e12
  ranks-per-node: 4
  node-memory: 64.0e9
  link-bandwidth: 50.0e9
  network-bandwidth: 2.0e9
  staged: false
"""


class Plan(ProgramTest):
    def predict(self, options, machine=GPUS):
        self.write("gpus.yaml", machine)
        return self.report(f"plan --machine=gpus.yaml {options}")["predictions"]

    def test_a_large_matrix_is_bound_by_gemm_or_by_memory(self):
        one, four = self.predict("--solver=lu --n=80000 --ranks=1,4")
        self.assertEqual((one["fits"], one["limit"]), (False, "memory-size"))
        self.assertEqual((four["fits"], four["limit"]), (True, "gemm"))
        self.assertAlmostEqual(four["bytes_per_rank"] / (8 * 80000**2 / 4), 1.1, delta=0.1)
        self.assertAlmostEqual(four["seconds"] / (2 / 3 * 80000**3 / 4e13), 1.2, delta=0.2)
        self.assertAlmostEqual(four["efficiency"], one["seconds"] / (4 * four["seconds"]))

    def test_another_gpu_pays_from_the_size_that_it_names(self):
        for solver in ("lu", "cholesky", "helmholtz"):
            size = self.predict(f"--solver={solver} --ranks=1,2")[1]["pays_from_n"]
            gains = []
            for n in (size // 2, size):
                one, two = self.predict(f"--solver={solver} --ranks=1,2 --n={n}")
                gains.append(two["seconds"] <= 0.9 * one["seconds"])
            self.assertEqual(gains, [False, True], solver)

    def test_shots_share_the_set_up_of_two_grids(self):
        job = "--solver=helmholtz --preconditioner=two-grid --n=300 --ranks=1,64 --shots="
        alone, few = self.predict(job + "16")
        many = self.predict(job + "160")[1]
        self.assertEqual((alone["fits"], few["fits"]), (False, True))
        self.assertEqual(few["setup_seconds"], many["setup_seconds"])
        self.assertAlmostEqual(
            (many["seconds"] - few["seconds"]) / few["seconds_per_shot"], 144, delta=0.1
        )
        self.assert_refused("plan --solver=helmholtz --shots=4", "goes with --preconditioner")

    def test_staging_costs_and_each_schedule_hides_more(self):
        job = "--n=320000 --ranks=64 --block=512 --pipeline="
        times = [
            self.predict(job + each)[0]["seconds"] for each in ("none", "lookahead", "chunked")
        ]
        self.assertEqual(times, sorted(set(times), reverse=True))
        slow_bus = GPUS.replace("staged: false", "staged: true\n  bus-bandwidth: 0.1e9")
        staged = self.predict(job + "none", slow_bus)[0]
        self.assertGreater(staged["seconds"], times[0])
        self.assertEqual(staged["limit"], "bus")

    def test_a_saved_calibration_gives_the_same_plan(self):
        job = "plan --solver=helmholtz --n=200 --ranks=1,2"
        measured = self.report(job + " --save-machine=here.yaml", ranks=2)["predictions"]
        read = self.report(job + " --machine=here.yaml")["predictions"]
        for first, second in zip(measured, read):
            self.assertAlmostEqual(first["seconds"] / second["seconds"], 1, delta=1e-3)

    def test_the_table_fits_a_terminal(self):
        self.write("gpus.yaml", GPUS)
        table = self.launch("plan --machine=gpus.yaml").stdout
        self.assertLessEqual(max(map(len, table.splitlines())), 100)
        self.assertEqual(table.count("bytes per rank"), 3)

    def test_the_shipped_machines_open(self):
        files = sorted(MACHINES.glob("*.yaml"))
        self.assertGreaterEqual(len(files), 2)
        for file in files:
            (line,) = self.report(f"plan --machine={file} --n=4000000 --ranks=25600")["predictions"]
            self.assertTrue(0 < line["share_of_gemm"] < 1, file)

    def test_a_malformed_machine_is_refused_with_its_entry(self):
        for old, new, pattern in [
            ("gemm-rate: 1.0e13", "gemm-rate: fast", "gemm-rate: fast: expected a positive number"),
            ("gemm-rate", "gem-rate", "'gem-rate' is no figure"),
            ("  node-memory: 64.0e9\n", "", "'node-memory' is missing"),
            ("per-node: 4", "per-node: 0", "ranks-per-node: 0"),
            ("format: 1", "format: 3", "format: 3"),
        ]:
            self.write("bad.yaml", GPUS.replace(old, new))
            self.assert_refused("plan --machine=bad.yaml", "bad.yaml: " + pattern)
        self.assert_refused("plan --solver=helmholtz --block=64", "not for --solver=helmholtz")
        self.assert_refused("plan --ranks=2,0", "--ranks")
