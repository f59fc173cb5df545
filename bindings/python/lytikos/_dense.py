"""LU, Cholesky and LDLT."""

from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import (
    AnyArray,
    DeviceArray,
    Operand,
    empty,
    is_by_columns,
    is_writeable,
    on_host,
    operand,
    readable,
    scalar_for,
)
from ._batch import FactorStack
from ._distributed import DistributedMatrix, through_matrix
from ._linear import LinearMap, operation_for
from ._team import Comm, Option, Team, option_texts

#: In the order of the library's Factorization.
FACTORIZATIONS = ("lu", "cholesky", "ldlt")


class Inertia(NamedTuple):
    """The numbers of negative, zero and positive eigenvalues."""

    negative: int
    zero: int
    positive: int


class Factor(LinearMap):
    """What `lu`, `cholesky` and `ldlt` return. As a LinearOperator it is the matrix's inverse."""

    #: After a solve with `refine`, a bound for each column on its largest error over its largest
    #: entry. A real factor takes the real and imaginary parts of b as columns of their own.
    error_bounds: NDArray[np.float64] | None = None

    def __init__(
        self,
        a: AnyArray | DistributedMatrix,
        kind: str,
        overwrite: bool,
        comm: Comm | None,
        options: dict[str, Option],
    ) -> None:
        self._rows: slice | None = None
        self._on_device = self._by_columns = False
        if isinstance(a, DistributedMatrix):
            self._take_distributed(a, kind, overwrite, options)
            return
        self._team = Team(comm)
        with self._team.agreeing() as arguments:
            given = operand(a, "a")
            if given.ndim != 2 or given.shape[0] != given.shape[1]:
                raise ValueError(f"a must be a square matrix, not of the shape {given.shape}")
            matrix = readable(given, scalar_for(given.dtype), "a")
            arguments.update(a=matrix, factorization=kind)
        self.shape, self.dtype = (matrix.shape[0], matrix.shape[1]), matrix.dtype
        self._on_device, self._by_columns = isinstance(matrix, DeviceArray), is_by_columns(matrix)
        takes = matrix is not given or (overwrite and is_writeable(matrix))
        self._memory = matrix if takes and self._team.is_alone else None
        self._factor = _core.Factor(
            self._team.ranks, FACTORIZATIONS.index(kind), matrix, bool(takes), option_texts(options)
        )

    def _take_distributed(
        self, a: DistributedMatrix, kind: str, overwrite: bool, options: dict[str, Option]
    ) -> None:
        self._team, self._rows = a._team, a.rows
        with self._team.agreeing() as arguments:
            if a.ndim != 2 or a.shape[0] != a.shape[1]:
                raise ValueError(f"a must be a square matrix, not of the shape {a.shape}")
            arguments.update(a=a, factorization=kind, overwrite=bool(overwrite))
            matrix = a._matrix
        self.shape, self.dtype = (a.shape[0], a.shape[1]), a.dtype
        if overwrite:
            a._held = None
        self._factor = _core.Factor.of_matrix(
            matrix, FACTORIZATIONS.index(kind), bool(overwrite), option_texts(options)
        )

    def solve(self, b: AnyArray | DistributedMatrix, trans: Literal["N", "T", "H"] = "N") -> Any:
        """The x of a @ x = b, or with "T" of a.T @ x = b, or with "H" of a.conj().T @ x = b.

        `b` is a vector or a matrix, and stays as it is. The result has its shape, and the
        precision of the factor. It is a DeviceArray or a DistributedMatrix if `b` is.
        """
        with self._team.agreeing() as arguments:
            arguments["trans"] = op = operation_for(trans)
            arguments["the kind of b"] = isinstance(b, DistributedMatrix)
        if isinstance(b, DistributedMatrix):
            spread = b._copy_for(self._team, "b", self.shape[0], self.dtype)
            bounds = self._factor.solve_matrix(spread._matrix, op)
            self.error_bounds = np.array(bounds) if bounds else None
            return spread

        def work(b: Operand, x: Operand) -> None:
            bounds = self._factor.solve(b, x, op)
            self.error_bounds = np.array(bounds) if bounds else None

        return self._map(b, "b", work, by_columns=False)

    def inverse(self, overwrite: bool = False) -> Any:
        """The inverse of the matrix, where the matrix was. The factor stays usable, unless
        `overwrite` gives its memory to the inverse of a DistributedMatrix."""
        with self._team.agreeing() as arguments:
            arguments["overwrite"] = bool(overwrite)
        if self._rows is not None and overwrite:
            taken = self._factor.take_inverse()
            return DistributedMatrix(self._team, self.shape, self.dtype, self._rows, taken)
        if self._rows is not None:
            spread = DistributedMatrix(self._team, self.shape, self.dtype, self._rows)
            self._factor.invert_matrix(spread._matrix)
            return spread
        with self._team.agreeing():
            inverse = empty(self.shape, self.dtype, self._on_device, self._by_columns)
        self._factor.inverse(inverse)
        return inverse

    def triangle(self, lower: bool = True) -> Any:
        """L, or without `lower` the U of `lu`, where the matrix was. With p = permutation():

        a[p] = L @ U for `lu`, a = L @ L.conj().T for `cholesky`, and a[p][:, p] = L @ D @ L.T for
        `ldlt`, where a Hermitian matrix has L.conj().T.
        """
        with self._team.agreeing() as arguments:
            arguments["lower"] = bool(lower)
        spread = DistributedMatrix(self._team, self.shape, self.dtype, self._rows)
        self._factor.use_triangle(bool(lower), -1, spread._matrix)
        return spread if self._rows else spread._whole(self._on_device, self._by_columns)

    def solve_triangle(
        self,
        b: AnyArray | DistributedMatrix,
        lower: bool = True,
        trans: Literal["N", "T", "H"] = "N",
    ) -> Any:
        """Solves with triangle(lower) alone, as `solve` does with the matrix."""
        with self._team.agreeing() as arguments:
            op = operation_for(trans)
            arguments.update(trans=op, lower=bool(lower))
            arguments["the kind of b"] = isinstance(b, DistributedMatrix)
        work = partial(self._factor.use_triangle, bool(lower), op)
        if isinstance(b, DistributedMatrix):
            spread = b._copy_for(self._team, "b", self.shape[0], self.dtype)
            work(spread._matrix)
            return spread
        return self._map(
            b, "b", lambda b, x: through_matrix(self._team, b, x, work), by_columns=False
        )

    def permutation(self) -> NDArray[np.int64]:
        """The order in which the pivots took the rows. See `triangle`."""
        return np.array(self._factor.permutation(), np.int64)

    def block_diagonal(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The diagonal of the D of `ldlt`, and the entries just above it. See `triangle`."""
        diagonal, above = (np.array(each, complex) for each in self._factor.block_diagonal())
        if self.dtype.kind == "f":
            diagonal, above = diagonal.real, above.real
        return diagonal.astype(self.dtype), above.astype(self.dtype)

    def determinant_sign(self) -> complex:
        """det a / |det a|, which is a float for a real matrix."""
        sign = self._factor.sign()
        return sign.real if self.dtype.kind == "f" else sign

    def log_determinant(self) -> float:
        """log |det a|. It warns if the matrix is so near to singular that this may be rounding.

        In mixed precision it takes a second factorization, in double.
        """
        return self._factor.log_determinant()

    def reciprocal_condition(self) -> float:
        """An estimate of 1 over the condition number in the 1-norm."""
        return self._factor.reciprocal_condition()

    def inertia(self) -> Inertia:
        """Counts the eigenvalues by sign. It raises ValueError for `lu`, and for a complex matrix
        that is not Hermitian."""
        return Inertia(*self._factor.inertia())

    def matvec(self, x: AnyArray) -> Any:
        """solve(x)."""
        return self.solve(x)

    def rmatvec(self, x: AnyArray) -> Any:
        """solve(x, "H")."""
        return self.solve(x, "H")


def factor_of(
    a: Any, kind: str, overwrite: bool, comm: Comm | None, options: dict[str, Option]
) -> Any:
    is_plain = isinstance(a, np.ndarray | list | tuple) and comm is None and kind != "ldlt"
    if is_plain and not isinstance(a, np.ndarray):
        a = operand(a, "a")
    if not is_plain or a.ndim <= 2:
        return Factor(a, kind, overwrite, comm, options)
    lower = bool(options.pop("lower", False))
    if options != {"refine": False, "precision": "full"}:
        raise ValueError("a stack of matrices takes no option but lower")
    return FactorStack(on_host(a, "a"), FACTORIZATIONS.index(kind), lower)


def lu(
    a: AnyArray | DistributedMatrix,
    *,
    overwrite: bool = False,
    refine: bool = False,
    precision: Literal["full", "mixed"] = "full",
    comm: Comm | None = None,
    **options: Option,
) -> Any:
    """Factors a square matrix, with row exchanges. It raises SingularError or NotFiniteError.

    a: real or complex, in single or double precision. Integers are taken as float64. A
        DistributedMatrix brings its own ranks. Without `comm`, a stack of the shape (..., n, n)
        gives a FactorStack.
    overwrite: lets the factor live in the memory of `a`, which must then be left alone.
    refine: keeps the matrix too, refines each solution, and sets `error_bounds`.
    precision: "mixed" factors in single precision, and refines to double.
    comm: the ranks that share the work. Without it, this process does all.
    options: pivoting, kernels and pipeline, as the program `lytikos lu` takes them.
    """
    return factor_of(
        a, "lu", overwrite, comm, {"refine": bool(refine), "precision": precision, **options}
    )


def cholesky(
    a: AnyArray | DistributedMatrix,
    *,
    overwrite: bool = False,
    refine: bool = False,
    precision: Literal["full", "mixed"] = "full",
    lower: bool = False,
    comm: Comm | None = None,
    **options: Option,
) -> Any:
    """Factors a symmetric or Hermitian positive definite matrix.

    It raises NotPositiveDefiniteError or NotFiniteError. It raises ValueError if the upper triangle
    is neither the mirror image of the lower one nor all zeros. With `lower` it reads the lower
    triangle alone. The other arguments are those of `lu`.
    """
    given: dict[str, Option] = {
        "refine": bool(refine),
        "precision": precision,
        "lower": bool(lower),
    }
    return factor_of(a, "cholesky", overwrite, comm, {**given, **options})


def ldlt(
    a: AnyArray | DistributedMatrix,
    *,
    overwrite: bool = False,
    refine: bool = False,
    precision: Literal["full", "mixed"] = "full",
    lower: bool = False,
    symmetry: Literal["auto", "symmetric", "hermitian"] = "auto",
    comm: Comm | None = None,
    **options: Option,
) -> Factor:
    """Factors a symmetric or Hermitian matrix that need not be definite, in half the work of `lu`.

    It raises SingularError or NotFiniteError. `symmetry` tells which of the two a complex matrix
    is. It is needed only if the upper triangle is not given. The other arguments are those of
    `cholesky`.
    """
    given: dict[str, Option] = {
        "refine": bool(refine),
        "precision": precision,
        "lower": bool(lower),
        "symmetry": symmetry,
    }
    return Factor(a, "ldlt", overwrite, comm, {**given, **options})
