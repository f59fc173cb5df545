"""Fails if an include runs upward through the layers, or reaches another layer's `src`."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

#: From the lowest. Any other folder, such as `drivers`, stands above all of these.
LAYERS = ["core", "comm", "dense", "sparse", "io"]
#: The folders of sparse/src from the lowest, each with the public headers that it implements.
SPARSE = {
    "kernels": "",
    "krylov": "krylov",
    "crs": "matrix jacobi",
    "direct": "direct_options direct_solver",
    "grid": "slabs",
    "waves": "helmholtz material medium models wave_model wavefield",
    "preconditioners": "multigrid separable",
    "solver": "cost settings solver sparse_solver strategy",
    "survey": "doubts misfit shots survey traces transducer",
    "inversion": "inversion tomography",
}
#: Tests may look inside, and a peer must do the same work as we do.
MAY_LOOK_INSIDE = ("tests/", "perf/peers/")


def height_of(path: str) -> tuple[int, int]:
    """Returns a file's layer, and its folder within `sparse`."""
    parts = Path(path).parts
    layer = LAYERS.index(parts[0]) if parts[0] in LAYERS else len(LAYERS)
    if parts[0] != "sparse":
        return layer, 0
    if parts[1] == "adapters":
        return layer, len(SPARSE)
    owners = {header: folder for folder, headers in SPARSE.items() for header in headers.split()}
    return layer, list(SPARSE).index(parts[2] if parts[1] == "src" else owners[Path(path).stem])


def faults_in(files: list[str]) -> Iterator[str]:
    public = {path.split("/include/")[1]: path for path in files if "/include/" in path}
    for path in files:
        for name in re.findall(r'^#\s*include [<"](.*)[>"]', Path(path).read_text(), re.MULTILINE):
            target = public.get(name, name)
            if target not in files:
                continue
            if height_of(target) > height_of(path):
                yield f"{path}: {name} lies above it"
            layer, folder = Path(target).parts[:2]
            is_inside = path.startswith((f"{layer}/src/", f"{layer}/adapters/", *MAY_LOOK_INSIDE))
            if layer in LAYERS and folder == "src" and not is_inside:
                yield f"{path}: {name} is private; what layers share is in {layer}/internal"


if __name__ == "__main__":
    command = ["git", "ls-files", "*.hpp", "*.cpp", "*.cu", "*.h", ":!tests/release"]
    sys.exit("\n".join(faults_in(subprocess.check_output(command, text=True).split())) or None)
