"""The 27-point stencil on model files, beside seven points, PETSc and WaveSim."""

from __future__ import annotations

import importlib.util
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import numpy as np

from . import bead, earth
from .helmholtz import CLASSIC, PER_UNKNOWN, STEP, solver, steps
from .model import Benchmark, Comparison, Contender, Metric, Target
from .site import Site

WITH_SETUP = Metric(
    "seconds with set-up", lambda run: run["seconds"] + run.get("setup_seconds", 0), False
)
ITERATIONS = Metric("iterations", lambda run: run["iterations"], higher_is_better=False)

# The quickest that a search found: BiCGSTAB, with an incomplete LU of the shifted matrix.
PETSC_SETUPS = {
    f"ILU({fill})": (
        f"--levels=1 --shift={shift}",
        f"-ksp_type bcgs -ksp_pc_side right -pc_type bjacobi -sub_pc_factor_levels {fill}",
    )
    for fill, shift in ((0, 1.1), (1, 0.7), (2, 0.45))
}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        yield Path(folder).resolve()


def cube(folder: Path, model: earth.Earth, wavelengths: float, points: int) -> str:
    """The subcommand and its options, for so many points per shortest wavelength."""
    nodes = round(wavelengths * points) + 1
    file = folder / f"{model.__name__}-{nodes}.npy"
    np.save(file, earth.sampled(model, [nodes] * 3))
    source = ",".join(str(share * wavelengths) for share in (0.37, 0.55, 0.1))
    return f"helmholtz --velocity={file} --spacing={1 / points} --frequency=1 --source={source}"


def time_to_field(site: Site, wavelengths: int) -> Iterator[Comparison]:
    for model in (earth.wedge, earth.salt):
        with scratch_folder() as folder:
            coarse, fine = (cube(folder, model, wavelengths, points) for points in (5, 10))
            setups = {
                name: run
                for name, (ours, theirs) in PETSC_SETUPS.items()
                for run in site.settings(
                    site.for_ranks, f"peer-petsc {coarse} {ours} '--petsc={theirs}'", site.cores
                ).values()
            }
            contenders = [
                solver(site, "Lytikos", f"lytikos {coarse} --accuracy=off"),
                solver(site, "seven points", f"lytikos {fine} --absorber=sponge {CLASSIC}"),
                Contender("PETSc", setups),
            ]
            targets = [Target("Lytikos", "seven points", 1), Target("Lytikos", "PETSc", 5)]
            yield Comparison(
                f"{model.__name__}, {wavelengths} wavelengths", contenders, WITH_SETUP, targets
            )


def compact_step(site: Site, n: int) -> Iterator[Comparison]:
    for build, ranks in ((site.for_ranks, site.cores), (site.for_device, 1)):
        for method in ("cocg", "bicg", "bicgstab") if build else ():
            contenders = [
                Contender(
                    f"{points} points",
                    steps(
                        site,
                        build,
                        "lytikos",
                        f"--n={n} --method={method} --stencil={points}",
                        ranks,
                    ),
                )
                for points in (27, 7)
            ]
            title = f"{method} at {n}³" + (" on a device" if build is site.for_device else "")
            yield Comparison(title, contenders, STEP, [Target("27 points", "7 points", 0.5)])


def weighted_step(site: Site, n: int) -> Iterator[Comparison]:
    """Seven points in a matched layer run the 27-point kernel, but with no weight for each cell."""
    for options in (
        "--method=bicgstab --preconditioner=multigrid",
        "--method=cocg --preconditioner=none",
    ):
        command = f"lytikos helmholtz --model=wedge --n={n} --absorber=pml {options}"
        command += " --tolerance=0 --max-iterations=20"
        contenders = [
            Contender(
                name,
                site.settings(
                    site.for_ranks, f"{command} {stencil}", site.cores, status="not-converged"
                ),
            )
            for name, stencil in (("cells", "--stencil=27"), ("no weights", "--stencil=7"))
        ]
        yield Comparison(
            f"{options} at {n}³", contenders, STEP, [Target("cells", "no weights", 1 / 1.3)]
        )


def growth(site: Site, wavelengths: int) -> Iterator[Comparison]:
    """With its layer, the larger cube has ten times the unknowns. One run gives all figures."""
    with scratch_folder() as folder:
        sides = {
            "usual": wavelengths,
            "ten times": round(10 ** (1 / 3) * (wavelengths + 4.2) - 4.6),
        }
        for model in (earth.wedge, earth.salt):
            contenders = [
                solver(site, name, f"lytikos {cube(folder, model, side, 5)} --accuracy=off")
                for name, side in sides.items()
            ]
            for each in contenders:
                each.settings.update({name: cache(run) for name, run in each.settings.items()})
            for metric in (ITERATIONS, WITH_SETUP, PER_UNKNOWN):
                yield Comparison(f"{model.__name__}, {metric.unit}", contenders, metric)


def memory(site: Site, n: int) -> Iterator[Comparison]:
    with scratch_folder() as folder:
        command = f"lytikos {cube(folder, earth.wedge, (n - 21) / 5, 5)} --max-iterations=3"
        runs = site.settings(site.for_ranks, command, site.cores, status="not-converged")
        yield Comparison(
            f"wedge at about {n}³",
            [Contender("Lytikos", runs)],
            PER_UNKNOWN,
            [Target("Lytikos", None, 220)],
        )


def against_wavesim(site: Site, points: int) -> Iterator[Comparison]:
    with scratch_folder() as folder:
        np.save(folder / "n.npy", bead.indices(0.04))
        command = f"lytikos helmholtz --index={folder}/n.npy --spacing=0.04 --ppw={points}"
        ours = solver(
            site, "Lytikos", f"{command} --wavelength={bead.WAVELENGTH} --plane-wave=0,0,1"
        )
        theirs = partial(site.run, [sys.executable, bead.__file__], 1, site.cores)
        wavesim = Contender("WaveSim", {"": theirs} if importlib.util.find_spec("wavesim") else {})
        yield Comparison(
            "a bead of 3 µm", [ours, wavesim], WITH_SETUP, [Target("Lytikos", "WaveSim", 5)]
        )


BENCHMARKS = [
    Benchmark("waves-answer", "the time to 1e-6 at 5 points per wavelength", 12, time_to_field),
    Benchmark("waves-step", "a step with 27 points beside one with 7", 160, compact_step),
    Benchmark("waves-cells", "what the weights of the cells add to a step", 160, weighted_step),
    Benchmark("waves-memory", "the default solver's peak memory", 256, memory),
    Benchmark("waves-growth", "iterations, time and memory at ten times the unknowns", 12, growth),
    Benchmark("waves-bead", "scattering by a sphere, beside WaveSim", 5, against_wavesim),
]
