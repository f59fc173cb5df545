"""Helmholtz, against exact fields and differences."""

import copy
import tempfile
import warnings
from pathlib import Path

import numpy as np
import scipy.sparse.linalg
from fixture import COMM, BindingTest, alone_only, random
from scipy.special import hankel1

import lytikos

X, Z = 20.0 * np.indices((41, 33))
WATER = np.full(X.shape, 2000.0)
LENS = WATER + 150 * np.exp(-((X - 420) ** 2 + (Z - 300) ** 2) / 2e4)
ANGLES = 0.52 * np.arange(12)
RING = np.column_stack([400 + 370 * np.cos(ANGLES), 320 + 300 * np.sin(ANGLES)])
SURVEY = {"sources": RING, "receivers": RING + 7}


def waves(velocity=LENS, **options):
    defaults = {"spacing": 20, "frequency": 10, "tolerance": 1e-11, "comm": COMM}
    return lytikos.Helmholtz(velocity, **{**defaults, **options})


class Fields(BindingTest):
    def test_a_point_source_in_3d(self):
        model = waves(
            np.full((21, 17, 19), 1500),
            spacing=10,
            frequency=20,
            origin=(-100, 0, 5),
            tolerance=1e-6,
        )
        source, receivers = (3, 82, 90), np.array([(90, 20, 30), (-75, 150, 171)])
        r = np.linalg.norm(receivers - source, axis=1)
        exact = np.exp(2j * np.pi * r / 75) / (4 * np.pi * r)
        self.assert_near(model.solve(source, receivers, amplitudes=2j), 2j * exact, 0.01)
        self.assert_near(model.solve(source)[19, 2, 3], model.solve(source, (90, 20, 35)), 1e-5)

    def test_a_free_surface_mirrors_at_each_frequency(self):
        data = waves(WATER, frequency=[8, 12], free_surface="zmin").solve(RING[:2], RING[4:9])
        k = 2 * np.pi * np.array([8, 12])[:, None, None] / 2000
        direct, mirrored = (
            np.linalg.norm(RING[:2, None] * (1, side) - RING[4:9], axis=2) for side in (1, -1)
        )
        self.assert_near(data, 0.25j * (hankel1(0, k * direct) - hankel1(0, k * mirrored)), 0.01)

    def test_fields_agree_with_data_and_the_model_is_copied(self):
        speeds = np.asfortranarray(np.round(LENS)).astype(np.int16)
        model = waves(speeds, density=1000 + Z, quality=50)
        expected = waves(
            np.round(LENS), density=(1000 + Z)[:, ::-1].copy()[:, ::-1], quality=0 * Z + 50
        )
        speeds[:] = 0
        fields = model.solve(RING[:3])
        self.assertEqual((fields.shape, model.report.solves), ((3, 41, 33), 3))
        self.assert_near(fields[:, 20, 5], expected.solve(RING[:3], (400, 100)), 1e-3)

    def test_indices_and_plane_waves(self):
        options = {"spacing": 20, "field": "total", "comm": COMM}
        optical = lytikos.Helmholtz(index=2000 / LENS, wavelength=200, **options)
        self.assert_near(
            optical.solve(plane_waves=(1, 0)), waves(**options).solve(plane_waves=(1, 0)), 1e-5
        )
        self.assert_near(
            waves(WATER, **options).solve(plane_waves=(1, 0)), np.exp(2j * np.pi * X / 200), 1e-9
        )

    def test_a_plane_wave_takes_the_background_of_an_assigned_model(self):
        model, other = waves(WATER), 2001.8 + (LENS - WATER) / 50
        model.model = other
        self.assert_near(
            model.solve(plane_waves=(1, 0)), waves(other).solve(plane_waves=(1, 0)), 1e-6
        )

    def test_a_scatterer_that_reaches_a_face_is_refused(self):
        for options in ({"density": 1000 + 1000 * (Z > 300)}, {"background": 1990}):
            with self.assertRaisesRegex(ValueError, "the scatterer is cut off"):
                waves(WATER, **options).solve(plane_waves=(1, 1))
        with self.assertRaisesRegex(ValueError, "has no absorption where the model has"):
            waves(WATER * (1 - 0.01j), background=2000).solve(plane_waves=(1, 1))

    def test_a_free_surface_silences_only_some_receivers(self):
        model = waves(WATER, free_surface="zmin")
        with self.assertRaisesRegex(ValueError, "2 receivers lie on the free surface"):
            model.solve((99, 99), [(300, 0), (400, 0)])
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "a receiver lies on the free surface"):
            data = model.solve((99, 99), [(300, 0), (400, 50)])
        self.assertEqual(list(data == 0), [True, False])

    def test_a_mapped_file_serves(self):
        with tempfile.TemporaryDirectory() as folder:
            np.save(Path(folder) / "c.npy", LENS)
            mapped = np.load(Path(folder) / "c.npy", mmap_mode="r")
            self.assert_near(waves(mapped).solve(**SURVEY), waves().solve(**SURVEY), 1e-12)

    def test_scipy_solves_with_the_operator(self):
        for options in ({}, {"ppw": 8}):
            model = waves(**options)
            h = model.operator()
            x, code = scipy.sparse.linalg.bicgstab(
                h, h.radiate(RING[0]), M=h.preconditioner("separable"), maxiter=20, atol=0
            )
            self.assertEqual(code, 0)
            self.assert_near(h.field(x), model.solve(RING[0]), 1e-3)
            self.assert_near(h.sample(x, RING), model.solve(RING[0], RING), 1e-3)
        u, v = random((2, h.shape[0]), complex)
        for each in (h, h.preconditioner("multigrid")):
            self.assert_near(np.vdot(u, each.matvec(v)), np.vdot(each.rmatvec(u), v), 1e-4)

    @alone_only
    def test_the_operator_takes_device_vectors(self):
        h = waves(lytikos.to_device(LENS)).operator()
        x = random((h.shape[0], 2), complex)
        np.testing.assert_array_equal(h.matvec(lytikos.to_device(x)).to_numpy(), h.matvec(x))

    def test_too_few_points_warn(self):
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "ppw"):
            waves(frequency=33, accuracy="off").solve(**SURVEY)

    def test_bad_arguments_are_named(self):
        for kind, message, call in (
            (ValueError, r"\(nx, nz\) or", lambda: waves(np.ones(9))),
            (AttributeError, "frequency", lambda: setattr(waves(), "frequency", 5)),
            (TypeError, "cannot be pickled or copied", lambda: copy.copy(waves())),
            (ValueError, "speed", lambda: waves(np.where(X == 800, np.nan, LENS))),
            (
                ValueError,
                "density must be a number or have the shape",
                lambda: waves(density=LENS.T),
            ),
            (ValueError, "free_surface=top", lambda: waves(free_surface="top")),
            (ValueError, "frequency must be positive", lambda: waves(frequency=0)),
            (TypeError, "velocity and frequency, or", lambda: waves(wavelength=1)),
            (ValueError, r"sources must have the shape \(2,\)", lambda: waves().solve(RING.T)),
            (
                ValueError,
                "receiver 1",
                lambda: waves(free_surface="zmin").solve(RING, [(0, 9), (0, 700)]),
            ),
            (
                ValueError,
                r"observed must have the shape \(12, 12\)",
                lambda: waves().gradient(**SURVEY, observed=RING),
            ),
            (
                lytikos.NotConvergedError,
                "2 iterations",
                lambda: waves(method="bicgstab", max_iterations=2).solve(RING[0]),
            ),
        ):
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()


class Sources(BindingTest):
    def test_the_points_of_a_source_add_up(self):
        model, strengths = waves(frequency=[5, 10]), random((3,), complex)
        each = model.solve(RING[:3], RING + 7)
        sources = [lytikos.Source(RING[:3], strengths), lytikos.Source(RING[1])]
        found = model.solve(sources, RING + 7, amplitudes=[1, 2j])
        self.assert_near(found[:, 0], np.einsum("s,fsr->fr", strengths, each), 1e-8)
        self.assert_near(found[:, 1], 2j * each[:, 1], 1e-8)

    def test_each_shot_has_its_own_receivers(self):
        model = waves(frequency=[5, 10])
        every = model.solve(RING[:3], RING + 7)
        own = {"sources": RING[:3], "receivers": lytikos.PerShot((RING + 7).reshape(3, 4, 2))}
        expected = np.stack([every[:, n, 4 * n : 4 * n + 4] for n in range(3)], axis=1)
        self.assert_near(model.solve(**own), expected, 1e-8)
        expected[1, 2, 3] += 2
        expected[0, 1, 1] = np.nan
        self.assert_near(model.gradient(**own, observed=np.ma.masked_invalid(expected))[0], 2, 1e-7)

    def test_a_tilted_strip_is_rayleighs_integral(self):
        k, along = 2 * np.pi * 15 / 2000, np.linspace(-150, 150, 2001)[1::2]
        places = np.array([300, 200]) + np.outer(along, [0.8, -0.6])
        distances = np.linalg.norm(RING[:, None] - places, axis=2)
        exact = 3 * k / 2 * 0.3 * hankel1(0, k * distances).sum(axis=1)
        strip = lytikos.Disc((300, 200), direction=(3, 4), diameter=300, pressure=3)
        self.assert_near(waves(WATER, frequency=15).solve(strip, RING), exact, 5e-3)

    def test_the_field_near_a_strip_is_right_for_a_long_wave(self):
        k, along = 2 * np.pi / 2400, np.linspace(100, 700, 4001)[1::2]
        near = np.column_stack([np.linspace(300, 500, 9), np.full(9, 340)])
        exact = k / 2 * 0.3 * hankel1(0, k * np.hypot(near[:, [0]] - along, 40)).sum(axis=1)
        strip = lytikos.Disc((400, 300), (0, 1), 600)
        self.assert_near(waves(WATER, frequency=2000 / 2400).solve(strip, near), exact, 5e-3)

    def test_an_inversion_keeps_the_strength_of_a_transducer(self):
        survey = {"sources": lytikos.Disc((400, 240), (0, 1), 200), "receivers": RING}
        observed, model = waves().solve(**survey), waves(WATER)
        found = model.invert(**survey, observed=observed, iterations=4)
        self.assertGreater(abs(found.model - WATER).max(), 10)
        self.assert_near(model.gradient(**survey, observed=observed)[0], found.misfit, 1e-6)

    def test_impossible_sources_are_refused(self):
        for source, error, pattern in (
            (lytikos.Bowl((400, 100), (400, 200), 300), ValueError, "at most twice the distance"),
            (lytikos.Disc((50, 100), (0, 1), 300), ValueError, "a part of the disc"),
            (lytikos.Disc((400, 100), (0, 0), 300), ValueError, "needs a direction"),
            (lytikos.Disc((400, 100), (0, 1), 1e12), ValueError, "fit into the model"),
            (lytikos.Source(RING, [1, 2]), ValueError, "one for each point"),
            ([lytikos.Source(RING), (400, 100)], TypeError, "cannot mix"),
        ):
            with self.assertRaisesRegex(error, pattern):
                waves().solve(source, RING)
        with self.assertRaisesRegex(ValueError, "a row of receivers for each"):
            waves().solve(RING[:2], lytikos.PerShot(RING.reshape(3, 4, 2)))


class Inversions(BindingTest):
    def test_derivatives_are_those_of_differences(self):
        observed, change = waves().solve(**SURVEY), random(X.shape)
        start = (WATER + LENS) / 2  # up to 2075, halfway between two speeds that the layer suits
        model = waves(start)
        misfit, gradient = model.gradient(**SURVEY, observed=observed)
        residual, slope = model.solve(**SURVEY) - observed, model.jacobian(change, **SURVEY)
        self.assert_near(misfit, np.vdot(residual, residual).real / 2, 1e-9)
        self.assert_near(model.jacobian_adjoint(residual, **SURVEY), gradient, 1e-8)
        self.assert_near(np.vdot(gradient, change), np.vdot(residual, slope).real, 1e-8)
        sides = []
        for step in (0.01, -0.01):
            model.model = start + step * change
            sides.append(model.solve(**SURVEY))
        self.assert_near(slope, (sides[0] - sides[1]) / 0.02, 1e-5)

    def test_each_misfit_has_the_gradient_of_its_differences(self):
        observed = waves().solve(**SURVEY) * (1.5 + 1j + 0.3 * random((12, 12), complex))
        model, change, weights = waves(WATER), random(X.shape), abs(random((12, 12)))
        for kind in ("l2", "huber", "intensity"):
            for estimate in (False, True):
                options = {"misfit": kind, "weights": weights, "estimate_amplitudes": estimate}
                results = []
                for step in (0, 0.01, -0.01):
                    model.model = LENS[::-1] + step * change
                    results.append(model.gradient(**SURVEY, observed=observed, **options))
                slope = (results[1][0] - results[2][0]) / 0.02
                self.assert_near(np.vdot(results[0][1], change), slope, 1e-5)

    def test_the_misfits_follow_their_formulas(self):
        model, weights = waves(), np.linspace(1, 2, 12)
        u = model.solve(**SURVEY)
        d = u * (1 + 0.5 * random(u.shape, complex))
        r, half = abs(weights * (u - d)), np.sort(abs(weights * d))[:, [6]] / 2
        huber = np.where(r < half, r**2 / 2, half * (r - half / 2)).sum()
        found, _ = model.gradient(**SURVEY, observed=d, weights=weights, misfit="huber")
        self.assert_near(found, huber, 1e-8)
        found, _ = model.gradient(
            **SURVEY, observed=3 * abs(u), misfit="intensity", estimate_amplitudes=True
        )
        self.assertLess(found, 1e-18)
        self.assert_near(model.report.amplitudes, np.full(12, 3), 1e-9)
        with self.assertRaisesRegex(
            ValueError, "weights of shot 0 must be finite and not negative"
        ):
            model.gradient(**SURVEY, observed=d, weights=-1)

    def test_the_huber_misfit_resists_a_few_wild_traces(self):
        angles = 0.157 * np.arange(40)
        ring = np.column_stack([400 + 370 * np.cos(angles), 320 + 300 * np.sin(angles)])
        survey = {"sources": ring[::2], "receivers": ring + 7}
        observed, errors = waves().solve(**survey), {}
        observed.flat[13::101] += 1
        for kind in ("l2", "huber"):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # no model explains those traces
                found = waves(WATER, accuracy="off").invert(
                    **survey, observed=observed, misfit=kind, iterations=12, bounds=(1700, 2400)
                )
            errors[kind] = np.linalg.norm(found.model - LENS) / np.linalg.norm(WATER - LENS)
        self.assertLess(errors["huber"], 0.4)
        self.assertGreater(errors["l2"], 1)

    def test_masked_traces_do_not_count_and_a_spectrum_is_found(self):
        model, spectrum = waves(frequency=[5, 10]), random((2, 12), complex)
        observed = model.solve(**SURVEY, amplitudes=spectrum)
        observed[1, 2, 3] = observed[0, 5, :7] = np.nan
        with self.assertRaisesRegex(ValueError, r"observed is not finite at \[0, 5, 0\]"):
            model.gradient(**SURVEY, observed=observed)
        misfit, _ = model.gradient(
            **SURVEY, observed=np.ma.masked_invalid(observed), estimate_amplitudes=True
        )
        self.assertLess(misfit, 1e-18)
        self.assert_near(model.report.amplitudes, spectrum.ravel(), 1e-9)

    def test_gathers_in_a_list_keep_their_masks(self):
        observed = waves().solve(**SURVEY)
        observed[:, 1] = -999
        gathers = [np.ma.masked_equal(row, -999) for row in observed]
        for given in (gathers, tuple(map(list, gathers))):
            self.assertLess(waves().gradient(**SURVEY, observed=given)[0], 1e-18)

    def test_a_complex_start_needs_word_that_its_absorption_is_right(self):
        observed, start = waves(LENS - 20j).solve(**SURVEY), waves(WATER - 20j)
        with self.assertRaisesRegex(ValueError, 'imaginary parts.*unknowns="speed"'):
            start.invert(**SURVEY, observed=observed)
        found = start.invert(**SURVEY, observed=observed, unknowns="speed", iterations=8)
        self.assertEqual(found.stage_ends, ["iterations"])
        self.assertLess(np.linalg.norm(found.model - LENS), 0.5 * np.linalg.norm(WATER - LENS))

    def test_an_inversion_that_cannot_move_fails(self):
        faster, mask = waves().solve(**SURVEY), (X != 420) | (Z != 300)
        with self.assertRaisesRegex(lytikos.NotConvergedError, "no progress"):
            waves(WATER).invert(**SURVEY, observed=faster, bounds=(None, 2000), mask=mask)

    def test_a_silent_frequency_is_refused_and_too_slow_a_model_warns(self):
        model = waves(WATER, frequency=[5, 10])
        with self.assertRaisesRegex(ValueError, "frequency 10 are all zero"):
            model.invert(**SURVEY, observed=model.solve(**SURVEY) * [[[1]], [[0]]])
        survey = {"sources": (30, 30), "receivers": [(50, 30), (30, 60)]}
        observed = waves(np.full((5, 5), 700)).solve(**survey)
        with self.assertWarnsRegex(lytikos.AccuracyWarning, "that was found"):
            waves(np.full((5, 5), 820)).invert(**survey, observed=observed, bounds=(600, None))

    def test_a_lens_is_found_and_the_mask_holds(self):
        observed, model, heard = (
            waves(frequency=[5, 10]).solve(**SURVEY),
            waves(WATER, frequency=[5, 10]),
            [],
        )
        result = model.invert(
            **SURVEY,
            observed=observed,
            iterations=8,
            bounds=(1900, 2300),
            mask=Z < 50,
            callback=lambda step, values: heard.append((step, values)),
        )
        self.assert_near(result.model - WATER, LENS - WATER, 0.2)
        np.testing.assert_array_equal(result.model[Z < 50], 2000)
        self.assertEqual([step for step, _ in heard], result.history)
        for values in (heard[-1][1], model.model):
            np.testing.assert_array_equal(values, result.model)
        self.assertLess(
            result.misfit,
            1e-3 * waves(WATER, frequency=[5, 10]).gradient(**SURVEY, observed=observed)[0],
        )

    def test_a_callback_ends_it_and_no_step_is_lost(self):
        observed, model, seen = waves().solve(**SURVEY), waves(WATER), []

        def ending_with(error):
            def callback(step, values):
                seen.append(values)
                if step.iteration == 2:
                    raise error

            return model.invert(**SURVEY, observed=observed, callback=callback)

        result = ending_with(StopIteration)
        self.assertEqual(len(result.history), 3)
        np.testing.assert_array_equal(result.model, seen[-1])
        self.assert_near(result.misfit, result.history[-1].misfit, 1e-2)
        with self.assertRaises(ZeroDivisionError):
            ending_with(ZeroDivisionError)
        np.testing.assert_array_equal(model.model, seen[-1])
        with self.assertRaisesRegex(RuntimeError, "within its own callback"):
            model.invert(**SURVEY, observed=observed, callback=lambda *_: model.solve(RING))
