"""The matrix of a wave problem, for solvers of the caller's own."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import AnyArray, Operand, on_host, readable
from ._linear import LinearMap
from ._survey import points
from ._team import Team


class SymmetricMap(LinearMap):
    def __init__(self, team: Team, matrix: _core.WaveMatrix, name: str) -> None:
        self._team, self._matrix, self._name = team, matrix, name
        self.shape, self.dtype = (matrix.order, matrix.order), np.dtype(complex)

    def matvec(self, x: AnyArray) -> Any:
        """Applies it to a vector, or to each column of a matrix."""
        return self._map(x, "x", lambda x, y: self._matrix.apply(self._name, x, y))

    def rmatvec(self, x: AnyArray) -> NDArray[np.complex128]:
        """Applies its conjugate transpose, by way of the host."""
        result: NDArray[np.complex128] = self.matvec(on_host(x, "x").conj()).conj()
        return result


class WavePreconditioner(SymmetricMap):
    """An approximate inverse of a WaveOperator, which equals its transpose."""


class WaveOperator(SymmetricMap):
    """The matrix H of `Helmholtz.operator`, which equals its transpose.

    Its vectors cover the solver's grid with the absorbing layer. `radiate` makes a right-hand side,
    and `field` and `sample` turn a solution into physical values.
    """

    def __init__(
        self, team: Team, waves: _core.Waves, nodes: tuple[int, ...], frequency: float
    ) -> None:
        super().__init__(team, _core.WaveMatrix(waves, frequency), "")
        self._waves, self._nodes = waves, nodes

    def radiate(self, sources: ArrayLike) -> NDArray[np.complex128]:
        """The right-hand side of a unit point source, or a column for each of several."""
        with self._team.agreeing() as arguments:
            arguments["sources"] = places = points(sources, "sources", len(self._nodes))
            b = np.zeros((self.shape[0], int(np.prod(places.shape))), complex, order="F")
        self._matrix.radiate(self._waves, places.coordinates, b)
        return b if places.shape else b[:, 0]

    def sample(self, x: AnyArray, receivers: ArrayLike) -> NDArray[np.complex128]:
        """The field of the solution `x` at the receivers."""
        with self._team.agreeing() as arguments:
            arguments["receivers"] = places = points(receivers, "receivers", len(self._nodes))
            arguments["x"] = solution = self._solution(x)
            values = np.zeros(places.shape, complex)
        self._matrix.sample(self._waves, solution, places.coordinates, values)
        return values

    def field(self, x: AnyArray) -> NDArray[np.complex128]:
        """The field of the solution `x`, in the model's shape."""
        with self._team.agreeing() as arguments:
            arguments["x"] = solution = self._solution(x)
            field = np.zeros(self._nodes, complex)
        self._matrix.on_model(solution, field)
        return field

    def preconditioner(self, name: Literal["multigrid", "separable"]) -> WavePreconditioner:
        """The separable one suits layered models and weak contrasts, and multigrid any."""
        with self._team.agreeing() as arguments:
            if name not in ("multigrid", "separable"):
                raise ValueError(f"the preconditioner is 'multigrid' or 'separable', not {name!r}")
            arguments["the preconditioner"] = name
        return WavePreconditioner(self._team, self._matrix, name)

    def _solution(self, x: AnyArray) -> Operand:
        vector = self._vectors(x, "x")
        if vector.shape[1:] not in ((), (1,)):
            raise ValueError(f"x must be one vector, not of the shape {vector.shape}")
        return readable(vector, self.dtype, "x", by_columns=True)
