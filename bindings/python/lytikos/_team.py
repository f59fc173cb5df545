"""The ranks that share a problem, and how they agree on their arguments."""

import base64
import functools
import mmap
import pickle
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Protocol

import numpy as np

from . import _core

Option = str | float | bool | Sequence[str] | None
#: What ranks compare of a large mapped file.
BLOCKS, BLOCK_BYTES = 4096, 4096


class Comm(Protocol):
    """An intracommunicator of mpi4py."""

    def py2f(self) -> int: ...


class Team:
    def __init__(self, comm: Comm | None) -> None:
        self.ranks = alone() if comm is None else _core.Ranks(fortran_handle(comm))
        self.is_alone = self.ranks.size == 1

    def gather(self, value: Any) -> list[Any]:
        """Each rank's value."""
        texts = self.ranks.all_gather(base64.b64encode(pickle.dumps(value)).decode())
        return [pickle.loads(base64.b64decode(each)) for each in texts]

    def agreeing(self) -> "Agreement":
        return Agreement(self)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a solver of Lytikos cannot be pickled or copied; make another")


class Agreement:
    """Raises on all ranks what its block raises on one, or if they put different things in the
    dict. The block must not communicate."""

    def __init__(self, team: Team) -> None:
        self._team = team
        self._arguments: dict[str, Any] = {}

    def __enter__(self) -> dict[str, Any]:
        return self._arguments

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._team.is_alone:
            return
        marks = {name: fingerprint(value) for name, value in self._arguments.items()}
        reports = self._team.gather((portable(error), marks))
        for rank, (fault, _) in enumerate(reports):
            if fault is not None and rank == self._team.ranks.rank:
                return  # its own goes on, with its traceback
            if fault is not None:
                raise fault
        for name in sorted({name for _, others in reports for name in others}):
            for rank, (_, others) in enumerate(reports):
                if others.get(name) != reports[0][1].get(name):
                    describe = self._team.ranks.describe
                    raise ValueError(
                        f"{name} must be the same on every rank; "
                        f"{describe(rank)} differs from {describe(0)}"
                    )


@functools.cache
def alone() -> _core.Ranks:
    return _core.Ranks(None)


def fortran_handle(comm: Comm) -> int:
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(comm, mpi.Intracomm) or comm == mpi.COMM_NULL:
        raise TypeError(f"comm must be an intracommunicator of mpi4py, or None, not {comm!r}")
    if not mpi.Is_initialized():
        raise RuntimeError("comm cannot be used before MPI.Init()")
    theirs, ours = (
        re.split("[,\n\0]", text)[0] for text in (mpi.Get_library_version(), _core.mpi_library())
    )
    if theirs != ours:
        raise ValueError(f"mpi4py runs on {theirs}, but Lytikos was built on {ours}")
    handle: int = comm.py2f()
    return handle


def portable(error: BaseException | None) -> BaseException | None:
    """The exception, or a stand-in for one that another rank could not unpickle."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(f"another rank raised {error!r}")
    return error


def is_mapped(array: Any) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, mmap.mmap)


def fingerprint(value: Any) -> str:
    """It covers all entries of an array. Of a large mapped file it reads only some blocks, so that
    the rest stays on its disk."""
    if isinstance(value, list):
        return repr([fingerprint(part) for part in value])
    if hasattr(value, "__dlpack__") and hasattr(value, "to_numpy"):
        return f"{value!r} {fingerprint(value.to_numpy())}"
    if not isinstance(value, np.ndarray):
        return repr(value)
    read = value
    if is_mapped(value) and value.nbytes > BLOCKS * BLOCK_BYTES:
        stored, length = (
            value.T if value.flags.f_contiguous else value,
            BLOCK_BYTES // value.itemsize,
        )
        starts = np.linspace(0, value.size - length, BLOCKS, dtype=np.int64)
        read = np.array([stored.flat[start : start + length] for start in starts])
    return f"{value.shape} {value.dtype} {_core.checksum(read)}"


def option_texts(options: Mapping[str, Option]) -> dict[str, str]:
    """Keywords as the library reads them. None leaves the default."""

    def word(value: Option) -> str:
        if isinstance(value, bool | np.bool_):
            return "on" if value else "off"
        return (
            ",".join(sorted(map(str, value)))
            if isinstance(value, list | tuple | set)
            else str(value)
        )

    return {name: word(value) for name, value in options.items() if value is not None}
