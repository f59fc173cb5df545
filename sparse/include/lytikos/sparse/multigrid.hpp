#pragma once

#include <memory>
#include <vector>

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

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
  struct Level;
  void cycle(const Exec& exec, int depth, const Scalar* b, Scalar* x) const;

  std::vector<std::shared_ptr<const Level>> levels_;
};

/// In a closed box with little loss, and on a grid too coarse to halve, it does worse than nothing.
bool multigrid_pays(const Medium& medium, const SpeedSurvey& speeds, double frequency);

}  // namespace lytikos
