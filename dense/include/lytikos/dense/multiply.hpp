#pragma once

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

struct ProductOptions {
  double alpha = 1;
  double beta = 0;
  Structure structure = Structure::general;
  Op op = Op::plain;
  Kernels kernels = Kernels::automatic;
  /// Takes the moduli of A's entries, as error bounds do.
  bool moduli = false;
};

/// y = alpha op(A) x + beta y, for a square A that stays where it is. `x` and `y` are distributed
/// alike, with the rows of A, and may be one matrix. Collective, and waits.
template <class Scalar, class Exec>
void multiply(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& x,
              MatrixOn<Scalar, Exec>& y, const ProductOptions& options = {});

}  // namespace lytikos
