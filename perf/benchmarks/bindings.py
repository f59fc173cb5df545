"""What the Python package adds to the library's time and memory."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Callable

import numpy as np

from . import earth
from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Figures, Site
from .surveys import WHOLE
from .waves import scratch_folder

ADDED = Metric("MiB added to the peak", lambda run: run["added_bytes"] / 2**20, False)


def from_python(site: Site, name: str, n: int, order: str) -> Contender:
    title, build = f"Python, {order} order", site.for_ranks
    if build is None or not (build.folder / "python").exists():
        return Contender(title, {})
    script = [sys.executable, str(Path(__file__).with_name("calls.py")), name, str(n), order]
    return Contender(
        title, {"": partial(site.run, ["env", f"PYTHONPATH={build.folder}/python", *script])}
    )


def overhead(site: Site, size: int) -> Iterator[Comparison]:
    for name, n in (("lu", size), ("helmholtz", max(8, size * 64 // 2000))):
        ours = [from_python(site, name, n, order) for order in "CF"]
        library = Contender("C++", site.settings(site.for_ranks, f"peer-calls {name} --n={n}"))
        yield Comparison(
            f"{name}, n = {n}",
            [*ours, library],
            SECONDS,
            [Target(each.name, "C++", 1 / 1.05) for each in ours],
            besides=[(ADDED, Target(each.name, "C++", 1 / 1.05)) for each in ours],
        )


def threads(site: Site, n: int) -> Iterator[Comparison]:
    with scratch_folder() as folder:
        model, source = folder / "wedge.npy", f"{n / 30},{n / 20},{n / 100}"
        np.save(model, earth.sampled(earth.wedge, [n] * 3))
        script = f"""
import numpy, lytikos
lytikos.Helmholtz(numpy.load("{model}"), spacing=0.1, frequency=1).solve(({source}))
print('{{"status": "ok"}}')"""
        settings: dict[str, Callable[[], Figures]] = {}
        if site.for_threads and (site.for_threads.folder / "python").exists():
            python = ["env", f"PYTHONPATH={site.for_threads.folder}/python", sys.executable]
            settings[""] = partial(site.run, [*python, "-c", script], 1, site.cores)
        program = f"lytikos helmholtz --velocity={model} --spacing=0.1 --frequency=1"
        ranks = site.settings(site.for_ranks, f"{program} --source={source}", site.cores)
        yield Comparison(
            f"wedge at {n}³",
            [Contender("Python", settings), Contender("ranks", ranks)],
            WHOLE,
            [Target("Python", "ranks", 1 / 1.15)],
        )


BENCHMARKS = [
    Benchmark("python", "calls from Python beside those from C++", 2000, overhead),
    Benchmark("python-threads", "one Python process beside a rank on each core", 128, threads),
]
