// Ax = b as (L A R) (R⁻¹x) = Lb, for a matrix whose rows or columns differ widely in size.
#pragma once

#include <lytikos/core/launch.hpp>

#include "sparse/src/krylov/recurrence.hpp"

namespace lytikos {

/// Multiplication, or division, of each entry of a vector by its factor. Without factors, a copy.
template <class Scalar, class Exec>
struct DiagonalScaling {
  Array<const double, Exec> factors = {};
  bool divides = false;

  DiagonalScaling inverse() const { return {factors, !divides}; }

  /// `from` may be `to`.
  void operator()(const Exec& exec, const Array<const Scalar, Exec>& from,
                  const Array<Scalar, Exec>& to) const {
    const double* by = factors.size() > 0 ? factors.data() : nullptr;
    const Scalar* in = from.data();
    Scalar* out = to.data();
    const bool inverts = divides;
    for_each_index(
        "lytikos::scale_vector", exec, to.size(), KOKKOS_LAMBDA(Index i) {
          const double factor = !by ? 1 : inverts ? 1 / by[i] : by[i];
          out[i] = scalar_cast<Scalar>(factor * scalar_cast<Double<Scalar>>(in[i]));
        });
  }
};

/// left · A · right. It is symmetric with A, whose two sides are then the same.
template <class Scalar, class Exec>
class ScaledOperator final : public DistributedOperator<Scalar, Exec> {
  using Scaling = DiagonalScaling<Scalar, Exec>;
  using In = Array<const Scalar, Exec>;
  using Out = Array<Scalar, Exec>;

 public:
  /// `scratch` is a vector that products may overwrite.
  ScaledOperator(const Communicator& comm, Scaling left, const Operator<Scalar, Exec>& A,
                 Scaling right, Out scratch)
      : comm_(comm),
        left_(std::move(left)),
        A_(A),
        right_(std::move(right)),
        scratch_(std::move(scratch)) {}

  const Communicator& comm() const override { return comm_; }
  Index local_size() const override { return A_.local_size(); }
  bool is_symmetric() const override { return A_.is_symmetric(); }

  void apply(const Exec& exec, const In& x, const Out& y) const override {
    right_(exec, x, scratch_);
    A_.apply(exec, scratch_, y);
    left_(exec, y, y);
  }
  void apply_transpose(const Exec& exec, const In& x, const Out& y) const override {
    left_(exec, x, scratch_);
    A_.apply_transpose(exec, scratch_, y);
    right_(exec, y, y);
  }

 private:
  const Communicator& comm_;
  Scaling left_;
  const Operator<Scalar, Exec>& A_;
  Scaling right_;
  Out scratch_;
};

/// ‖r‖₂ / ‖b‖₂, as they are and with each row weighted.
struct Residuals {
  double plain;
  double scaled;
};

/// Measures a residual of the system that is iterated on as one of the user's system.
template <class Scalar, class Exec>
class ResidualGauge {
  using Scaling = DiagonalScaling<Scalar, Exec>;

 public:
  /// `b` is that of the iterated system, whose rows `unscale` turns into the user's.
  ResidualGauge(const Exec& exec, const Communicator& comm, Scaling unscale, Scaling weigh,
                Array<Scalar, Exec> scratch, const Array<const Scalar, Exec>& b)
      : exec_(exec),
        comm_(comm),
        unscale_(std::move(unscale)),
        weigh_(std::move(weigh)),
        scratch_(std::move(scratch)),
        b_(norms(b)) {}

  /// Of the residual `size` · r.
  Residuals operator()(const Array<const Scalar, Exec>& r, double size) const {
    const Residuals own = norms(r);
    return size == 0 ? Residuals{0, 0}
                     : Residuals{own.plain / b_.plain * size, own.scaled / b_.scaled * size};
  }

  /// The scaled residual that rounding alone may leave, for the user's x. The weighted rows of |A|
  /// have sums near 1.
  double rounding_level(const Array<const Scalar, Exec>& x) const {
    Scaling()(exec_, x, scratch_);
    return 100 * unit_roundoff<Scalar> * normalize(exec_, comm_, scratch_) / b_.scaled;
  }

 private:
  Residuals norms(const Array<const Scalar, Exec>& r) const {
    unscale_(exec_, r, scratch_);
    const double plain = normalize(exec_, comm_, scratch_);
    unscale_(exec_, r, scratch_);
    weigh_(exec_, scratch_, scratch_);
    return {plain, normalize(exec_, comm_, scratch_)};
  }

  const Exec& exec_;
  const Communicator& comm_;
  Scaling unscale_, weigh_;
  Array<Scalar, Exec> scratch_;
  Residuals b_;
};

}  // namespace lytikos
