"""From whatever the caller gives to arrays that the library can read."""

from collections.abc import Sequence
from typing import Any, NoReturn, Protocol

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._team import alone

#: In the order of the library's ScalarType.
SCALARS = [np.dtype(name) for name in ("float32", "float64", "complex64", "complex128")]
#: DLPack's numbers for plain memory, and for what CUDA and ROCm have pinned.
HOST_DEVICES = (1, 3, 11)


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class DeviceArray:
    """A vector or matrix in the memory of the GPU that Lytikos works on.

    It is what a call returns that was given device arrays. `cupy.from_dlpack(x)` or
    `torch.from_dlpack(x)` takes it over with no copy. A result is stored by columns if the
    argument was, and otherwise by rows, as JAX needs.
    """

    def __init__(self, array: SupportsDLPack) -> None:
        """Shares the memory of `array`."""
        alone()  # only then is the device known
        self._exporter: Any = array
        shape, self._steps, scalar, self._is_writeable = _core.describe(array)
        self.shape: tuple[int, ...] = tuple(shape)
        self.ndim = len(shape)
        self.dtype: np.dtype[Any] = SCALARS[scalar]

    def __dlpack__(self, *, stream: Any = None, **options: Any) -> Any:
        # Every call of the library has waited for its results, so no stream needs to.
        return self._exporter.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, number = self._exporter.__dlpack_device__()
        return kind, number

    def __repr__(self) -> str:
        return f"<lytikos.DeviceArray {self.shape} {self.dtype} on {_core.backend}>"

    def __array__(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("a DeviceArray goes to the host only by its to_numpy()")

    def to_numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        copy = np.empty(self.shape, self.dtype, order="F")
        _core.copy(alone(), self, copy)
        return copy


Operand = NDArray[Any] | DeviceArray
AnyArray = ArrayLike | SupportsDLPack


def to_device(array: AnyArray) -> DeviceArray:
    """A copy of a vector or matrix, in the same order, on the GPU. A build without one keeps it
    on the host."""
    source = operand(array, "the array")
    if source.ndim not in (1, 2):
        raise ValueError(f"expected a vector or a matrix, not the shape {source.shape}")
    by_columns = is_by_columns(source)
    return copy_on_device(readable(source, scalar_for(source.dtype), "the array"), by_columns)


def with_masks(value: Any) -> Any:
    """Makes one masked array of nested sequences that hold any. NumPy would drop their masks."""

    def holds_mask(part: Any) -> bool:
        if isinstance(part, str) or not isinstance(part, Sequence):
            return isinstance(part, np.ma.MaskedArray)
        return not set(map(type, part)) <= {int, float, complex} and any(map(holds_mask, part))

    if isinstance(value, np.ndarray) or not holds_mask(value):
        return value
    return np.ma.stack([with_masks(part) for part in value])


def operand(value: Any, name: str) -> Operand:
    """The same memory, where `value` is an array."""
    if not isinstance(value, np.ndarray | DeviceArray) and hasattr(value, "__dlpack_device__"):
        if value.__dlpack_device__()[0] not in HOST_DEVICES:
            value = DeviceArray(value)
        elif not hasattr(value, "__array__"):
            value = np.from_dlpack(value)
    if isinstance(value, DeviceArray):
        return value
    value = with_masks(value)
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries")
    if hasattr(value, "tocoo"):
        raise TypeError(
            f"{name} must be dense: call its toarray(), or for a system's matrix use SparseSolver"
        )
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    return array


def on_host(value: Any, name: str) -> NDArray[Any]:
    array = operand(value, name)
    return array.to_numpy() if isinstance(array, DeviceArray) else array


def in_c_order(value: Any, name: str, dtype: DTypeLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """On the host. It is `value` itself if that will do."""
    array = on_host(value, name)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    if array.dtype.kind == "c" and np.dtype(dtype).kind != "c":
        raise TypeError(f"{name} must be real")
    return np.require(array, dtype, ["C", "A"])


def finite(array: NDArray[Any], name: str) -> NDArray[Any]:
    for place in np.argwhere(~np.isfinite(np.atleast_1d(array)))[:1]:
        raise ValueError(f"{name} is not finite at {place.tolist()}")
    return array


def scalar_for(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The one of the four in which entries of this type are solved."""
    scalar = np.result_type(dtype, np.float32) if dtype.kind in "fc" else np.dtype(np.float64)
    if scalar not in SCALARS:
        raise TypeError(f"{dtype} would lose digits: convert it to float64 or complex128")
    return scalar


def readable(array: Operand, dtype: np.dtype[Any], name: str, by_columns: bool = False) -> Operand:
    """The array if the library can read it as it is, or else a copy that is stored by columns."""
    if isinstance(array, DeviceArray):
        if array.dtype != dtype:
            raise TypeError(f"{name} is on a device, so it must be {dtype}, not {array.dtype}")
        if by_columns and array.shape[0] > 1 and array._steps[0] != 1:
            return copy_on_device(array, by_columns=True)
        return array
    if (
        array.dtype == dtype
        and array.flags.aligned
        and all(stride % dtype.itemsize == 0 for stride in array.strides)
        and (array.flags.f_contiguous or not by_columns)
    ):
        return array
    if array.size and not np.can_cast(array.dtype, dtype) and array.dtype.kind in "fc":
        sizes = np.abs(array).max(axis=0)
        if np.any((sizes > 0) & (sizes < np.finfo(dtype).tiny)):
            raise ValueError(f"{name} is too small for {dtype}, which would round it to zero")
    return np.array(array, dtype, order="F")


def is_writeable(array: Operand) -> bool:
    return array._is_writeable if isinstance(array, DeviceArray) else array.flags.writeable


def is_by_columns(array: Operand) -> bool:
    """False for a single row or column, where the order makes no difference."""
    steps = array._steps if isinstance(array, DeviceArray) else array.strides
    return array.ndim == 2 and min(array.shape) > 1 and abs(steps[0]) < abs(steps[1])


def empty_on_device(shape: tuple[int, ...], dtype: np.dtype[Any], by_columns: bool) -> DeviceArray:
    alone()
    steps = (1, shape[0]) if by_columns else (shape[-1], 1)
    return DeviceArray(
        _core.empty_on_device(shape, steps if len(shape) == 2 else (1,), SCALARS.index(dtype))
    )


def copy_on_device(array: Operand, by_columns: bool) -> DeviceArray:
    copy = empty_on_device(array.shape, array.dtype, by_columns)
    _core.copy(alone(), array, copy)
    return copy


def empty(
    shape: tuple[int, ...], dtype: np.dtype[Any], on_device: bool, by_columns: bool
) -> Operand:
    """For a result. On the host it is always stored by columns."""
    if on_device:
        return empty_on_device(shape, dtype, by_columns)
    return np.empty(shape, dtype, order="F")
