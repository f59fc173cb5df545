"""Optical diffraction tomography of a cell in water, in micrometres.

It makes data on a fine grid, and recovers the indices on a coarse one. Its arguments go on to
`lytikos invert`.
"""

import shlex
import subprocess
import sys

import numpy as np
from numpy.typing import NDArray

WATER, HALF_SIDE = 1.333, 2.0
# The centre, the half axes and the index of the cytoplasm, the nucleus, a nucleolus and a droplet.
PARTS = [
    ((0, 0, 0), (1.6, 1.4, 1.25), 1.40),
    ((0.35, 0, 0.1), (0.8, 0.7, 0.65), 1.36),
    ((0.45, 0, 0.15), (0.3, 0.3, 0.3), 1.44),
    ((-0.95, 0, -0.3), (0.28, 0.28, 0.28), 1.47),
]


def grid(nodes: int) -> NDArray[np.float64]:
    side = np.linspace(-HALF_SIDE, HALF_SIDE, nodes)
    return np.stack(np.meshgrid(side, side, side, indexing="ij"), axis=-1)


def lytikos(command: str, name: str, indices: NDArray[np.float64]) -> None:
    np.save(name, indices)
    command += (
        f" --index={name} --spacing={2 * HALF_SIDE / (len(indices) - 1)} --wavelength=0.85"
        f" --origin={-HALF_SIDE},{-HALF_SIDE},{-HALF_SIDE}"
        " --plane-waves=directions.txt --receivers=detectors.txt"
    )
    print("lytikos", command, flush=True)
    subprocess.run(["mpirun", "-np", "2", "lytikos", *shlex.split(command)], check=True)


# Light comes along the axes and the diagonals, and the scattered field is known on a cube around.
directions = grid(3).reshape(-1, 3) / HALF_SIDE
np.savetxt("directions.txt", directions[np.isin(abs(directions).sum(axis=1), (1, 3))])
points = grid(15).reshape(-1, 3)
np.savetxt("detectors.txt", 0.9 * points[abs(points).max(axis=1) == HALF_SIDE])

fine = grid(64)
cell = np.full(fine.shape[:3], WATER)
for centre, half_axes, index in PARTS:
    cell[np.linalg.norm((fine - centre) / half_axes, axis=-1) < 1] = index
lytikos("helmholtz --receiver-output=observed.csv", "true.npy", cell)

lytikos(
    f"invert --observed=observed.csv --bounds={WATER},1.6 --output=cell.npy --plot=cell.png "
    + shlex.join(sys.argv[1:]),
    "water.npy",
    np.full((37, 37, 37), WATER),
)
