"""Optical diffraction tomography."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import in_c_order, on_host
from ._inversion import Bounds, limits_of
from ._team import Comm, Option, Team, option_texts


class Tomogram(NamedTuple):
    #: The index on a node for each pixel, about the centre of rotation: (x, z) or (x, y, z).
    model: NDArray[np.float64]
    #: Rytov's reconstruction, from which the refinement started.
    rytov: NDArray[np.float64]
    #: The share of the scattered fields' energy that each of the two leaves unexplained.
    misfit: float
    rytov_misfit: float
    #: That of the focal plane, as the refinement has corrected it.
    distance: float
    #: The estimated relative error of the simulated fields.
    error_estimate: float


def tomography(
    sinogram: ArrayLike,
    angles: ArrayLike,
    *,
    wavelength: float,
    pixel: float,
    medium: float,
    distance: float = 0,
    aperture: float | None = None,
    rotates: Literal["sample", "light"] = "sample",
    bounds: Bounds = None,
    callback: Callable[[int, NDArray[np.float64]], object] | None = None,
    comm: Comm | None = None,
    **options: Option,
) -> Tomogram:
    """Finds a sample's refractive index by Rytov's approximation, and then by the wave equation.

    sinogram: complex fields over the background's, as (views, columns) or (views, rows, columns).
    angles: in radians. At the angle φ the light travels along (-sin φ, cos φ) in (x, z). If the
        light `rotates` in 3D, each view may have a second angle, its tilt towards y.
    wavelength, pixel, distance: the wavelength in vacuum, a pixel's size in the sample, and how far
        the focal plane lies downstream of the centre of rotation, all in one unit.
    medium, aperture: the index around the sample, and the objective's numerical aperture.
    bounds: the least and the greatest index. Either may be None.
    callback: it is called with the number of steps so far and the index, first for Rytov's.
    options: iterations, batch, total_variation, refocus, held_out, ppw, method and preconditioner,
        as the program `lytikos tomography` takes them.
    """
    team = Team(comm)
    with team.agreeing() as arguments:
        given, turns = on_host(sinogram, "sinogram"), on_host(angles, "angles")
        if given.dtype.kind != "c":
            raise TypeError("sinogram must be complex, such as amplitude * exp(1j * phase)")
        if given.ndim not in (2, 3) or given.size == 0:
            raise ValueError(
                "sinogram must have the shape (views, columns) or (views, rows, columns)"
            )
        views = (len(given), 2) if turns.ndim == 2 else (len(given),)
        fields = np.ascontiguousarray(given, np.complex64)
        turns = in_c_order(turns, "angles", float, views).reshape(len(given), -1)
        limits = limits_of(bounds)
        arguments.update(sinogram=fields, angles=turns, bounds=limits)
        model = np.empty(given.shape[-1:] + given.shape[1:])
    rytov = np.empty_like(model)

    def on_step(steps: int) -> None:
        with team.agreeing():
            if steps == 0:
                rytov[...] = model
            if callback:
                callback(steps, model.copy())

    optics: dict[str, Option] = {"wavelength": wavelength, "pixel": pixel, "medium": medium}
    optics.update(distance=distance, aperture=aperture, rotates=rotates)
    figures = _core.tomography(
        team.ranks,
        fields,
        turns[:, 0].tolist(),
        turns[:, 1:].ravel().tolist(),
        limits,
        option_texts(optics | options),
        model,
        on_step,
    )
    return Tomogram(model, rytov, *figures)
