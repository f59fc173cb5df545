"""Sources and receivers, from what the caller gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import in_c_order, on_host


class Points(NamedTuple):
    coordinates: list[float]
    #: What they add to the shape of a result: nothing for a single point.
    shape: tuple[int, ...]


def points(value: ArrayLike, name: str, axes: int) -> Points:
    array = on_host(value, name)
    if array.ndim == 0 or array.shape[-1] != axes:
        raise ValueError(
            f"{name} must have the shape ({axes},) or (count, {axes}) in this model, "
            f"not {array.shape}"
        )
    return Points(in_c_order(array, name, float, array.shape).ravel().tolist(), array.shape[:-1])


class Survey(NamedTuple):
    shots: Points
    are_plane_waves: bool
    receivers: Points
    amplitudes: list[complex]


def survey(axes: int, sources: Any, plane_waves: Any, receivers: Any, amplitudes: Any) -> Survey:
    if (sources is None) == (plane_waves is None):
        raise TypeError("give either sources or plane_waves")
    if sources is None:
        shots = points(plane_waves, "plane_waves", axes)
    else:
        shots = points(sources, "sources", axes)
    listeners = Points([], (0,)) if receivers is None else points(receivers, "receivers", axes)
    strengths = []
    if amplitudes is not None:
        given = on_host(amplitudes, "amplitudes")
        given = np.broadcast_to(given, shots.shape) if given.ndim == 0 else given
        strengths = in_c_order(given, "amplitudes", complex, shots.shape).ravel().tolist()
    return Survey(shots, sources is None, listeners, strengths)
