"""The words in which benchmarks are written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Callable

from .site import Figures, Site


@dataclass(frozen=True)
class Contender:
    """One program in a comparison.

    `settings` maps a label to a function that runs the program once. Of several settings, a trial
    of each picks the best. With none, the program is not installed.
    """

    name: str
    settings: dict[str, Callable[[], Figures]]


@dataclass(frozen=True)
class Target:
    """`ours` is to be `ratio` times as good as `peer`, or without a peer to reach `ratio`."""

    ours: str
    peer: str | None
    ratio: float


@dataclass(frozen=True)
class Metric:
    unit: str
    read: Callable[[Figures], float]
    higher_is_better: bool = True


GFLOPS = Metric("Gflop/s", lambda figures: figures["gflops"])
SECONDS = Metric("seconds", lambda figures: figures["seconds"], higher_is_better=False)


@dataclass(frozen=True)
class Comparison:
    """Contenders that take turns on one problem. In a sweep, `x` is its place on the axis."""

    title: str
    contenders: Sequence[Contender]
    metric: Metric = GFLOPS
    targets: Sequence[Target] = field(default_factory=tuple)
    x: float | None = None
    besides: Sequence[tuple[Metric, Target]] = field(default_factory=tuple)
    """Targets in other metrics, for the same runs."""


@dataclass(frozen=True)
class Benchmark:
    """`comparisons(site, size)` says what to run. A sweep names its `axis`."""

    name: str
    summary: str
    size: int
    comparisons: Callable[[Site, int], Iterable[Comparison]]
    axis: str | None = None
