// The direction in which a matrix is nearest to singular, from two steps of inverse iteration.
#pragma once

#include "dense/src/refine/scaled_system.hpp"
#include "dense/src/solve/batches.hpp"

namespace lytikos {

/// Holds unit vectors u and v for which S v is a small multiple of u. All calls are collective.
template <class Scalar, class Exec>
class WeakestDirection {
  using Matrix = MatrixOn<Scalar, Exec>;

 public:
  WeakestDirection(const Exec& exec, const ScaledSystem<Scalar, Exec>& system) {
    Borrowed<Scalar, Exec> x(exec, *system.pool, system.a.distribution().with_columns(1));
    x.fill(exec, IrregularEntries<Scalar>{});
    // Where scaling was not needed, the entries may still all be huge or all be tiny.
    add_scaled(exec, std::sqrt(system.norm()), x.tile(), 0, x.tile());
    system.solve(exec, nullptr, Op::adjoint, nullptr, x);
    take_moduli(exec, x, left_);
    add_scaled(exec, std::sqrt(system.norm()), x.tile(), 0, x.tile());
    system.solve(exec, nullptr, Op::plain, nullptr, x);
    sensitivity_ = nan_as_infinity(unit_roundoff<Scalar> * std::sqrt(system.norm()) *
                                   take_moduli(exec, x, right_));
  }

  /// ε ‖S‖₁ over the least singular value of S.
  double sensitivity() const { return sensitivity_; }

  /// Returns the largest entry of each column of diag(scales) b, with each row weighted by |u|, or
  /// by |v| if not `left`. So the rows that have no part in the near singularity do not count.
  std::vector<double> maxima(const Exec& exec, BufferPool& pool, bool left,
                             const LocalFactors& scales, const Matrix& b) const {
    Borrowed<Scalar, Exec> weighted(exec, pool, b.distribution());
    copy_scaled(exec, scales.get(), b.tile(), nullptr, weighted.tile());
    scale_rows(exec, left ? left_ : right_, weighted.tile());
    return column_maxima<Scalar>(exec, weighted);
  }

 private:
  /// Scales x to a largest entry of 1, and returns the one that it had.
  static double take_moduli(const Exec& exec, Matrix& x, LocalFactors& moduli) {
    const double size = column_maxima<Scalar>(exec, x)[0];
    add_scaled(exec, 1 / size, x.tile(), 0, x.tile());
    moduli = local_factors(exec, x.grid().all(), x.distribution().rows(),
                           line_sums<Scalar>(exec, x, Norm::infinity, nullptr));
    return size;
  }

  LocalFactors left_, right_;
  double sensitivity_;
};

}  // namespace lytikos
