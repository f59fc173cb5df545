// The interface through which a Krylov method uses a matrix or a preconditioner.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include <lytikos/core/error.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos {

/// One rank's contributions to the inner products of two vectors u and v.
struct Products {
  /// This rank's part of uᵀv, without conjugation.
  Kokkos::complex<double> dot;
  /// This rank's part of ‖u‖².
  double left_squared = 0;
  /// This rank's part of ‖v‖².
  double right_squared = 0;
};

/// Holds BiCG's search direction p and shadow direction p̃, and performs the two halves of an
/// iteration that use them. An operator can implement this interface to fuse its product with the
/// vector updates.
template <class Scalar, class Exec>
class Directions {
 public:
  using Vector = Array<Scalar, Exec>;
  /// A vector followed by its shadow. A symmetric iteration has no shadow, and passes the same
  /// vector twice.
  using Pair = std::array<Vector, 2>;
  using Number = Kokkos::complex<double>;

  virtual ~Directions() = default;

  /// Sets p and p̃ to zero.
  virtual void clear(const Exec& exec) = 0;
  /// Computes p = z + βp and p̃ = z̃ + βp̃, and returns this rank's part of p̃ᵀAp.
  virtual Number renew(const Exec& exec, const Pair& z, Number beta) = 0;
  /// Computes x = x + `length` p, r = r − αAp and r̃ = r̃ − αAᵀp̃. Returns this rank's `Products`
  /// of r̃ and r. The call must follow `renew`, with no other use of the operator in between.
  virtual Products advance(const Exec& exec, Number length, const Vector& x, Number alpha,
                           const Pair& r) = 0;
  /// Does the work of `advance`, but need not wait for it. The returned function gives the
  /// `Products`, and may be called after a fence of `exec`.
  virtual std::function<Products()> queue_advance(const Exec& exec, Number length, const Vector& x,
                                                  Number alpha, const Pair& r) {
    return [products = advance(exec, length, x, alpha, r)] { return products; };
  }
};

/// A square linear operator A on vectors that are distributed over the ranks. Implement this
/// interface to supply a preconditioner.
template <class Scalar, class Exec = DefaultExecution>
class Operator {
 public:
  /// This rank's part of a vector.
  using Vector = Array<Scalar, Exec>;
  /// This rank's part of a read-only vector.
  using ConstVector = Array<const Scalar, Exec>;

  virtual ~Operator() = default;

  /// Returns the number of a vector's entries that this rank holds.
  virtual Index local_size() const = 0;
  /// Returns whether A = Aᵀ, without conjugation.
  virtual bool is_symmetric() const = 0;

  /// Computes y = A x. `x` and `y` must not overlap. The call is collective.
  virtual void apply(const Exec& exec, const ConstVector& x, const Vector& y) const = 0;
  /// Sets y = Aᵀx, without conjugation. Only an operator that is not symmetric must override it.
  virtual void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const {
    require(is_symmetric(), "an operator that is not symmetric must define apply_transpose");
    apply(exec, x, y);
  }
  /// Sets Y = AX, where `x` and `y` each hold so many `columns`, one after another. By default it
  /// applies the operator to each column in turn.
  virtual void apply_block(const Exec& exec, const ConstVector& x, const Vector& y,
                           Index columns) const {
    const Index size = local_size();
    for (Index j = 0; j < columns; ++j)
      apply(exec, ConstVector(x.data() + j * size, size), Vector(y.data() + j * size, size));
  }

  /// Returns `Directions` that fuse this operator's products with BiCG's vector updates. The
  /// argument is 1 for a symmetric iteration, and 2 for one with a shadow. The default returns
  /// null, and the solver then uses `apply` and `apply_transpose`. An override must not
  /// communicate.
  virtual std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int /*sides*/) const {
    return nullptr;
  }
};

}  // namespace lytikos
