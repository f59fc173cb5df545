"""`lytikos helmholtz` on the built-in models."""

import csv
import json
import os
import re
import resource
import unittest

import numpy as np
from program import ProgramTest, too_large_to_emulate

SMALL = "helmholtz --n=20x17x18 --layer=4 --model=wedge"


class BuiltInModels(ProgramTest):
    def test_the_defaults_are_accurate(self):
        for model in ("uniform", "wedge", "sphere"):
            run = self.launch(f"helmholtz --model={model} --json", ranks=2)
            report = json.loads(run.stdout)
            self.assertEqual((report["grid"], report["absorber"]), ("64x64x64", "pml"))
            self.assertLess(report["error_estimate"], 0.02)
            self.assertNotIn("warning", run.stderr)

    def test_the_classic_operator_takes_cocg_with_multigrid_and_tells_its_error(self):
        run = self.launch("helmholtz --stencil=7 --json", ranks=2)
        report = json.loads(run.stdout)
        self.assertEqual((report["grid"], report["absorber"]), ("64x64x64", "sponge"))
        self.assertEqual((report["method"], report["preconditioner"]), ("cocg", "multigrid"))
        self.assertLessEqual(report["iterations"], 60)
        self.assertLessEqual(report["residual"], 1e-6)
        self.assertIn("phase may be off", run.stderr)
        self.assertGreater(report["error_estimate"], 0.01)

    def test_a_closed_box_has_no_multigrid(self):
        self.assertEqual(
            self.report("helmholtz --n=9 --layer=0 --stencil=7")["preconditioner"], "none"
        )

    def test_every_way_gives_one_field(self):
        self.report(f"{SMALL} --tolerance=1e-9 --output=first.npy")
        first = self.load("first.npy")
        self.assertEqual((first.shape, first.dtype), ((11, 8, 9), np.complex128))
        for ranks, options in (
            (2, "--method=bicg --preconditioner=none --transport=staged"),
            (3, "--method=bicgstab --weights=1,0,2.5 --cpu-ranks=1"),
            (2, "--weights=auto --cpu-ranks=1"),
        ):
            with self.subTest(options):
                report = self.report(f"{SMALL} --tolerance=1e-9 --output=u.npy {options}", ranks)
                self.assertEqual(sum(slab["planes"] for slab in report["slabs"]), 20)
                np.testing.assert_allclose(self.load("u.npy"), first, atol=1e-6)
        self.report(f"{SMALL} --scalar=c --output=u.npy")
        self.assertEqual(self.load("u.npy").dtype, np.complex64)
        np.testing.assert_allclose(self.load("u.npy"), first, atol=1e-3)

    def test_each_source_and_plane_wave_adds_a_solve(self):
        for option in ("source", "plane-wave"):
            first, second = f"--{option}=0.2,0.5,0.5", f"--{option}=0.7,0.1,0.5"
            command = SMALL.replace("wedge", "sphere")
            self.report(f"{command} {second} --output=one.npy")
            both = self.report(f"{command} {first} {second} --output=u.npy")
            self.assertEqual(len(both["solves"]), 2)
            np.testing.assert_allclose(self.load("u.npy")[1], self.load("one.npy"), atol=1e-12)

    def test_fewer_planes_than_ranks(self):
        report = self.report("helmholtz --n=2x12x12 --method=bicg --preconditioner=none", ranks=3)
        self.assertEqual(sorted(slab["planes"] for slab in report["slabs"]), [0, 1, 1])

    def test_no_tolerance_runs_every_step(self):
        command = f"{SMALL} --tolerance=0 --max-iterations=7 --history=h.csv"
        report = self.report(command, status="not-converged")
        self.assertEqual(report["iterations"], 7)
        rows = list(csv.DictReader((self.folder / "h.csv").read_text().splitlines()))
        self.assertEqual([int(row["iteration"]) for row in rows], list(range(8)))
        self.assertAlmostEqual(float(rows[-1]["residual"]), report["residual"])

    def test_a_tolerance_below_rounding_is_no_success(self):
        self.report(f"{SMALL} --scalar=c --tolerance=1e-10", status="inaccurate")

    def test_a_breakdown_is_told(self):
        self.write("two.csv", "x,y,z,real,imag,shot\n0,0,0,1,0,1\n1,1,1,0,1,1\n")
        result = self.launch("helmholtz --n=20 --sources=two.csv --preconditioner=none")
        self.assertEqual(result.returncode, 0, result)
        self.assertRegex(result.stderr, "breakdown after 0 iterations.*with bicg")

    def test_a_drifting_phase_is_warned_of_with_a_remedy_that_works(self):
        for options in ("--ppw=6 --stencil=7", "--ppw=3", "--ppw=5 --dispersion-correction=off"):
            with self.subTest(options):
                command = f"helmholtz --n=160x120 --max-iterations=0 {options}"
                self.assertGreater(
                    self.report(command, status="not-converged")["phase_error"], 0.05
                )
                remedy = re.search("model; (.*) would mend", self.launch(command).stderr)[1]
                self.assertNotIn("phase", self.launch(f"{command} {remedy}").stderr)

    def test_a_scatterer_that_reaches_the_faces_is_warned_of(self):
        command = "helmholtz --n=20 --stencil=27 --plane-wave=0,0,1 --model="
        self.assertIn("differs from the background", self.launch(command + "wedge", 2).stderr)
        self.assertNotIn("warning", self.launch(command + "sphere", 2).stderr)

    def test_bad_options_are_refused(self):
        for options, pattern in (
            ("--n=10000000", "needs .* EiB .* available"),
            ("--n=20000 --weights=auto", "needs .* PiB .* available"),
            ("--n=0", "--n=0"),
            ("--n=4x4x4x4", "NXxNYxNZ"),
            ("--n=20 --layer=10", "leaves nothing"),
            ("--ppw=1.9", "fewer than 2"),
            ("--source=0.5,1.5,0.5", r"\(0.5, 1.5, 0.5\) lies outside"),
            ("--source=0.5,0.5", "x, y and z"),
            ("--frequency=3", "--velocity"),
            ("--n=64x1x64", "a 2D grid has two sizes"),
            ("--accuracy=0", "--accuracy"),
            ("--accuracy=5%", "--accuracy"),
            ("--tolerance=-1", "--tolerance"),
            ("--output=missing/u.npy", "cannot write missing/u.npy"),
            ("--history=u.npy --output=u.npy", "same file"),
        ):
            with self.subTest(options):
                self.assert_refused(f"helmholtz {options}", pattern)
        self.assert_refused("helmholtz --weights=1,2,3", "one weight for each of the 2", ranks=2)
        self.assertEqual(list(self.folder.iterdir()), [])


class Accuracy(ProgramTest):
    COARSE = "helmholtz --velocity=c.npy --spacing=1 --frequency=0.4 --source=5,5 --output=u.npy"

    def setUp(self):
        super().setUp()
        self.save("c.npy", np.ones((150, 12)))

    def test_a_coarse_grid_is_refined_unless_it_is_fixed(self):
        for options, pattern, refines in (
            ("", "was refined to", True),
            ("--ppw=2.5", r"estimated at .*; --ppw=\d+ would lower it", False),
            ("--stencil=7", "estimated at .*; --stencil=27 would lower it", False),
        ):
            with self.subTest(options):
                run = self.launch(f"{self.COARSE} {options} --json", ranks=2)
                report = json.loads(run.stdout)
                self.assertEqual(report["status"], "ok")
                self.assertRegex(run.stderr, pattern)
                self.assertEqual(report["points_per_wavelength"] > 4, refines)
                self.assertEqual(report["error_estimate"] < 0.05, refines)
                self.assertEqual(self.load("u.npy").shape, (150, 12))
        self.assertIsNone(self.report(f"{self.COARSE} --accuracy=off")["error_estimate"])

    @too_large_to_emulate
    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer maps more than any limit")
    def test_without_memory_the_field_is_written_and_inaccurate(self):
        if "device" in self.report("info")["ranks"][0]:
            self.skipTest("the finer grid would be on the device")
        self.save("c.npy", np.ones((150, 90, 90), np.float32))
        run = self.launch(
            self.COARSE.replace("5,5", "5,5,5") + " --json",
            variables={"OMP_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 << 29, 3 << 29)),
        )
        self.assertEqual((run.returncode, json.loads(run.stdout)["status"]), (1, "inaccurate"))
        self.assertRegex(run.stderr, r"a grid of \d+x.* does not fit in memory.* needs .* GiB")
        self.assertTrue(self.load("u.npy").all())
