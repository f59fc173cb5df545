"""The ranks that share a problem, and how they agree on their arguments."""

import builtins
import functools
import json
import re
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from . import _core

Option = str | float | bool | Sequence[str] | None


class Comm(Protocol):
    """An intracommunicator of mpi4py."""

    def py2f(self) -> int: ...


class Team:
    def __init__(self, comm: Comm | None) -> None:
        self.ranks = alone() if comm is None else _core.Ranks(fortran_handle(comm))
        self.is_alone = self.ranks.size == 1

    @contextmanager
    def agreeing(self) -> Iterator[dict[str, Any]]:
        """Raises on all ranks what the block raises on one, or if they put different things in
        the dict. The block must not communicate."""
        arguments: dict[str, Any] = {}
        if self.is_alone:
            yield arguments
            return
        own_error, own_fault, marks = None, None, {}
        try:
            yield arguments
            marks = {name: fingerprint(value) for name, value in arguments.items()}
        except BaseException as error:
            kind = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
            own_error, own_fault = error, (kind.__name__, str(error))
        reports = [
            json.loads(each) for each in self.ranks.all_gather(json.dumps([own_fault, marks]))
        ]
        first = next((fault for fault, _ in reports if fault), None)
        if first:
            raise own_error if own_error and tuple(first) == own_fault else rebuilt(*first)
        for name in sorted({name for _, others in reports for name in others}):
            if any(others.get(name) != marks.get(name) for _, others in reports):
                raise ValueError(f"{name} must be the same on every rank")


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


def rebuilt(kind: str, message: str) -> BaseException:
    """Another rank's exception."""
    if kind.startswith("Unicode"):  # these take more than a message
        return ValueError(message)
    error: BaseException = getattr(builtins, kind)(message)
    return error


def fingerprint(value: Any) -> str:
    """Of an array it reads a thousand entries, so that a mapped file stays on its disk."""
    if not isinstance(value, np.ndarray):
        return repr(value)
    places = np.linspace(0, value.size - 1, min(value.size, 1000), dtype=np.int64)
    return f"{value.shape} {value.dtype} {zlib.crc32(value.flat[places].tobytes())}"


def words(options: Mapping[str, Option]) -> dict[str, str]:
    """Keywords as the library reads them. None leaves the default."""

    def word(value: Option) -> str:
        if isinstance(value, bool | np.bool_):
            return "on" if value else "off"
        return ",".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)

    return {name: word(value) for name, value in options.items() if value is not None}
