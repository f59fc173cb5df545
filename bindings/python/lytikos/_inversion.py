"""What an inversion tells its caller."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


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
    #: The speeds or indices that were found; of complex ones, the real parts.
    model: NDArray[np.float64]
    #: Of that model, over all frequencies.
    misfit: float
    history: list[Step]
    #: Why each stage ended: "iterations", "fitted" or "stalled". It is empty after StopIteration.
    stage_ends: list[str]
