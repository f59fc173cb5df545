"""From public data to an image. LYTIKOS_PUBLIC_DATA names the folder that holds the files.

A benchmark whose file is missing measures nothing.
"""

from __future__ import annotations

import importlib.util
import io
import os
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Callable

import numpy as np
from numpy.typing import NDArray

from .model import Benchmark, Comparison, Contender, Metric, Target
from .site import Figures, Site
from .surveys import WHOLE
from .waves import scratch_folder

Floats = NDArray[np.float64]
DATA = Path(os.environ.get("LYTIKOS_PUBLIC_DATA", "/nonexistent"))


def has(file: str, *modules: str) -> bool:
    found = (DATA / file).exists() and all(map(importlib.util.find_spec, modules))
    if not found:
        print(f"  it needs {', '.join((file + ' in LYTIKOS_PUBLIC_DATA', *modules))}")
    return found


def judged(site: Site, name: str, command: str, judge: Callable[[Floats], Figures]) -> Contender:
    """`judge` gives further figures for the model that the command writes."""

    def run() -> Figures:
        with scratch_folder() as folder:
            words = f"lytikos {command} --output={folder}/found.npy"
            figures = site.settings(site.for_ranks, words, site.cores)[""]()
            further = judge(np.load(folder / "found.npy"))
            return figures | {key: float(value) for key, value in further.items()}

    return Contender(name, {"": run} if site.for_ranks else {})


def figure(key: str) -> Metric:
    return Metric(key, lambda run: run[key], higher_is_better=False)


def simulated_cell(site: Site, iterations: int) -> Iterator[Comparison]:
    if not has(name := "fdtd_2d_sino_A100_R13.zip"):
        return
    with zipfile.ZipFile(DATA / name) as archive, scratch_folder() as folder:
        real, imag, angles, phantom = (
            np.loadtxt(archive.open(f"fdtd_{part}.txt"))
            for part in ("real", "imag", "angles", "phantom")
        )
        np.save(folder / "fields.npy", real + 1j * imag)
        np.save(folder / "angles.npy", angles)
        command = (
            f"tomography --sinogram={folder}/fields.npy --angles={folder}/angles.npy"
            " --wavelength=13 --pixel=1 --medium=1.333 --distance=6.5"
        )

        def judge(index: Floats) -> Figures:
            return {"error": np.linalg.norm(index - phantom.T) / np.linalg.norm(phantom - 1.333)}

        yield Comparison(
            "ODTbrain's FDTD cell",
            [
                judged(site, "refined", f"{command} --iterations={iterations}", judge),
                judged(site, "Rytov", f"{command} --iterations=0", judge),
            ],
            figure("error"),
            [Target("refined", None, 0.10)],
            besides=[(WHOLE, Target("refined", None, 60))],
        )


def measured_cell(site: Site, iterations: int) -> Iterator[Comparison]:
    if not has(name := "qlsi_3d_hl60-cell_A140.tar.lzma", "h5py"):
        return
    import h5py

    with tarfile.open(DATA / name) as archive, scratch_folder() as folder:
        members = {each.name: archive.extractfile(each) for each in archive if each.isfile()}
        contents = {key: io.BytesIO(file.read()) for key, file in members.items() if file}
        with h5py.File(contents["series.h5"]) as series:
            views = [series[f"qpi_{n}"] for n in range(len(series))]
            fields = [
                each["amplitude/raw"][:] * np.exp(1j * each["phase/raw"][:]) for each in views
            ]
        np.save(folder / "fields.npy", fields)
        np.save(folder / "angles.npy", np.loadtxt(contents["angles.txt"]))
        command = (
            f"tomography --sinogram={folder}/fields.npy --angles={folder}/angles.npy --held-out=4"
            f" --wavelength=0.647 --pixel=0.139 --medium=1.335 --iterations={iterations}"
        )
        yield Comparison(
            "ODTbrain's HL60 cell",
            [judged(site, "refined", command, lambda _: {})],
            Metric("misfit over Rytov's", lambda run: run["misfit"] / run["rytov_misfit"], False),
            [Target("refined", None, 1)],
            besides=[(WHOLE, Target("refined", None, 1800))],
        )


def write_fresnel_survey(file: Path, folder: Path) -> None:
    """In millimetres and nanoseconds. The antennas stand on a circle, a degree apart."""
    view, receiver, frequency, *parts = np.loadtxt(file).T
    scattered = parts[0] - parts[2] - 1j * (parts[1] - parts[3])
    solves, solve = np.unique(np.column_stack([frequency, view]), axis=0, return_inverse=True)

    def on_circle(degrees: Floats) -> Floats:
        return np.column_stack([1670 * f(np.radians(degrees)) for f in (np.cos, np.sin)])

    sources = np.column_stack([on_circle(45 * (solves[:, 1] - 1)), solves[:, 0]])
    np.savetxt(folder / "sources.txt", sources, header="x z frequency")
    # The horn is no line source, so the field straight across calibrates each solve.
    across = (receiver - 1 - 45 * (view - 1)) % 360 == 180
    kr = 2 * np.pi * frequency[across] / 299.79 * 3340
    factors = np.empty(len(solves), complex)
    factors[solve.ravel()[across]] = (
        np.sqrt(1j / (8 * np.pi * kr)) * np.exp(1j * kr) / (parts[2] - 1j * parts[3])[across]
    )
    data = scattered * factors[solve.ravel()]
    rows = [solve.ravel(), receiver, frequency, *on_circle(receiver - 1).T, data.real, data.imag]
    np.savetxt(folder / "data.txt", np.transpose(rows))


def foam_and_plastic(site: Site, iterations: int) -> Iterator[Comparison]:
    if not has(name := "FoamDielExtTM.exp"):
        return
    x, z = 2.5 * np.indices((69, 69)) - 85

    def judge(speeds: Floats) -> Figures:
        """Takes the mean within 80% of each cylinder's radius."""
        permittivity = (299.79 / speeds) ** 2
        foam = permittivity[np.hypot(x, z) < 32].mean()
        plastic = permittivity[np.hypot(x + 55.5, z) < 12.4].mean()
        error = max(abs(foam / 1.45 - 1), abs(plastic / 3 - 1))
        return {"foam": foam, "plastic": plastic, "error": error}

    with scratch_folder() as folder:
        write_fresnel_survey(DATA / name, folder)
        np.save(folder / "air.npy", np.full(x.shape, 299.79))
        command = (
            f"invert --velocity={folder}/air.npy --spacing=2.5 --origin=-85,-85 --field=scattered"
            f" --sources={folder}/sources.txt --observed={folder}/data.txt --bounds=120,299.79"
            f" --iterations={iterations}"
        )
        yield Comparison(
            "Institut Fresnel's FoamDielExt",
            [judged(site, "Lytikos", command, judge)],
            figure("error"),
            [Target("Lytikos", None, 0.1)],
            besides=[(WHOLE, Target("Lytikos", None, 60))],
        )


def marmousi(site: Site, iterations: int) -> Iterator[Comparison]:
    if not has(name := "vp_marmousi_bi", "devito", "segyio", "scipy"):
        return
    folder = DATA / "marmousi-gathers"
    if not (folder / "noisy.sgy").exists():
        folder.mkdir(exist_ok=True)
        script = Path(__file__).with_name("marmousi.py")
        subprocess.run([sys.executable, "-P", script, DATA / name, folder], check=True)
    true = np.load(folder / "true.npy")
    command = (
        f"invert --velocity={folder}/start.npy --mask={folder}/water.npy --spacing=30"
        " --free-surface=zmin --frequency=3,4.5,6,7.5,9 --bounds=1400,5000"
        " --ppw=4 --band=1 --scalar=c"
        f" --iterations={iterations} --observed={folder}"
    )
    run = partial(judged, site, judge=lambda c: {"m/s RMS": np.sqrt(np.mean((c - true) ** 2))})
    yield Comparison(
        "Marmousi, from 382 m/s RMS off",
        [
            run("clean", f"{command}/gathers.sgy"),
            run("noisy, by Huber's misfit", f"{command}/noisy.sgy --misfit=huber"),
        ],
        figure("m/s RMS"),
        [Target("clean", None, 265), Target("noisy, by Huber's misfit", None, 275)],
        besides=[(WHOLE, Target("clean", None, 30))],
    )


BENCHMARKS = [
    Benchmark("public-cell-2d", "Tomography of a simulated cell", 80, simulated_cell),
    Benchmark("public-cell-3d", "Tomography of a measured cell", 12, measured_cell),
    Benchmark("public-fresnel", "Two cylinders from measured microwaves", 10, foam_and_plastic),
    Benchmark("public-marmousi", "Marmousi from shot gathers in time", 20, marmousi),
]
