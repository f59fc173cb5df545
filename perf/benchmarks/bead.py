"""A bead in water and green light, in micrometres. As a program, it has WaveSim solve that."""

from __future__ import annotations

import json
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

WATER, GLASS, RADIUS, WAVELENGTH, SIDE = 1.333, 1.40, 1.5, 0.532, 3.6


def places(h: float) -> NDArray[np.float64]:
    """Of the nodes, from the bead's centre, by axis."""
    n = round(SIDE / h) + 1
    return h * (np.indices((n, n, n), dtype=np.float64) - (n - 1) / 2)


def indices(h: float) -> NDArray[np.float64]:
    """A node on the surface has the mean permittivity of its cell."""
    filled = np.clip(0.5 + (RADIUS - np.linalg.norm(places(h), axis=0)) / h, 0, 1)
    return np.asarray(np.sqrt(WATER**2 + filled * (GLASS**2 - WATER**2)))


def scattered_by_wavesim(h: float) -> tuple[Any, dict[str, Any]]:
    """With its own defaults, on the CPU."""
    from wavesim.simulate import simulate  # type: ignore[import-not-found, unused-ignore]

    k, permittivity = 2 * np.pi / WAVELENGTH, indices(h) ** 2
    source = k**2 * (permittivity - WATER**2) * np.exp(1j * k * WATER * places(h)[2])
    sources = [(source.astype(np.complex64), (0, 0, 0))]
    start = time.monotonic()
    field, steps, residual = simulate(
        permittivity.astype(np.complex64), sources, WAVELENGTH, h, use_gpu=False
    )
    status = "ok" if residual <= 1e-6 else "not-converged"
    return field, {"status": status, "iterations": steps, "seconds": time.monotonic() - start}


if __name__ == "__main__":
    print(json.dumps(scattered_by_wavesim(0.1)[1]))
