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
    #: ½ Σ |u - d|² over the stage's frequencies, and that over their ½ Σ |d|².
    misfit: float
    relative_misfit: float
    #: The relative misfit with the penalties. It is what falls within a stage.
    objective: float


class Inversion(NamedTuple):
    #: The speeds or indices that were found; of complex ones, the real parts.
    model: NDArray[np.float64]
    #: ½ Σ |u - d|² of that model, over all frequencies.
    misfit: float
    history: list[Step]
    #: Why each stage ended: "iterations", "fitted" or "stalled". It is empty after StopIteration.
    stage_ends: list[str]
