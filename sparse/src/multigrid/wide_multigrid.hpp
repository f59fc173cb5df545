#pragma once

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// One V-cycle for the wide stencil with a damped mass. It is symmetric.
template <class Scalar, class Exec>
class WideMultigrid final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// H may be of either precision. Collective.
  template <class Other>
  WideMultigrid(const Exec& exec, const HelmholtzOperator<Other, Exec>& H)
      : WideMultigrid(exec, H.slabs(), H.medium(), H.scheme(), H.speeds().slowest) {}

  int levels() const { return static_cast<int>(levels_.size()); }

  Index local_size() const override;
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    cycle(exec, 0, x.data(), y.data());
  }
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    apply(exec, x, y);
  }

 private:
  WideMultigrid(const Exec& exec, const Slabs& slabs, const Medium& medium,
                const Discretization& scheme, double slowest);

  struct Level;
  void cycle(const Exec& exec, int depth, const Scalar* b, Scalar* x) const;

  std::vector<std::shared_ptr<const Level>> levels_;
};

}  // namespace lytikos
