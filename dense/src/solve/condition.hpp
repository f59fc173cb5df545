#pragma once

#include <functional>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// A lower bound on scale ‖B‖₁, seldom below a third of it: Hager's method with Higham's safeguard.
/// `x` is a column to work in, and apply(op) overwrites it with op(B) x. It is NaN if that
/// overflows.
template <class Scalar, class Exec>
double estimate_norm(const Exec& exec, MatrixOn<Scalar, Exec>& x, double scale,
                     const std::function<void(Op)>& apply);

/// A vector to which no likely direction is orthogonal.
template <class Scalar>
struct IrregularEntries {
  KOKKOS_FUNCTION Scalar operator()(Index i, Index) const {
    return make_scalar<Scalar>(math::sin(1 + double(i) * double(i + 3)), 0.0);
  }
};

}  // namespace lytikos
