"""Solves a symmetric system with MKL's PARDISO: MATRIX LIBRARY definite|indefinite."""

from __future__ import annotations

import ctypes
import json
import sys
import time
from typing import Any

import numpy as np
from scipy import sparse


def main(path: str, library: str, kind: str) -> None:
    matrix = sparse.load_npz(path).tocsr()
    n = matrix.shape[0]
    upper = sparse.triu(matrix, format="coo")
    # PARDISO needs each diagonal entry, even a zero.
    places = np.r_[upper.row, :n], np.r_[upper.col, :n]
    upper = sparse.csr_matrix((np.r_[upper.data, np.zeros(n)], places))
    b = matrix @ np.ones(n, matrix.dtype)
    x = np.zeros_like(b)
    mkl = ctypes.CDLL(library)
    handle, controls, error = np.zeros(64, np.int64), np.zeros(64, np.int32), np.zeros(1, np.int32)
    matrix_type = 6 if matrix.dtype.kind == "c" else 2 if kind == "definite" else -2

    def call(routine: Any, *arguments: Any) -> None:
        arrays = [
            np.array([each], np.int32) if isinstance(each, int) else each for each in arguments
        ]
        routine(*(ctypes.c_void_p(each.ctypes.data) for each in arrays))

    call(mkl.pardisoinit, handle, matrix_type, controls)
    controls[34] = 1  # indices count from 0
    seconds = []
    for phase in (11, 22, 33):
        start = time.perf_counter()
        system = n, upper.data, upper.indptr, upper.indices
        call(mkl.pardiso, handle, 1, 1, matrix_type, phase, *system, 0, 1, controls, 0, b, x, error)
        seconds.append(time.perf_counter() - start)
    residual = np.linalg.norm(b - matrix @ x) / np.linalg.norm(b)
    status = "ok" if error[0] == 0 and residual < 1e-9 else "inaccurate"
    phases = dict(zip(("analyse_seconds", "factor_seconds", "solve_seconds"), seconds))
    print(json.dumps({"status": status, "seconds": sum(seconds), "residual": residual, **phases}))


if __name__ == "__main__":
    main(*sys.argv[1:])
