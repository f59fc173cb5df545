"""Fields at sharp interfaces, and the estimate of their error, against exact solutions."""

import os
import unittest
import warnings

import numpy as np
from exact_solutions import Layers, scattered_by_ball
from fixture import BindingTest

import lytikos

DEPTHS = np.arange(81)
too_large_to_emulate = unittest.skipIf(
    "libemulator" in os.environ.get("LD_PRELOAD", ""), "it is too large for the emulator"
)


def bed(first, last, inside, outside, depths=DEPTHS):
    return np.where((first <= depths) & (depths <= last), inside, outside)


def line(depth, first=10, last=90, step=5):
    return [(x, depth) for x in range(first, last + 1, step)]


def relative_error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


BONE = bed(34, 46, 2800, 1500), bed(34, 46, 1850, 1000)
FLOOR = bed(31, 80, 1800, 1500), bed(31, 80, 2300, 1000)
# Speeds, densities, spacing, frequency, nodes along the layers, and the points in spacings.
OPEN_CASES = {
    "beds": (
        1500,
        bed(16, 64, 1000 + 1000 * (DEPTHS // 2 % 2), 1000),
        10,
        15,
        101,
        (50, 5),
        line(75),
    ),
    "wall": (bed(40, 40, 2000, 343), bed(40, 40, 700, 1.2), 0.01, 600, 101, (50, 10), line(70)),
    "steel": (bed(40, 41, 5900, 1500), bed(40, 41, 7800, 1000), 1, 150, 101, (50, 10), line(70)),
    "bone": (*BONE, 0.5, 500, 101, (50, 10), line(70)),
    "sea floor": (*FLOOR, 25, 11, 101, (20, 10), line(20, 30, 99)),
    "slab": (1 / bed(38, 42, 3.48, 1.44), 1, 0.04, 1 / 1.55, 301, (5, 40), line(41, 50, 290)),
    "slow bed": (bed(35, 45, 500, 2500), 1, 2.5, 15, 261, (8, 42), line(38, 48, 250)),
}
SURFACE_CASES = {
    "sea": (bed(0, 10, 1500, 1800), bed(0, 10, 1000, 1800), 10, 25, 621, (10, 4), line(6, 30, 610)),
    "soil": (bed(0, 2, 600, 2500), 1, 5, 20, 301, (10, 1), line(1, 20, 290)),
    "soft soil": (bed(0, 5, 500, 2500), 1, 2.5, 15, 401, (10, 2), line(2, 20, 390)),
}


def solve_in_layers(speed, density, h, frequency, length, source, receivers, axis=-1, **options):
    """Returns the true error and its estimate. The layers' normal is the given axis."""
    free = options.pop("free", False)
    source, receivers = h * np.array(source), h * np.array(receivers)
    layers = Layers(
        speed * (1 - 0.5j / options.get("quality", np.inf)), density, h, frequency, free
    )
    shape = [length] * (len(source) - 1) + [len(layers.k)]
    order = list(range(len(source)))
    order[axis], order[-1] = order[-1], order[axis]
    waves = lytikos.Helmholtz(
        np.broadcast_to(speed, shape).transpose(order),
        density=np.broadcast_to(density, shape).transpose(order),
        spacing=h,
        frequency=frequency,
        free_surface=("xmin" if axis == 0 else "zmin") if free else None,
        **options,
    )
    data = waves.solve(source[order], receivers[:, order])
    return relative_error(data, layers.field(source, receivers)), waves.report.error_estimate


def random_layers(seed):
    """Returns the arguments of solve_in_layers, on a grid that may be far too coarse."""
    rng = np.random.default_rng(seed)
    length, depth = rng.integers(80, 200), rng.integers(30, 80)
    beds = np.searchsorted(np.sort(rng.integers(1, depth, rng.integers(2, 20))), np.arange(depth))
    speed = rng.uniform(rng.choice([500, 1400]), 5000, 21)[beds]
    points, options = [
        (rng.uniform(4, 12), {}),
        (rng.uniform(2.6, 4), {}),
        (rng.uniform(10, 30), {"ppw": rng.uniform(4, 8)}),
        (rng.uniform(5, 12), {"layer": int(rng.integers(2, 8))}),
        (rng.uniform(8, 20), rng.choice([{"stencil": 7}, {"absorber": "sponge"}])),
    ][seed % 5]
    source = rng.uniform([2, 1], [20, depth - 2])
    receivers = np.linspace(
        *rng.uniform([[30, 1], [70, 1]], [[40, depth - 2], [length - 1, depth - 2]]), 25
    )
    options |= {"free": rng.random() < 0.5, "quality": rng.choice([np.inf, 50])}
    return (
        speed,
        rng.uniform(1000, 2800, 21)[beds],
        10,
        speed.min() / 10 / points,
        length,
        source,
        receivers,
    ), options


class FlatLayers(BindingTest):
    def setUp(self):
        super().setUp()
        warnings.filterwarnings("ignore", ".*(was refined|may be transposed)")

    def expect(self, limit, *case, **options):
        error, estimate = solve_in_layers(*case, **options)
        self.assertLess(error, limit)
        self.assertLess(abs(np.log(estimate / error)), np.log(3))

    @too_large_to_emulate
    def test_layers_along_either_axis(self):
        for name, case in (OPEN_CASES | SURFACE_CASES).items():
            for axis in (0, 1):
                with self.subTest(name, axis=axis):
                    self.expect(0.02, *case, axis, free=name in SURFACE_CASES)

    @too_large_to_emulate
    def test_layers_in_three_dimensions(self):
        for name, axis in (("beds", 2), ("steel", 0), ("bone", 1)):
            with self.subTest(name):
                receivers = [(x, 25, 70) for x in range(3, 38, 3)]
                self.expect(0.02, *OPEN_CASES[name][:4], 41, (20, 14.3, 10), receivers, axis)

    def test_a_bed_of_one_node_between_a_slower_and_a_faster_one_stays_a_bed(self):
        speed = bed(0, 39, 1500, bed(40, 40, 2000, 3000))
        self.assertLess(solve_in_layers(speed, 1, 10, 22, 61, (30, 10), line(20, 5, 55))[0], 0.005)

    def test_points_on_and_beside_an_interface(self):
        for source, receiver in ((30, 31), (30.4, 30.5), (30.5, 29.8), (31.2, 32)):
            self.expect(0.01, *FLOOR, 25, 11, 51, (5, source), line(receiver, 15, 50))
        self.expect(0.02, *OPEN_CASES["wall"][:4], 51, (25, 39), line(41, 5, 45))

    @too_large_to_emulate
    def test_plates_that_a_coarser_grid_cuts_through(self):
        fine = np.arange(321)
        for cells in (8, 16, 52):
            plate = (
                bed(151, 150 + cells, *values, fine) for values in ((2800, 1500), (1850, 1000))
            )
            self.expect(0.02, *plate, 0.125, 500, 401, (200, 40), line(280, 40, 360, 20), ppw=6)

    @too_large_to_emulate
    def test_beds_that_a_fixed_grid_cannot_hold_are_reported(self):
        fine = np.arange(301)
        density = bed(51, 249, 1400 + 1100 * (fine // 2 % 2), 1400, fine)
        case = 1500, density, 1, 30, 401, (200, 20), line(280, 20, 380, 20)
        self.expect(0.02, *case)
        with self.assertWarnsRegex(lytikos.AccuracyWarning, r"estimated at .*%.*; ppw=\d+ would"):
            error, estimate = solve_in_layers(*case, ppw=6)
        self.assertGreater(min(error, estimate), 0.3)

    @too_large_to_emulate
    def test_the_estimate_on_random_layers(self):
        warnings.simplefilter("ignore", lytikos.AccuracyWarning)
        cases = map(random_layers, range(1000, 1200))
        errors, estimates = np.transpose([solve_in_layers(*case, **how) for case, how in cases])
        self.assertGreaterEqual(np.mean(abs(np.log(estimates / errors)) < np.log(3)), 0.9)
        self.assertGreater(np.sum(errors > 0.1), 10)
        self.assertGreater(estimates[errors > 0.1].min(), 0.05)
        self.assertLess(max(errors[0::5].max(), errors[1::5].max()), 0.06)


class Estimates(BindingTest):
    def test_plain_water_scatters_nothing_and_is_not_refined(self):
        waves = lytikos.Helmholtz(np.full((30, 30), 1500), spacing=10, frequency=15)
        self.assertLess(abs(waves.solve(plane_waves=(1, 2), receivers=(13, 280))), 1e-12)
        self.assertLess(waves.report.error_estimate, 1e-3)

    def test_a_receiver_on_the_source_is_not_chased(self):
        waves = lytikos.Helmholtz(np.full((30, 30), 1500), spacing=10, frequency=15)
        waves.solve((100, 100), [(100, 100), (103, 100), (250, 30)])
        self.assertLess(waves.report.error_estimate, 0.01)

    def test_neither_a_loose_tolerance_nor_a_deep_shadow_counts(self):
        case = bed(31, 80, 1800, 1500), 1, 25, 10, 101, (5, 10), line(70, 90, 100)
        for options in ({"tolerance": 0.03}, {"quality": 5, "tolerance": 1e-9}):
            self.assertLess(solve_in_layers(*case, preconditioner="multigrid", **options)[1], 0.02)

    def test_a_silent_first_shot_does_not_pass_for_the_others(self):
        waves = lytikos.Helmholtz(np.ones((150, 12)), spacing=1, frequency=0.4)
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "was refined"):
            waves.solve([(5, 5)] * 2, (140, 6), amplitudes=[0, 1])

    @too_large_to_emulate
    def test_every_call_that_misses_the_accuracy_keeps_its_result(self):
        warnings.filterwarnings("ignore", ".*was refined")
        model, survey = np.full((6, 6), 1500), {"sources": (5, 5), "receivers": [(45, 40)]}
        for call in (
            lambda waves: waves.solve(**survey),
            lambda waves: waves.gradient(**survey, observed=[1])[1],
            lambda waves: waves.jacobian(model, **survey),
            lambda waves: waves.jacobian_adjoint([1], **survey),
            lambda waves: waves.invert(**survey, observed=[1], iterations=0).misfit,
        ):
            usual, exacting = (
                lytikos.Helmholtz(model, spacing=10, frequency=15, accuracy=accuracy)
                for accuracy in (0.05, 1e-13)
            )
            with self.assertRaises(lytikos.InaccurateError) as caught:
                call(exacting)
            kept = caught.exception.solution
            kept = kept[1] if type(kept) is tuple else getattr(kept, "misfit", kept)
            self.assertLess(relative_error(kept, call(usual)), 0.1)

    def test_off_skips_the_estimate(self):
        self.assertTrue(np.isnan(solve_in_layers(*OPEN_CASES["steel"], accuracy="off")[1]))
        with self.assertRaisesRegex(ValueError, "accuracy"):
            solve_in_layers(*OPEN_CASES["steel"], accuracy=-1)


def averaged_ball(centre, radius, nodes, h, speed, density):
    """The speeds and densities of a ball in water, averaged over each node's block."""
    parts, dimensions = 8 if len(centre) == 2 else 4, len(centre)
    x = ((np.arange(parts * nodes) + 0.5) / parts - 0.5) * h
    inside = sum(axis**2 for axis in np.ix_(*[x - at for at in centre])) < radius**2
    inside, within = inside.reshape((nodes, parts) * dimensions), (1, 3, 5)[:dimensions]
    rho = np.where(inside, density, 1000.0)
    kappa = np.mean(1 / rho / np.where(inside, speed, 1500.0) ** 2, within)
    buoyancy = np.mean([np.mean(1 / rho.mean(a, keepdims=True), within) for a in within], 0)
    return np.sqrt(buoyancy / kappa), 1 / buoyancy


@too_large_to_emulate
class CurvedInterfaces(BindingTest):
    def test_a_cylinder_and_a_sphere_that_were_averaged_onto_6_points(self):
        angles = np.linspace(0, 2 * np.pi, 90)
        for radius, lateral, material, limit in (
            (3, [1], (2800, 1850), 0.03),
            (3, [1], (2800, 1000), 0.015),
            (2, [0.8, 0.6], (2800, 1850), 0.03),
        ):
            centre = radius + 1.5 + np.array([0.03, -0.1, 0.05])[-1 - len(lateral) :]
            speed, density = averaged_ball(centre, radius, 12 * radius + 18, 1 / 6, *material)
            points = (radius + 1) * np.c_[np.outer(np.sin(angles), lateral), np.cos(angles)]
            data = lytikos.Helmholtz(speed, density=density, spacing=1 / 6, frequency=1500).solve(
                plane_waves=[0] * len(lateral) + [1], receivers=centre + points
            )
            exact = scattered_by_ball(
                2 * np.pi, 1500 / material[0], material[1] / 1000, radius, points
            )
            incident = np.exp(2j * np.pi * points[:, -1])
            total = incident + data / np.exp(2j * np.pi * centre[-1])
            self.assertLess(relative_error(total, incident + exact), limit)

    def test_a_cylinder_and_a_sphere_of_bone_at_6_points(self):
        angles = np.linspace(0, 2 * np.pi, 90)
        for radius, h, lateral in ((3, 1 / 48, [1]), (2, 1 / 24, [0.8, 0.6])):
            centre = radius + 1.5 + np.array([0.03, -0.1, 0.05])[-1 - len(lateral) :]
            axes = np.ix_(*[np.arange(0, 2 * radius + 3, h) - at for at in centre])
            inside = sum(axis**2 for axis in axes) < radius**2
            points = (radius + 1) * np.c_[np.outer(np.sin(angles), lateral), np.cos(angles)]
            waves = lytikos.Helmholtz(
                np.where(inside, 2800, 1500),
                density=np.where(inside, 1850, 1000),
                spacing=h,
                frequency=1500,
                ppw=6,
            )
            data = waves.solve(plane_waves=[0] * len(lateral) + [1], receivers=centre + points)
            exact = scattered_by_ball(2 * np.pi, 1500 / 2800, 1.85, radius, points)
            self.assertLess(relative_error(data / np.exp(2j * np.pi * centre[-1]), exact), 0.03)

    def test_a_smooth_model_at_6_points_agrees_with_its_own_finer_grid(self):
        x, y, z = np.indices((61, 61, 61)) / 60
        speed = 1600 + 900 * z + 250 * np.sin(7 * x + 2) * np.cos(5 * y) * np.sin(6 * z)
        receivers = np.random.default_rng(0).uniform([0, 0, 200], 600, (100, 3))
        own, coarse = (
            lytikos.Helmholtz(speed, spacing=10, frequency=12, **how).solve(
                (310, 270, 40), receivers
            )
            for how in ({}, {"ppw": 6})
        )
        self.assertLess(relative_error(coarse, own), 0.01)
