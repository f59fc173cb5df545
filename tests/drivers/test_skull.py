"""Benchmarks 3 and 4 of ITRUSST (Aubry and others, 2022): a focused bowl behind flat bone.

Lengths are in millimetres and times in microseconds. The bowl is a sheet of point sources.
"""

import os
import re
import subprocess
import sys
import unittest

import numpy as np
from exact_solutions import Layers
from program import REPOSITORY, ProgramTest, too_large_to_emulate

FREQUENCY, RADIUS, APERTURE, H = 0.5, 64, 64, 0.5
# Speed, density, and attenuation in dB/cm.
WATER, SKIN, BRAIN = (1.5, 1000, 0), (1.61, 1090, 0.2), (1.56, 1040, 0.3)
CORTICAL, TRABECULAR = (2.8, 1850, 4), (2.3, 1700, 8)
# The depth at which each material begins.
BENCHMARKS = {
    3: {0: WATER, 30: CORTICAL, 36.5: WATER},
    4: {0: WATER, 26: SKIN, 30: CORTICAL, 31.5: TRABECULAR, 35.5: CORTICAL, 36.5: BRAIN},
}


def rings():
    """Yields the radius, the depth below the apex and the area of each ring of the bowl."""
    edges = np.linspace(0, np.arcsin(APERTURE / 2 / RADIUS), 46)
    for inner, outer in zip(edges, edges[1:]):
        angle, area = (inner + outer) / 2, 2 * np.pi * RADIUS**2 * (np.cos(inner) - np.cos(outer))
        yield RADIUS * np.sin(angle), RADIUS * (1 - np.cos(angle)), area


FIRST = -H / 2  # so that the interfaces lie between nodes


def beds_of(number):
    """Returns the complex speed and the density at each depth."""
    materials = BENCHMARKS[number]
    beds = np.searchsorted(list(materials)[1:], FIRST + H * np.arange(140))
    speed, density, decibels = np.array(list(materials.values()))[beds].T
    return 1 / (1 / speed + 1j * decibels / 86.86 / (2 * np.pi * FREQUENCY)), density


def exact_peak(number, depths):
    layers, axis = Layers(*beds_of(number), H, FREQUENCY), np.outer(depths - FIRST, [0, 0, 1])
    return abs(sum(area * layers.field((r, 0, z - FIRST), axis) for r, z, area in rings())).max()


class Skull(ProgramTest):
    @too_large_to_emulate
    def test_benchmark_3_at_6_points_per_wavelength(self):
        rows = []
        for radius, depth, area in rings():
            turns = np.exp(2j * np.pi * np.linspace(0, 1, int(8 * radius) + 4, endpoint=False))
            rows += [
                (x, y, depth, area / len(turns), 1)
                for x, y in zip(radius * turns.real, radius * turns.imag)
            ]
        np.savetxt(self.folder / "bowl.txt", rows, header="x y z real shot")
        axis = np.arange(50, 68, 0.5)
        np.savetxt(self.folder / "axis.txt", np.outer(axis, [0, 0, 1]))
        for name, values in zip(("c.npy", "rho.npy"), beds_of(3)):
            self.save(name, np.broadcast_to(values, (133, 133, 140)))
        report = self.report(
            f"helmholtz --velocity=c.npy --density=rho.npy --spacing={H}"
            f" --origin=-33,-33,{FIRST} --frequency={FREQUENCY} --sources=bowl.txt"
            " --receivers=axis.txt --receiver-output=p.csv",
            ranks=2,
        )
        data = np.genfromtxt(self.folder / "p.csv", delimiter=",", names=True)
        self.assertAlmostEqual(report["points_per_wavelength"], 6, 3)
        self.assertLess(
            abs(np.hypot(data["real"], data["imag"]).max() / exact_peak(3, axis) - 1), 0.01
        )

    @too_large_to_emulate
    @unittest.skipUnless(os.environ["LYTIKOS_PYTHON_PACKAGE"], "this build has no Python package")
    def test_benchmark_4_as_the_manual_has_it(self):
        page = (REPOSITORY / "docs/transducers.md").read_text()
        script = re.search(r"```py\n(.*?)```", page, re.S)[1]
        variables = {**os.environ, "PYTHONPATH": os.environ["LYTIKOS_PYTHON_PACKAGE"]}
        found = float(subprocess.check_output([sys.executable, "-c", script], env=variables))
        strength = 2 * 60 * 2 * np.pi * FREQUENCY / WATER[0]
        exact = strength * exact_peak(4, np.arange(50, 68, 0.5) + FIRST)
        self.assertLess(abs(found / exact - 1), 0.01)
