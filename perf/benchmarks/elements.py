"""Finite-element matrices of about a given number of rows."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from scipy import sparse
from scipy.spatial import Delaunay


def line(cells: int, degrees: tuple[int, int], derivatives: tuple[int, int]) -> Any:
    """The integrals of products of Lagrange's shape functions or their slopes, on unit cells."""

    def shapes(degree: int, derivative: int) -> list[Any]:
        nodes = np.linspace(0, 1, degree + 1)
        return [
            Polynomial(column).deriv(derivative)
            for column in np.linalg.inv(np.vander(nodes, increasing=True)).T
        ]

    tests, trials = map(shapes, degrees, derivatives)
    cell = np.round([[(u * v).integ()(1) for v in trials] for u in tests], 14)
    first, i, j = np.indices((cells, *cell.shape)).reshape(3, -1)
    return sparse.csr_matrix((cell[i, j], (degrees[0] * first + i, degrees[1] * first + j)))


def product(factors: list[Any]) -> Any:
    return reduce(lambda a, b: sparse.kron(a, b, "csr"), factors)


def poisson(rows: int) -> Any:
    """Seven points on a cube."""
    side = int(np.ceil(rows ** (1 / 3)))
    second = sparse.diags([-1.0, 2, -1], [-1, 0, 1], (side, side))
    return reduce(sparse.kronsum, [second] * 3)


def elasticity(rows: int) -> Any:
    """Trilinear bricks in a cube that is clamped at one face."""
    cells = int(np.ceil((rows / 3) ** (1 / 3))) - 1

    def slopes(a: int, b: int) -> Any:
        factors = [line(cells, (1, 1), (int(axis == a), int(axis == b))) for axis in range(3)]
        return product([factors[0][1:, 1:], *factors[1:]])

    laplacian = sum(slopes(a, a) for a in range(3))
    stiffness: Any = sum(
        sparse.kron(
            1.5 * slopes(a, b) + slopes(b, a) + (a == b) * laplacian,
            sparse.csr_matrix(([1.0], ([a], [b])), (3, 3)),
            "csr",
        )
        for a in range(3)
        for b in range(3)
    )
    return stiffness + stiffness.T


def stokes(rows: int) -> Any:
    """Taylor and Hood's elements in a square cavity, with one pressure fixed."""
    cells = int(np.ceil((rows / 9) ** 0.5)) + 1
    mass, stiffness = (line(cells, (2, 2), (k, k))[1:-1, 1:-1] for k in (0, 1))
    value, slope = (line(cells, (1, 2), (0, k))[:, 1:-1] for k in (0, 1))
    viscous = product([mass, stiffness]) + product([stiffness, mass])
    viscous = viscous + viscous.T
    divergence = sparse.hstack([product([slope, value]), product([value, slope])], "csr")[1:]
    return sparse.bmat([[sparse.block_diag([viscous] * 2), divergence.T], [divergence, None]])


def helmholtz(rows: int) -> Any:
    """Linear triangles on scattered points, at 15 points for a wavelength, with a damped rim."""
    side = int(np.ceil(rows**0.5))
    random = np.random.default_rng(1)
    points = np.indices((side, side)).reshape(2, -1).T + random.uniform(-0.4, 0.4, (side**2, 2))
    points = random.permutation(points)
    corners = Delaunay(points).simplices
    edges = np.roll(points[corners], 1, 1) - np.roll(points[corners], 2, 1)
    areas = np.abs(np.linalg.det(edges[:, :2]))[:, None, None] / 2
    distance = np.abs(2 * points[corners].mean(1) / side - 1).max(1)[:, None, None]
    squared = (2 * np.pi / 15) ** 2 * (1 + 25j * np.maximum(distance - 0.8, 0) ** 2)
    cells = edges @ edges.transpose(0, 2, 1) / (4 * areas) - squared * areas * (1 + np.eye(3)) / 12
    places = np.repeat(corners, 3, 1).ravel(), np.tile(corners, 3).ravel()
    matrix = sparse.csr_matrix((cells.ravel(), places))
    return matrix + matrix.T
