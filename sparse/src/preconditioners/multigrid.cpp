#include <lytikos/core/region.hpp>
#include <lytikos/sparse/multigrid.hpp>

#include "sparse/src/preconditioners/multigrid_level.hpp"

namespace lytikos {

template <class Scalar, class Exec>
Multigrid<Scalar, Exec>::Multigrid(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H)
    : Multigrid(exec, H.medium().has_constant_couplings() ? seven_point_level(H)
                                                          : compact_level<Scalar>(exec, H)) {}

template <class Scalar, class Exec>
Multigrid<Scalar, Exec>::Multigrid(const Exec& exec, std::shared_ptr<Level> finest)
    : finest_(std::move(finest)), local_size_(finest_->spare.size()) {
  const Region region("lytikos::multigrid_setup");
  for (Level* level = finest_.get(); level != nullptr; level = level->coarsen(exec, levels() - 1))
    levels_.push_back(level);
}

template <class Scalar, class Exec>
void Multigrid<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x, const Vector& y) const {
  cycle(exec, 0, finest_->enter(exec, x.data()), y.data());
  finest_->leave(exec, y.data());
}

/// As many sweeps follow the coarse correction as go before it, which keeps the cycle symmetric.
template <class Scalar, class Exec>
void Multigrid<Scalar, Exec>::cycle(const Exec& exec, int depth, const Scalar* b, Scalar* x) const {
  const Level& level = *levels_[depth];
  // The iterate changes places an odd number of times, and so ends in x.
  Scalar *iterate = level.spare.data(), *other = x;
  Index margin = overlap_for(level.sweeps);
  bool has_halos = false;
  const auto smooth = [&](int sweeps) {
    for (; sweeps > 0; --sweeps, std::swap(iterate, other))
      level.sweep(exec, b, iterate, other, --margin, std::exchange(has_halos, false));
  };

  level.first_sweep(exec, b, iterate, margin);
  smooth(level.sweeps - 1);
  margin = level.sweeps;
  if (depth + 1 < levels()) {
    const Level& coarse = *levels_[depth + 1];
    level.restrict_residual(exec, b, iterate, other);
    cycle(exec, depth + 1, coarse.rhs.data(), coarse.solution.data());
    has_halos = level.correct(exec, iterate, margin);
  }
  smooth(level.sweeps);
}

bool multigrid_pays(const Medium& medium, const VelocityStatistics& speeds, double frequency) {
  if (speeds.points_per_wavelength(medium, frequency) < 4 && medium.absorber == Absorber::sponge)
    return false;
  for (int face = 0; face < 6; ++face) {
    if (medium.margin(face / 2, face % 2) > 0) return true;
  }
  return speeds.attenuation > 0.005;
}

#define INSTANTIATE(Scalar, Exec) template class Multigrid<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
