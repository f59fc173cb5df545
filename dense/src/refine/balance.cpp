#include "dense/internal/balance.hpp"

#include <array>

namespace lytikos {
namespace {

double sum_of_logarithms(const Communicator& comm, const LineFigures& sizes) {
  double sum = 0;
  for (const double size : sizes) sum += std::log(smaller(size, DBL_MAX));
  return comm.sum(sum);
}

}  // namespace

Extremes::Extremes(const Communicator& comm, const LineFigures& sizes) {
  std::array<double, 2> largest{-infinity, 0};
  for (const double size : sizes) {
    largest = {larger(largest[0], size > 0 ? -size : 0), larger(largest[1], size)};
  }
  comm.max(largest.data(), 2);
  least = -largest[0];
  most = largest[1];
}

Equilibration balance(const Communicator& comm, const WeightedSums& sums, int passes) {
  // Side 0 is the rows, and side 1 the columns.
  constexpr std::array norms{Norm::infinity, Norm::one};
  std::array<LineFigures, 2> sizes{sums(norms[0], {}), sums(norms[1], {})};
  const auto is_balanced = [&](int side) {
    const Extremes extremes(comm, sizes[side]);
    return extremes.are_alike() && extremes.are_moderate();
  };
  const bool has_bad_line =
      Extremes(comm, sizes[0]).least == 0 || Extremes(comm, sizes[1]).least == 0;
  if (has_bad_line || (is_balanced(0) && is_balanced(1))) return {};

  // The side that is out of scale is the one whose scaling leaves the larger determinant. Starting
  // with the other would spread a huge column's fault to all rows that it crosses.
  int side = sum_of_logarithms(comm, sizes[0]) <= sum_of_logarithms(comm, sizes[1]) ? 0 : 1;
  std::array<LineFigures, 2> scales{LineFigures(sizes[0].size(), 1),
                                    LineFigures(sizes[1].size(), 1)};
  for (int pass = 0; pass < passes; ++pass, side = 1 - side) {
    const int other = 1 - side;
    for (std::size_t i = 0; i < sizes[side].size(); ++i) {
      scales[side][i] = normalizing_scale<double>(sizes[side][i] / scales[side][i]);
    }
    sizes[other] = sums(norms[other], scales[side]);
    for (std::size_t i = 0; i < sizes[other].size(); ++i) sizes[other][i] *= scales[other][i];
    if (is_balanced(other)) break;
  }
  return {scales[0], scales[1]};
}

}  // namespace lytikos
