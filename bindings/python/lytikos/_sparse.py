"""Krylov solvers for SciPy's sparse matrices."""

from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import AnyArray, DeviceArray, Operand, readable, scalar_for
from ._errors import SolveError
from ._linear import LinearMap
from ._team import Comm, Team, alone, option_texts


class KrylovReport(NamedTuple):
    """Of one right-hand side. Residuals are ‖b - a @ x‖ / ‖b‖."""

    method: str
    iterations: int
    residual: float
    history: NDArray[np.float64]
    #: The largest residual of a row over that row's terms. It is NaN without `estimate_error`.
    backward_error: float
    #: An estimate of the largest error of x over its largest entry. Likewise.
    error_estimate: float


def canonical_arrays(a: Any) -> list[NDArray[Any]]:
    """Arrays that are the same for equal sparse matrices, whatever their format."""
    rows = a.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return [rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data]


class SparseSolver(LinearMap):
    """Solves with a square sparse matrix. As a LinearOperator it is the matrix's inverse.

    a: in any of SciPy's formats. It is copied, as float64 or complex128.
    method: "auto" is COCG if a equals a.T, and otherwise BiCG.
    tolerance: for ‖b - a @ x‖ / ‖b‖.
    restart: the steps of GMRES between restarts.
    estimate_error: also solves each row beside its own size, and estimates the error of x by a
        second solve.
    comm: the ranks that share the work. Without it, this process does all.
    """

    def __init__(
        self,
        a: Any,
        *,
        method: Literal["auto", "bicg", "cocg", "bicgstab", "gmres"] = "auto",
        preconditioner: Literal["jacobi", "none"] = "jacobi",
        tolerance: float = 1e-6,
        max_iterations: int = 20000,
        restart: int = 30,
        estimate_error: bool = True,
        comm: Comm | None = None,
    ) -> None:
        self._team = Team(comm)
        ranks = self._team.ranks
        with self._team.agreeing() as arguments:
            if not hasattr(a, "tocoo"):
                raise TypeError(f"a must be a sparse matrix of SciPy, not {type(a).__name__}")
            if len(a.shape) != 2 or a.shape[0] != a.shape[1]:
                raise ValueError(f"a must be a square matrix, not of the shape {a.shape}")
            self.shape = a.shape
            self.dtype = np.result_type(scalar_for(a.dtype), np.float64)
            if ranks.size > 1:
                arguments["a"] = canonical_arrays(a)
            entries = a.tocoo()
            # By rows, since ranks may hold the same entries in different orders.
            begin, end = (a.shape[0] * each // ranks.size for each in (ranks.rank, ranks.rank + 1))
            own = slice(None) if ranks.size == 1 else (begin <= entries.row) & (entries.row < end)
            rows, columns = (np.array(each[own], np.int64) for each in (entries.row, entries.col))
            values = np.ascontiguousarray(entries.data[own], self.dtype)
        options = option_texts(
            {
                "method": method,
                "preconditioner": preconditioner,
                "tolerance": tolerance,
                "max_iterations": max_iterations,
                "restart": restart,
                "estimate_error": bool(estimate_error),
            }
        )
        system = _core.RealSystem if self.dtype.kind == "f" else _core.ComplexSystem
        self._system = system(ranks, self.shape[0], rows, columns, values, options)
        #: One for each column of the last solve. A real matrix takes the real and imaginary parts
        #: of b as columns of their own.
        self.reports: list[KrylovReport] = []

    def solve(self, b: AnyArray, x0: AnyArray | None = None) -> Any:
        """The x of a @ x = b, for a vector or for each column of a matrix, starting from `x0`.

        It raises NotConvergedError or InaccurateError if the tolerance is not met. The error's
        `solution` is then the last iterate, from which another solve can start.
        """
        with self._team.agreeing() as arguments:
            arguments["x0"] = start = None if x0 is None else self._vectors(x0, "x0")
            if start is not None and start.shape != self._vectors(b, "b").shape:
                raise ValueError(f"x0 must have the shape of b, not {start.shape}")
        self.reports = []
        failures: list[SolveError] = []

        def work(b: Operand, x: Operand) -> None:
            _core.copy(alone(), self._start_for(x, start), x)
            for column in range(x.shape[1] if x.ndim == 2 else 1):
                try:
                    method, iterations, residual, history, *errors = self._system.solve(
                        b, x, column
                    )
                    self.reports.append(
                        KrylovReport(method, iterations, residual, np.array(history), *errors)
                    )
                except SolveError as failure:
                    failures.append(failure)

        x = self._map(b, "b", work)
        if failures:
            failures[0].solution = x
            raise failures[0]
        return x

    def matvec(self, x: AnyArray) -> Any:
        """solve(x)."""
        return self.solve(x)

    def rmatvec(self, x: AnyArray) -> NoReturn:
        """It has none."""
        raise NotImplementedError("for the conjugate transpose, make a SparseSolver of a.conj().T")

    def _start_for(self, x: Operand, start: Operand | None) -> Operand:
        if start is None:
            return np.broadcast_to(np.zeros(1, self.dtype), x.shape)
        if start.shape != x.shape and not isinstance(start, DeviceArray):  # b was split
            start = np.column_stack([start.real, start.imag])
        return readable(start, self.dtype, "x0")
