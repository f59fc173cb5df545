"""Makes shot gathers of the Marmousi model in time, by Devito's finite differences.

    python3 marmousi.py vp_marmousi_bi FOLDER

It writes gathers.sgy, and noisy.sgy in which 1% of the traces are strong noise. On a grid half as
fine as the simulation's, it writes true.npy, a smoothed start.npy, and water.npy as a mask.
"""

from __future__ import annotations

import sys
from pathlib import Path

import devito
import numpy as np
import segyio
from numpy.typing import NDArray
from scipy import ndimage, optimize

Floats = NDArray[np.float64]
SPACING, SPONGE, MIRROR = 15.0, 60, 4
STEP, STEPS, STEPS_PER_SAMPLE, PEAK_FREQUENCY = 1.25e-3, 4800, 4, 6.0
SOURCES, RECEIVERS, DEPTH = np.arange(30) * 390.0 + 345, np.arange(200) * 60.0 + 30, 30.0


def coarser(speeds: Floats) -> Floats:
    """Averages the squared slowness about every second node."""
    for axis in (0, 1):
        speeds = ndimage.convolve1d(speeds**-2, [0.25, 0.5, 0.25], axis, mode="nearest") ** -0.5
    return speeds[::2, ::2]


def simulate(speeds: Floats) -> Floats:
    """The top is a free surface, above which some rows hold the field's negative image."""
    padded = np.pad(speeds, ((SPONGE, SPONGE), (MIRROR, SPONGE)), "edge")
    origin, extent = -SPACING * np.array([SPONGE, MIRROR]), SPACING * (np.array(padded.shape) - 1)
    grid = devito.Grid(padded.shape, tuple(extent), tuple(origin))
    c, damping = (devito.Function(name=name, grid=grid) for name in ("c", "damping"))
    i, k = np.indices(padded.shape)
    beyond = np.maximum.reduce([SPONGE - i, i - SPONGE - len(speeds), k - len(padded.T) + SPONGE])
    c.data[:], damping.data[:] = padded, padded / 50 * (np.maximum(beyond, 0) / SPONGE) ** 2
    u = devito.TimeFunction(name="u", grid=grid, space_order=2 * MIRROR, time_order=2)
    source = devito.SparseTimeFunction(name="s", grid=grid, npoint=1, nt=STEPS)
    traces = devito.SparseTimeFunction(name="r", grid=grid, npoint=len(RECEIVERS), nt=STEPS)
    phase = (np.pi * (PEAK_FREQUENCY * STEP * np.arange(STEPS) - 1.5)) ** 2
    source.data[:, 0] = (1 - 2 * phase) * np.exp(-phase)
    traces.coordinates.data[:] = [(x, DEPTH) for x in RECEIVERS]
    t, x = grid.stepping_dim, grid.dimensions[0]
    wave = u.dt2 + damping * u.dtc - c**2 * u.laplace
    operator = devito.Operator(
        [
            devito.Eq(u.forward, devito.solve(wave, u.forward)),
            source.inject(u.forward, source * (c * STEP / SPACING) ** 2),
            *(devito.Eq(u[t + 1, x, n], -u[t + 1, x, 2 * MIRROR - n]) for n in range(MIRROR)),
            devito.Eq(u[t + 1, x, MIRROR], 0),
            traces.interpolate(u),
        ]
    )
    gathers = []
    for position in SOURCES:
        u.data[:], source.coordinates.data[0] = 0, (position, DEPTH)
        operator.apply(dt=STEP, time_M=STEPS - 1)
        gathers.append(np.array(traces.data[::STEPS_PER_SAMPLE].T))
    return np.concatenate(gathers)


def write(path: Path, traces: Floats) -> None:
    layout, field = segyio.spec(), segyio.TraceField
    layout.format, layout.tracecount = 1, len(traces)
    layout.samples = 1e3 * STEP * STEPS_PER_SAMPLE * np.arange(traces.shape[1])
    with segyio.create(str(path), layout) as file:
        file.bin[segyio.BinField.Interval] = round(1e6 * STEP * STEPS_PER_SAMPLE)
        for n, trace in enumerate(traces):
            shot, receiver = divmod(n, len(RECEIVERS))
            file.trace[n] = trace.astype(np.float32)
            file.header[n] = {
                field.FieldRecord: shot + 1,
                field.SourceGroupScalar: -10,
                field.SourceX: round(10 * SOURCES[shot]),
                field.GroupX: round(10 * RECEIVERS[receiver]),
                field.SourceDepth: round(DEPTH),
                field.ReceiverGroupElevation: round(-DEPTH),
            }


def main(model: Path, folder: Path) -> None:
    speeds = coarser(1000 * np.fromfile(model, np.float32).reshape(1601, 401).astype(float))
    true = coarser(speeds)
    water = np.broadcast_to(np.ptp(true, axis=0) < 1, true.shape)

    def smoothed(width: float) -> Floats:
        return np.where(water, true, ndimage.gaussian_filter(true, width, mode="nearest"))

    width = optimize.brentq(lambda w: np.sqrt(np.mean((smoothed(w) - true) ** 2)) - 382, 1, 100)
    for name, array in (("true", true), ("start", smoothed(width)), ("water", water)):
        np.save(folder / name, array)
    traces = simulate(speeds)
    write(folder / "gathers.sgy", traces)
    random = np.random.default_rng(0)
    wild = random.choice(len(traces), len(traces) // 100, replace=False)
    traces[wild] += 10 * traces.std() * random.standard_normal(traces[wild].shape)
    write(folder / "noisy.sgy", traces)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
