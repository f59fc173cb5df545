"""Direct and Krylov solvers for SciPy's sparse matrices."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import AnyArray, DeviceArray, Operand, readable, scalar_for
from ._dense import Inertia
from ._distributed import DistributedMatrix, DistributedSparseMatrix
from ._errors import SingularError, SolveError
from ._linear import LinearMap, operation_for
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


def shape_and_scalar(a: Any) -> tuple[tuple[int, int], np.dtype[Any]]:
    if not hasattr(a, "tocoo") and not isinstance(a, DistributedSparseMatrix):
        raise TypeError(f"a must be a sparse matrix of SciPy, not {type(a).__name__}")
    if len(a.shape) != 2 or a.shape[0] != a.shape[1]:
        raise ValueError(f"a must be a square matrix, not of the shape {a.shape}")
    return (a.shape[0], a.shape[1]), np.result_type(scalar_for(a.dtype), np.float64)


def in_place(preconditioner: Any, dtype: np.dtype[Any]) -> Callable[[NDArray[Any], bool], None]:
    """The preconditioner as the library calls it, to overwrite the real parts of a vector."""
    apply = getattr(preconditioner, "matvec", getattr(preconditioner, "dot", preconditioner))
    if not callable(apply):
        raise TypeError(
            "the preconditioner must be 'jacobi', 'none', a SparseSolver, a matrix, "
            f"a LinearOperator or a function, not {type(preconditioner).__name__}"
        )

    def overwrite(parts: NDArray[Any], transposes: bool) -> None:
        x = parts.view(dtype)
        if not transposes:
            y = np.asarray(apply(x.copy()))
        elif hasattr(preconditioner, "rmatvec"):
            y = np.conj(preconditioner.rmatvec(x.conj()))
        elif hasattr(preconditioner, "T"):
            y = np.asarray(preconditioner.T @ x)
        else:
            raise TypeError(
                "BiCG, which also follows a breakdown of COCG, needs a preconditioner that has "
                "rmatvec; GMRES and BiCGSTAB do not"
            )
        if y.size != x.size:
            raise ValueError(f"the preconditioner must return {x.size} entries, not {y.size}")
        np.copyto(x, y.reshape(x.shape))

    return overwrite


class SparseSolver(LinearMap):
    """Solves with a square sparse matrix. As a LinearOperator it is the matrix's inverse.

    a: in any of SciPy's formats. It is copied, as float64 or complex128. A
        DistributedSparseMatrix brings its own ranks.
    method: "auto" factors the matrix, unless that does not fit or an iteration should be quicker.
        The iteration is COCG if a equals a.T, and otherwise BiCG. If it stalls, "auto" factors.
    preconditioner: also the SparseSolver of a nearby matrix, whose factor is then used, or a
        matrix, a LinearOperator or a function that approximates the inverse. "auto" then starts
        with GMRES.
    tolerance: for ‖b - a @ x‖ / ‖b‖ of an iteration. A factor always gives working precision.
    restart: the steps of GMRES between restarts.
    estimate_error: also solves each row beside its own size, and estimates the error of x by a
        second solve.
    ordering: of a factor: nested dissection by "metis", or minimum degree by "amd".
    precision: "mixed" factors in single precision, and refines to double.
    compression: a tolerance such as 1e-4 stores the factor's large blocks at low rank.
    comm: the ranks that share the work. Without it, this process does all.
    """

    def __init__(
        self,
        a: Any,
        *,
        method: Literal["auto", "direct", "bicg", "cocg", "bicgstab", "gmres"] = "auto",
        preconditioner: Any = "jacobi",
        tolerance: float = 1e-6,
        max_iterations: int = 20000,
        restart: int = 30,
        estimate_error: bool = True,
        ordering: Literal["auto", "metis", "amd"] = "auto",
        precision: Literal["full", "mixed"] = "full",
        compression: float = 0,
        comm: Comm | None = None,
    ) -> None:
        self._team = a._team if isinstance(a, DistributedSparseMatrix) else Team(comm)
        with self._team.agreeing() as arguments:
            self.shape, self.dtype = shape_and_scalar(a)
            entries = self._own_entries(a, arguments)
            nearby, self._preconditioner = None, preconditioner
            if isinstance(preconditioner, SparseSolver):
                if (preconditioner.shape, preconditioner.dtype) != (self.shape, self.dtype):
                    raise ValueError("the preconditioner must have the shape and the type of a")
                nearby = preconditioner._system
            is_own = nearby is None and not isinstance(preconditioner, str)
            self._function = in_place(preconditioner, self.dtype) if is_own else None
            arguments["preconditioner"] = type(preconditioner).__name__
        options = option_texts(
            {
                "method": method,
                "preconditioner": preconditioner if isinstance(preconditioner, str) else "none",
                "tolerance": tolerance,
                "max_iterations": max_iterations,
                "restart": restart,
                "estimate_error": bool(estimate_error),
                "ordering": ordering,
                "precision": precision,
                "compression": compression,
            }
        )
        system = _core.RealSystem if self.dtype.kind == "f" else _core.ComplexSystem
        self._system: _core.RealSystem = system(
            self._team.ranks, self.shape[0], *entries, options, nearby, self._function
        )
        #: One for each column of the last solve. A real matrix takes the real and imaginary parts
        #: of b as columns of their own.
        self.reports: list[KrylovReport] = []

    def refactor(self, a: Any) -> None:
        """Replaces the matrix. A factor keeps its analysis, unless the pattern has changed."""
        with self._team.agreeing() as arguments:
            shape, dtype = shape_and_scalar(a)
            if shape != self.shape:
                raise ValueError(f"a must have the shape {self.shape}, not {shape}")
            if not np.can_cast(dtype, self.dtype):
                raise TypeError("a must be real, as the first matrix was")
            entries = self._own_entries(a, arguments)
        self._system.refactor(*entries)

    def solve(self, b: Any, x0: Any = None, trans: Literal["N", "T", "H"] = "N") -> Any:
        """The x of a @ x = b, for a vector or for each column of a matrix. An iteration starts from
        `x0`. With `trans`, a factor solves with a.T or with a.conj().T.

        It raises SingularError, NotConvergedError or InaccurateError if there is no answer. The
        error's `solution` is then the last iterate, from which another solve can start.
        """
        with self._team.agreeing() as arguments:
            arguments["trans"] = op = operation_for(trans)
            arguments["the kinds of b and x0"] = isinstance(b, DistributedMatrix), x0 is None
        if isinstance(b, DistributedMatrix):
            return self._solve_distributed(b, x0, op)
        with self._team.agreeing() as arguments:
            arguments["x0"] = start = None if x0 is None else self._vectors(x0, "x0")
            if start is not None and start.shape != self._vectors(b, "b").shape:
                raise ValueError(f"x0 must have the shape of b, not {start.shape}")
        self.reports = []
        failures: list[SolveError] = []

        def work(b: Operand, x: Operand) -> None:
            _core.copy(alone(), self._start_for(x, start), x)
            try:
                self._system.solve(b, x, op)
            except SolveError as failure:
                failures.append(failure)
            self._take_reports()

        x = self._map(b, "b", work)
        if failures:
            failures[0].solution = x
            raise failures[0]
        return x

    def factorization(self) -> str:
        """Returns "cholesky", "ldlt", "ldlh" or "lu". It factors the matrix if that is not done."""
        return self._system.factor()[0]

    def inertia(self) -> Inertia:
        """Counts the eigenvalues by sign. It factors the matrix if that is not done."""
        counts = self._system.factor()[1]
        if counts is None and self.log_determinant() == -np.inf:
            raise SingularError("the matrix is singular by its pattern, and was not factored")
        if counts is None:
            raise ValueError(
                "the inertia needs a real symmetric or Hermitian matrix with sound pivots"
            )
        return Inertia(*counts)

    def log_determinant(self) -> float:
        """log |det a|, or NaN if that is unsure. It factors the matrix if that is not done."""
        return self._system.factor()[2]

    def matvec(self, x: AnyArray) -> Any:
        """solve(x)."""
        return self.solve(x)

    def rmatvec(self, x: AnyArray) -> Any:
        """solve(x, trans="H")."""
        return self.solve(x, trans="H")

    def _take_reports(self) -> None:
        self.reports = [
            KrylovReport(method, iterations, residual, np.array(history), *errors)
            for method, iterations, residual, history, *errors in self._system.reports()
        ]

    def _solve_distributed(self, b: DistributedMatrix, x0: Any, op: int) -> DistributedMatrix:
        with self._team.agreeing():
            if x0 is not None and (not isinstance(x0, DistributedMatrix) or x0.shape != b.shape):
                raise ValueError("x0 must be distributed as b is, and have its shape")
        given = b._copy_for(self._team, "b", self.shape[0], self.dtype)
        x = DistributedMatrix(self._team, b.shape, self.dtype, b.rows)
        if x0 is not None:
            x._matrix.assign(x0._copy_for(self._team, "x0", self.shape[0], self.dtype)._matrix)
        try:
            self._system.solve_matrix(given._matrix, x._matrix, op)
        except SolveError as failure:
            failure.solution = x
            raise
        finally:
            self._take_reports()
        return x

    def _own_entries(
        self, a: Any, arguments: dict[str, Any]
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """By rows, since ranks may hold the same entries in different orders."""
        ranks = self._team.ranks
        if isinstance(a, DistributedSparseMatrix):
            arguments["a"], part = a, a._part
            if a._team.ranks.size != ranks.size:
                raise ValueError("a must be on the ranks of the solver")
            rows, columns = (np.array(each, np.int64) for each in (part.row, part.col))
            return rows + a.rows.start, columns, np.ascontiguousarray(part.data, self.dtype)
        if ranks.size > 1:
            arguments["a"] = canonical_arrays(a)
        entries = a.tocoo()
        begin, end = (a.shape[0] * each // ranks.size for each in (ranks.rank, ranks.rank + 1))
        own = slice(None) if ranks.size == 1 else (begin <= entries.row) & (entries.row < end)
        rows, columns = (np.array(each[own], np.int64) for each in (entries.row, entries.col))
        return rows, columns, np.ascontiguousarray(entries.data[own], self.dtype)

    def _start_for(self, x: Operand, start: Operand | None) -> Operand:
        if start is None:
            return np.broadcast_to(np.zeros(1, self.dtype), x.shape)
        if start.shape != x.shape and not isinstance(start, DeviceArray):  # b was split
            start = np.column_stack([start.real, start.imag])
        return readable(start, self.dtype, "x0")
