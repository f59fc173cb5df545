"""The machine at hand: its builds, its cores, and how programs are launched on it."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Callable

Figures = dict[str, Any]

OPEN_MPI_LAUNCHER = "mpirun -np {ranks} --map-by slot:PE={threads} --bind-to core"
DEVICES = ("Cuda", "HIP", "SYCL")


class RunError(Exception):
    """A program failed, or its answer failed its check."""


@dataclass(frozen=True)
class Build:
    folder: Path
    info: Figures

    def program(self, name: str) -> Path | None:
        path = self.folder / "bin" / name
        return path if path.exists() else None


class Site:
    def __init__(self, folders: Sequence[Path], launcher: str, cores: int, ranks: int) -> None:
        self.launcher = launcher
        self.cores = cores
        """The cores of the fixed-size comparisons."""
        self.ranks = ranks
        """The most ranks of a scaling sweep."""
        self.builds = [
            Build(folder.resolve(), self.run([str(folder / "bin/lytikos"), "info", "--json"]))
            for folder in folders
        ]

    def build(self, *backends: str) -> Build | None:
        """The first build of the first of these backends that has one."""
        found = (
            build for name in backends for build in self.builds if build.info["backend"] == name
        )
        return next(found, None)

    @property
    def for_ranks(self) -> Build | None:
        """The build that runs a rank on each core."""
        return self.build("Serial", "OpenMP")

    @property
    def for_threads(self) -> Build | None:
        return self.build("OpenMP")

    @property
    def for_device(self) -> Build | None:
        return self.build(*DEVICES)

    @cached_property
    def tuned_device(self) -> str:
        """The option that gives the device's build its tuned settings. Asking first tunes it."""
        if self.for_device is None:
            return ""
        file = self.for_device.folder / "machine.yaml"
        tune = [str(self.for_device.program("lytikos")), "tune", f"--output={file}", "--json"]
        self.run([*tune, "--seconds=120"], 1, self.cores)
        return f"--machine={file}"

    def rank_counts(self) -> list[int]:
        """1, 2, 4 and so on, and then the most."""
        return sorted({2**k for k in range(self.ranks.bit_length())} | {self.ranks})

    def start(
        self, command: Sequence[str], ranks: int, threads: int, folder: Path | None = None
    ) -> subprocess.Popen[str]:
        launcher = shlex.split(self.launcher.format(ranks=ranks, threads=threads))
        variables = {"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": str(threads)}
        binding = {"OMP_PROC_BIND": "close", "OMP_PLACES": "cores"} if threads > 1 else {}
        return subprocess.Popen(
            [*launcher, *command],
            cwd=folder,
            env={**binding, **os.environ, **variables},
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(
        self, command: Sequence[str], ranks: int = 1, threads: int = 1, status: str = "ok"
    ) -> Figures:
        """Runs a program that prints one JSON object, whose status must be `status`.

        The object gains `process_seconds`, from the launch to the exit.
        """
        begin = time.perf_counter()
        process = self.start(command, ranks, threads)
        output, errors = process.communicate()
        try:
            figures: Figures = json.loads(output)
        except json.JSONDecodeError:
            figures = {}
        if figures.get("status") != status:
            raise RunError(f"{shlex.join(command)} on {ranks} ranks:\n{output}{errors}")
        return {**figures, "process_seconds": time.perf_counter() - begin}

    def settings(
        self,
        build: Build | None,
        command: str,
        ranks: int = 1,
        threads: int = 1,
        variants: Sequence[str] = ("",),
        status: str = "ok",
        preload: str = "",
    ) -> dict[str, Callable[[], Figures]]:
        """A contender's settings: `command --json`, from the build's bin, with each variant added.

        There are none if the build, its program, or the library of its to `preload` is missing.
        """
        name, *arguments = shlex.split(command)
        program = build.program(name) if build else None
        if build is None or program is None:
            return {}
        words = [str(program), *arguments, "--json"]
        if preload:
            library = build.folder / "lib" / preload
            if not library.exists():
                return {}
            words = ["env", f"LD_PRELOAD={library}", *words]
        return {
            variant: partial(self.run, words + variant.split(), ranks, threads, status)
            for variant in variants
        }
