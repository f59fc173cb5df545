"""`--disc` and `--bowl`, against the exact pressure on their axes."""

import numpy as np
from program import ProgramTest, relative_error, too_large_to_emulate

K = 2 * np.pi / 3
RUN = "helmholtz --velocity=c.npy --spacing=0.5 --frequency=0.5"


class Transducers(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("c.npy", np.full((41, 45, 41), 1.5))

    def on_axis(self, options, apex, direction, depths):
        np.savetxt(self.folder / "r.txt", apex + np.outer(depths, direction))
        self.report(f"{RUN} {options} --receivers=r.txt --receiver-output=p.csv", ranks=2)
        table = np.genfromtxt(self.folder / "p.csv", delimiter=",", names=True)
        return table["real"] + 1j * table["imag"]

    @too_large_to_emulate
    def test_a_tilted_disc(self):
        z = np.linspace(2, 15, 14)
        found = self.on_axis("--disc=6,6,6,2,1,2,12 --pressure=5", 6, np.array([2, 1, 2]) / 3, z)
        exact = 5 * (np.exp(1j * K * z) - np.exp(1j * K * np.hypot(z, 6)))
        self.assertLess(relative_error(found, exact), 0.01)

    @too_large_to_emulate
    def test_a_bowl_has_oneils_field(self):
        z, radius, rim = np.linspace(3.1, 20, 14), 12, 8
        found = self.on_axis("--bowl=10,1,10,10,13,10,16", np.array([10, 1, 10]), [0, 1, 0], z)
        to_rim = np.hypot(z - radius + np.sqrt(radius**2 - rim**2), rim)
        exact = (np.exp(1j * K * z) - np.exp(1j * K * to_rim)) / (1 - z / radius)
        self.assertLess(relative_error(found, exact), 0.01)

    def test_bad_options_are_refused(self):
        for options, pattern in (
            ("--disc=6,6,1,0,12", "--disc.*expected seven numbers"),
            ("--pressure=2", "goes with --disc or --bowl"),
            ("--bowl=10,1,10,10,13,10,16 --source=1,1,1", "--bowl.*--source"),
            ("--bowl=4,1,10,4,13,10,16", "a part of the bowl"),
        ):
            self.assert_refused(f"{RUN} {options}", pattern, ranks=2)
        self.assert_refused("helmholtz --n=40x30 --disc=0.5,0.8,0,1,0.1", "needs a model file")
