// Sinkhorn and Knopp's iteration, for a matrix in any storage.
#pragma once

#include <functional>

#include <lytikos/dense/equilibration.hpp>
#include <lytikos/dense/norms.hpp>

namespace lytikos {

/// A figure for each row or column: all of them, or this rank's share.
using LineFigures = std::vector<double>;

/// Gives Σⱼ |aᵢⱼ| wⱼ for Norm::infinity, and Σᵢ wᵢ |aᵢⱼ| for Norm::one. No weights stand for ones.
using WeightedSums = std::function<LineFigures(Norm, const LineFigures& weights)>;

struct Extremes {
  double least;
  double most;

  /// Over all ranks. A NaN counts as zero. Collective.
  Extremes(const Communicator& comm, const LineFigures& sizes);

  /// Lines that differ by no more than this gain nothing from scaling.
  static constexpr double tolerated_spread = 16;

  bool are_alike() const { return most <= tolerated_spread * least; }
  /// Whether single precision has room to work on such entries.
  bool are_moderate() const { return least > 0x1p-30 && most < 0x1p30; }
};

/// The power of two that brings `size` near 1, as far as Scalar has room for it.
template <class Scalar>
double normalizing_scale(double size) {
  constexpr int most = is_single<Scalar> ? 126 : 1000;
  return size > 0 ? std::ldexp(1.0, -smaller(larger(std::ilogb(size), -most), most)) : 1;
}

/// Scales rows and columns in turn, at most `passes` times, until both are alike. Collective.
Equilibration balance(const Communicator& comm, const WeightedSums& sums, int passes);

}  // namespace lytikos
