"""Times one call from Python, after a small one, as perf/peers/calls.cpp does from C++."""

from __future__ import annotations

import json
import resource
import sys
import time
from typing import Callable, Literal

import numpy as np

import lytikos

Call = Callable[[], bool]


def lu_call(n: int, order: Literal["C", "F"]) -> Call:
    a = np.empty((n, n), order=order)
    np.random.default_rng(0).random(out=a)
    a -= 0.5
    return lambda: bool(abs(abs(lytikos.lu(a).solve(a[:, 0])).sum() - 1) < 1e-8)


def wave_call(n: int, order: Literal["C", "F"]) -> Call:
    i, _, k = np.indices((n, n, n), sparse=True)
    speeds = np.empty((n, n, n), order=order)
    speeds[:] = np.where(4 * k > 2 * n + i, 2, 1)
    return lambda: bool(
        lytikos.Helmholtz(speeds, spacing=0.1, frequency=1).solve([0.5] * 3)[5, 5, 5]
    )


def peak_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main(name: str, size: str, order: str) -> None:
    prepare = {"lu": lu_call, "helmholtz": wave_call}[name]
    prepare(8, "C")()
    call = prepare(int(size), "F" if order == "F" else "C")
    before, start = peak_bytes(), time.perf_counter()
    status = "ok" if call() else "inaccurate"
    seconds = time.perf_counter() - start
    print(json.dumps({"status": status, "seconds": seconds, "added_bytes": peak_bytes() - before}))


if __name__ == "__main__":
    main(*sys.argv[1:])
