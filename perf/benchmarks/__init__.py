"""What is measured, and beside what."""

from . import (
    algebra,
    bindings,
    dense,
    direct,
    embedding,
    growth,
    helmholtz,
    instruments,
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
    *instruments.BENCHMARKS,
    *bindings.BENCHMARKS,
    *embedding.BENCHMARKS,
    *scaling.BENCHMARKS,
    *growth.BENCHMARKS,
    *planning.BENCHMARKS,
]
