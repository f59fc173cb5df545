"""Surveys of many wavelengths: two grids, compression, blocks of shots, and the planner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from . import earth
from .model import Benchmark, Comparison, Contender, Metric, Target
from .site import Figures, Site
from .waves import ITERATIONS, WITH_SETUP, scratch_folder

WHOLE = Metric("seconds of the process", lambda run: run["process_seconds"], False)
PEAK = Metric("GiB", lambda run: run["peak_host_bytes"] / 2**30, False)
TWO_GRID, MULTIGRID, SEPARABLE = (
    f"--preconditioner={name}" for name in ("two-grid", "multigrid", "separable")
)


def survey(
    folder: Path, model: earth.Earth, sides: Sequence[float], shots: int, points: float = 6
) -> str:
    """The command for seeded sources near the top. `sides` count the shortest wavelengths."""
    name = folder / "-".join(map(str, [model.__name__, *sides, points]))
    speeds = earth.sampled(model, [round(side * points) + 1 for side in sides])
    np.save(f"{name}.npy", speeds)
    command = f"lytikos helmholtz --velocity={name}.npy --spacing={1 / points} --frequency=1"
    if model is earth.skull:  # cortical bone at 500 kHz
        np.save(f"{name}-density.npy", np.where(speeds > 1.5, 1850.0, 1000.0))
        np.save(f"{name}-quality.npy", np.where(speeds > 1.5, 12.0, 1e4))
        command += f" --density={name}-density.npy --quality={name}-quality.npy"
    for shares in np.random.default_rng(1).uniform(0.2, 0.8, (shots, len(sides) - 1)):
        command += " --source=" + ",".join(map(str, np.append(shares, 0.1) * sides))
    return f"{command} --accuracy=off"


def threaded(site: Site, name: str, command: str) -> Contender:
    return Contender(name, site.settings(site.for_threads, command, 1, site.cores))


def iterations(site: Site, wavelengths: int) -> Iterator[Comparison]:
    for model in (earth.wedge, earth.salt, earth.skull):
        with scratch_folder() as folder:
            small, large = contenders = [
                threaded(
                    site,
                    f"{side} wavelengths",
                    f"{survey(folder, model, [side] * 3, 1)} {TWO_GRID}",
                )
                for side in (wavelengths // 2, wavelengths)
            ]
            targets = [Target(each.name, None, 25) for each in contenders]
            targets.append(Target(large.name, small.name, 1 / 1.5))
            yield Comparison(model.__name__, contenders, ITERATIONS, targets)


def many_shots(site: Site, wavelengths: int) -> Iterator[Comparison]:
    """Multigrid solves its shots one by one, so the time of a few is scaled to all."""
    shots, few = 64, 4

    def for_all(run: Figures) -> float:
        return float(run["process_seconds"] + run["seconds"] * (shots / len(run["solves"]) - 1))

    with scratch_folder() as folder:
        contenders = [
            threaded(site, name, f"{survey(folder, earth.salt, [wavelengths] * 3, count)} {option}")
            for name, count, option in (("auto", shots, ""), ("multigrid", few, MULTIGRID))
        ]
        yield Comparison(
            f"salt, {wavelengths} wavelengths, {shots} shots",
            contenders,
            Metric(WHOLE.unit, for_all, False),
            [Target("auto", "multigrid", 4)],
            besides=[(PEAK, Target("auto", None, 16))],
        )


def compression(site: Site, n: int) -> Iterator[Comparison]:
    with scratch_folder() as folder:
        command = f"{survey(folder, earth.fault, [(n - 20) / 6] * 3, 4)} --layer=9 --method=direct"
        contenders = [
            threaded(site, name, f"{command} --precision=mixed --compression={tolerance}")
            for name, tolerance in (("compressed", 3e-4), ("full", 0))
        ]
        yield Comparison(
            f"faulted beds, {n}³ unknowns, 4 shots",
            contenders,
            WHOLE,
            [Target("compressed", "full", 1)],
            besides=[(PEAK, Target("compressed", "full", 2))],
        )


def blocks(site: Site, wavelengths: int) -> Iterator[Comparison]:
    for option in (SEPARABLE, TWO_GRID):
        with scratch_folder() as folder:
            command = f"{survey(folder, earth.swell, [wavelengths] * 3, 16)} {option}"
            contenders = [
                threaded(site, name, f"{command} --block={block}")
                for name, block in (("together", 16), ("singly", 1))
            ]
            yield Comparison(option, contenders, WHOLE, [Target("together", "singly", 1.5)])


def choices(site: Site, scale: int) -> Iterator[Comparison]:
    """`scale` is the size of the problems, in percent."""
    problems: list[tuple[earth.Earth, tuple[int, ...], int, float]] = [
        (earth.fault, (70, 30), 1, 6),
        (earth.wedge, (40, 20), 40, 8),
        (earth.swell, (60, 25), 3, 5),
        (earth.fault, (4, 4, 3), 30, 7),
        (earth.fault, (9, 8, 5), 1, 6),
        (earth.fault, (9, 8, 5), 12, 6.5),
        (earth.wedge, (16, 3, 4), 4, 5.5),
        (earth.wedge, (7, 7, 7), 3, 4.5),
        (earth.wedge, (3, 3, 2), 6, 16),
        (earth.swell, (9, 9, 6), 1, 6),
        (earth.swell, (8, 7, 5), 20, 6),
        (earth.flat, (8, 8, 6), 8, 6),
    ]
    for model, sides, shots, points in problems:
        with scratch_folder() as folder:
            command = survey(folder, model, [side * scale / 100 for side in sides], shots, points)
            # In 2D the separable preconditioner needs a nearly layered model to converge.
            fixed = ["--method=direct", MULTIGRID] + [TWO_GRID] * (points >= 5)
            fixed += [SEPARABLE] * (len(sides) == 3 or model is earth.swell)
            best = Contender(
                "fixed", site.settings(site.for_threads, command, 1, site.cores, fixed)
            )
            yield Comparison(
                f"{model.__name__} {sides}, {points} points, {shots} shots",
                [threaded(site, "auto", command), best],
                WITH_SETUP,
                [Target("auto", "fixed", 1 / 1.3)],
            )


BENCHMARKS = [
    Benchmark("large-iterations", "two grids at one frequency and at twice that", 24, iterations),
    Benchmark("large-survey", "64 shots in salt, beside multigrid", 20, many_shots),
    Benchmark("large-compression", "a compressed factor, beside the full one", 80, compression),
    Benchmark("large-blocks", "16 shots together, beside one by one", 10, blocks),
    Benchmark("large-auto", "the planner's choice, beside the best fixed one", 100, choices),
]
