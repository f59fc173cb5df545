"""What factors, solvers and wave operators share: they are linear maps of vectors."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arrays import (
    AnyArray,
    DeviceArray,
    Operand,
    copy_on_device,
    empty,
    is_by_columns,
    operand,
    readable,
)
from ._team import Team


def operation_for(trans: str) -> int:
    """The number of the library's Op."""
    if trans not in ("N", "T", "H"):
        raise ValueError(f"trans must be 'N', 'T' or 'H', not {trans!r}")
    return "NTH".index(trans)


class LinearMap(ABC):
    """SciPy's solvers take it as a LinearOperator."""

    shape: tuple[int, int]
    dtype: np.dtype[Any]
    _team: Team

    @abstractmethod
    def matvec(self, x: AnyArray) -> Any:
        """Applies the map to a vector, or to each column of a matrix."""

    @abstractmethod
    def rmatvec(self, x: AnyArray) -> Any:
        """Applies the conjugate transpose."""

    def __matmul__(self, x: AnyArray) -> Any:
        return self.matvec(x)

    def as_linear_operator(self) -> Any:
        """A scipy.sparse.linalg.LinearOperator, which also maps all columns of a matrix at once."""
        return importlib.import_module("scipy.sparse.linalg").LinearOperator(
            self.shape, self.matvec, self.rmatvec, self.matvec, self.dtype, self.rmatvec
        )

    def _vectors(self, value: AnyArray, name: str) -> Operand:
        array = operand(value, name)
        if array.ndim not in (1, 2) or array.shape[0] != self.shape[1]:
            raise ValueError(
                f"{name} must be a vector or matrix of {self.shape[1]} rows, "
                f"not of the shape {array.shape}"
            )
        return array

    def _map(
        self,
        value: AnyArray,
        name: str,
        work: Callable[[Operand, Operand], None],
        by_columns: bool = True,
    ) -> Any:
        """Has `work` fill a result from the vectors. A real map takes complex ones as their real
        parts, followed by their imaginary parts."""
        with self._team.agreeing() as arguments:
            arguments[name] = x = self._vectors(value, name)
            shape, given_by_columns, splits = x.shape, is_by_columns(x), False
            if isinstance(x, np.ndarray) and x.dtype.kind == "c" and self.dtype.kind == "f":
                x, splits = np.column_stack([x.real, x.imag]), True
            x = readable(x, self.dtype, name, by_columns)
            y = empty(x.shape, self.dtype, isinstance(x, DeviceArray), is_by_columns(x))
        if 0 not in x.shape:
            work(x, y)
        if splits and isinstance(y, np.ndarray):
            real, imaginary = np.hsplit(y, 2)
            return (real + 1j * imaginary).reshape(shape)
        if isinstance(y, DeviceArray) and is_by_columns(y) and not given_by_columns:
            return copy_on_device(y, by_columns=False)
        return y
