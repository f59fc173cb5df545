"""LU, Cholesky and LDLT."""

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
    operand,
    readable,
    scalar_for,
)
from ._linear import LinearMap
from ._team import Comm, Option, Team, option_texts

OPERATIONS = ("N", "T", "H")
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
        a: AnyArray,
        kind: str,
        overwrite: bool,
        comm: Comm | None,
        options: dict[str, Option],
    ) -> None:
        self._team = Team(comm)
        with self._team.agreeing() as arguments:
            given = operand(a, "a", self._team)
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

    def solve(self, b: AnyArray, trans: Literal["N", "T", "H"] = "N") -> Any:
        """The x of a @ x = b, or with "T" of a.T @ x = b, or with "H" of a.conj().T @ x = b.

        `b` is a vector or a matrix, and stays as it is. The result has its shape, and the
        precision of the factor. It is a DeviceArray if `b` is on a device.
        """
        with self._team.agreeing() as arguments:
            if trans not in OPERATIONS:
                raise ValueError(f"trans must be 'N', 'T' or 'H', not {trans!r}")
            arguments["trans"] = trans

        def work(b: Operand, x: Operand) -> None:
            bounds = self._factor.solve(b, x, OPERATIONS.index(trans))
            self.error_bounds = np.array(bounds) if bounds else None

        return self._map(b, "b", work, by_columns=False)

    def inverse(self) -> Any:
        """The inverse of the matrix, where the matrix was. The factor stays usable."""
        with self._team.agreeing():
            inverse = empty(self.shape, self.dtype, self._on_device, self._by_columns)
        self._factor.inverse(inverse)
        return inverse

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


def lu(
    a: AnyArray,
    *,
    overwrite: bool = False,
    refine: bool = False,
    precision: Literal["full", "mixed"] = "full",
    comm: Comm | None = None,
    **options: Option,
) -> Factor:
    """Factors a square matrix, with row exchanges. It raises SingularError or NotFiniteError.

    a: real or complex, in single or double precision. Integers are taken as float64.
    overwrite: lets the factor live in the memory of `a`, which must then be left alone.
    refine: keeps the matrix too, refines each solution, and sets `error_bounds`.
    precision: "mixed" factors in single precision, and refines to double.
    comm: the ranks that share the work. Without it, this process does all.
    options: pivoting, kernels and pipeline, as the program `lytikos lu` takes them.
    """
    return Factor(
        a, "lu", overwrite, comm, {"refine": bool(refine), "precision": precision, **options}
    )


def cholesky(
    a: AnyArray,
    *,
    overwrite: bool = False,
    refine: bool = False,
    precision: Literal["full", "mixed"] = "full",
    lower: bool = False,
    comm: Comm | None = None,
    **options: Option,
) -> Factor:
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
    return Factor(a, "cholesky", overwrite, comm, {**given, **options})


def ldlt(
    a: AnyArray,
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
