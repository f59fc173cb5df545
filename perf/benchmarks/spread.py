"""Python's distributed inverse and its stacks of small matrices: inverse|stack|numpy SIZE."""

from __future__ import annotations

import importlib
import json
import resource
import sys
import timeit
from typing import Any

import numpy as np

import lytikos


def invert(n: int) -> None:
    """Gives what the busiest rank adds to its peak, over its share of one matrix."""
    comm = importlib.import_module("mpi4py.MPI").COMM_WORLD

    def inverse_of(order: int) -> Any:
        i = np.arange(order)
        a = lytikos.from_function(
            lambda rows, columns: 1.0 + np.minimum.outer(i[rows], i[columns]),
            (order, order),
            comm=comm,
        )
        return lytikos.lu(a, overwrite=True).inverse(overwrite=True)

    inverse_of(300)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    inverse = inverse_of(n)
    added = 1024 * (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
    shares = max(comm.allgather(added)) / (8 * n * n / comm.size)
    rows = inverse.own_rows()
    if comm.rank == 0:
        print(
            json.dumps(
                {"status": "ok" if abs(rows[1, 1] - 2) < 1e-6 else "inaccurate", "shares": shares}
            )
        )


def solve_stack(solver: str, count: int) -> None:
    random = np.random.default_rng(0)
    a, b = random.normal(size=(count, 8, 8)), random.normal(size=(count, 8, 1))

    def solve() -> Any:
        return np.linalg.solve(a, b) if solver == "numpy" else lytikos.lu(a).solve(b)

    status = "ok" if abs(a @ solve() - b).max() < 1e-8 else "inaccurate"
    print(json.dumps({"status": status, "seconds": min(timeit.repeat(solve, number=1, repeat=20))}))


if __name__ == "__main__":
    if sys.argv[1] == "inverse":
        invert(int(sys.argv[2]))
    else:
        solve_stack(sys.argv[1], int(sys.argv[2]))
