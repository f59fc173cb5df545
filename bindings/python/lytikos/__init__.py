"""Dense factorizations, sparse solvers, and the Helmholtz equation, on CPUs and GPUs.

    x = lytikos.lu(a).solve(b)
    x = lytikos.SparseSolver(a).solve(b)
    field = lytikos.Helmholtz(velocity=c, spacing=10, frequency=5).solve(sources=(500, 20))

Each takes an mpi4py communicator as `comm`. All its ranks then make the same calls with the same
whole arrays, share the work, and get the same results or the same exception. `from_rows` and
`from_function` make matrices of which no rank holds the whole.
"""

from . import _core
from ._arrays import DeviceArray, to_device
from ._batch import FactorStack
from ._dense import Factor, Inertia, cholesky, ldlt, lu
from ._distributed import DistributedMatrix, DistributedSparseMatrix, from_function, from_rows
from ._errors import (
    AccuracyWarning,
    InaccurateError,
    NotConvergedError,
    NotFiniteError,
    NotPositiveDefiniteError,
    SingularError,
    SolveError,
)
from ._helmholtz import Helmholtz, WaveReport
from ._inversion import Inversion, Step
from ._sources import Bowl, Disc, GridSource, PerShot, Source
from ._sparse import KrylovReport, SparseSolver
from ._tomography import Tomogram, tomography
from ._wave_operator import WaveOperator, WavePreconditioner

__version__ = _core.version
#: Kokkos' name for what does the work, such as "Serial", "OpenMP", "Cuda" or "HIP".
backend = _core.backend

__all__ = [
    "AccuracyWarning",
    "Bowl",
    "DeviceArray",
    "Disc",
    "DistributedMatrix",
    "DistributedSparseMatrix",
    "Factor",
    "FactorStack",
    "GridSource",
    "Helmholtz",
    "InaccurateError",
    "Inertia",
    "Inversion",
    "KrylovReport",
    "NotConvergedError",
    "NotFiniteError",
    "NotPositiveDefiniteError",
    "PerShot",
    "SingularError",
    "SolveError",
    "Source",
    "SparseSolver",
    "Step",
    "Tomogram",
    "WaveOperator",
    "WavePreconditioner",
    "WaveReport",
    "backend",
    "cholesky",
    "from_function",
    "from_rows",
    "ldlt",
    "lu",
    "to_device",
    "tomography",
]
