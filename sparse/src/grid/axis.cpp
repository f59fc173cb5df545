#include "sparse/src/grid/axis.hpp"

namespace lytikos {
namespace {

Tridiagonal zero_tridiagonal(Index size) {
  const std::vector<std::complex<double>> zeros(size);
  return {zeros, zeros, zeros};
}

}  // namespace

Tridiagonal Axis::second_difference() const {
  Tridiagonal T = zero_tridiagonal(size());
  for (Index i = 0; exists() && i < size(); ++i) {
    const Complex before = 1.0 / (at(i) - at(i - 1)), after = 1.0 / (at(i + 1) - at(i));
    T.centre[i] = (before + after) / cell(i);
    if (i > 0) T.lower[i] = T.upper[i - 1] = -before / std::sqrt(cell(i - 1)) / std::sqrt(cell(i));
  }
  return T;
}

Tridiagonal Axis::neumann_difference() const {
  Tridiagonal T = zero_tridiagonal(size());
  for (Index i = 0; i < size(); ++i) {
    if (i > 0) T.lower[i] = -1.0 / (at(i) - at(i - 1)) / cell(i);
    if (i + 1 < size()) T.upper[i] = -1.0 / (at(i + 1) - at(i)) / cell(i);
    T.centre[i] = -T.lower[i] - T.upper[i];
  }
  return T;
}

}  // namespace lytikos
