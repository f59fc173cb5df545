"""LU and Cholesky beside GEMM, ScaLAPACK, netlib HPL, LAPACK and cuSOLVER."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from .hpl import netlib_hpl
from .model import SECONDS, Benchmark, Comparison, Contender, Metric, Target
from .site import Build, Site

SOLVERS = ("lu", "cholesky")
OURS = "Lytikos"
GEMM = "GEMM (the limit)"
MATRICES = Metric(
    "matrices",
    lambda figures: figures["peak_host_bytes"] / (8 * figures["n"] ** 2),
    higher_is_better=False,
)


def grids(ranks: int) -> list[tuple[int, int]]:
    """The shapes that are near enough to square to be the best."""
    shapes = [(rows, ranks // rows) for rows in range(1, ranks + 1) if ranks % rows == 0]
    return [shape for shape in shapes if max(shape) <= 4 * min(shape)] or shapes


def triangles(solver: str) -> list[str]:
    return ["--triangle=lower", "--triangle=upper"] if solver == "cholesky" else [""]


def gemm(
    site: Site, build: Build | None, n: int, ranks: int = 1, threads: int = 1, scalar: str = "d"
) -> Contender:
    widths = (1024, 2048) if build is site.for_device else (256, 512)
    variants = [f"--width={width}" for width in widths]
    command = f"peer-gemm {scalar} --n={n}"
    return Contender(GEMM, site.settings(build, command, ranks, threads, variants))


def scalapack(site: Site, solver: str, n: int, ranks: int, flags: str = "") -> Contender:
    variants = [
        f"--rows={rows} --block={block} {triangle}".strip()
        for rows, _ in grids(ranks)
        for block in (64, 96, 128, 192, 256)
        for triangle in triangles(solver)
    ]
    command = f"peer-scalapack {solver} --n={n} {flags}"
    return Contender("ScaLAPACK", site.settings(site.for_ranks, command, ranks, 1, variants))


def on_ranks(site: Site, arguments: str, ranks: int, name: str = OURS) -> Contender:
    return Contender(name, site.settings(site.for_ranks, f"lytikos {arguments}", ranks))


def on_device(site: Site, name: str, command: str, variants: Sequence[str] = ("",)) -> Contender:
    return Contender(name, site.settings(site.for_device, command, 1, site.cores, variants))


def as_ranks(solver: str, site: Site, n: int) -> list[Comparison]:
    ranks = site.cores
    contenders = [
        gemm(site, site.for_ranks, n, ranks),
        on_ranks(site, f"{solver} --n={n}", ranks),
        scalapack(site, solver, n, ranks),
    ]
    targets = [Target(OURS, "ScaLAPACK", 1.2)]
    if solver == "lu":
        contenders.append(netlib_hpl(site, n, grids(ranks)))
        targets += [Target(OURS, "netlib HPL", 1), Target(OURS, GEMM, 0.92)]
    else:
        targets.append(Target(OURS, GEMM, 0.93))
    return [Comparison(f"{solver}, n = {n}, {ranks} ranks", contenders, targets=targets)]


def preloaded(site: Site, n: int) -> list[Comparison]:
    """Each usual size of the program's blocks is a comparison."""

    def at(block: int) -> Comparison:
        build, command = site.for_ranks, f"peer-scalapack lu --n={n} --block={block}"
        ours = site.settings(build, command, site.cores, preload="liblytikos_scalapack.so")
        contenders = [
            Contender(OURS, ours),
            Contender("ScaLAPACK", site.settings(build, command, site.cores)),
        ]
        title = f"pdgesv, n = {n}, blocks of {block}, {site.cores} ranks"
        return Comparison(title, contenders, targets=[Target(OURS, "ScaLAPACK", 1.15)])

    return [at(block) for block in (32, 64, 128, 256)]


def as_threads(solver: str, site: Site, n: int) -> list[Comparison]:
    build, threads = site.for_threads, site.cores
    peer = site.settings(build, f"peer-lapack {solver} --n={n}", 1, threads, triangles(solver))
    contenders = [
        gemm(site, build, n, 1, threads),
        Contender(OURS, site.settings(build, f"lytikos {solver} --n={n}", 1, threads)),
        Contender("LAPACK", peer),
    ]
    title = f"{solver}, n = {n}, {threads} threads"
    return [Comparison(title, contenders, targets=[Target(OURS, "LAPACK", 1)])]


def near_the_limit(scalar: str, site: Site, n: int) -> list[Comparison]:
    ours = [
        on_ranks(site, f"{solver} --n={n} --scalar={scalar}", site.cores, f"{OURS} {solver}")
        for solver in SOLVERS
    ]
    return [
        Comparison(
            f"scalar {scalar}, n = {n}, {site.cores} ranks",
            [gemm(site, site.for_ranks, n, site.cores, scalar=scalar), *ours],
            targets=[Target(each.name, GEMM, 0.87) for each in ours],
        )
    ]


def mixed_precision(device: bool, site: Site, n: int) -> list[Comparison]:
    def contender(solver: str, precision: str) -> Contender:
        name, arguments = f"{OURS} {precision}", f"{solver} --n={n} --precision={precision}"
        if device:
            return on_device(site, name, f"lytikos {arguments}")
        return on_ranks(site, arguments, site.cores, name)

    return [
        Comparison(
            f"{solver}, n = {n}, " + ("one GPU" if device else f"{site.cores} ranks"),
            [contender(solver, "full"), contender(solver, "mixed")],
            targets=[Target(f"{OURS} mixed", f"{OURS} full", 2 if device else 1.7)],
        )
        for solver in SOLVERS
    ]


def indefinite(site: Site, n: int) -> list[Comparison]:
    ours = [on_ranks(site, f"{each} --n={n}", site.cores, each) for each in ("ldlt", "lu")]
    return [Comparison(f"n = {n}, {site.cores} ranks", ours, SECONDS, [Target("ldlt", "lu", 1.6)])]


def peak_memory(site: Site, n: int) -> list[Comparison]:
    ours = [on_ranks(site, f"{each} --n={n}", site.cores, f"{OURS} {each}") for each in SOLVERS]
    targets = [Target(each.name, None, 1.25) for each in ours]
    return [Comparison(f"peak memory, n = {n}, {site.cores} ranks", ours, MATRICES, targets)]


def sixteen_cores(site: Site, n: int) -> list[Comparison]:
    if site.cores < 16:
        print("  unmeasured: it needs --cores=16")
        return []
    return [
        Comparison(
            f"{solver}, n = {n}, 16 ranks",
            [
                gemm(site, site.for_ranks, n, 16),
                on_ranks(site, f"{solver} --n={n} --grid=4x4", 16),
                scalapack(site, solver, n, 16),
            ],
            targets=[Target(OURS, "ScaLAPACK", 1.3)],
        )
        for solver in SOLVERS
    ]


def one_gpu(solver: str, site: Site, n: int) -> list[Comparison]:
    contenders = [
        gemm(site, site.for_device, n),
        on_device(site, OURS, f"lytikos {solver} --n={n}"),
        on_device(site, f"{OURS}, tuned", f"lytikos {solver} --n={n} {site.tuned_device}"),
        on_device(site, "cuSOLVER", f"peer-cusolver {solver} --n={n}", triangles(solver)),
    ]
    targets = [Target(OURS, "cuSOLVER", 1), Target(f"{OURS}, tuned", "cuSOLVER", 1.1)]
    return [Comparison(f"{solver}, n = {n}, one GPU", contenders, targets=targets)]


def gpu_sizes(kind: str, site: Site, largest: int) -> list[Comparison]:
    """The CPU's line shows from which size on the GPU pays."""

    def at(n: int) -> Comparison:
        ours = f"peer-library {kind} --n={n}"
        on_cpu = f"lytikos {kind} --n={n}"
        if kind == "gemm":
            ours = on_cpu = f"peer-gemm d --n={n} --width={n}"
        contenders = [
            on_device(site, "GPU, data resident", ours),
            on_device(site, "GPU, copies counted", ours + " --copies"),
        ]
        if n <= largest // 4:  # beyond, the CPU is slow and its rate is flat
            settings = site.settings(site.for_ranks, on_cpu, site.cores)
            contenders.append(Contender(f"{site.cores} cores", settings))
        return Comparison(f"{kind}, n = {n}", contenders, x=n)

    if site.for_device is None:
        print("  unmeasured: it needs a GPU build")
        return []
    return [at(n) for n in sorted({max(1, largest >> halvings) for halvings in range(7)})]


BENCHMARKS = [
    Benchmark("ldlt", "The symmetric indefinite solver beside LU", 8000, indefinite),
    *(
        Benchmark(f"{solver}-{name}", summary, size, partial(comparisons, solver))
        for name, summary, size, comparisons in [
            ("ranks", "A rank for each core", 8000, as_ranks),
            ("threads", "One OpenMP rank, beside LAPACK", 8000, as_threads),
            ("gpu", "One GPU, beside cuSOLVER", 32768, one_gpu),
        ]
        for solver in SOLVERS
    ),
    Benchmark("preload", "One pdgesv program, with and without ours", 8000, preloaded),
    Benchmark("limit-real", "The share of GEMM's rate", 16000, partial(near_the_limit, "d")),
    Benchmark("limit-complex", "The same in complex double", 10000, partial(near_the_limit, "z")),
    Benchmark(
        "mixed-ranks", "Mixed precision, beside double", 12000, partial(mixed_precision, False)
    ),
    Benchmark("mixed-gpu", "The same on one GPU", 32768, partial(mixed_precision, True)),
    Benchmark("dense-memory", "Peak memory, summed over ranks", 16000, peak_memory),
    Benchmark("dense-16-cores", "A 4x4 grid, beside ScaLAPACK", 24000, sixteen_cores),
    *(
        Benchmark(
            f"{kind}-sizes-gpu", "With and without copies", 32768, partial(gpu_sizes, kind), "n"
        )
        for kind in ("gemm", *SOLVERS)
    ),
]
