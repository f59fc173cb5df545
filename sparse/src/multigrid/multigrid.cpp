// Every level is scaled by the finest level's h², so (kh)² and residuals are restricted alike, as
// averages, and the coupling along an axis falls to a quarter when that is halved.
#include <algorithm>

#include <lytikos/core/region.hpp>
#include <lytikos/sparse/multigrid.hpp>

#include "sparse/src/multigrid/agglomeration.hpp"
#include "sparse/src/multigrid/coarsening.hpp"
#include "sparse/src/multigrid/smoother.hpp"
#include "sparse/src/multigrid/wide_multigrid.hpp"

namespace lytikos {
namespace {

/// Turns a diagonal into its mass term, and that back into a diagonal.
template <class Scalar>
struct FromCentre {
  static constexpr int sums = 0;
  Scalar centre;
  const Scalar* from;
  Scalar* to;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value*) const {
    at.set(to, spread<typename At::Value>(centre) - at(from));
  }
};

template <class Scalar, class Exec>
void subtract_from_centre(const Exec& exec, const Stencil<Scalar, Exec>& A, Scalar* to) {
  for_entries<Scalar>("lytikos::mass", exec, {0, A.size()},
                      FromCentre<Scalar>{Real<Scalar>(A.centre()), A.diagonal.data(), to});
}

template <class Scalar>
struct LargestRealPart {
  const Scalar* x;
  KOKKOS_FUNCTION void operator()(Index i, double& largest) const {
    largest = larger<double>(largest, x[i].real());
  }
};

/// The largest kh, or in 2D and for unequal spacings the kh that would weigh as much against the
/// Laplacian on a cubic grid.
template <class Scalar, class Exec>
double largest_kh(const Exec& exec, const Stencil<Scalar, Exec>& A, const Scalar* mass) {
  double largest = 0;
  Kokkos::parallel_reduce("lytikos::largest_mass", Indices<Exec>(exec, 0, A.size()),
                          LargestRealPart<Scalar>{mass}, Kokkos::Max<double>(largest));
  return std::sqrt(6 * A.slabs.comm().max(std::max(largest, 0.0)) / A.centre());
}

/// Between these the diagonal passes through zero. Beyond them it dominates, and Jacobi solves.
constexpr double resonant_kh = 1.75, coarsest_kh = 3.5;

struct Smoothing {
  /// k² is damped to k²(1 + i shift). Less makes a better inverse, until the cycle diverges.
  double shift;
  double weight;
  /// Before the coarse correction, and again after it.
  int sweeps;
};

constexpr int most_sweeps = 3;

/// How far beyond its own planes a rank must start, to get through a visit to a level with no
/// halos. The first sweep needs no neighbours. The others, and the residual with its restriction,
/// or else the sweeps after the correction, use up a plane each.
constexpr Index overlap_for(int sweeps) { return sweeps - 1 + larger(sweeps, 2); }

/// Found by a search on the built-in models, in 2D and 3D, at 8 to 14 points per wavelength. The
/// coarser a level, the more it distorts waves, and the more damping it needs.
Smoothing smoothing_for(double kh, bool finest) {
  if (kh >= coarsest_kh) return {0.8, 0.8, 1};
  if (kh >= resonant_kh) return {0.75, 0.55, finest ? 1 : 2};
  return finest ? Smoothing{0.5, 0.85, 1} : Smoothing{0.6, 0.85, most_sweeps};
}

/// Jacobi smooths only along the axes of strong coupling, so the others wait their turn.
std::array<bool, 3> axes_to_halve(const Extents& grid, std::array<double, 3> coupling) {
  for (int axis = 0; axis < 3; ++axis) coupling[axis] *= grid[axis] > 1;
  const double half = *std::max_element(coupling.begin(), coupling.end()) / 2;
  return {coupling[0] > half, coupling[1] > half, coupling[2] > half};
}

}  // namespace

template <class Scalar, class Exec>
struct Multigrid<Scalar, Exec>::Level {
  std::shared_ptr<const Stencil<Scalar, Exec>> A;
  Vector spare;
  /// The finest level works on the caller's.
  Vector b, x;
  Smoothing smoothing = {};
  /// From the level before.
  std::optional<Coarsening<Scalar, Exec>> way;
};

template <class Scalar, class Exec>
Multigrid<Scalar, Exec>::Multigrid(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H) {
  if (H.wide_) {
    wide_ = std::make_shared<WideMultigrid<Scalar, Exec>>(exec, H);
    return;
  }
  const Region region("lytikos::multigrid_setup");
  const auto make = [](const Level& level, int stagger) {
    return Vectors<Scalar, Exec>::make("lytikos::level", level.A->size(), stagger);
  };
  auto level = std::make_shared<Level>();
  level->A = H.stencil_;
  H.comm().collectively([&] { level->spare = make(*level, 3); });
  while (true) {
    const Stencil<Scalar, Exec>& A = *level->A;
    Scalar* const mass = level->spare.data();
    subtract_from_centre(exec, A, mass);
    const double kh = largest_kh(exec, A, mass);
    level->smoothing = smoothing_for(kh, levels_.empty());
    levels_.push_back(level);
    const std::array<bool, 3> halve = axes_to_halve(A.slabs.grid(), A.coupling);
    if (kh >= coarsest_kh || halve == std::array<bool, 3>{}) break;

    std::array<double, 3> coupling = A.coupling;
    for (int axis = 0; axis < 3; ++axis) coupling[axis] /= halve[axis] ? 4 : 1;
    const Slabs beneath = A.slabs.coarsened(halve);
    const std::optional<Slabs> gathered =
        gathered_slabs(A.slabs, beneath, has_device_shape<Exec>(), overlap_for(most_sweeps));
    const Index overlap = gathered && is_cut(*gathered) ? overlap_for(most_sweeps) : 0;
    level = std::make_shared<Level>();
    H.comm().collectively([&] {
      level->A = std::make_shared<Stencil<Scalar, Exec>>(
          exec, Window(gathered.value_or(beneath), overlap), coupling, A.transport);
      level->way.emplace(A, *level->A, beneath, gathered.has_value());
      level->spare = make(*level, 3);
      level->b = make(*level, 1);
      level->x = make(*level, 7);
    });
    Scalar* const diagonal = level->A->diagonal.data();
    level->way->restrict_to(exec, mass, diagonal);
    subtract_from_centre(exec, *level->A, diagonal);
  }
}

template <class Scalar, class Exec>
Index Multigrid<Scalar, Exec>::local_size() const {
  return wide_ ? wide_->local_size() : levels_[0]->A->slabs.local_size();
}

template <class Scalar, class Exec>
int Multigrid<Scalar, Exec>::levels() const {
  return wide_ ? wide_->levels() : static_cast<int>(levels_.size());
}

template <class Scalar, class Exec>
void Multigrid<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x, const Vector& y) const {
  if (wide_) wide_->apply(exec, x, y);
  else cycle(exec, 0, x.data(), y.data());
}

/// As many sweeps follow the coarse correction as go before it, which keeps the cycle symmetric.
template <class Scalar, class Exec>
void Multigrid<Scalar, Exec>::cycle(const Exec& exec, int depth, const Scalar* b, Scalar* x) const {
  const Level& level = *levels_[depth];
  const Stencil<Scalar, Exec>& A = *level.A;
  const auto [shift, weight, sweeps] = level.smoothing;
  const Smoother<Scalar> smoother{
      {A.diagonal.data(), Real<Scalar>(A.centre()), Real<Scalar>(shift)}, Real<Scalar>(weight), b};
  // The iterate changes places an odd number of times, and so ends in x.
  Scalar *iterate = level.spare.data(), *other = x;
  // On a level with an overlap, the iterate is right this far beyond the rank's own planes.
  Index margin = overlap_for(sweeps);
  const auto smooth = [&](bool has_halos) {
    const JacobiSweep<Scalar> body{{A.field(iterate)}, smoother, other};
    --margin;
    if (has_halos) for_nodes("lytikos::smooth", exec, A.lattice, A.within(0), body);
    else A.for_nodes_with_halos("lytikos::smooth", exec, body, margin);
    std::swap(iterate, other);
  };

  for_entries<Scalar>("lytikos::first_sweep", exec, A.lattice.entries(A.within(margin)),
                      FirstSweep<Scalar>{smoother, iterate});
  if (depth + 1 == levels()) return smooth(false);
  for (int done = 1; done < sweeps; ++done) smooth(false);
  if (sweeps == 1) {
    A.for_nodes_with_halos("lytikos::residual", exec,
                           SmoothedResidual<Scalar, true>{{A.field(iterate)}, smoother, other}, 1);
  } else {
    A.for_nodes_with_halos("lytikos::residual", exec,
                           SmoothedResidual<Scalar, false>{{A.field(iterate)}, smoother, other}, 1);
  }
  const Level& coarse = *levels_[depth + 1];
  coarse.way->restrict_to(exec, other, coarse.b.data());
  cycle(exec, depth + 1, coarse.b.data(), coarse.x.data());
  margin = sweeps;
  const bool has_halos = coarse.way->prolong_to(exec, coarse.x.data(), iterate, margin);
  for (int done = 0; done < sweeps; ++done) smooth(has_halos && done == 0);
}

bool multigrid_pays(const Medium& medium, const SpeedSurvey& speeds, double frequency) {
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
