"""Many shots from one factorization, beside SciPy and MUMPS. Times are those of whole processes."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from . import earth
from .helmholtz import GIB, solver
from .model import Benchmark, Comparison, Contender, Metric, Target
from .site import Site
from .waves import scratch_folder

WHOLE = Metric("seconds of the process", lambda run: run["process_seconds"], False)
SETUP = Metric("seconds to factor", lambda run: run["setup_seconds"], False)
SOLVE = Metric("seconds to solve", lambda run: run["seconds"], False)
SPACING = 1 / 6
LAYER = 12


def survey(folder: Path, nodes: Sequence[int], shots: int, model: earth.Earth = earth.fault) -> str:
    """The options for a model at six points, with shots and receivers near its top."""
    np.save(folder / "c.npy", earth.sampled(model, nodes))
    each = round(shots ** (1 / (len(nodes) - 1)))
    sources = [np.rint(np.linspace(2, n - 3, each)) for n in nodes[:-1]]
    receivers = [np.arange(0, n, 2) for n in nodes[:-1]]
    for name, axes in (("sources", sources), ("receivers", receivers)):
        np.savetxt(folder / f"{name}.csv", SPACING * np.array(list(itertools.product(*axes, [2]))))
    return (
        f"helmholtz --velocity={folder}/c.npy --spacing={SPACING} --frequency=1"
        f" --sources={folder}/sources.csv --receivers={folder}/receivers.csv"
    )


def ours(site: Site, name: str, folder: Path, options: str, accuracy: str = "off") -> Contender:
    """No peer estimates its error, so Lytikos does not either, unless it is given an `accuracy`."""
    command = f"lytikos {options} --receiver-output={folder}/d.csv --layer={LAYER}"
    return solver(site, name, f"{command} --accuracy={accuracy}")


def against_peers(site: Site, nodes: Sequence[int], shots: int) -> Iterator[Comparison]:
    with scratch_folder() as folder:
        options = survey(folder, nodes, shots)
        planar = len(nodes) == 2
        orderings = ("pord", "scotch", "amf", "amd") if planar else ("pord", "scotch")
        blocks = (32, 64) if planar else (64,)
        variants = [f"--ordering={each} --block={n}" for each in orderings for n in blocks]
        command = f"peer-mumps {options} --layer={LAYER}"
        contenders = [
            ours(site, "Lytikos", folder, options + " --method=direct"),
            ours(site, "Lytikos in double", folder, options + " --method=direct --precision=full"),
            Contender("MUMPS", site.settings(site.for_ranks, command, site.cores, 1, variants)),
        ]
        targets = [Target("Lytikos", "MUMPS", 1.5)]
        if planar:
            script = [sys.executable, str(Path(__file__).with_name("splu.py")), str(folder)]
            runs = {
                each: partial(site.run, [*script, str(SPACING), str(LAYER), each], 1, site.cores)
                for each in ("COLAMD", "MMD_AT_PLUS_A")
            }
            contenders.append(Contender("SciPy", {**runs}))
            targets.append(Target("Lytikos", "SciPy", 3))
        title = f"{'x'.join(map(str, nodes))}, {shots} shots"
        yield Comparison(
            title, contenders, WHOLE, targets, besides=[(GIB, Target("Lytikos", "MUMPS", 1))]
        )


def growth(site: Site, side: int) -> Iterator[Comparison]:
    """For ten times the unknowns, theory gives 32 times the work and about 12 times the factor in
    2D, and 100 and 22 times in 3D. One run gives all figures."""
    for axes, small in ((2, 18 * side), (3, side)):
        with scratch_folder() as one, scratch_folder() as other:
            contenders = []
            for name, folder, factor in (("usual", one, 1), ("ten times", other, 10)):
                nodes = [round(small * factor ** (1 / axes)) - 2 * LAYER] * axes
                options = survey(folder, nodes, 16) + " --method=direct"
                contenders.append(ours(site, name, folder, options))
            for each in contenders:
                each.settings.update({name: cache(run) for name, run in each.settings.items()})
            for metric in (SETUP, SOLVE, GIB):
                yield Comparison(f"{axes}D, {metric.unit}", contenders, metric)


def choice(site: Site, side: int) -> Iterator[Comparison]:
    """`auto` should be about as quick as the best of the others."""
    variants = ("auto", "direct", "bicgstab", "bicgstab --block=4", "bicgstab --groups=1")
    for nodes, shots in (([5 * side, 2 * side], 8), ([side] * 3, 4), ([side] * 3, 25)):
        with scratch_folder() as folder:
            options = survey(folder, nodes, shots)
            contenders = [
                ours(site, each, folder, f"{options} --method={each}") for each in variants
            ]
            yield Comparison(f"{'x'.join(map(str, nodes))}, {shots} shots", contenders, WHOLE)


def cost_of_estimate(site: Site, side: int) -> Iterator[Comparison]:
    """Flat layers take one iteration, beside which the estimate weighs most."""
    for name, model in (("fault", earth.fault), ("flat layers", earth.flat)):
        for nodes in ([16 * side, 5 * side], [side] * 3):
            for shots, most in ((1, 2), (16, 4 / 3)):
                with scratch_folder() as folder:
                    options = survey(folder, nodes, shots, model)
                    contenders = [
                        ours(site, "with the estimate", folder, options, accuracy="1"),
                        ours(site, "without", folder, options),
                    ]
                    title = f"{name}, {'x'.join(map(str, nodes))}, {shots} shots"
                    target = Target("with the estimate", "without", 1 / most)
                    yield Comparison(title, contenders, WHOLE, [target])


BENCHMARKS = [
    Benchmark("survey-estimate", "the time that the error's estimate adds", 48, cost_of_estimate),
    Benchmark(
        "survey-2d",
        "160 shots beside SciPy and MUMPS",
        700,
        lambda site, n: against_peers(site, [n, n * 23 // 70], 160),
    ),
    Benchmark(
        "survey-3d",
        "64 shots beside MUMPS, on a grid that includes the layer",
        64,
        lambda site, n: against_peers(site, [n - 2 * LAYER] * 3, 64),
    ),
    Benchmark("survey-growth", "the direct method at ten times the unknowns", 32, growth),
    Benchmark("survey-choice", "auto beside the methods that it chooses from", 30, choice),
]
