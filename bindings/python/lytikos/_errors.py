"""Numerical failures and warnings. Bad arguments raise ValueError or TypeError instead."""

import inspect
import warnings
from typing import Any

import numpy as np


class SolveError(np.linalg.LinAlgError):
    """There is no answer that could be used."""

    #: Where a factorization stopped, counted from 0.
    column: int | None = None
    #: The last iterate of a SparseSolver, or the inaccurate result of a call of Helmholtz.
    solution: Any = None


class SingularError(SolveError):
    """The matrix is singular to working precision."""


class NotPositiveDefiniteError(SolveError):
    """Cholesky met a pivot that is not positive."""


class NotFiniteError(SolveError):
    """The input or the result holds a NaN or an infinity."""


class NotConvergedError(SolveError):
    """An iteration reached its limit, or broke down for good."""


class InaccurateError(SolveError):
    """Rounding has spoilt the result, or no grid that fits in memory is accurate enough."""


class AccuracyWarning(RuntimeWarning):
    """There is an answer, but it may be further from the truth than its residual suggests."""


def failure(status: str, message: str, column: int) -> SolveError:
    error = {
        "singular": SingularError,
        "not-positive-definite": NotPositiveDefiniteError,
        "not-finite": NotFiniteError,
        "inaccurate": InaccurateError,
    }.get(status, NotConvergedError)(message)
    error.column = None if column < 0 else column
    return error


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, AccuracyWarning, stacklevel=level)
