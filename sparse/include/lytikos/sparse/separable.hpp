#pragma once

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// Preconditions a `HelmholtzOperator` with the inverse for the medium's mean at each depth. That
/// is exact for flat layers within a matched layer, and is damped where the medium strays from the
/// mean. The operator is symmetric. It costs 16 (nx + ny) flops for each unknown, all in matrix
/// products, and all ranks exchange a vector twice.
template <class Scalar, class Exec = DefaultExecution>
class Separable final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Builds the preconditioner for `H`, which may have either precision. The call is collective.
  template <class Other>
  Separable(const Exec& exec, const HelmholtzOperator<Other, Exec>& H);

  Index local_size() const override;
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lytikos
