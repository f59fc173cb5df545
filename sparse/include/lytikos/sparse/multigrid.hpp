#pragma once

#include <memory>
#include <vector>

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

template <class Scalar, class Exec>
struct MultigridLevel;

/// Preconditions a `HelmholtzOperator` with one V-cycle for the same operator, with k² damped to
/// about k²(1 + 0.6i). The cycle is symmetric, needs no global sum, and does not depend on how the
/// slabs are cut. It pays only where a layer or the medium absorbs the waves.
template <class Scalar, class Exec = DefaultExecution>
class Multigrid final : public Operator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  using Level = MultigridLevel<Scalar, Exec>;

  /// Makes the levels for `H`, and gathers the coarse ones on fewer ranks. The call is collective.
  Multigrid(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H);
  /// Makes the levels below `finest`, for the library's own use.
  Multigrid(const Exec& exec, std::shared_ptr<Level> finest);

  int levels() const { return static_cast<int>(levels_.size()); }

  Index local_size() const override { return local_size_; }
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;

 private:
  void cycle(const Exec& exec, int depth, const Scalar* b, Scalar* x) const;

  std::shared_ptr<Level> finest_;
  std::vector<const Level*> levels_;
  Index local_size_;
};

/// Returns false where multigrid does harm: in a closed box with little loss, or with a sponge and
/// fewer than 4 points per wavelength.
bool multigrid_pays(const Medium& medium, const VelocityStatistics& speeds, double frequency);

}  // namespace lytikos
