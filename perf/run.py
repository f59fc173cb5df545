#!/usr/bin/env python3
"""Measures Lytikos beside each peer that is installed. Configure with -DLYTIKOS_BUILD_PERF=ON."""

from __future__ import annotations

import argparse
import fnmatch
import json
import platform
import re
import shlex
import sys
from pathlib import Path

from benchmarks import ALL
from benchmarks.measure import Result, describe, measure
from benchmarks.model import Benchmark
from benchmarks.site import OPEN_MPI_LAUNCHER, RunError, Site

BUILDS = Path(__file__).resolve().parents[1] / "build"


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {each.name:22}{each.summary} (size {each.size})" for each in ALL)
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="benchmarks:\n" + listing,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", default=["*"], help="benchmarks, or patterns such as '*-gpu' (all)")
    add("--build", action="append", type=Path, help="a build folder; may be repeated (build/*)")
    add("--repeat", type=count, default=3, help="runs of each contender (3)")
    add("--size", type=count, help="the problem's size, in place of each benchmark's own")
    add("--cores", type=count, default=2, help="cores of the CPU comparisons (2)")
    add("--ranks", type=count, help="most ranks of a scaling sweep (as --cores)")
    add("--settings", type=Path, help="an earlier output, whose best settings spare the trials")
    add("--launcher", default=OPEN_MPI_LAUNCHER, help=f"({OPEN_MPI_LAUNCHER})")
    add("--output", type=Path, default=BUILDS / "perf.json", help="for plot.py (build/perf.json)")
    arguments = parser.parse_args()
    for pattern in arguments.names:
        if not fnmatch.filter([each.name for each in ALL], pattern):
            parser.error(f"no benchmark is named {pattern}")
    arguments.build = arguments.build or [
        BUILDS / preset
        for preset in ("serial", "openmp", "cuda", "hip", "sycl")
        if (BUILDS / preset / "bin/lytikos").exists()
    ]
    if not arguments.build:
        parser.error("there is no build: run cmake/quickstart.sh, or give --build")
    return arguments


def hardware(site: Site) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    device = site.for_device.info["ranks"][0]["device"] if site.for_device else ""
    return (model[1] if model else platform.machine()) + (device and ", " + device.split(" at ")[0])


def read_earlier(path: Path | None) -> dict[str, Result]:
    benchmarks = json.loads(path.read_text())["benchmarks"] if path else []
    return {each["title"]: each for benchmark in benchmarks for each in benchmark["comparisons"]}


def run_benchmark(
    benchmark: Benchmark, site: Site, size: int, repeats: int, earlier: dict[str, Result]
) -> Result:
    comparisons, error = [], None
    print(f"== {benchmark.name}: {benchmark.summary}", flush=True)
    try:
        for comparison in benchmark.comparisons(site, size):
            comparisons.append(measure(comparison, repeats, earlier.get(comparison.title, {})))
            print(describe(comparisons[-1]), flush=True)
    except RunError as failure:
        error = str(failure)
        print(f"FAILED: {error}", file=sys.stderr)
    return {
        "name": benchmark.name,
        "summary": benchmark.summary,
        "axis": benchmark.axis,
        "comparisons": comparisons,
        "error": error,
    }


def main() -> int:
    arguments = parse_arguments()
    site = Site(
        arguments.build, arguments.launcher, arguments.cores, arguments.ranks or arguments.cores
    )
    earlier = read_earlier(arguments.settings)
    results: list[Result] = []
    record = {
        "command": shlex.join(sys.argv),
        "hardware": hardware(site),
        "builds": [build.info for build in site.builds],
        "benchmarks": results,
    }
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    for benchmark in ALL:
        if any(fnmatch.fnmatch(benchmark.name, pattern) for pattern in arguments.names):
            size = arguments.size or benchmark.size
            results.append(run_benchmark(benchmark, site, size, arguments.repeat, earlier))
            arguments.output.write_text(json.dumps(record, indent=1))
    return 1 if any(result["error"] for result in results) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (RunError, OSError, ValueError) as problem:
        sys.exit(f"run.py: {problem}")
