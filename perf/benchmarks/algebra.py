"""Small systems beside LAPACK, inverses beside ScaLAPACK, and products beside GEMM."""

from __future__ import annotations

from .dense import GEMM, OURS, SOLVERS, gemm, scalapack
from .model import Benchmark, Comparison, Contender, Metric, Target
from .site import Site


def small_systems(site: Site, largest: int) -> list[Comparison]:
    def at(solver: str, phase: str, n: int) -> Comparison:
        command = f"peer-small {solver} --n={n}"
        peers = ["--by=lapack", *(["--by=lapack-upper"] if solver == "cholesky" else [])]
        contenders = [
            Contender(OURS, site.settings(site.for_ranks, command)),
            Contender("LAPACK", site.settings(site.for_ranks, command, variants=peers)),
        ]
        metric = Metric("microseconds", lambda figures: 1e6 * figures[f"{phase}_seconds"], False)
        target = Target(OURS, "LAPACK", 1 / (1.5 if n < 450 else 1.2))
        return Comparison(f"{solver}, {phase}, n = {n}", contenders, metric, [target])

    sizes = [n for n in (120, 450) if n < largest] + [largest]
    return [
        at(solver, phase, n) for n in sizes for solver in SOLVERS for phase in ("factor", "solve")
    ]


def inverses(site: Site, n: int) -> list[Comparison]:
    def of(solver: str) -> Comparison:
        ours = site.settings(site.for_ranks, f"peer-library {solver} --n={n} --inverse", site.cores)
        return Comparison(
            f"the inverse by {solver}, n = {n}, {site.cores} ranks",
            [
                gemm(site, site.for_ranks, n, site.cores),
                Contender(OURS, ours),
                scalapack(site, solver, n, site.cores, "--inverse"),
            ],
            targets=[Target(OURS, "ScaLAPACK", 1.2)],
        )

    return [of(solver) for solver in SOLVERS]


def product(site: Site, name: str, arguments: str) -> Contender:
    return Contender(name, site.settings(site.for_ranks, f"peer-product {arguments}", site.cores))


def products(site: Site, n: int) -> list[Comparison]:
    flags = {f"{OURS} A B": "", f"{OURS} Aᵀ B": "--transpose-a", f"{OURS} A Bᵀ": "--transpose-b"}
    ours = [product(site, name, f"d --n={n} {flag}") for name, flag in flags.items()]
    return [
        Comparison(
            f"products, n = {n}, {site.cores} ranks",
            [gemm(site, site.for_ranks, n, site.cores), *ours],
            targets=[Target(name, GEMM, 0.92) for name in flags],
        )
    ]


def three_products(site: Site, n: int) -> list[Comparison]:
    contenders = [
        product(site, "Four", f"z --n={n}"),
        product(site, "Three", f"z --n={n} --gemm3m"),
    ]
    return [Comparison(f"complex products, n = {n}, {site.cores} ranks", contenders)]


BENCHMARKS = [
    Benchmark("small", "Small systems on one rank, beside LAPACK", 1100, small_systems),
    Benchmark("inverse", "Inverses from factors, beside ScaLAPACK", 6000, inverses),
    Benchmark("product", "Distributed products, beside GEMM", 8000, products),
    Benchmark("product-3m", "Complex products from three real ones", 4000, three_products),
]
