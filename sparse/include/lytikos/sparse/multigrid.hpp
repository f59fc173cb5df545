#pragma once

#include <memory>
#include <vector>

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

template <class Scalar, class Exec>
class WideMultigrid;

/// A preconditioner for a HelmholtzOperator: one V-cycle for the same operator with k² damped to
/// about k²(1 + 0.6i). It is symmetric, needs no global sum, and does not depend on how the slabs
/// are cut. It pays only where waves are absorbed, by a layer or by the medium.
template <class Scalar, class Exec = DefaultExecution>
class Multigrid final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Collective.
  Multigrid(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H);

  int levels() const;

  Index local_size() const override;
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    apply(exec, x, y);
  }

 private:
  struct Level;
  void cycle(const Exec& exec, int depth, const Scalar* b, Scalar* x) const;

  /// One of them is in use, as the operator has constant couplings or not.
  std::vector<std::shared_ptr<const Level>> levels_;
  std::shared_ptr<const WideMultigrid<Scalar, Exec>> wide_;
};

/// In a closed box with little loss, and on a grid too coarse to halve, it does worse than nothing.
bool multigrid_pays(const Medium& medium, const SpeedSurvey& speeds, double frequency);

}  // namespace lytikos
