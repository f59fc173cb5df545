"""Points outside the model, damping, absorption and sources on the grid, against exact fields."""

import numpy as np
from exact_solutions import scattered_by_ball, scattered_by_cylinder
from fixture import BindingTest
from scipy.special import hankel1

import lytikos

K = 2 * np.pi
IN_WAVELENGTHS = {"spacing": 0.1, "origin": -1.5, "frequency": 1, "background": 1}
IN_MILLIMETRES = {"spacing": 0.25, "origin": (-5, -4), "tolerance": 1e-11}


def ball(radius, spacing, nodes, axes):
    """The share of each node's cell that a ball about the middle fills."""
    fine = ((np.arange(4 * nodes) + 0.5) / 4 - nodes / 2) * spacing
    inside = np.linalg.norm(np.meshgrid(*axes * [fine]), axis=0) < radius
    return inside.reshape(axes * (nodes, 4)).mean(tuple(range(1, 2 * axes, 2)))


def circle(radius, count=12):
    return radius * np.column_stack(
        [np.cos(0.53 * np.arange(count)), np.sin(0.53 * np.arange(count))]
    )


class Outside(BindingTest):
    SPEED = (1 + ball(1, 0.1, 31, 2) * (1 / 0.85**2 - 1)) ** -0.5

    def test_a_cylinder_with_sources_and_receivers_at_any_distance(self):
        total = lytikos.Helmholtz(self.SPEED, **IN_WAVELENGTHS)
        scattered = lytikos.Helmholtz(self.SPEED, field="scattered", **IN_WAVELENGTHS)
        receivers = np.vstack([circle(radius) for radius in (1.3, 1.56, 3000)])
        for source in (200, 30), (1.55, 0.05), (1.3, 0.4):
            exact = scattered_by_cylinder(K, 1 / 0.85, 1, source, receivers)
            direct = 0.25j * hankel1(0, K * np.linalg.norm(receivers - source, axis=1))
            for ring in np.split(np.arange(36), 3):
                with self.subTest(source=source, ring=ring[0]):
                    self.assert_near(scattered.solve(source, receivers)[ring], exact[ring], 0.015)
                    found = total.solve(source, receivers)[ring]
                    self.assert_near(found, (exact + direct)[ring], 0.015)

    def test_the_field_on_the_nodes_from_a_source_outside(self):
        nodes = 0.1 * np.moveaxis(np.indices((31, 31)), 0, -1) - 1.5
        clear = np.linalg.norm(nodes, axis=-1) > 1.1
        exact = scattered_by_cylinder(K, 1 / 0.85, 1, (4, 1), nodes[clear])
        exact += 0.25j * hankel1(0, K * np.linalg.norm(nodes[clear] - (4, 1), axis=1))
        self.assert_near(
            lytikos.Helmholtz(self.SPEED, **IN_WAVELENGTHS).solve((4, 1))[clear], exact, 0.015
        )

    def test_a_dense_sphere_seen_from_afar(self):
        share = ball(0.6, 0.1, 19, 3)
        density = 1 / (1 - share + share / 1.3)
        speed = (density * (1 - share + share / 1.3 / 1.2**2)) ** -0.5
        waves = lytikos.Helmholtz(speed, density=800 * density, **IN_WAVELENGTHS | {"origin": -0.9})
        receivers = np.insert(circle(5), 1, 2, axis=1)
        exact = scattered_by_ball(K, 1 / 1.2, 1.3, 0.6, receivers)
        self.assert_near(waves.solve(plane_waves=(0, 0, 1), receivers=receivers), exact, 0.02)
        far = waves.solve((0, 0, -1e6), receivers) * 4e6 * np.pi * np.exp(-1e6j * K)
        self.assert_near(far - np.exp(1j * K * receivers[:, 2]), exact, 0.02)

    def test_points_outside_need_a_background(self):
        layered = np.where(np.indices((31, 31))[1] > 20, 1.2, 1)
        for speed, options, cause in [
            (layered, {}, "differs from the background on its faces"),
            (self.SPEED, {"free_surface": "zmin"}, "free surface"),
            (self.SPEED, {"stencil": 7}, "stencil=27"),
        ]:
            waves = lytikos.Helmholtz(speed, **IN_WAVELENGTHS, **options)
            for source, receiver in ((9, 0), (0, 0)), ((0, 0), (9, 0)):
                with self.assertRaisesRegex(ValueError, rf"\(9, 0\) lies outside.*{cause}"):
                    waves.solve(source, receiver)

    def test_a_point_in_other_units_is_warned_of(self):
        waves = lytikos.Helmholtz(self.SPEED, spacing=0.1, frequency=1)
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "a thousandth of that lies inside"):
            waves.solve((1000, 2000), (1, 1))
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "origin"):
            waves.solve((1, 1), (-1e5, 1))


class Losses(BindingTest):
    WATER = np.full((41, 31), 1.5)

    def test_damping_makes_the_frequency_complex(self):
        waves = lytikos.Helmholtz(self.WATER, frequency=0.5, damping=0.8, **IN_MILLIMETRES)
        for radius in 3, 20:
            exact = 0.25j * hankel1(0, (np.pi + 0.8j) / 1.5 * radius)
            self.assert_near(waves.solve((0, 0), circle(radius)), np.full(12, exact), 0.003)

    def test_data_far_fainter_than_the_field_are_right_or_are_warned_of(self):
        def waves(damping, **options):
            water = np.full((41, 41), 2000.0)
            return lytikos.Helmholtz(water, spacing=10, frequency=20, damping=damping, **options)

        sources = [(50, 200), (50, 210)]
        for damping, preconditioner in (60, "multigrid"), (120, "multigrid"), (120, "auto"):
            for x in 390, 900:
                with self.subTest(damping=damping, preconditioner=preconditioner, x=x):
                    k = (40 * np.pi + 1j * damping) / 2000
                    exact = 0.25j * hankel1(0, k * np.hypot(x - 50, [[0], [10]]))
                    solver = waves(damping, preconditioner=preconditioner)
                    self.assert_near(solver.solve(sources, [(x, 200)]), exact, 0.01)
                    self.assertLess(solver.report.error_estimate, 0.03)
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "too faint for the solve"):
            waves(250, ppw=10).solve(sources, [(900, 200)])

    def test_absorption_in_decibels_follows_its_power_law_in_any_units(self):
        megahertz, law = np.array([0.4, 0.9]), {"absorption": 12, "absorption_power": 1.5}
        k = 2 * np.pi * megahertz / 1.5 + 1.2j * megahertz**1.5 / 8.6859
        exact = np.outer(0.25j * hankel1(0, 3 * k), np.ones(12))
        waves = lytikos.Helmholtz(
            self.WATER, frequency=megahertz, units="mm,us", **law, **IN_MILLIMETRES
        )
        self.assert_near(waves.solve((0, 0), circle(3)), exact, 0.003)
        si = {"spacing": 2.5e-4, "origin": (-5e-3, -4e-3), "frequency": 1e6 * megahertz}
        waves = lytikos.Helmholtz(1000 * self.WATER, **law, **si)
        self.assert_near(waves.solve((0, 0), circle(3e-3)), exact, 0.003)
        with self.assertRaisesRegex(ValueError, "that of sound.*units"):
            lytikos.Helmholtz(self.WATER, frequency=0.5, **law, **IN_MILLIMETRES)

    def test_the_gradient_with_an_absorption_matches_differences(self):
        rough = np.random.default_rng(0).random((4, *self.WATER.shape))
        model = self.WATER + 0.1 * rough[0] - 0.02j * rough[1]
        options = {"absorption": 20 * rough[2], "absorption_power": 2, "units": "mm,us"}
        options |= {"frequency": [0.4, 0.7], "damping": 0.1, "accuracy": "off", **IN_MILLIMETRES}
        survey = {"sources": (0.3, 0.1), "receivers": circle(3), "observed": np.ones((2, 12))}
        gradient = lytikos.Helmholtz(model, **options).gradient(**survey)[1]
        for change in 1e-5 * rough[3], 1e-5j * rough[1]:
            ends = [
                lytikos.Helmholtz(model + s * change, **options).gradient(**survey)[0]
                for s in (1, -1)
            ]
            self.assertAlmostEqual(np.vdot(gradient, change).real / (ends[0] - ends[1]), 0.5, 3)

    def test_an_inversion_tells_absorption_from_speed(self):
        def index(spacing, nodes):
            x, z = spacing * np.indices((nodes, nodes)) - 1.5
            return (
                1
                + 0.1 * np.exp(-8 * ((x - 0.4) ** 2 + z**2))
                + 0.05j * np.exp(-8 * ((x + 0.4) ** 2 + z**2))
            )

        survey, true = {"sources": circle(5), "receivers": circle(4, 24)}, index(0.1, 31)
        fine = lytikos.Helmholtz(index=index(0.06, 51), spacing=0.06, origin=-1.5, wavelength=1)
        for name, values, band in (
            ("index", true, "wavelength"),
            ("velocity", 1 / true, "frequency"),
        ):
            waves = lytikos.Helmholtz(
                **{name: np.ones((31, 31)), band: 1}, spacing=0.1, origin=-1.5
            )
            found = waves.invert(
                **survey, observed=fine.solve(**survey), unknowns="speed,absorption", iterations=40
            )
            self.assert_near(found.model.real - 1, values.real - 1, 0.15)
            self.assert_near(found.model.imag, values.imag, 0.15)
            waves.model = np.ones((31, 31), complex)
            self.assert_near(waves.solve((5, 0), (-4, 0)), 0.25j * hankel1(0, 9 * K), 1e-6)


class GridSources(BindingTest):
    def test_a_gaussian_radiates_as_a_weaker_point(self):
        x, z = np.indices((41, 33)) * np.array([0.1, 0.125])[:, None, None] - 2
        waves = lytikos.Helmholtz(np.ones(x.shape), spacing=(0.1, 0.125), origin=-2, frequency=1)
        cloud = lytikos.GridSource(1j * np.exp(-(x**2 + z**2) / 0.05) / (0.05 * np.pi))
        exact = -0.25 * hankel1(0, 1.5 * K) * np.exp(-0.0125 * K**2)
        self.assert_near(waves.solve(cloud, circle(1.5)), np.full(12, exact), 0.01)
        with self.assertRaisesRegex(ValueError, "GridSource must have the shape"):
            waves.solve(lytikos.GridSource(x.T))
