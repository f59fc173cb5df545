"""The sparse direct solver beside MUMPS and PARDISO. All work in double precision.

The variable MKL_RT names MKL's libmkl_rt.so, for PARDISO.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from scipy import sparse

from . import elements
from .helmholtz import GIB
from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Site
from .waves import scratch_folder

PHASES = [
    Metric(f"seconds to {name}", itemgetter(f"{name}_seconds"), higher_is_better=False)
    for name in ("analyse", "factor", "solve")
]


def saved(path: Path, matrix: Any) -> Path:
    sparse.save_npz(path, matrix.tocsr(), compressed=False)
    return path


def on_ranks_or_threads(site: Site, name: str, command: str, variants: list[str]) -> Contender:
    layouts = {
        "ranks": site.settings(site.for_ranks, command, site.cores, 1, variants),
        "threads": site.settings(site.for_threads, command, 1, site.cores, variants),
    }
    return Contender(
        name,
        {f"{how} {label}": run for how, runs in layouts.items() for label, run in runs.items()},
    )


def pardiso(site: Site, path: Path, kind: str) -> Contender:
    library = os.environ.get("MKL_RT", "")
    command = [
        sys.executable,
        str(Path(__file__).with_name("pardiso.py")),
        str(path),
        library,
        kind,
    ]
    return Contender("PARDISO", {"": partial(site.run, command, 1, site.cores)} if library else {})


def against_peers(site: Site, rows: int) -> Iterator[Comparison]:
    for problem in (elements.poisson, elements.elasticity, elements.stokes, elements.helmholtz):
        is_solid = problem in (elements.poisson, elements.elasticity)
        kind = "definite" if is_solid else "indefinite"
        orderings = ["metis", "scotch", "pord"] + ([] if is_solid else ["amd", "amf"])
        with scratch_folder() as folder:
            matrix = problem(rows)
            path = saved(folder / "a.npz", matrix)
            contenders = [
                on_ranks_or_threads(site, "Lytikos", f"peer-direct lytikos --matrix={path}", [""]),
                on_ranks_or_threads(
                    site,
                    "MUMPS",
                    f"peer-direct mumps --matrix={path} --kind={kind}",
                    [f"--ordering={each}" for each in orderings],
                ),
                pardiso(site, path, kind),
            ]
            targets = [Target("Lytikos", "MUMPS", 1.3)]
            targets += [Target("Lytikos", "PARDISO", 1)] if is_solid else []
            title = f"{problem.__name__}, {matrix.shape[0]} rows"
            memory = [(GIB, Target("Lytikos", "MUMPS", 1))]
            yield Comparison(title, contenders, SECONDS, targets, besides=memory)


def growth(site: Site, rows: int) -> Iterator[Comparison]:
    """For ten times the rows, theory gives 32 times the work and about 12 times the factor in 2D,
    and 100 and 22 times in 3D. One run gives all figures."""
    for problem, usual in ((elements.helmholtz, 3 * rows), (elements.poisson, rows)):
        with scratch_folder() as folder:
            contenders = []
            for name, factor in (("usual", 1), ("ten times", 10)):
                path = saved(folder / f"{factor}.npz", problem(factor * usual))
                command = f"peer-direct lytikos --matrix={path} --ordering=metis"
                runs = site.settings(site.for_ranks, command, site.cores)
                contenders.append(
                    Contender(name, {label: cache(run) for label, run in runs.items()})
                )
            for metric in (*PHASES, GIB):
                yield Comparison(f"{problem.__name__}, {metric.unit}", contenders, metric)


BENCHMARKS = [
    Benchmark("direct", "three phases beside MUMPS and PARDISO", 104_000, against_peers),
    Benchmark("direct-growth", "the direct solver at ten times the rows", 50_000, growth),
]
