"""What is measured, and beside what."""

from . import (
    algebra,
    bindings,
    dense,
    direct,
    embedding,
    growth,
    helmholtz,
    large,
    planning,
    scaling,
    surveys,
    waves,
)
from .model import Benchmark

ALL: list[Benchmark] = [
    *dense.BENCHMARKS,
    *algebra.BENCHMARKS,
    *direct.BENCHMARKS,
    *helmholtz.BENCHMARKS,
    *waves.BENCHMARKS,
    *large.BENCHMARKS,
    *surveys.BENCHMARKS,
    *bindings.BENCHMARKS,
    *embedding.BENCHMARKS,
    *scaling.BENCHMARKS,
    *growth.BENCHMARKS,
    *planning.BENCHMARKS,
]
