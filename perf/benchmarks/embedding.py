"""Lytikos inside Trilinos, ScaLAPACK and Python programs."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Site

SHARES = Metric("shares of a matrix", lambda run: run["shares"], higher_is_better=False)


def beside_klu2(job: str, ratio: float, site: Site, side: int) -> Iterator[Comparison]:
    """KLU2 works on one rank."""
    command = f"peer-trilinos {job} --side={side} --solver="
    contenders = [
        Contender(name, site.settings(site.for_ranks, command + name.lower()))
        for name in ("Lytikos", "KLU2")
    ]
    yield Comparison(f"Poisson at {side}³", contenders, SECONDS, [Target("Lytikos", "KLU2", ratio)])


def preloaded(site: Site, routine: str, n: int, block: int) -> Comparison:
    command = f"peer-routines time --routine={routine} --n={n} --block={block}"
    contenders = [
        Contender(name, site.settings(site.for_ranks, command, site.cores, preload=library))
        for name, library in (("preloaded", "liblytikos_scalapack.so"), ("ScaLAPACK", ""))
    ]
    target = Target("preloaded", "ScaLAPACK", 1 / 1.1)
    return Comparison(f"pd{routine}, n = {n}", contenders, SECONDS, [target])


def small_calls(site: Site, size: int) -> Iterator[Comparison]:
    for routine in ("potrf", "potri"):
        for n in (128, size):
            yield preloaded(site, f"{routine} --triangle=upper", n, 32)


def large_calls(site: Site, n: int) -> Iterator[Comparison]:
    for routine in ("gemm", "syrk", "trmm", "trsm", "trtri", "getrs"):
        yield preloaded(site, routine, n, 128)


def script(site: Site, name: str, job: str, size: int, ranks: int = 1) -> Contender:
    build = site.for_threads
    if build is None or not (build.folder / "python").exists():
        return Contender(name, {})
    python = ["env", f"PYTHONPATH={build.folder}/python", sys.executable]
    command = [*python, str(Path(__file__).with_name("spread.py")), job, str(size)]
    return Contender(name, {"": partial(site.run, command, ranks, site.cores if ranks == 1 else 1)})


def spread_inverse(site: Site, n: int) -> Iterator[Comparison]:
    ours = script(site, "Lytikos", "inverse", n, site.ranks)
    yield Comparison(f"n = {n}, {site.ranks} ranks", [ours], SHARES, [Target("Lytikos", None, 2.5)])


def stack(site: Site, count: int) -> Iterator[Comparison]:
    contenders = [script(site, "Lytikos", "stack", count), script(site, "NumPy", "numpy", count)]
    yield Comparison(f"{count} of order 8", contenders, SECONDS, [Target("Lytikos", "NumPy", 1)])


BENCHMARKS = [
    Benchmark("trilinos-muelu", "MueLu's coarse solver", 30, partial(beside_klu2, "muelu", 1)),
    Benchmark("trilinos-name", "a solver by name", 40, partial(beside_klu2, "name", 20)),
    Benchmark("preload-small", "calls that go on to ScaLAPACK", 736, small_calls),
    Benchmark("preload-level3", "the level-3 routines under ScaLAPACK's names", 2400, large_calls),
    Benchmark("python-spread", "the memory of a distributed inverse", 8000, spread_inverse),
    Benchmark("python-stack", "many small solves beside NumPy", 10_000, stack),
]
