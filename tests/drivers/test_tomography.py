"""`lytikos tomography`, on the exact fields of cylinders and spheres."""

import os
import subprocess
import sys

import numpy as np
from exact_solutions import sinogram_of_ball
from program import ProgramTest, relative_error, too_large_to_emulate

# A wavelength in the medium is 1.
RUN = "tomography --sinogram=s.npy --angles=a.npy --wavelength=1.25 --pixel=0.25 --medium=1.25"
TURN = np.arange(36) * np.pi / 18


class Tomography(ProgramTest):
    def record(self, ball, angles, pixels, distance, turns_light=False):
        """Returns the ball's contrast on the result's nodes."""
        self.save("s.npy", sinogram_of_ball(ball, angles, pixels, distance, turns_light))
        self.save("a.npy", angles)
        centre, radius, index = ball
        fine = ((np.arange(4 * pixels) + 0.5) / 4 - pixels / 2) / 4
        away = np.meshgrid(*(fine - each for each in centre), indexing="ij")
        inside = (np.linalg.norm(away, axis=0) < radius).reshape(len(centre) * (pixels, 4))
        return 1.25 * (index - 1) * inside.mean(tuple(range(1, inside.ndim, 2)))

    def error(self, options, true, ranks=1):
        self.last = self.report(f"{RUN} {options} --output=n.npy", ranks)
        return relative_error(self.load("n.npy") - 1.25, true)

    @too_large_to_emulate
    def test_the_wave_equation_beats_rytov_on_a_cylinder_that_delays_by_four_radians(self):
        true = self.record(((0.8, -0.5), 3.5, 1.09), TURN, 80, 5)
        rytov = self.error("--distance=5 --iterations=0", true)
        refined = self.error("--distance=5.4 --iterations=40 --held-out=4 --plot=n.png", true)
        self.assertLess(rytov, 0.35)
        self.assertLess(refined, min(0.12, rytov / 2))
        self.assertLess(self.last["misfit"], self.last["rytov_misfit"] / 5)
        self.assertAlmostEqual(self.last["distance"], 5, delta=0.1)
        self.assertEqual((self.folder / "n.png").read_bytes()[1:4], b"PNG")

    @too_large_to_emulate
    def test_a_bubble_in_3d_from_uneven_angles_of_half_a_turn(self):
        true = self.record(
            ((0.3, -0.4, 0.2), 1.5, 0.96), np.pi * np.linspace(0, 1, 16) ** 1.3, 28, 2
        )
        self.assertLess(self.error("--distance=2 --iterations=12", true, ranks=2), 0.2)
        self.assertLess(self.last["misfit"], self.last["rytov_misfit"])

    @too_large_to_emulate
    def test_light_that_circles_a_fixed_sample(self):
        angles = 0.6 * np.column_stack([np.cos(TURN[::3]), np.sin(TURN[::3])])
        true = self.record(((0.3, -0.4, 0.2), 1.2, 1.05), angles, 28, 1.5, turns_light=True)
        options = "--rotates=light --distance=1.5 --bounds=1.25,2"
        rytov = self.error(f"{options} --iterations=0", true)
        self.assertLess(self.error(f"{options} --iterations=12", true), min(0.5, rytov))

    def test_ranks_tables_and_python_give_one_result(self):
        true = self.record(((0.3, 0), 1, 1.05), TURN[::4], 24, 1.5)
        options = "--distance=1.5 --iterations=2 --batch=2 --aperture=1"
        self.assertLess(self.error(options, true), 0.4)
        alone = self.load("n.npy") - 1.25
        self.write("a.txt", "# in radians\n" + "\n".join(map(str, TURN[::4])))
        self.assertLess(self.error(f"{options} --angles=a.txt", alone, ranks=3), 0.01)
        if package := os.environ["LYTIKOS_PYTHON_PACKAGE"]:
            script = """if True:
                import numpy as np, lytikos
                found = lytikos.tomography(np.load("s.npy"), np.load("a.npy"), wavelength=1.25,
                    pixel=0.25, medium=1.25, distance=1.5, aperture=1, iterations=2, batch=2)
                np.save("n.npy", found.model)"""
            variables = {**os.environ, "PYTHONPATH": package}
            subprocess.run(
                [sys.executable, "-c", script], cwd=self.folder, env=variables, check=True
            )
            self.assertLess(relative_error(self.load("n.npy") - 1.25, alone), 0.01)

    def test_other_conventions_are_warned_of(self):
        self.record(((0.3, 0), 1, 1.05), TURN[::4], 24, 1.5)
        self.save("conjugate.npy", self.load("s.npy").conj())
        self.save("twice.npy", np.radians(TURN[::4]))
        command = f"{RUN} --distance=1.5 --iterations=0"
        self.assertEqual(self.launch(command).stderr, "")
        self.assertIn("negative phase", self.launch(f"{command} --sinogram=conjugate.npy").stderr)
        self.assertIn("turns by only", self.launch(f"{command} --angles=twice.npy").stderr)

    def test_an_empty_field_of_view_is_the_medium(self):
        self.save("s.npy", np.ones((3, 16), complex))
        self.save("a.npy", [0, 1, 2])
        self.assertEqual(self.report(f"{RUN} --iterations=1 --output=n.npy")["misfit"], 0)
        np.testing.assert_allclose(self.load("n.npy"), 1.25, atol=1e-7)

    def test_refusals(self):
        self.record(((0, 0), 1, 1.05), TURN[::4], 24, 1.5)
        fields = self.load("s.npy")
        for name, array in {
            "phase": np.angle(fields),
            "raw": 40 * fields,
            "turned": fields.T,
            "nan": np.where(np.arange(9)[:, None] == 4, np.nan, fields),
            "degrees": np.degrees(TURN[::4]),
        }.items():
            self.save(f"{name}.npy", array)
        for options, pattern in [
            ("--sinogram=phase.npy", "expected complex fields"),
            ("--sinogram=raw.npy", "divided by the background"),
            ("--sinogram=turned.npy", "24 views along its first axis, but there are 9 angles"),
            ("--sinogram=nan.npy", "view 4 of the sinogram is not finite"),
            ("--angles=degrees.npy", "in radians"),
            ("--rotates=light", "view 2 misses the aperture"),
            ("--wavelength=550", "same unit"),
            ("--bounds=1.3,1.4", "include the medium"),
            ("--held-out=9", "fewer views"),
        ]:
            self.assert_refused(f"{RUN} {options}", pattern, ranks=2 if "nan" in options else 1)
