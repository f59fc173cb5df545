"""Helmholtz, against exact fields and differences."""

import copy
import tempfile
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
            (ValueError, "receiver 1", lambda: waves().solve(RING, [(0, 0), (0, 700)])),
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
