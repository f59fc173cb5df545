"""What is measured, and beside what."""

from . import algebra, bindings, dense, growth, helmholtz, planning, scaling, surveys, waves
from .model import Benchmark

ALL: list[Benchmark] = [
    *dense.BENCHMARKS,
    *algebra.BENCHMARKS,
    *helmholtz.BENCHMARKS,
    *waves.BENCHMARKS,
    *surveys.BENCHMARKS,
    *bindings.BENCHMARKS,
    *scaling.BENCHMARKS,
    *growth.BENCHMARKS,
    *planning.BENCHMARKS,
]
