// Each level has the Laplacian of its own axes, in units of the finest spacing, and averages of the
// mass and of w = ρ^(−1/2). The unknown jumps where w does, so it is the unknown over w that is
// interpolated.
#include "sparse/src/multigrid/wide_multigrid.hpp"

#include <lytikos/core/region.hpp>

#include "sparse/src/helmholtz/coefficients.hpp"
#include "sparse/src/multigrid/uneven_transfers.hpp"
#include "sparse/src/multigrid/wide_smoother.hpp"

namespace lytikos {
namespace {

struct WideSmoothing {
  /// The mass is damped to about mass · (1 + i shift).
  double shift;
  double weight;
  /// Before the coarse correction, and again after it.
  int sweeps;
  bool is_coarsest = false;
};

/// `share` is the largest mass over the Laplacian's main diagonal. Near 1 the two cancel, and far
/// beyond it Jacobi solves. Found by a search on wedges and faults, in 2D and 3D, from 3.5 to 120
/// points per wavelength. In the matched layer a sweep amplifies some waves, so more sweeps or less
/// damping diverge.
WideSmoothing wide_smoothing(double share, bool finest) {
  if (share >= 5) return {0.65, 0.65, 2, true};
  if (share >= 0.45) return {0.65, 0.5, finest ? 1 : 2};
  return {0.6, 0.75, 1};
}

Steps steps_of(const std::array<Axis, 3>& axes) {
  return {axes[0].step, axes[1].exists() ? axes[1].step : 0, axes[2].step};
}

double main_diagonal(const Steps& steps, const StencilWeights& weights) {
  double sum = 0;
  for (int product = 1; product < 8; ++product) {
    double term = weights[product];
    for (int a = 0; a < 3; ++a) {
      if ((product >> a) % 2 == 1) term *= steps[a] == 0 ? 0 : 2 / (steps[a] * steps[a]);
    }
    sum += term;
  }
  return sum;
}

/// Jacobi smooths only along the axes of the finest spacing, so the others wait their turn.
std::array<Thinning, 3> thin(const std::array<Axis, 3>& axes, bool backwards) {
  double finest = infinity;
  for (const Axis& axis : axes) finest = axis.size() > 1 ? std::min(finest, axis.step) : finest;
  const auto along = [&](const Axis& axis) {
    const bool halves = axis.size() > 1 && axis.step < std::sqrt(2.0) * finest;
    return Thinning(axis, halves ? 2 * axis.step : axis.step, backwards);
  };
  return {along(axes[0]), along(axes[1]), along(axes[2])};
}

/// Planes stay on their ranks. Collective.
Slabs slabs_beneath(const Slabs& fine, const std::array<Thinning, 3>& axes, Index nz) {
  std::vector<double> planes(fine.comm().size());
  for (int rank = 0; rank < fine.comm().size(); ++rank) {
    const Range own = fine.planes_of(rank);
    planes[rank] =
        static_cast<double>(axes[0].kept_before(own.end) - axes[0].kept_before(own.begin));
  }
  return {fine.comm(), {axes[0].coarse().size(), axes[1].coarse().size(), nz}, planes};
}

/// Returns where a coarse level goes, if fewer ranks take it than have planes `beneath` the fine
/// level. These levels have no overlap, so moving planes among as many ranks would save no wait.
std::optional<Slabs> fewer_ranks(const Slabs& fine, const Slabs& beneath, bool device_shape) {
  const auto ranks_with_planes = [](const Slabs& slabs) {
    int count = 0;
    for (int rank = 0; rank < slabs.comm().size(); ++rank) count += !slabs.planes_of(rank).empty();
    return count;
  };
  std::optional<Slabs> gathered = gathered_slabs(fine, beneath, device_shape, 1);
  if (gathered && ranks_with_planes(*gathered) == ranks_with_planes(beneath)) gathered.reset();
  return gathered;
}

}  // namespace

template <class Scalar, class Exec>
struct WideMultigrid<Scalar, Exec>::Level {
  /// It allocates on this rank alone.
  Level(const Exec& exec, const Slabs& slabs, const std::array<Axis, 3>& axes,
        const StencilWeights& weights, bool has_density, bool finest)
      : A(exec, slabs, axes, weights, Transport<Exec>(slabs.comm())),
        inverse(make(2)),
        spare(make(3)) {
    if (has_density) w = make(4);
    if (!finest) b = make(1), x = make(7);
  }

  Vector make(int stagger) const {
    return Vectors<Scalar, Exec>::make("lytikos::level", A.size(), stagger);
  }

  /// Turns the mass in A.D into the damped diagonal.
  void finish(const Exec& exec, bool has_density) {
    for_entries<Scalar>("lytikos::damp", exec, {0, A.size()},
                        DampedMass<Scalar>{A.D.data(), Real<Scalar>(smoothing.shift)});
    if (has_density) A.fold_in_density(exec, w.data());
    for_each_index("lytikos::invert_diagonal", exec, A.size(),
                   InverseDiagonal<Scalar>{A.L.lattice, A.D.data(), Real<Scalar>(smoothing.weight),
                                           inverse.data()});
  }

  WideStencil<Scalar, Exec> A;
  /// The weight over the main diagonal.
  Vector inverse;
  Vector spare, w;
  /// The finest level works on the caller's.
  Vector b, x;
  WideSmoothing smoothing = {};
  /// From the level before.
  std::optional<UnevenTransfers<Scalar, Exec>> way;
};

template <class Scalar, class Exec>
WideMultigrid<Scalar, Exec>::WideMultigrid(const Exec& exec, const Slabs& slabs,
                                           const Medium& medium, const Discretization& scheme,
                                           double slowest) {
  const Region region("lytikos::multigrid_setup");
  const Communicator& comm = slabs.comm();
  const bool has_density = static_cast<bool>(medium.density);
  std::shared_ptr<Level> level;
  comm.collectively([&] {
    level =
        std::make_shared<Level>(exec, slabs, scheme.axes(), scheme.weights(), has_density, true);
  });
  fill_mass(exec, slabs, medium, scheme, level->A.D.data());
  if (has_density) fill_lightness(exec, slabs, medium, level->w.data());
  while (level) {
    const auto& A = level->A;
    level->smoothing = wide_smoothing(
        scheme.squared_wavenumber(slowest).real() / main_diagonal(steps_of(A.axes), A.weights),
        levels_.empty());
    levels_.push_back(level);
    const std::array<Thinning, 3> thinned = thin(A.axes, levels() % 2 == 0);
    const std::array axes{thinned[0].coarse(), thinned[1].coarse(), thinned[2].coarse()};
    const Extents grid{axes[0].size(), axes[1].size(), axes[2].size()};
    std::shared_ptr<Level> next;
    if (!level->smoothing.is_coarsest && grid != A.slabs.grid()) {
      const Slabs beneath = slabs_beneath(A.slabs, thinned, grid[2]),
                  between = slabs_beneath(A.slabs, thinned, A.slabs.grid()[2]);
      const std::optional<Slabs> gathered = fewer_ranks(A.slabs, beneath, has_device_shape<Exec>());
      comm.collectively([&] {
        next = std::make_shared<Level>(exec, gathered.value_or(beneath), axes,
                                       isotropic_weights(steps_of(axes)), has_density, false);
        std::optional<Agglomeration<Scalar, Exec>> agglomeration;
        if (gathered) agglomeration.emplace(beneath, *gathered);
        next->way.emplace(exec, A, between, thinned, agglomeration);
      });
      next->way->average_to(exec, A.D.data(), next->A.D.data());
      if (has_density) next->way->average_to(exec, level->w.data(), next->w.data());
    }
    level->finish(exec, has_density);
    level = next;
  }
}

template <class Scalar, class Exec>
Index WideMultigrid<Scalar, Exec>::local_size() const {
  return levels_[0]->A.size();
}

/// As many sweeps follow the coarse correction as go before it, which keeps the cycle symmetric.
template <class Scalar, class Exec>
void WideMultigrid<Scalar, Exec>::cycle(const Exec& exec, int depth, const Scalar* b,
                                        Scalar* x) const {
  const Level& level = *levels_[depth];
  const auto& A = level.A;
  // The iterate changes places an odd number of times, and so ends in x.
  Scalar *iterate = level.spare.data(), *other = x;
  const auto smooth = [&](int sweeps) {
    for (; sweeps > 0; --sweeps, std::swap(iterate, other)) {
      A.for_nodes_with_halos(
          "lytikos::smooth", exec,
          WideSweep<Scalar>{A.field(iterate), A.D.data(), b, level.inverse.data(), other});
    }
  };
  for_entries<Scalar>("lytikos::first_sweep", exec, {0, A.size()},
                      EntryProduct<Scalar>{level.inverse.data(), b, iterate});
  smooth(level.smoothing.sweeps - 1);
  if (depth + 1 < levels()) {
    const Level& coarse = *levels_[depth + 1];
    const auto divide_by_w = [&](const Vector& vector) {
      if (!coarse.w.data()) return;
      for_entries<Scalar>("lytikos::divide", exec, {0, coarse.A.size()},
                          EntryQuotient<Scalar>{vector.data(), coarse.w.data()});
    };
    A.for_nodes_with_halos(
        "lytikos::residual", exec,
        WideResidual<Scalar>{A.field(iterate), A.D.data(), b, level.w.data(), other});
    coarse.way->restrict_to(exec, other, coarse.b.data());
    divide_by_w(coarse.b);
    cycle(exec, depth + 1, coarse.b.data(), coarse.x.data());
    divide_by_w(coarse.x);
    coarse.way->prolong_to(exec, coarse.x.data(), level.w.data(), iterate);
  }
  smooth(level.smoothing.sweeps);
}

#define INSTANTIATE(Scalar, Exec) template class WideMultigrid<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
