// Operations on one rank's part of vectors.
#pragma once

#include <initializer_list>

#include "sparse/src/kernels/pinned_sums.hpp"

namespace lytikos {

template <class Scalar, class Exec>
struct Vectors {
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  struct Term {
    Kokkos::complex<double> factor;
    ConstVector vector;
  };

  /// Uninitialized. Vectors that one kernel streams should differ in `stagger`: it shifts them
  /// against each other, so that on power-of-two grids they do not fight over the same cache sets.
  static Vector make(const std::string& label, Index size, int stagger);

  /// y = the sum of at most three terms, among which y may be.
  static void combine(const Exec& exec, const Vector& y, std::initializer_list<Term> terms);
  static void clear(const Exec& exec, const Vector& y) { combine(exec, y, {}); }
  static void copy_conjugate(const Exec& exec, const ConstVector& x, const Vector& y);
  /// The entries of a fixed sequence of random signs, from `first` on.
  static void randomize(const Exec& exec, Index first, const Vector& y);

  static Products products(const Exec& exec, const ConstVector& u, const ConstVector& v);
  static void queue_products(const Exec& exec, const ConstVector& u, const ConstVector& v,
                             const PinnedSums<6, Exec>& result);
  /// With uᴴv in place of uᵀv.
  static Products hermitian_products(const Exec& exec, const ConstVector& u, const ConstVector& v);
  /// Σ |re| + |im|, which tells the scale of x where squares would overflow or underflow.
  static double magnitude(const Exec& exec, const ConstVector& x);
};

}  // namespace lytikos
