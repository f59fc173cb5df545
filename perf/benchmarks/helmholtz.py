"""The Helmholtz solvers beside PETSc, cuSPARSE, the memory's bandwidth, and each other."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Callable

from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Build, Figures, Site

STEP = Metric(
    "ms a step", lambda run: 1e3 * run["seconds"] / run["iterations"], higher_is_better=False
)
CLASSIC = "--stencil=7 --accuracy=off"
"""The Regular Format operator, without the estimate of the error, which no peer makes."""
BYTES_A_STEP = {"bicg": 256, "cocg": 160}


def steps(
    site: Site,
    build: Build | None,
    program: str,
    options: str,
    ranks: int,
    threads: int = 1,
    count: int = 20,
) -> dict[str, Callable[[], Figures]]:
    """The settings for `count` steps without a preconditioner."""
    command = f"{program} helmholtz {options} --preconditioner=none"
    if program == "lytikos" and "--stencil" not in options:
        command += f" {CLASSIC}"
    command += f" --tolerance=0 --max-iterations={count}"
    return site.settings(build, command, ranks, threads, status="not-converged")


def against_petsc(site: Site, n: int) -> Iterator[Comparison]:
    for method, ratio in (("bicg", 4), ("cocg", 3.3)):
        options = f"--n={n} --method={method}"
        threaded = steps(site, site.for_threads, "lytikos", options, 1, site.cores)
        contenders = [
            Contender("Lytikos", steps(site, site.for_ranks, "lytikos", options, site.cores)),
            Contender("Lytikos on threads", threaded),
            Contender("PETSc", steps(site, site.for_ranks, "peer-petsc", options, site.cores)),
        ]
        yield Comparison(f"{method} at {n}³", contenders, STEP, [Target("Lytikos", "PETSc", ratio)])


def against_crs(site: Site, n: int) -> Iterator[Comparison]:
    def contender(name: str, options: str) -> Contender:
        return Contender(name, steps(site, site.for_ranks, "peer-crs", options, site.cores))

    held = Metric("bytes per unknown", lambda run: run["operator_bytes"] / n**3, False)
    for method, metric in (("bicg", STEP), ("cocg", STEP), ("cocg", held)):
        contenders = [
            contender(name, f"--n={n} --method={method} --format={form}")
            for name, form in (("Regular Format", "regular"), ("CRS", "crs"))
        ]
        yield Comparison(f"{method} at {n}³, {metric.unit}", contenders, metric)


def against_triad(site: Site, n: int, build: Build | None, ranks: int) -> Iterator[Comparison]:
    def rate(method: str, run: Figures) -> float:
        moved = run.get("bytes") or BYTES_A_STEP[method] * run["unknowns"] * run["iterations"]
        return float(1e-9 * moved / run["seconds"])

    triad = Contender("triad", site.settings(build, f"peer-triad run --length={4 * n**3}", ranks))
    for method in BYTES_A_STEP:
        ours = steps(site, build, "lytikos", f"--n={n} --method={method}", ranks, count=10)
        yield Comparison(
            f"{method} at {n}³",
            [Contender("Lytikos", ours), triad],
            Metric("GB/s", partial(rate, method)),
            [Target("Lytikos", "triad", 0.85 if build is site.for_device else 0.8)],
        )


def on_one_gpu(site: Site, n: int) -> Iterator[Comparison]:
    build, options = site.for_device, f"--n={n} --method=bicg"
    helped = f"{options} --cpu-ranks={site.cores - 1} --weights=auto"
    contenders = [
        Contender("Lytikos", steps(site, build, "lytikos", options, 1)),
        Contender("Lytikos with CPU ranks", steps(site, build, "lytikos", helped, site.cores)),
        Contender("cuSPARSE", steps(site, build, "peer-cusparse", options, 1)),
    ]
    yield Comparison(f"bicg at {n}³", contenders, STEP, [Target("Lytikos", "cuSPARSE", 2.3)])
    yield from against_triad(site, n, build, 1)


def memory(site: Site, n: int, metric: Metric, limit: float) -> Iterator[Comparison]:
    ours = steps(site, site.for_ranks, "lytikos", f"--n={n} --method=bicg", site.cores, count=2)
    target = Target("Lytikos", None, limit)
    yield Comparison(f"bicg at {n}³", [Contender("Lytikos", ours)], metric, [target])


def solver(site: Site, name: str, command: str) -> Contender:
    return Contender(name, site.settings(site.for_ranks, command, site.cores))


def iterations(site: Site, largest: int) -> Iterator[Comparison]:
    command, models = f"lytikos helmholtz {CLASSIC} --method=cocg", ("uniform", "wedge", "sphere")
    for n, limit in ((largest // 2, 60), (largest, 160)):
        yield Comparison(
            f"multigrid at {n}³",
            [solver(site, each, f"{command} --n={n} --model={each}") for each in models],
            Metric("iterations", lambda run: run["iterations"], higher_is_better=False),
            [Target(each, None, limit) for each in models],
        )


# The two quickest kinds of set-up that a search found. Both are multigrid on the shifted Laplacian.
PETSC_SETUPS = {
    "FGMRES, GMRES on coarse levels": (
        "--levels=3 --shift=0.2",
        "-ksp_type fgmres -ksp_gmres_restart 10 -mg_levels_pc_type jacobi"
        " -mg_levels_ksp_type richardson -mg_levels_ksp_richardson_scale 0.8"
        " -mg_levels_ksp_max_it 1 -mg_levels_1_ksp_type gmres -mg_levels_1_ksp_max_it 4"
        " -mg_coarse_ksp_type gmres -mg_coarse_ksp_max_it 10 -mg_coarse_pc_type jacobi"
        " -mg_coarse_ksp_norm_type none",
    ),
    "BiCGSTAB, ILU smoothing": (
        "--levels=3 --shift=0.5",
        "-ksp_type bcgs -ksp_pc_side right -mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1"
        " -mg_levels_pc_type bjacobi -mg_coarse_ksp_type preonly -mg_coarse_pc_type bjacobi",
    ),
}


def time_to_answer(site: Site, n: int) -> Iterator[Comparison]:
    problem = f"helmholtz --n={n} --model=wedge"
    setups = {
        name: run
        for name, (ours, theirs) in PETSC_SETUPS.items()
        for run in site.settings(
            site.for_ranks, f"peer-petsc {problem} {ours} '--petsc={theirs}'", site.cores
        ).values()
    }
    contenders = [
        solver(site, "Lytikos", f"lytikos {problem} {CLASSIC}"),
        Contender("PETSc", setups),
    ]
    yield Comparison(f"wedge at {n}³", contenders, SECONDS, [Target("Lytikos", "PETSc", 1)])


@contextmanager
def first_core_shared_three_ways() -> Iterator[None]:
    spin = f"import os\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\nwhile True: pass"
    rivals = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(2)]
    try:
        yield
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def unequal_ranks(site: Site, n: int) -> Iterator[Comparison]:
    def slowed(run: Callable[[], Figures]) -> Figures:
        with first_core_shared_three_ways():
            return run()

    def contender(name: str, *choices: str) -> Contender:
        settings: dict[str, Callable[[], Figures]] = {}
        for weights in choices:
            options = f"--n={n} --method=bicg --weights={weights}"
            for run in steps(site, site.for_ranks, "lytikos", options, 2).values():
                settings[weights] = partial(slowed, run)
        return Contender(name, settings)

    contenders = [
        contender("auto", "auto"),
        contender("best by search", *(f"{slow},{100 - slow}" for slow in range(10, 40, 3))),
        contender("equal", "1,1"),
    ]
    yield Comparison(f"bicg at {n}³", contenders, STEP, [Target("auto", "best by search", 1 / 1.1)])


PER_UNKNOWN = Metric(
    "bytes per unknown",
    lambda run: run["peak_host_bytes"] / run["unknowns"],
    higher_is_better=False,
)
GIB = Metric("GiB", lambda run: run["peak_host_bytes"] / 2**30, higher_is_better=False)

BENCHMARKS = [
    Benchmark("helmholtz-step", "a step of BiCG and of COCG beside PETSc's", 160, against_petsc),
    Benchmark("helmholtz-crs", "Regular Format beside compressed rows", 160, against_crs),
    Benchmark(
        "helmholtz-bandwidth",
        "a step beside the STREAM triad",
        256,
        lambda site, n: against_triad(site, n, site.for_ranks, site.cores),
    ),
    Benchmark(
        "helmholtz-memory",
        "BiCG's peak memory",
        256,
        partial(memory, metric=PER_UNKNOWN, limit=200),
    ),
    Benchmark(
        "helmholtz-large", "BiCG on a large grid", 480, partial(memory, metric=GIB, limit=20)
    ),
    Benchmark("helmholtz-iterations", "iterations with multigrid", 128, iterations),
    Benchmark("helmholtz-answer", "the time to a residual of 1e-6", 128, time_to_answer),
    Benchmark("helmholtz-weights", "two ranks whose speeds differ 3 to 1", 200, unequal_ranks),
    Benchmark("helmholtz-gpu", "a step beside cuSPARSE and the triad", 400, on_one_gpu),
]
