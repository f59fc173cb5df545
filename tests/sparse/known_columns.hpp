#pragma once

#include <lytikos/sparse/solver.hpp>

#include "tests/sparse/problems.hpp"

namespace lytikos::test {

/// Solves for three known columns and one of zeros, and returns the most iterations.
template <class Scalar>
Index expect_known_columns(const Slabs& slabs, const Medium& medium, const StrategyChoice& choice,
                           double tolerance, double error) {
  const HelmholtzOperator<Scalar> H(Exec(), slabs, medium, 0.15);
  HelmholtzSolver<Scalar> solver(Exec(), H, choice, 4);
  const Index size = H.local_size();
  const auto b = allocate<Scalar, Exec>("test", size, 4),
             x = allocate<Scalar, Exec>("test", size, 4);
  const auto column = [&](const auto& block, Index j) {
    return Array<Scalar, Exec>(block.data() + j * size, size);
  };
  std::vector<Phasors> known(4);
  for (Index j = 0; j < 4; ++j) {
    known[j] = random_phasors(slabs.grid(), j);
    for (Phasor& value : known[j]) value *= std::array{1.0, 1e-12, 0.0, 1e9}[j];
    H.apply(Exec(), own_part<Scalar>(slabs, known[j]), column(b, j));
    Exec().fence();
  }
  const auto reports =
      solver.solve_columns(Exec(), Tile<Scalar>::contiguous(b.data(), size, 4),
                           Tile<Scalar>::contiguous(x.data(), size, 4), {tolerance});
  Index iterations = 0;
  for (Index j = 0; j < 4; ++j) {
    EXPECT_TRUE(reports[j]) << j;
    EXPECT_EQ(reports[j].strategy.method, choice.method);
    const Phasors found = whole_of(slabs, column(x, j));
    if (j == 2) EXPECT_EQ(found, known[j]);
    else EXPECT_LT(relative_error(found, known[j]), error) << j;
    iterations = larger(iterations, reports[j].iterations);
  }
  return iterations;
}

}  // namespace lytikos::test
