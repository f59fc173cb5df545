"""The sum beside MPI_Allreduce, and the planner's predictions beside the runs that they predict."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Figures, Site

SPEEDUP = Metric("times as fast as MPI_Allreduce", lambda figures: figures["speedup"])
SCHEDULES = ("none", "lookahead", "chunked", "split")
STEPS = 20


def sums(device: bool, site: Site, largest: int) -> Iterator[Comparison]:
    build = site.for_device if device else site.for_ranks
    for size in (largest >> shift for shift in (15, 12, 9, 6, 4, 2, 0)):
        command = f"lytikos allreduce --bytes={size} --algorithm="
        contenders = [
            Contender(name, site.settings(build, command + name, site.ranks))
            for name in ("auto", "schedule")
        ]
        targets = [Target("auto", None, 1 / 1.1)]
        if size >= 16 << 20:
            targets.append(Target("schedule", None, 2 if device else 1))
        yield Comparison(f"{size} bytes, {site.ranks} ranks", contenders, SPEEDUP, targets, size)


def predict(site: Site, plan: str) -> Figures:
    """It calibrates anew, since the speed of a shared machine drifts."""
    command = f"lytikos plan {plan}"
    line: Figures = site.settings(site.for_ranks, command, site.cores)[""]()["predictions"][0]
    return line


def beside_prediction(
    site: Site, title: str, ranks: int, plan: str, run: str, status: str = "ok"
) -> Comparison:
    """The run takes the grid, block and schedule that a first plan recommends."""
    line = predict(site, f"--ranks={ranks} {plan}")
    chosen = "".join(
        f" --{key}={line[key]}" for key in ("grid", "block", "pipeline") if key in line
    )
    contenders = [
        Contender("predicted", {"": partial(predict, site, f"--ranks={ranks} {plan}")}),
        Contender(
            "measured",
            site.settings(site.for_ranks, f"lytikos {run}{chosen}", ranks, status=status),
        ),
    ]
    targets = [Target("predicted", "measured", 1 / 1.2), Target("measured", "predicted", 0.8)]
    return Comparison(f"{title}, {ranks} ranks", contenders, SECONDS, targets)


def predictions(solver: str, site: Site, largest: int) -> Iterator[Comparison]:
    if site.for_ranks is None:
        return
    compare = partial(beside_prediction, site)
    if solver == "schedules":
        for name in SCHEDULES:
            plan = f"--n={largest} --block=192 --pipeline={name}"
            yield compare(f"lu, n = {largest}, {name}", site.cores, plan, f"lu --n={largest}")
        return
    for ranks in sorted({1, site.cores}):
        if solver != "helmholtz":
            for n in (largest // 4, largest // 2, largest):
                plan = f"--solver={solver} --n={n}"
                yield compare(f"{solver}, n = {n}", ranks, plan, f"{solver} --n={n}")
            continue
        for n in (largest * 3 // 8, largest * 3 // 4, largest):
            for method, preconditioner in (("bicg", "none"), ("cocg", "multigrid")):
                job = f"--n={n} --method={method} --preconditioner={preconditioner}"
                yield compare(
                    f"{method} with {preconditioner}, {n}^3, {STEPS} steps",
                    ranks,
                    f"--solver=helmholtz {job} --iterations={STEPS}",
                    f"helmholtz {job} --stencil=7 --tolerance=0 --max-iterations={STEPS}",
                    "not-converged",
                )


BENCHMARKS = [
    Benchmark("allreduce", "Sums in host memory", 256 << 20, partial(sums, False), "bytes"),
    Benchmark("allreduce-gpu", "Sums in device memory", 256 << 20, partial(sums, True), "bytes"),
    *(
        Benchmark(f"plan-{name}", f"Predictions for {name}", size, partial(predictions, name))
        for name, size in (
            ("lu", 16000),
            ("cholesky", 16000),
            ("helmholtz", 256),
            ("schedules", 6000),
        )
    ),
]
