"""Stacks of small matrices."""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import AnyArray, on_host, scalar_for
from ._errors import NotFiniteError
from ._linear import operation_for
from ._team import alone


class FactorStack:
    """What `lu` and `cholesky` return for an array of the shape (..., n, n). One thread takes each
    matrix, so this suits orders up to about 100."""

    def __init__(self, a: NDArray[Any], kind: int, lower: bool) -> None:
        if a.shape[-1] != a.shape[-2]:
            raise ValueError(f"a must be a stack of square matrices, not of the shape {a.shape}")
        alone()
        self.shape, self.dtype = a.shape, scalar_for(a.dtype)
        entries = np.require(a, self.dtype, ["C", "A"]).reshape(-1)
        self._batch = _core.Batch(kind, a.shape[-1], math.prod(a.shape[:-2]), entries, lower)

    def solve(self, b: AnyArray, trans: Literal["N", "T", "H"] = "N") -> Any:
        """Solves with each matrix. As in numpy.linalg.solve, `b` is one vector for all, or has a
        shape that broadcasts to (..., n, k). For a stack of vectors, pass b[..., None]."""
        given, op, rows = on_host(b, "b"), operation_for(trans), self.shape[:-1]
        if given.dtype.kind == "c" and self.dtype.kind == "f":
            return self.solve(given.real, trans) + 1j * self.solve(given.imag, trans)
        sides = given[:, None] if given.ndim == 1 else given
        try:
            if sides.ndim < 2 or sides.shape[-2] != rows[-1]:
                raise ValueError
            x = np.array(np.broadcast_to(sides, (*rows, sides.shape[-1])), self.dtype, order="C")
        except ValueError:
            raise ValueError(
                f"b must be a vector of {rows[-1]} entries, or broadcast to {rows} and a number of "
                f"columns, not of the shape {given.shape}; for stacked vectors, pass b[..., None]"
            ) from None
        self._batch.solve(x.reshape(-1), x.shape[-1], op)
        if not np.isfinite(x).all():
            raise NotFiniteError("a right-hand side or its solution holds a NaN or an infinity")
        return x[..., 0] if given.ndim == 1 else x

    def inverse(self) -> Any:
        """The inverse of each matrix."""
        return self.solve(np.eye(self.shape[-1], dtype=self.dtype))

    def log_determinant(self) -> NDArray[np.float64]:
        """log |det| of each matrix."""
        return np.reshape(self._batch.log_determinants(), self.shape[:-2])
