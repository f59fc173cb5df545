"""Waves of one or several frequencies in a model."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import finite, in_c_order, on_host, with_masks
from ._errors import InaccurateError
from ._inversion import Bounds, Inversion, Step, limits_of
from ._model import Model, along_axes
from ._sources import Receivers, Sources
from ._survey import Grid, survey, unmasked
from ._team import Comm, Option, Team, option_texts
from ._wave_operator import WaveOperator

#: All objects share one lock. With one each, a callback that used a second object would take two
#: locks in the opposite order to that object's own calls.
TURN = threading.RLock()

Result = TypeVar("Result")
MisfitKind = Literal["l2", "huber", "intensity"]


class WaveReport(NamedTuple):
    """How the last call's solves went."""

    direct: bool
    solves: int
    iterations: int
    #: The largest ‖b - Hx‖ / ‖b‖.
    residual: float
    #: After a misfit with `estimate_amplitudes`, the factor on each solve, frequency by frequency.
    amplitudes: list[complex]
    #: The estimated relative error of the data or the fields. NaN with `accuracy="off"`.
    error_estimate: float


class Helmholtz:
    """The equation -Δu - (ω/c)² u = f in a model, with the time factor exp(-iωt).

    velocity: the speed c at each node, in the shape (nx, nz) or (nx, ny, nz). It may be complex.
    index: refractive indices instead, with `wavelength` in place of `frequency`.
    spacing, origin: a number, or one for each axis. The origin is the place of the first node.
    frequency: a number, or several, which give each result a first axis.
    density, quality: a number or an array; the quality factor Q makes the medium absorb.
    absorption: likewise, for sound, in dB/cm at 1 MHz. The options absorption_power and units
        tell how it rises with the frequency, and what the model's units are.
    free_surface: faces on which the pressure is zero, such as "zmin". All others absorb.
    comm: the ranks that share the work. Without it, this process does all.
    options: accuracy, ppw, layer, stencil, absorber, method, preconditioner, precision,
        compression, tolerance, max_iterations, restart, block, groups, field, background and
        damping, as the program `lytikos helmholtz` takes them.

    It copies the arrays, but for files that are mapped read-only, which must then not change. Only
    its `model` can be set later. A point is (x, z) or (x, y, z), in the units of the spacing.
    Where a call takes points, a single one adds no axis to the result. A factor is kept from call
    to call.
    """

    # So that `waves.frequency = 5` is an error, and not without effect.
    __slots__ = (
        "__weakref__",
        "_frequencies",
        "_grid",
        "_is_busy",
        "_load",
        "_model",
        "_team",
        "_waves",
    )

    def __init__(
        self,
        velocity: ArrayLike | None = None,
        *,
        spacing: ArrayLike,
        frequency: ArrayLike | None = None,
        index: ArrayLike | None = None,
        wavelength: ArrayLike | None = None,
        density: ArrayLike | None = None,
        quality: ArrayLike | None = None,
        absorption: ArrayLike | None = None,
        origin: ArrayLike = 0,
        free_surface: str | Sequence[str] | None = None,
        comm: Comm | None = None,
        **options: Option,
    ) -> None:
        self._team = Team(comm)
        with self._team.agreeing() as arguments:
            if velocity is not None and frequency is not None and index is wavelength is None:
                name, values, band = "velocity", velocity, on_host(frequency, "frequency")
            elif index is not None and wavelength is not None and velocity is frequency is None:
                with np.errstate(divide="ignore"):
                    name, values, band = "index", index, 1 / on_host(wavelength, "wavelength")
            else:
                raise TypeError("give velocity and frequency, or index and wavelength")
            self._frequencies = np.array(in_c_order(band, "frequency", float, np.shape(band)))
            self._model = model = Model(
                values, name, density=density, quality=quality, absorption=absorption
            )
            steps = along_axes(spacing, "spacing", len(model.shape))
            corner = along_axes(origin, "origin", len(model.shape))
            self._grid = Grid(model.shape, steps, corner)
            arguments.update({name: model.values, **model.others})
            arguments.update(origin=corner, frequency=self._frequencies)
        self._load = model.planes  # which the library only borrows
        self._waves = _core.Waves(
            self._team.ranks,
            self.shape,
            steps,
            corner,
            self._frequencies.ravel().tolist(),
            name == "index",
            self._load,
            absorption is not None,
            option_texts({"free_surface": free_surface, **options}),
        )
        self._is_busy = False

    def __reduce__(self) -> NoReturn:
        self._team.__reduce__()

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the model."""
        return self._model.shape

    @property
    def model(self) -> NDArray[np.float64]:
        """The speeds or indices; of complex ones, the real parts. Assign a whole array to it. A
        complex one sets the imaginary parts too, and a real one keeps them."""
        with self._turn():
            values = np.empty(self.shape)
            self._waves.values(values)
        values.flags.writeable = False  # an edit would not reach the solver
        return values

    @model.setter
    def model(self, values: ArrayLike) -> None:
        with self._turn():
            with self._team.agreeing() as arguments:
                arguments["the model's type"] = is_complex = (
                    on_host(values, "the model").dtype.kind == "c"
                )
            given = self._agreed(values, "the model", complex if is_complex else float, self.shape)
            imaginary = np.ascontiguousarray(given.imag) if is_complex else None
            self._waves.set_values(np.ascontiguousarray(given.real), imaginary)

    @property
    def report(self) -> WaveReport:
        """How the last call's solves went."""
        with self._turn():
            return WaveReport(*self._waves.report())

    def solve(
        self,
        sources: Sources | None = None,
        receivers: Receivers | None = None,
        *,
        plane_waves: ArrayLike | None = None,
        amplitudes: ArrayLike | None = None,
    ) -> NDArray[np.complex128]:
        """The data, in the shape (shots, receivers), or without receivers the field of each shot.

        sources: a point source for each shot, whose field in a uniform medium is exp(ikr) / 4πr.
            A `Source`, `GridSource`, `Disc` or `Bowl` may take the place of each point.
        receivers: points that all shots share, or a `PerShot`.
        plane_waves: directions instead. The result is what the model scatters, unless the option
            field is "total".
        amplitudes: a complex factor for each source, or for each frequency and source.

        Points may lie outside a model that is surrounded by its uniform background.
        """
        with self._turn():
            shape = self._set_survey(sources, plane_waves, receivers, amplitudes)
            with self._team.agreeing() as arguments:
                arguments["receivers"] = receivers is None
                result = np.zeros(shape[:-1] + self.shape if receivers is None else shape, complex)
            self._waves.solve(receivers is None, result)
            return self._if_accurate(result)

    def gradient(
        self,
        sources: Sources | None = None,
        *,
        receivers: Receivers,
        observed: ArrayLike,
        plane_waves: ArrayLike | None = None,
        amplitudes: ArrayLike | None = None,
        estimate_amplitudes: bool = False,
        misfit: MisfitKind = "l2",
        weights: ArrayLike | None = None,
    ) -> tuple[float, NDArray[Any]]:
        """The misfit ½ Σ |u - observed|², and its derivative by each value of the model.

        `observed` has the shape that `solve` gives; mask it to leave out dead traces. With
        `estimate_amplitudes` each solve gets the complex factor that fits best, which `report`
        then has. The gradient of a complex model is complex: its imaginary parts are the
        derivatives by the model's.

        `weights` multiply the differences, and broadcast to the shape of `observed`. The `misfit`
        "huber" resists outliers, and "intensity" compares only |u| with |observed|.
        """
        settings = option_texts(
            {"estimate_amplitudes": bool(estimate_amplitudes), "misfit": misfit}
        )
        with self._turn():
            data = self._set_observed(sources, plane_waves, receivers, amplitudes, observed)
            real = np.empty(self.shape)
            imaginary = np.empty(self.shape) if self._model.values.dtype.kind == "c" else None
            factors = self._weights(weights, data.shape)
            value = self._waves.gradient(data, factors, settings, real, imaginary)
            return self._if_accurate((value, real if imaginary is None else real + 1j * imaginary))

    def jacobian(
        self,
        change: ArrayLike,
        sources: Sources | None = None,
        *,
        receivers: Receivers,
        plane_waves: ArrayLike | None = None,
        amplitudes: ArrayLike | None = None,
    ) -> NDArray[np.complex128]:
        """What a small real `change` of the model does to the data."""
        with self._turn():
            shape = self._set_survey(sources, plane_waves, receivers, amplitudes)
            data = np.zeros(shape, complex)
            self._waves.jacobian(self._agreed(change, "change", float, self.shape), data)
            return self._if_accurate(data)

    def jacobian_adjoint(
        self,
        data: ArrayLike,
        sources: Sources | None = None,
        *,
        receivers: Receivers,
        plane_waves: ArrayLike | None = None,
        amplitudes: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """The real part of the Jacobian's conjugate transpose, applied to `data`."""
        with self._turn():
            shape = self._set_survey(sources, plane_waves, receivers, amplitudes)
            image = np.empty(self.shape)
            self._waves.jacobian_adjoint(self._agreed(data, "data", complex, shape), image)
            return self._if_accurate(image)

    def invert(
        self,
        sources: Sources | None = None,
        *,
        receivers: Receivers,
        observed: ArrayLike,
        plane_waves: ArrayLike | None = None,
        amplitudes: ArrayLike | None = None,
        iterations: int = 20,
        band: int = 3,
        bounds: Bounds = None,
        mask: ArrayLike | None = None,
        smoothing: float = 0,
        total_variation: float = 0,
        estimate_amplitudes: bool = False,
        misfit: MisfitKind = "l2",
        weights: ArrayLike | None = None,
        unknowns: Literal["auto", "speed", "speed,absorption"] = "auto",
        scaling: Literal["illumination", "none"] = "illumination",
        callback: Callable[[Step, NDArray[Any]], object] | None = None,
    ) -> Inversion:
        """Looks for the model whose data are `observed`, by L-BFGS from the present one.

        There is a stage of so many `iterations` for each frequency, from the lowest on. It fits
        its own and the next lower ones, `band` in all. Values stay within `bounds`, and as they
        are where `mask` is true. `smoothing` and `total_variation` weigh penalties on roughness.
        `unknowns="speed,absorption"` finds the imaginary parts too. Otherwise a complex model needs
        `unknowns="speed"`, which says that they are right. `scaling` divides the gradient by the
        illumination. `misfit` and `weights` are those of `gradient`. It raises NotConvergedError
        if no step can be taken.

        `callback(step, model)` hears of each step, and may raise StopIteration to end early.
        However the call ends, `self.model` is then that of the last step.
        """
        history: list[Step] = []
        values = np.empty(self.shape)
        imaginary = np.empty(self.shape) if unknowns == "speed,absorption" else None

        def found() -> NDArray[Any]:
            return values.copy() if imaginary is None else values + 1j * imaginary

        def on_step(*figures: Any) -> None:
            history.append(Step(*figures))
            with self._team.agreeing():
                if callback:
                    callback(history[-1], found())

        settings = option_texts(
            {
                "iterations": iterations,
                "band": band,
                "smoothing": smoothing,
                "total_variation": total_variation,
                "estimate_amplitudes": bool(estimate_amplitudes),
                "misfit": misfit,
                "unknowns": unknowns,
                "scaling": scaling,
            }
        )
        with self._turn():
            data = self._set_observed(sources, plane_waves, receivers, amplitudes, observed)
            with self._team.agreeing():
                limits = limits_of(bounds)
            fixed, factors = self._fixed(mask), self._weights(weights, data.shape)
            try:
                last, ends = self._waves.invert(
                    data, factors, limits, fixed, settings, values, imaginary, on_step
                )
            except StopIteration:
                last = self._waves.gradient(data, factors, settings, values, None)
                ends = []
            self._waves.values(values)
            if imaginary is not None:
                self._waves.imaginary_parts(imaginary)
            return self._if_accurate(Inversion(found(), last, history, ends))

    def operator(
        self, *, frequency: float | None = None, wavelength: float | None = None
    ) -> WaveOperator:
        """The matrix of the present model, as a LinearOperator, at its one frequency or another."""
        with self._turn():
            with self._team.agreeing() as arguments:
                frequency = frequency if wavelength is None else 1 / wavelength
                if frequency is None and self._frequencies.size > 1:
                    raise TypeError("name the frequency of the operator, since there are several")
                chosen = float(self._frequencies.item() if frequency is None else frequency)
                arguments["frequency"] = chosen
                if not 0 < chosen < np.inf:
                    raise ValueError("the frequency must be positive and finite")
            return WaveOperator(self._team, self._waves, self.shape, chosen)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """A call sets the survey and then uses it, so no other may come between."""
        with TURN:
            if self._is_busy:
                raise RuntimeError("a Helmholtz cannot be used from within its own callback")
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    def _agreed(
        self, value: ArrayLike, name: str, dtype: type, shape: tuple[int, ...]
    ) -> NDArray[Any]:
        with self._team.agreeing() as arguments:
            arguments[name] = array = finite(in_c_order(value, name, dtype, shape), name)
        return array

    def _set_survey(
        self, sources: Any, plane_waves: Any, receivers: Any, amplitudes: Any, observed: Any = None
    ) -> tuple[int, ...]:
        """Returns the shape of the data. Where `observed` is masked, no receiver listens."""
        with self._team.agreeing() as arguments:
            given = survey(
                self._grid,
                self._frequencies.shape,
                sources,
                plane_waves,
                receivers,
                amplitudes,
            )
            dead = observed.mask if np.ma.is_masked(observed) else np.zeros(0, bool)
            if dead.size:
                in_c_order(dead, "observed", bool, given.shape)
            arguments.update({"the survey": given, "the mask of observed": dead})
        self._waves.set_survey(
            given.shots.coordinates,
            given.are_plane_waves,
            given.receivers.coordinates,
            given.amplitudes,
            dead.ravel().tolist(),
            given.extended,
            given.receivers_per_shot,
        )
        return given.shape

    def _set_observed(
        self, sources: Any, plane_waves: Any, receivers: Any, amplitudes: Any, observed: Any
    ) -> NDArray[np.complex128]:
        """Sets the survey, and returns the data with zeros where they are masked."""
        with self._team.agreeing():
            observed = with_masks(observed)
        shape = self._set_survey(sources, plane_waves, receivers, amplitudes, observed)
        return self._agreed(unmasked(observed), "observed", complex, shape)

    def _weights(self, weights: ArrayLike | None, shape: tuple[int, ...]) -> NDArray[Any] | None:
        with self._team.agreeing() as arguments:
            arguments["weights"] = weights is None
            if weights is not None:
                weights = on_host(unmasked(weights), "weights")
                try:
                    weights = np.broadcast_to(weights, shape)
                except ValueError:
                    raise ValueError(f"weights must broadcast to the shape {shape}") from None
        return None if weights is None else self._agreed(weights, "weights", float, shape)

    def _if_accurate(self, result: Result) -> Result:
        try:
            self._waves.require_accuracy()
        except InaccurateError as error:
            error.solution = result
            raise
        return result

    def _fixed(self, mask: ArrayLike | None) -> NDArray[np.bool_] | None:
        with self._team.agreeing() as arguments:
            arguments["mask"] = mask is None
        if mask is None:
            return None
        flags = self._agreed(mask, "mask", float, self.shape)
        if flags.all() or not np.isin(flags, (0, 1)).all():
            raise ValueError("mask must be true where a value is fixed, and false for some others")
        return flags.astype(np.bool_)
