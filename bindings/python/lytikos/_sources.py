"""Sources that are more than a point, and receivers that move with the shots."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Source:
    """Points that radiate together in one shot, each with its own complex amplitude."""

    points: ArrayLike
    amplitudes: ArrayLike = 1


@dataclass(frozen=True)
class GridSource:
    """The right-hand side f of -Δu - k²u = f at each node of the model, for one shot."""

    values: ArrayLike


@dataclass(frozen=True)
class Disc:
    """A flat transducer with this `pressure` at its surface. In a 2D model it is a strip."""

    centre: ArrayLike
    direction: ArrayLike
    diameter: float
    pressure: complex = 1


@dataclass(frozen=True)
class Bowl:
    """A part of a sphere about `focus`, whose rim has the diameter `aperture`. In 2D, an arc."""

    apex: ArrayLike
    focus: ArrayLike
    aperture: float
    pressure: complex = 1


@dataclass(frozen=True)
class PerShot:
    """Receivers in the shape (shots, receivers, axes), so that each shot has its own."""

    points: ArrayLike


Extended = Source | GridSource | Disc | Bowl
Sources = ArrayLike | Extended | Sequence[Extended]
Receivers = ArrayLike | PerShot
