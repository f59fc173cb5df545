"""Sources and receivers, from what the caller gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import finite, in_c_order, on_host
from ._sources import Disc, Extended, GridSource, PerShot, Source

#: The number of its kind, its coordinates, its amplitudes and its aperture.
SourceTuple = tuple[int, list[float], list[complex], float]


class Grid(NamedTuple):
    shape: tuple[int, ...]
    spacing: list[float]
    origin: list[float]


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


def as_points(source: GridSource, grid: Grid) -> Source:
    """Each node radiates what its cell holds."""
    values = finite(in_c_order(source.values, "a GridSource", complex, grid.shape), "a GridSource")
    nodes = np.argwhere(values) if values.any() else np.zeros((1, values.ndim), int)
    amplitudes = values[tuple(nodes.T)] * np.prod(grid.spacing)
    return Source(np.array(grid.origin) + nodes * np.array(grid.spacing), amplitudes)


def source_tuple(source: Any, grid: Grid) -> SourceTuple:
    axes = len(grid.shape)
    if not isinstance(source, Extended):
        raise TypeError("a list of sources cannot mix points with a Source, a Disc or a Bowl")
    if isinstance(source, GridSource):
        source = as_points(source, grid)
    if isinstance(source, Source):
        places = points(source.points, "a Source's points", axes)
        given = finite(on_host(source.amplitudes, "amplitudes"), "amplitudes")
        if not places.coordinates or given.shape not in ((), (1,), places.shape):
            raise ValueError("a Source needs points, and one amplitude or one for each point")
        strengths = np.broadcast_to(given, places.shape or 1).astype(complex).ravel().tolist()
        return 0, places.coordinates, strengths, 0
    if isinstance(source, Disc):
        kind, size, ends = (
            1,
            source.diameter,
            {"centre": source.centre, "direction": source.direction},
        )
    else:
        kind, size, ends = 2, source.aperture, {"apex": source.apex, "focus": source.focus}
    both = [in_c_order(end, name, float, (axes,)) for name, end in ends.items()]
    return kind, np.concatenate(both).tolist(), [complex(source.pressure)], float(size)


class Survey(NamedTuple):
    shots: Points
    are_plane_waves: bool
    receivers: Points
    #: For each frequency and shot.
    amplitudes: list[complex]
    #: Of the data.
    shape: tuple[int, ...]
    #: They take the place of the shots' coordinates.
    extended: list[SourceTuple]
    #: Zero if all shots share their receivers.
    receivers_per_shot: int


def survey(
    grid: Grid,
    band: tuple[int, ...],
    sources: Any,
    plane_waves: Any,
    receivers: Any,
    amplitudes: Any,
) -> Survey:
    """`band` is the shape of the frequencies."""
    if (sources is None) == (plane_waves is None):
        raise TypeError("give either sources or plane_waves")
    axes, extended = len(grid.shape), []
    if sources is None:
        shots = points(plane_waves, "plane_waves", axes)
    elif isinstance(sources, Extended):
        shots, extended = Points([], ()), [source_tuple(sources, grid)]
    elif isinstance(sources, list | tuple) and any(isinstance(each, Extended) for each in sources):
        shots, extended = Points([], (len(sources),)), [source_tuple(s, grid) for s in sources]
    else:
        shots = points(sources, "sources", axes)
    own = 0
    if isinstance(receivers, PerShot):
        spread = points(receivers.points, "receivers", axes)
        if not spread.coordinates or not spread.shape or spread.shape[:-1] != shots.shape:
            shape = ", ".join([*map(str, shots.shape), "receivers", str(axes)])
            raise ValueError(f"PerShot needs a row of receivers for each shot: the shape ({shape})")
        spread, own = Points(spread.coordinates, spread.shape[-1:]), spread.shape[-1]
    else:
        spread = Points([], (0,)) if receivers is None else points(receivers, "receivers", axes)
    solves, strengths = band + shots.shape, []
    if amplitudes is not None:
        given = finite(on_host(amplitudes, "amplitudes"), "amplitudes")
        if given.shape not in ((), shots.shape, solves):
            raise ValueError(
                f"amplitudes must have the shape {solves} or {shots.shape}, not {given.shape}"
            )
        strengths = np.broadcast_to(given, solves).astype(complex).ravel().tolist()
    return Survey(shots, sources is None, spread, strengths, solves + spread.shape, extended, own)


def unmasked(observed: Any) -> Any:
    return observed.filled(0) if isinstance(observed, np.ma.MaskedArray) else observed
