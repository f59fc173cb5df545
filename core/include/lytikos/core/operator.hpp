// What a Krylov method sees of a matrix, and of a preconditioner.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include <lytikos/core/error.hpp>
#include <lytikos/core/memory.hpp>

namespace lytikos {

/// One rank's terms of the sums uᵀv, ‖u‖² and ‖v‖².
struct Products {
  Kokkos::complex<double> dot;
  double left_squared = 0;
  double right_squared = 0;
};

/// BiCG's search directions p and p̃, with the two halves of a step that use them. The second of a
/// pair is the shadow. A symmetric iteration has one side, and gives the same vector twice.
template <class Scalar, class Exec>
class Directions {
 public:
  using Vector = Array<Scalar, Exec>;
  using Pair = std::array<Vector, 2>;
  using Number = Kokkos::complex<double>;

  virtual ~Directions() = default;

  /// p = p̃ = 0.
  virtual void clear(const Exec& exec) = 0;
  /// p = z + βp and p̃ = z̃ + βp̃. Returns this rank's terms of p̃ᵀAp.
  virtual Number renew(const Exec& exec, const Pair& z, Number beta) = 0;
  /// x += length p, r -= αAp and r̃ -= αAᵀp̃. Returns the products of r̃ and r. It follows `renew`,
  /// with no use of the operator in between.
  virtual Products advance(const Exec& exec, Number length, const Vector& x, Number alpha,
                           const Pair& r) = 0;
  /// The same, but it need not wait. What it returns may be called once `exec` has been waited for.
  virtual std::function<Products()> queue_advance(const Exec& exec, Number length, const Vector& x,
                                                  Number alpha, const Pair& r) {
    return [products = advance(exec, length, x, alpha, r)] { return products; };
  }
};

/// A square linear map on vectors whose entries are shared out among ranks. Products are
/// collective, and their input and output must not overlap.
template <class Scalar, class Exec = DefaultExecution>
class Operator {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  virtual ~Operator() = default;

  /// The entries of a vector that this rank holds.
  virtual Index local_size() const = 0;
  /// Whether A = Aᵀ, without conjugation.
  virtual bool is_symmetric() const = 0;

  /// y = Ax.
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

  /// Directions with one or two sides whose products are fused with their updates, or null to have
  /// them made of `apply`. It must not communicate.
  virtual std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int /*sides*/) const {
    return nullptr;
  }
};

}  // namespace lytikos
