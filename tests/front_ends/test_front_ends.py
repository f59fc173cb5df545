"""Hard inputs must have one outcome in the program, Python, C, C++ and Trilinos."""

import numpy as np
from callers import CallerTest
from scipy.linalg import block_diag
from scipy.special import hankel1

WATER = np.full((21, 21), 2000.0)
SHOT = {"frequency": 10, "source": (110, 130), "receiver": (330, 290)}


def line(n, end=2):
    a = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
    a[0, 0] = a[-1, -1] = end
    return a


class OneOutcome(CallerTest):
    def assert_solved(self, answers, x, tolerance, warning=None):
        """Every entry is right beside its own size. `warning` is the only one, if there is any."""
        for language, answer in answers.items():
            with self.subTest(language):
                self.assertEqual(answer.status, "ok", answer)
                np.testing.assert_allclose(answer.x, x, tolerance)
                self.assertEqual(len(answer.messages), warning is not None, answer)
                if warning:
                    self.assertRegex(answer.messages[0], warning)

    def assert_failed(self, answers, statuses, cause):
        for language, answer in answers.items():
            with self.subTest(language):
                self.assertIn(answer.status, statuses.split(), answer)
                self.assertRegex("".join(answer.messages), cause)

    def test_a_dense_system_without_a_solution_is_singular(self):
        for n in (13, 30):
            a, b = n * np.eye(n) - 1, np.eye(n)[0]
            self.assert_failed(self.answers("lu", a, b=b), "singular", "singular")
            self.assert_failed(
                self.answers("cholesky", a, b=b), "singular not-positive-definite", "singular|not.p"
            )

    def test_rows_of_any_size_are_solved(self):
        a, x = line(21), np.linspace(1, 2, 21)
        a[[0, -1]] = 1e10 * np.eye(21)[[0, -1]]
        for task in ("lu", "sparse"):
            self.assert_solved(self.answers(task, a, b=a @ x), x, 1e-4)

    def test_cholesky_solves_no_other_matrix_than_it_was_given(self):
        a = line(6)
        self.assert_solved(self.answers("cholesky", a, b=a.sum(1)), np.ones(6), 1e-13)
        a[1, 4] = 0.5
        answers = self.answers("cholesky", a, b=a.sum(1))
        if "Trilinos" in answers:  # whose solvers by name turn to LU
            self.assert_solved({"Trilinos": answers.pop("Trilinos")}, np.ones(6), 1e-13)
        self.assert_failed(answers, "refused", "not symmetric: row 5, column 2")
        spellings = {"program": "--lower", "Python": "lower=True", "C": "with lower=on"}
        for language in answers.keys() & spellings.keys():
            self.assertIn(spellings[language], answers[language].messages[0])

    def test_small_unknowns_are_solved_beside_large_ones(self):
        a, x = block_diag(np.eye(20), line(20)), np.repeat([1, 1e-5], 20)
        self.assert_solved(self.answers("sparse", a, b=a @ x), x, 1e-4)

    def test_a_block_without_a_solution_fails_beside_a_large_unknown(self):
        answers = self.answers("sparse", block_diag(line(5, 1), 1), b=[1, 0, 0, 0, 0, 1e8])
        self.assert_failed(
            answers,
            "singular not-converged breakdown inaccurate",
            "singular|unsolved|estimated|resid",
        )

    def test_a_point_source_has_its_field_and_its_warning(self):
        u = 0.25j * hankel1(0, np.pi / 100 * np.hypot(220, 160))
        self.assert_solved(self.answers("helmholtz", WATER, **SHOT), [u.real, u.imag], 0.01)
        answers = self.answers("helmholtz", WATER, **{**SHOT, "frequency": 30, "ppw": 3.5})
        self.assert_solved(answers, answers["program"].x, 1e-5, "points per wavelength.*ppw=")

    def test_a_grid_that_is_too_coarse_is_refined(self):
        u = 0.25j * hankel1(0, 4.4 * np.pi / 100 * np.hypot(220, 160))
        answers = self.answers("helmholtz", WATER, **{**SHOT, "frequency": 44})
        self.assert_solved(answers, [u.real, u.imag], 0.03, "estimated at .* was refined to")

    def test_shots_that_would_give_a_wrong_field_are_refused(self):
        layered = np.where(np.arange(21) > 10, 2300, WATER)
        for model, change, cause in (
            (WATER, {"frequency": 60}, "points per wavelength"),
            (WATER, {"source": (110, 0), "free_surface": "zmin"}, "lies on the free surface"),
            (layered, {"field": "scattered"}, "the scatterer is cut off"),
            (layered, {"source": (-90, 60)}, "lies outside the model"),
            (layered, {"source": (1, 1), "is_plane_wave": True}, "the scatterer is cut off"),
        ):
            answers = self.answers("helmholtz", model, **{**SHOT, **change})
            self.assert_failed(answers, "refused", cause)

    def test_a_grid_that_cannot_fit_is_refused_with_its_likely_cause(self):
        answers = self.answers("helmholtz", WATER / 1000, **{**SHOT, "frequency": 40, "ppw": 40})
        self.assert_failed(answers, "out-of-memory", "too large.*speeds in km/s")
