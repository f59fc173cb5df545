"""What is measured, and beside what."""

from . import dense, growth, helmholtz, planning, scaling
from .model import Benchmark

ALL: list[Benchmark] = [
    *dense.BENCHMARKS,
    *helmholtz.BENCHMARKS,
    *scaling.BENCHMARKS,
    *growth.BENCHMARKS,
    *planning.BENCHMARKS,
]
