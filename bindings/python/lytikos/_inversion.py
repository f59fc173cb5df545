"""What an inversion takes from its caller, and tells it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bounds = tuple[float | None, float | None] | None


def limits_of(bounds: Bounds) -> list[float]:
    low, high = (None, None) if bounds is None else bounds
    return [max(0.0, float(low or 0)), np.inf if high is None else float(high)]


class Step(NamedTuple):
    """Where a stage started, which is its iteration 0, or where one of its iterations ended."""

    stage: int
    iteration: int
    #: The highest of the stage.
    frequency: float
    #: Over the stage's frequencies, and that divided by the misfit of u = 0.
    misfit: float
    relative_misfit: float
    #: The relative misfit with the penalties. It is what falls within a stage.
    objective: float


class Inversion(NamedTuple):
    #: The speeds or indices that were found. They are complex only if the absorption was unknown.
    model: NDArray[Any]
    #: Of that model, over all frequencies.
    misfit: float
    history: list[Step]
    #: Why each stage ended: "iterations", "fitted" or "stalled". It is empty after StopIteration.
    stage_ends: list[str]
