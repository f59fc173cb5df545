"""Waveform inversion of folded and faulted beds under water, in metres and seconds.

It makes data on a fine grid, and recovers the speeds on a coarse one. Its arguments go on to
`lytikos invert`.
"""

import shlex
import subprocess
import sys

import numpy as np
from numpy.typing import NDArray

LENGTH, DEPTH, SEA_FLOOR = 5000, 1400, 150


def grid(spacing: float) -> NDArray[np.float64]:
    nodes = (round(LENGTH / spacing) + 1, round(DEPTH / spacing) + 1)
    return np.asarray(spacing * np.indices(nodes), np.float64)


def lytikos(command: str, name: str, spacing: float, below: NDArray[np.float64]) -> None:
    np.save(name, np.where(grid(spacing)[1] < SEA_FLOOR, 1500, below))
    command += (
        f" --velocity={name} --spacing={spacing} --frequency=2,3,4.5,6.5,9,12"
        " --sources=shots.txt --receivers=line.txt"
    )
    print("lytikos", command, flush=True)
    subprocess.run(["mpirun", "-np", "2", "lytikos", *shlex.split(command)], check=True)


np.savetxt("shots.txt", [(x, 30) for x in np.linspace(40, LENGTH - 40, 24)])
np.savetxt("line.txt", [(x, 50) for x in np.linspace(0, LENGTH, 101)])

x, z = grid(8)
throw = 170 * (x > 2200 + 0.7 * z)
bed = np.maximum(0, (z - SEA_FLOOR + 50 * np.sin(x / 600) - throw) // 190)
beds = 1750 + 210 * bed + 280 * (bed % 2)
lytikos("helmholtz --receiver-output=observed.csv", "true.npy", 8, beds)

x, z = grid(20)
np.save("water.npy", z < SEA_FLOOR)
lytikos(
    "invert --observed=observed.csv --bounds=1500,4000 --mask=water.npy --iterations=12 --band=2"
    " --output=fault.npy --plot=fault.png " + shlex.join(sys.argv[1:]),
    "start.npy",
    20,
    1700 + 1.1 * (z - SEA_FLOOR),
)
