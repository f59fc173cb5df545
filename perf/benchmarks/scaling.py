"""Strong and weak scaling of the three solvers, on the first build, with a core or GPU a rank."""

from __future__ import annotations

from functools import partial

from .dense import OURS, gemm
from .model import Benchmark, Comparison, Contender, Metric
from .site import Site

STEPS = 50


def dense_sweep(solver: str, weak: bool, site: Site, size: int) -> list[Comparison]:
    """Weak scaling keeps each rank's memory the same, as HPL's users do."""
    build = site.builds[0]

    def on(ranks: int) -> Comparison:
        n = round(size * ranks**0.5) if weak else size
        ours = Contender(OURS, site.settings(build, f"lytikos {solver} --n={n}", ranks))
        title = f"{solver}, n = {n}, {ranks} ranks"
        return Comparison(title, [gemm(site, build, n, ranks), ours], x=ranks)

    return [on(ranks) for ranks in site.rank_counts()]


def helmholtz_sweep(weak: bool, site: Site, size: int) -> list[Comparison]:
    """Weak scaling keeps the grid a cube, and each rank's unknowns the same."""

    def on(ranks: int) -> Comparison:
        n = round(size * ranks ** (1 / 3)) if weak else size
        command = (
            f"lytikos helmholtz --n={n} --stencil=7 --method=bicg --preconditioner=none"
            f" --tolerance=0 --max-iterations={STEPS}"
        )
        settings = site.settings(site.builds[0], command, ranks, status="not-converged")
        rate = Metric("million unknowns a second", lambda run: 1e-6 * STEPS * n**3 / run["seconds"])
        return Comparison(
            f"BiCG, n = {n}, {ranks} ranks", [Contender(OURS, settings)], rate, x=ranks
        )

    return [on(ranks) for ranks in site.rank_counts()]


BENCHMARKS = [
    Benchmark(f"{solver}-{name}", summary, size, sweep, "ranks")
    for name, summary, weak in [
        ("strong", "One problem on more and more ranks", False),
        ("weak", "A problem that grows with the ranks", True),
    ]
    for solver, size, sweep in [
        ("lu", 8000, partial(dense_sweep, "lu", weak)),
        ("cholesky", 8000, partial(dense_sweep, "cholesky", weak)),
        ("helmholtz", 160, partial(helmholtz_sweep, weak)),
    ]
]
