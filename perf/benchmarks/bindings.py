"""What the Python package adds to the library's time and memory."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Site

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


BENCHMARKS = [Benchmark("python", "calls from Python beside those from C++", 2000, overhead)]
