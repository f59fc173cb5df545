#pragma once

#include "sparse/src/grid/axis.hpp"

namespace lytikos {

/// T = V diag(values) Vᵀ with VᵀV = I, for a complex symmetric T.
struct Modes {
  std::vector<std::complex<double>> values;
  /// V, by columns.
  std::vector<std::complex<double>> vectors;
};

/// It takes of order n² operations. If T is the same from either end, say that it is `mirrored`:
/// the modes that live in its two layers then come in pairs that rounding cannot tell apart.
Modes modes_of(const Tridiagonal& T, bool mirrored);

}  // namespace lytikos
