"""Matrices that stay spread over their ranks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arrays import SCALARS, Operand, empty, operand, readable, scalar_for
from ._team import Comm, Team, alone


def even_share(count: int, team: Team) -> slice:
    rank, ranks = team.ranks.rank, team.ranks.size
    return slice(count * rank // ranks, count * (rank + 1) // ranks)


class DistributedMatrix:
    """A dense matrix or a vector of which each rank holds a part. All its calls are collective.

    `from_rows` and `from_function` make one. The solvers take it in place of an array, and then
    return results of this kind.
    """

    def __init__(
        self,
        team: Team,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        own: slice | None = None,
        held: _core.Matrix | None = None,
    ) -> None:
        self.shape, self.ndim, self.dtype = shape, len(shape), dtype
        #: The rows that `own_rows` gives on this rank.
        self.rows = own or even_share(shape[0], team)
        self._team = team
        self._held: _core.Matrix | None = held or _core.Matrix(
            team.ranks, shape[0], (*shape, 1)[1], SCALARS.index(dtype)
        )

    def __repr__(self) -> str:
        return f"<lytikos.DistributedMatrix {self.shape} {self.dtype}>"

    def own_rows(self, on_device: bool = False) -> Any:
        """A copy of the rows `self.rows`. They are those that this rank gave to `from_rows`, for
        the matrix or for the right-hand side. Otherwise they are an even share."""
        with self._team.agreeing():
            matrix = self._matrix
            shape = (self.rows.stop - self.rows.start, *self.shape[1:])
            rows = empty(shape, self.dtype, on_device, by_columns=True)
        matrix.move_rows(alone(), self.rows.start, rows, False)
        return rows

    def gather(self) -> NDArray[Any]:
        """The whole matrix, on every rank."""
        whole: NDArray[Any] = self._whole(on_device=False, by_columns=True)
        return whole

    @property
    def _matrix(self) -> _core.Matrix:
        if self._held is None:
            raise ValueError("the matrix was overwritten by its factor")
        return self._held

    def _whole(self, on_device: bool, by_columns: bool) -> Any:
        with self._team.agreeing():
            matrix, whole = self._matrix, empty(self.shape, self.dtype, on_device, by_columns)
        matrix.move_whole(whole, False)
        return whole

    def _copy_for(
        self, team: Team, name: str, rows: int, dtype: np.dtype[Any]
    ) -> "DistributedMatrix":
        """A copy in the layout of a solver."""
        with team.agreeing() as arguments:
            if self.shape[0] != rows:
                raise ValueError(f"{name} must have {rows} rows, not the shape {self.shape}")
            if self.dtype != dtype:
                raise TypeError(f"{name} is distributed, so it must be {dtype}, not {self.dtype}")
            arguments[name], matrix = self, self._matrix
        copy = DistributedMatrix(team, self.shape, dtype, self.rows)
        copy._matrix.assign(matrix)
        return copy


class DistributedSparseMatrix:
    """A sparse matrix of which each rank holds consecutive rows. `SparseSolver` takes it."""

    def __init__(
        self, team: Team, shape: tuple[int, ...], dtype: np.dtype[Any], own: slice, part: Any
    ) -> None:
        self.shape, self.dtype, self.rows = shape, dtype, own
        self._team, self._part = team, part

    def __repr__(self) -> str:
        return f"<lytikos.DistributedSparseMatrix {self.shape} {self.dtype}>"


def from_rows(rows: Any, *, comm: Comm | None = None) -> Any:
    """Stacks the rows that the ranks give, in the order of the ranks. A rank may give none.

    `rows` is a dense matrix or a vector, which is copied and gives a DistributedMatrix. A sparse
    matrix of SciPy, with all columns, gives a DistributedSparseMatrix.
    """
    return stacked(rows, Team(comm))


def stacked(rows: Any, team: Team) -> Any:
    with team.agreeing() as arguments:
        arguments["the kind of the rows"] = is_sparse = hasattr(rows, "tocoo")
        part = rows.tocoo(copy=True) if is_sparse else operand(rows, "rows")
        if part.ndim not in (1, 2):
            raise ValueError(f"rows must be a vector or a matrix, not of the shape {part.shape}")
        arguments["the number of columns"] = part.shape[1:]
        scalar = scalar_for(part.dtype)
    counts, scalars = zip(*team.gather((part.shape[0], scalar)), strict=True)
    first = sum(counts[: team.ranks.rank])
    own, shape = slice(first, first + part.shape[0]), (sum(counts), *part.shape[1:])
    dtype = np.result_type(
        *([each for count, each in zip(counts, scalars, strict=True) if count] or scalars)
    )
    if is_sparse:
        return DistributedSparseMatrix(team, shape, dtype, own, part)
    with team.agreeing():
        part = readable(part, dtype, "rows") if part.shape[0] else np.empty(part.shape, dtype)
    matrix = DistributedMatrix(team, shape, dtype, own)
    matrix._matrix.move_rows(alone(), first, part, True)
    return matrix


def from_function(
    entries: Callable[[slice, slice], Any],
    shape: tuple[int, int],
    dtype: DTypeLike = np.float64,
    *,
    sparse: bool = False,
    comm: Comm | None = None,
) -> Any:
    """Makes a matrix whose blocks are entries(rows, columns), for two slices.

    Each rank asks only for its own blocks, so the function must not communicate. With `sparse`, a
    rank asks once, for its rows and all columns, and the function returns a sparse matrix of SciPy.
    """
    team = Team(comm)
    with team.agreeing() as arguments:
        if len(shape) != 2 or not all(isinstance(n, int | np.integer) and n >= 0 for n in shape):
            raise ValueError(f"shape must be two sizes, not {shape!r}")
        scalar, shape = scalar_for(np.dtype(dtype)), (int(shape[0]), int(shape[1]))
        arguments.update(shape=shape, dtype=scalar, sparse=bool(sparse))

    def block_at(rows: slice, columns: slice) -> Any:
        given = entries(rows, columns)
        if sparse and not hasattr(given, "tocoo"):
            raise TypeError(f"the function must return a sparse matrix, not {type(given).__name__}")
        block: Any = given if sparse else operand(given, "a block")
        expected = (rows.stop - rows.start, columns.stop - columns.start)
        if block.shape != expected:
            raise ValueError(f"the function must return the shape {expected}, not {block.shape}")
        if block.dtype.kind == "c" and scalar.kind != "c":
            raise TypeError(f"the function returned complex numbers, and dtype is {scalar}")
        return block.astype(scalar) if sparse else readable(block, scalar, "a block")

    if sparse:
        with team.agreeing():
            part = block_at(even_share(shape[0], team), slice(0, shape[1]))
        return stacked(part, team)
    matrix = DistributedMatrix(team, shape, scalar)
    row_runs, column_runs = matrix._matrix.own_runs()
    with team.agreeing():
        for left, right in column_runs:
            for top, bottom in row_runs:
                block = block_at(slice(top, bottom), slice(left, right))
                matrix._matrix.set_block(alone(), top, left, block)
    return matrix


def through_matrix(
    team: Team, b: Operand, x: Operand, work: Callable[[_core.Matrix], None]
) -> None:
    """Has `work` turn a distributed copy of the whole `b` into `x`."""
    matrix = DistributedMatrix(team, b.shape, b.dtype)._matrix
    matrix.move_whole(b, True)
    work(matrix)
    matrix.move_whole(x, False)
