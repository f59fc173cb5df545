// Each level has the Laplacian of its own axes, in units of the finest spacing, and averages of the
// mass and of w = ρ^(−1/2). The unknown jumps where w does, so it is the unknown over w that is
// interpolated. A matrix of cells is near w (L − D) w, where w² is the mean weight around a node.
#include <lytikos/core/compat/math.hpp>

#include "sparse/src/grid/cell_stencil.hpp"
#include "sparse/src/grid/uneven_transfers.hpp"
#include "sparse/src/preconditioners/compact_smoother.hpp"
#include "sparse/src/preconditioners/multigrid_level.hpp"
#include "sparse/src/waves/coefficients.hpp"

namespace lytikos {
namespace {

struct CompactSmoothing {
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
CompactSmoothing compact_smoothing(double share, bool finest) {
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
std::array<AxisCoarsening, 3> coarsen_axes(const std::array<Axis, 3>& axes, bool backwards) {
  double finest = infinity;
  for (const Axis& axis : axes) finest = axis.size() > 1 ? std::min(finest, axis.step) : finest;
  const auto along = [&](const Axis& axis) {
    const bool halves = axis.size() > 1 && axis.step < std::sqrt(2.0) * finest;
    return AxisCoarsening(axis, halves ? 2 * axis.step : axis.step, backwards);
  };
  return {along(axes[0]), along(axes[1]), along(axes[2])};
}

/// Planes stay on their ranks. Collective.
Slabs slabs_beneath(const Slabs& fine, const std::array<AxisCoarsening, 3>& axes, Index nz) {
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

/// Sets the plain mass of each node, and w unless that is null.
template <class Scalar, class Other>
struct MeansOfCells {
  CellLattice<Other> L;
  const Other* D;
  Scalar *mass, *w;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    const Other weight = mean_around(L, L.W, k, row);
    mass[row * L.nz + k] = scalar_cast<Scalar>(D[row * L.nz + k] * reciprocal(weight));
    if (w) w[row * L.nz + k] = Real<Scalar>(math::sqrt(modulus(weight)));
  }
};

template <class Scalar, class Exec>
class CompactLevel final : public MultigridLevel<Scalar, Exec> {
 public:
  /// `largest_mass` is (kh)² at the least speed. It allocates on this rank alone.
  CompactLevel(const Exec& exec, const Slabs& slabs, const std::array<Axis, 3>& axes,
               const StencilWeights& weights, double largest_mass, bool has_density)
      : A(exec, slabs, axes, weights, Transport<Exec>(slabs.comm())),
        w(has_density ? make(4) : Array<Scalar, Exec>()),
        largest_mass_(largest_mass),
        has_density_(has_density),
        inverse_(make(2)) {
    this->spare = make(3);
  }

  /// Until `coarsen`, A.D holds the plain mass.
  CompactStencil<Scalar, Exec> A;
  Array<Scalar, Exec> w;

  /// Tells that the operator's unknown is this level's over w. It allocates on this rank alone.
  void serve_cells() {
    serves_cells_ = has_density_;
    if (serves_cells_) this->rhs = make(1);
  }

  const Scalar* enter(const Exec& exec, const Scalar* b) const override {
    if (!serves_cells_) return b;
    for_entries<Scalar>("lytikos::divide", exec, {0, A.size()},
                        EntryQuotient<Scalar>{b, w.data(), this->rhs.data()});
    return this->rhs.data();
  }

  void leave(const Exec& exec, Scalar* x) const override {
    if (serves_cells_) divide_by_w(exec, x);
  }

  CompactLevel* coarsen(const Exec& exec, int depth) override {
    const CompactSmoothing smoothing =
        compact_smoothing(largest_mass_ / main_diagonal(steps_of(A.axes), A.weights), depth == 0);
    this->sweeps = smoothing.sweeps;
    if (!smoothing.is_coarsest) add_coarser(exec, coarsen_axes(A.axes, depth % 2 == 1));
    for_entries<Scalar>("lytikos::damp", exec, {0, A.size()},
                        DampedMass<Scalar>{A.D.data(), Real<Scalar>(smoothing.shift)});
    if (has_density_) A.fold_in_density(exec, w.data());
    for_each_index("lytikos::invert_diagonal", exec, A.size(),
                   InverseDiagonal<Scalar>{A.L.lattice, A.D.data(), Real<Scalar>(smoothing.weight),
                                           inverse_.data()});
    return coarser_.get();
  }

  void first_sweep(const Exec& exec, const Scalar* b, Scalar* x, Index) const override {
    for_entries<Scalar>("lytikos::first_sweep", exec, {0, A.size()},
                        EntryProduct<Scalar>{inverse_.data(), b, x});
  }

  void sweep(const Exec& exec, const Scalar* b, const Scalar* x, Scalar* next, Index,
             bool) const override {
    A.for_nodes_with_halos("lytikos::smooth", exec,
                           CompactSweep<Scalar>{A.field(x), A.D.data(), b, inverse_.data(), next});
  }

  void restrict_residual(const Exec& exec, const Scalar* b, const Scalar* x,
                         Scalar* scratch) const override {
    A.for_nodes_with_halos("lytikos::residual", exec,
                           CompactResidual<Scalar>{A.field(x), A.D.data(), b, w.data(), scratch});
    transfers_->restrict_to(exec, scratch, coarser_->rhs.data());
    coarser_->divide_by_w(exec, coarser_->rhs.data());
  }

  bool correct(const Exec& exec, Scalar* x, Index) const override {
    coarser_->divide_by_w(exec, coarser_->solution.data());
    transfers_->prolong_to(exec, coarser_->solution.data(), w.data(), x);
    return false;
  }

 private:
  Array<Scalar, Exec> make(int stagger) const {
    return Vectors<Scalar, Exec>::make("lytikos::level", A.size(), stagger);
  }

  void divide_by_w(const Exec& exec, Scalar* vector) const {
    if (!has_density_) return;
    for_entries<Scalar>("lytikos::divide", exec, {0, A.size()},
                        EntryQuotient<Scalar>{vector, w.data(), vector});
  }

  /// It adds none if no axis has become coarser.
  void add_coarser(const Exec& exec, const std::array<AxisCoarsening, 3>& along) {
    const std::array axes{along[0].coarse(), along[1].coarse(), along[2].coarse()};
    if (Extents{axes[0].size(), axes[1].size(), axes[2].size()} == A.slabs.grid()) return;
    const Slabs beneath = slabs_beneath(A.slabs, along, axes[2].size()),
                between = slabs_beneath(A.slabs, along, A.slabs.grid()[2]);
    const std::optional<Slabs> gathered = fewer_ranks(A.slabs, beneath, has_device_shape<Exec>());
    A.slabs.comm().collectively([&] {
      coarser_ = std::make_unique<CompactLevel>(exec, gathered.value_or(beneath), axes,
                                                isotropic_weights(steps_of(axes)), largest_mass_,
                                                has_density_);
      coarser_->rhs = coarser_->make(1);
      coarser_->solution = coarser_->make(7);
      std::optional<Agglomeration<Scalar, Exec>> agglomeration;
      if (gathered) agglomeration.emplace(beneath, *gathered);
      transfers_.emplace(exec, A, between, along, agglomeration);
    });
    transfers_->average_to(exec, A.D.data(), coarser_->A.D.data());
    if (has_density_) transfers_->average_to(exec, w.data(), coarser_->w.data());
  }

  double largest_mass_;
  bool has_density_, serves_cells_ = false;
  /// The Jacobi weight over the main diagonal.
  Array<Scalar, Exec> inverse_;
  std::unique_ptr<CompactLevel> coarser_;
  std::optional<UnevenTransfers<Scalar, Exec>> transfers_;
};

}  // namespace

template <class Scalar, class Other, class Exec>
std::shared_ptr<MultigridLevel<Scalar, Exec>> compact_level(
    const Exec& exec, const HelmholtzOperator<Other, Exec>& H) {
  const Medium& medium = H.medium();
  const Discretization& scheme = H.scheme();
  std::shared_ptr<CompactLevel<Scalar, Exec>> level;
  H.comm().collectively([&] {
    level = std::make_shared<CompactLevel<Scalar, Exec>>(
        exec, H.slabs(), scheme.axes(), scheme.weights(),
        scheme.squared_wavenumber(H.speeds().slowest).real(), static_cast<bool>(medium.density));
    if (H.cells()) level->serve_cells();
  });
  if (const CellStencil<Other, Exec>* cells = H.cells()) {
    const CellLattice<Other>& L = cells->L.lattice;
    for_each_entry("lytikos::means_of_cells", exec, L.nz, L.planes * L.ny,
                   MeansOfCells<Scalar, Other>{L, cells->D.data(), level->A.D.data(),
                                               medium.density ? level->w.data() : nullptr});
    return level;
  }
  fill_mass(exec, H.slabs(), medium, scheme, level->A.D.data());
  if (medium.density) fill_root_buoyancy(exec, H.slabs(), medium, scheme, level->w.data());
  return level;
}

#define INSTANTIATE(S, Exec)                                                \
  template std::shared_ptr<MultigridLevel<S, Exec>> compact_level<S>(       \
      const Exec&, const HelmholtzOperator<Kokkos::complex<float>, Exec>&); \
  template std::shared_ptr<MultigridLevel<S, Exec>> compact_level<S>(       \
      const Exec&, const HelmholtzOperator<Kokkos::complex<double>, Exec>&);
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
