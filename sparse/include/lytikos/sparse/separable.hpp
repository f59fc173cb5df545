#pragma once

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// A preconditioner for a HelmholtzOperator: the inverse for the medium's mean at each depth, which
/// is exact for flat layers within a matched layer. Where the medium strays from that mean, it is
/// damped. It is symmetric, costs 16 (nx + ny) flops for each unknown, all in matrix products, and
/// has all ranks exchange a vector twice.
template <class Scalar, class Exec = DefaultExecution>
class Separable final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// H may be of either precision. Collective.
  template <class Other>
  Separable(const Exec& exec, const HelmholtzOperator<Other, Exec>& H)
      : Separable(exec, H.slabs(), H.medium(), H.scheme()) {}

  Index local_size() const override;
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    apply(exec, x, y);
  }

 private:
  Separable(const Exec& exec, const Slabs& slabs, const Medium& medium,
            const Discretization& scheme);

  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lytikos
