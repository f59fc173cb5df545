"""Whole runs, files included, on a usual input and on one ten times as large."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Callable

from .model import Benchmark, Comparison, Contender, Metric, Target
from .site import Figures, Site

METRICS = (
    Metric("microseconds per item", lambda run: 1e6 * run["whole_seconds"] / run["items"], False),
    Metric("bytes per item", lambda run: run["peak_host_bytes"] / run["items"], False),
)
TEN_STEPS = "--tolerance=0 --max-iterations=10"


def dense_job(folder: Path, entries: int) -> str:
    n = round(entries**0.5)
    with open(folder / f"{entries}.mtx", "w") as file:
        file.write(f"%%MatrixMarket matrix array real general\n{n} {n}\n")
        file.writelines(f"{(k % (n + 1) == 0) * n + k % 11 / 13}\n" for k in range(n * n))
    return f"lu --matrix={file.name} --output={folder}/x.mtx"


def sparse_job(folder: Path, entries: int) -> str:
    n = entries // 5
    with open(folder / f"{entries}.mtx", "w") as file:
        file.write(f"%%MatrixMarket matrix coordinate real general\n{n} {n} {5 * n}\n")
        for step, value in ((0, 4.25), (1, -1.5), (-1, -0.5), (999, -1), (-999, -1)):
            file.writelines(f"{i + 1} {(i + step) % n + 1} {value}\n" for i in range(n))
    return f"sparse --matrix={file.name} --output={folder}/x.mtx {TEN_STEPS}"


def helmholtz_job(folder: Path, unknowns: int) -> str:
    side = round(unknowns ** (1 / 3))
    return f"helmholtz --n={side} --stencil=7 --method=cocg --output={folder}/u.npy {TEN_STEPS}"


def timed(run: Callable[[], Figures], items: int) -> Figures:
    start = time.monotonic()
    return {**run(), "whole_seconds": time.monotonic() - start, "items": items}


def growth(site: Site, usual: int) -> Iterator[Comparison]:
    for job in (dense_job, sparse_job, helmholtz_job):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            contenders = []
            for name, items in (("usual", usual), ("ten times", 10 * usual)):
                command = job(Path(folder).resolve(), items)
                status = "ok" if job is dense_job else "not-converged"
                runs = site.settings(
                    site.for_ranks, f"lytikos {command}", site.cores, status=status
                )
                settings: dict[str, Callable[[], Figures]] = {
                    label: partial(timed, run, items) for label, run in runs.items()
                }
                contenders.append(Contender(name, settings))
            for metric in METRICS:
                targets = [Target("ten times", "usual", 1)]
                yield Comparison(command.split()[0], contenders, metric, targets)


BENCHMARKS = [Benchmark("growth", "Time and memory at ten times the input", 2_000_000, growth)]
