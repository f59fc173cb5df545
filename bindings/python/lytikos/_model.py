"""A model's arrays, from which the library reads the planes that each rank needs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import in_c_order, on_host


def kept(value: ArrayLike, name: str, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """A copy that later changes do not reach. A file that is mapped read-only needs none."""
    array = on_host(value, name)
    if shape is not None and array.dtype.kind == "c":
        raise TypeError(f"{name} must be real")
    if shape is not None and array.shape not in ((), shape):
        raise ValueError(f"{name} must be a number or have the shape {shape}, not {array.shape}")
    if not isinstance(value, np.memmap) or value.mode != "r":
        array = np.array(array, order="C")
    return array if shape is None else np.broadcast_to(array, shape)


def along_axes(value: ArrayLike, name: str, axes: int) -> list[float]:
    array = on_host(value, name)
    array = np.broadcast_to(array, axes) if array.ndim == 0 else array
    return [float(each) for each in in_c_order(array, name, float, (axes,))]


class Model:
    def __init__(self, values: ArrayLike, name: str, **others: ArrayLike | None) -> None:
        self.values = kept(values, name)
        self.shape: tuple[int, ...] = self.values.shape
        if len(self.shape) not in (2, 3):
            raise ValueError(
                f"{name} must have the shape (nx, nz) or (nx, ny, nz), not {self.shape}"
            )
        #: The density, the quality and the absorption, in that order.
        self.others = {
            key: None if array is None else kept(array, key, self.shape)
            for key, array in others.items()
        }

    def planes(self, begin: int, end: int) -> list[NDArray[Any] | None]:
        def part(array: NDArray[Any]) -> NDArray[Any]:
            return np.require(
                array[begin:end], complex if array.dtype.kind == "c" else float, ["C", "A"]
            )

        return [
            None if each is None else part(each) for each in (self.values, *self.others.values())
        ]
