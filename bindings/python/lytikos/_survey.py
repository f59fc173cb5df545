"""Sources and receivers, from what the caller gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import finite, in_c_order, on_host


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
    #: For each frequency and shot.
    amplitudes: list[complex]
    #: Of the data.
    shape: tuple[int, ...]


def survey(
    axes: int,
    band: tuple[int, ...],
    sources: Any,
    plane_waves: Any,
    receivers: Any,
    amplitudes: Any,
) -> Survey:
    """`band` is the shape of the frequencies."""
    if (sources is None) == (plane_waves is None):
        raise TypeError("give either sources or plane_waves")
    if sources is None:
        shots = points(plane_waves, "plane_waves", axes)
    else:
        shots = points(sources, "sources", axes)
    listeners = Points([], (0,)) if receivers is None else points(receivers, "receivers", axes)
    solves, strengths = band + shots.shape, []
    if amplitudes is not None:
        given = finite(on_host(amplitudes, "amplitudes"), "amplitudes")
        if given.shape not in ((), shots.shape, solves):
            raise ValueError(
                f"amplitudes must have the shape {solves} or {shots.shape}, not {given.shape}"
            )
        strengths = np.broadcast_to(given, solves).astype(complex).ravel().tolist()
    return Survey(shots, sources is None, listeners, strengths, solves + listeners.shape)


def unmasked(observed: Any) -> Any:
    return observed.filled(0) if isinstance(observed, np.ma.MaskedArray) else observed
