#pragma once

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The options of `multiply`, which computes y = alpha op(A) x + beta y.
struct ProductOptions {
  double alpha = 1;
  double beta = 0;
  /// How the stored entries of A are read.
  Structure structure = Structure::general;
  Op op = Op::plain;
  Kernels kernels = Kernels::automatic;
  /// Whether to replace each entry of A by its modulus, as error bounds need.
  bool moduli = false;
};

/// Computes y = alpha op(A) x + beta y for a square A, without sending any part of A between ranks.
/// `x` and `y` may be the same matrix.
///
/// Throws `InvalidArgument` unless A and its blocks are square, `x` and `y` are distributed alike,
/// and their rows are distributed as those of A are. The call is collective and waits for its work.
template <class Scalar, class Exec>
void multiply(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& x,
              MatrixOn<Scalar, Exec>& y, const ProductOptions& options = {});

}  // namespace lytikos
