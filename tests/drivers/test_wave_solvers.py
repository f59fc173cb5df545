"""The default solver converges on models of any shape, and says how."""

import json
import os
import resource
import sys
import unittest

import numpy as np
from program import REPOSITORY, ProgramTest, relative_error, too_large_to_emulate

sys.path.append(str(REPOSITORY / "perf/benchmarks"))
import earth

# With it, `auto` keeps to an iterative method.
EQUAL_SLABS = "--weights=1,1"


class Convergence(ProgramTest):
    @too_large_to_emulate
    def test_cocg_converges_where_little_comes_back_to_the_source(self):
        for options in (
            "350x50 --source=0.05,0.1",
            "400x400 --source=0.05,0.1",
            "400x32x32 --source=0.05,0.5,0.1",
        ):
            with self.subTest(options):
                report = self.report(
                    f"helmholtz --n={options} --method=cocg --max-iterations=350", ranks=2
                )
                self.assertEqual(report["solves"][0]["method"], "cocg")

    @too_large_to_emulate
    def test_long_wide_faulted_and_salt_models_converge(self):
        for model, nodes, options in (
            (earth.wedge, (400, 30), "--source=10,3"),
            (earth.fault, (250, 100), "--source=10,3 --free-surface=zmin"),
            (earth.salt, (200, 120), "--source=30,3 --free-surface=zmin --density=c.npy"),
            (earth.wedge, (120, 12, 15), "--source=5,6,3"),
            (earth.fault, (45, 45, 15), "--source=5,6,3 --scalar=c"),
            (earth.salt, (35, 35, 35), "--source=5,6,3"),
        ):
            with self.subTest(model=model.__name__, nodes=nodes):
                self.save("c.npy", earth.sampled(model, nodes))
                command = f"helmholtz --velocity=c.npy --spacing=1 --frequency=0.2 {options}"
                self.report(f"{command} {EQUAL_SLABS} --max-iterations=1500", ranks=2)

    def test_flat_layers_take_the_separable_preconditioner(self):
        self.save("c.npy", np.broadcast_to(1 + np.arange(30) // 8 / 2, (40, 20, 30)))
        report = self.report("helmholtz --velocity=c.npy --spacing=1 --frequency=0.2", ranks=3)
        self.assertEqual(report["preconditioner"], "separable")
        self.assertLessEqual(report["iterations"], 3)

    @too_large_to_emulate
    def test_a_strategy_that_stalls_is_given_up_for_the_whole_survey(self):
        x, z = np.indices((200, 120))
        self.save("c.npy", np.where(abs(z - 40 - 0.2 * x) < 3, 1, 1.5))  # a dipping channel
        command = (
            "helmholtz --velocity=c.npy --spacing=1 --frequency=0.2 --source=100,58 --source=97,61"
        )
        command += f" --tolerance=1e-9 {EQUAL_SLABS}"
        first, second = self.report(command, ranks=2)["solves"]
        self.assertEqual(
            (first["preconditioner"], second["preconditioner"]), ("multigrid", "multigrid")
        )
        self.assertEqual(self.launch(command, ranks=2).stderr.count("stalled"), 1)

    @too_large_to_emulate
    def test_an_iteration_that_cannot_converge_gives_way_to_a_factor(self):
        x, z = np.indices((300, 200))
        self.save("c.npy", 1500 + 50 * np.exp(-((x - 100) ** 2 + (z - 80) ** 2) / 900))
        closed_box = (
            "helmholtz --velocity=c.npy --spacing=10 --frequency=27 --source=930,860"
            " --free-surface=xmin,xmax,zmin,zmax"
        )
        report = self.report(f"{closed_box} --output=u.npy")
        self.assertLess(report["iterations"], 2000)
        self.report(f"{closed_box} --method=direct --output=direct.npy")
        self.assertLess(relative_error(self.load("u.npy"), self.load("direct.npy")), 1e-4)

    @too_large_to_emulate
    def test_a_large_2d_factor_needs_no_refinement(self):
        x, z = np.indices((700, 400))
        self.save("c.npy", 1500 + 2.5 * z + 200 * np.sin((z + 40 * np.sin(x / 90)) / 6) * (z > 40))
        report = self.report(
            "helmholtz --velocity=c.npy --spacing=20 --frequency=12 --source=99,99 --method=direct"
        )
        self.assertEqual((report["method"], report["precision"]), ("direct", "full"))
        self.assertEqual(report["iterations"], 1)

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer maps more than any limit")
    @too_large_to_emulate
    def test_it_iterates_where_a_ulimit_has_no_room_for_the_factor(self):
        if "device" in self.report("info")["ranks"][0]:
            self.skipTest("the factor would be on the device")
        self.save("c.npy", 2000 + 600 * np.random.default_rng(0).random((900, 900)))
        command = "helmholtz --velocity=c.npy --spacing=20 --frequency=1 --json"
        run = self.launch(
            command + " --source=900,900" * 4 + " --tolerance=0.01",
            variables={"OMP_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertNotEqual(json.loads(run.stdout)["method"], "direct")
