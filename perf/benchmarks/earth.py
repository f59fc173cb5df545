"""Made-up models of the earth, whose slowest speed is 1."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Earth = Callable[[Floats, Floats, Floats], Floats]


def wedge(x: Floats, y: Floats, z: Floats) -> Floats:
    """The built-in model of that name."""
    deeper = np.where(z < 0.8 - 0.2 * x - 0.05 * y, 1.0, 2.0)
    return np.where(z < 0.4 + 0.1 * x + 0.05 * y, 1.5, deeper)


def salt(x: Floats, y: Floats, z: Floats) -> Floats:
    """A dome with an overhang, three times as fast as the water above its sediments."""
    radius = 0.2 + 0.08 * np.sin(11 * z) + 0.03 * np.cos(5 * np.arctan2(y - 0.48, x - 0.55))
    in_dome = (np.hypot(x - 0.55, y - 0.48) < radius) & (abs(z - 0.58) < 0.3)
    return np.where(in_dome, 3.0, np.where(z < 0.15, 1.0, 1.05 + 1.1 * (z - 0.15)))


def fault(x: Floats, y: Floats, z: Floats) -> Floats:
    """Folded beds of alternating speed, thrown by a dipping fault."""
    depth = z + 0.04 * np.sin(7 * x + 2 * y) - 0.17 * (x > 0.35 + 0.4 * z + 0.1 * y)
    bed = np.floor(9 * depth)
    return np.where(z < 0.08, 1.0, np.maximum(1.0, 1.2 + 0.17 * bed + 0.2 * (bed % 2)))


def flat(x: Floats, y: Floats, z: Floats) -> Floats:
    """The beds of `fault`, neither folded nor thrown."""
    return fault(0 * x, 0 * y, z)


def swell(x: Floats, y: Floats, z: Floats) -> Floats:
    """Sediments whose speed varies by a few percent along the beds."""
    return 1 + z * (1 + 0.1 * np.sin(7 * x + 3 * z) * np.cos(5 * y))


def skull(x: Floats, y: Floats, z: Floats) -> Floats:
    """An oval shell of bone in water."""
    radius = np.sqrt(((x - 0.5) / 0.4) ** 2 + ((y - 0.5) / 0.34) ** 2 + ((z - 0.55) / 0.32) ** 2)
    return np.where(abs(radius - 0.93) < 0.07, 1.87, 1.0)


def sampled(earth: Earth, nodes: Sequence[int]) -> NDArray[np.float32]:
    """On a grid of two or three axes that fills the unit cube. A 2D one is the slice y = 0.5."""
    axes = [np.linspace(0, 1, n) for n in nodes]
    if len(nodes) == 2:
        axes.insert(1, np.array([0.5]))
    speeds = earth(*np.meshgrid(axes[0], axes[1], axes[2], indexing="ij"))
    return speeds.astype(np.float32).reshape(nodes)
