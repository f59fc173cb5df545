"""A 2D survey as a page of SciPy solves it: five points, a matched layer, and SuperLU."""

from __future__ import annotations

import json
import sys

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

BLOCK = 16
ORDERINGS = {
    "COLAMD": {},
    "MMD_AT_PLUS_A": {"diag_pivot_thresh": 0.01, "options": {"SymmetricMode": True}},
}


def second_difference(nodes: int, layer: int) -> sparse.spmatrix:
    places = np.arange(-0.5, nodes, 0.5)
    depth = np.maximum(0, np.maximum(layer - places, places - (nodes - 1 - layer))) / layer
    stretch = 1 + (3 + 4j) * depth**2
    first = sparse.diags([1, -1], [0, -1], (nodes + 1, nodes))
    return sparse.diags(1 / stretch[1::2]) @ first.T @ sparse.diags(1 / stretch[::2]) @ first


def main(folder: str, spacing: float, layer: int, ordering: str) -> None:
    speeds = np.pad(np.load(f"{folder}/c.npy").astype(float), layer, "edge")
    along_x, along_z = (second_difference(n, layer) for n in speeds.shape)
    mass = sparse.diags((2 * np.pi * spacing / speeds.ravel()) ** 2)
    matrix = (sparse.kronsum(along_z, along_x) - mass).tocsc()
    factor = splu(matrix, ordering, **ORDERINGS[ordering])
    sources, receivers = (
        (np.rint(np.loadtxt(f"{folder}/{name}.csv") / spacing).astype(int) + layer)
        @ [speeds.shape[1], 1]
        for name in ("sources", "receivers")
    )
    data = np.empty((len(receivers), len(sources)), complex)
    for first in range(0, len(sources), BLOCK):
        rows = sources[first : first + BLOCK]
        b = np.zeros((speeds.size, len(rows)), complex, "F")
        b[rows, range(len(rows))] = 1
        x = factor.solve(b)
        data[:, first : first + BLOCK] = x[receivers]
    np.save(f"{folder}/data.npy", data)
    residual = np.linalg.norm(b[:, -1] - matrix @ x[:, -1])
    print(json.dumps({"status": "ok" if residual < 1e-6 else "inaccurate", "residual": residual}))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
