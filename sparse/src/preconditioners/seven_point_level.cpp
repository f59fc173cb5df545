// Every level is scaled by the finest level's h², so (kh)² and residuals are restricted alike, as
// averages, and the coupling along an axis falls to a quarter when that is halved.
#include <algorithm>

#include "sparse/src/grid/agglomeration.hpp"
#include "sparse/src/grid/coarsening.hpp"
#include "sparse/src/preconditioners/multigrid_level.hpp"
#include "sparse/src/preconditioners/seven_point_smoother.hpp"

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
void subtract_from_centre(const Exec& exec, const SevenPointStencil<Scalar, Exec>& A, Scalar* to) {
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
double largest_kh(const Exec& exec, const SevenPointStencil<Scalar, Exec>& A, const Scalar* mass) {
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

template <class Scalar, class Exec>
class SevenPointLevel final : public MultigridLevel<Scalar, Exec> {
  using Matrix = SevenPointStencil<Scalar, Exec>;

 public:
  /// It allocates on this rank alone.
  explicit SevenPointLevel(std::shared_ptr<const Matrix> A) : A_(std::move(A)) {
    this->spare = make(3);
  }

  SevenPointLevel* coarsen(const Exec& exec, int depth) override {
    const Matrix& A = *A_;
    Scalar* const mass = this->spare.data();
    subtract_from_centre(exec, A, mass);
    const double kh = largest_kh(exec, A, mass);
    smoothing_ = smoothing_for(kh, depth == 0);
    this->sweeps = smoothing_.sweeps;
    const std::array<bool, 3> halve = axes_to_halve(A.slabs.grid(), A.coupling);
    if (kh >= coarsest_kh || halve == std::array<bool, 3>{}) return nullptr;

    std::array<double, 3> coupling = A.coupling;
    for (int axis = 0; axis < 3; ++axis) coupling[axis] /= halve[axis] ? 4 : 1;
    const Slabs beneath = A.slabs.coarsened(halve);
    const std::optional<Slabs> gathered =
        gathered_slabs(A.slabs, beneath, has_device_shape<Exec>(), overlap_for(most_sweeps));
    const Index overlap = gathered && is_cut(*gathered) ? overlap_for(most_sweeps) : 0;
    A.slabs.comm().collectively([&] {
      coarser_ = std::make_unique<SevenPointLevel>(std::make_shared<Matrix>(
          exec, Window(gathered.value_or(beneath), overlap), coupling, A.transport));
      transfers_.emplace(A, *coarser_->A_, beneath, gathered.has_value());
      coarser_->rhs = coarser_->make(1);
      coarser_->solution = coarser_->make(7);
    });
    Scalar* const diagonal = coarser_->A_->diagonal.data();
    transfers_->restrict_to(exec, mass, diagonal);
    subtract_from_centre(exec, *coarser_->A_, diagonal);
    return coarser_.get();
  }

  void first_sweep(const Exec& exec, const Scalar* b, Scalar* x, Index margin) const override {
    for_entries<Scalar>("lytikos::first_sweep", exec, A_->lattice.entries(A_->within(margin)),
                        FirstSweep<Scalar>{smoother(b), x});
  }

  void sweep(const Exec& exec, const Scalar* b, const Scalar* x, Scalar* next, Index margin,
             bool has_halos) const override {
    const JacobiSweep<Scalar> body{{A_->field(x)}, smoother(b), next};
    if (has_halos) for_nodes("lytikos::smooth", exec, A_->lattice, A_->within(0), body);
    else A_->for_nodes_with_halos("lytikos::smooth", exec, body, margin);
  }

  void restrict_residual(const Exec& exec, const Scalar* b, const Scalar* x,
                         Scalar* scratch) const override {
    const auto find = [&](auto body) {
      A_->for_nodes_with_halos("lytikos::residual", exec, body, 1);
    };
    if (this->sweeps == 1)
      find(SmoothedResidual<Scalar, true>{{A_->field(x)}, smoother(b), scratch});
    else find(SmoothedResidual<Scalar, false>{{A_->field(x)}, smoother(b), scratch});
    transfers_->restrict_to(exec, scratch, coarser_->rhs.data());
  }

  bool correct(const Exec& exec, Scalar* x, Index margin) const override {
    return transfers_->prolong_to(exec, coarser_->solution.data(), x, margin);
  }

 private:
  Array<Scalar, Exec> make(int stagger) const {
    return Vectors<Scalar, Exec>::make("lytikos::level", A_->size(), stagger);
  }

  Smoother<Scalar> smoother(const Scalar* b) const {
    return {{A_->diagonal.data(), Real<Scalar>(A_->centre()), Real<Scalar>(smoothing_.shift)},
            Real<Scalar>(smoothing_.weight),
            b};
  }

  std::shared_ptr<const Matrix> A_;
  Smoothing smoothing_ = {};
  std::unique_ptr<SevenPointLevel> coarser_;
  std::optional<Coarsening<Scalar, Exec>> transfers_;
};

}  // namespace

template <class Scalar, class Exec>
std::shared_ptr<MultigridLevel<Scalar, Exec>> seven_point_level(
    const HelmholtzOperator<Scalar, Exec>& H) {
  std::shared_ptr<MultigridLevel<Scalar, Exec>> level;
  H.comm().collectively([&] {
    level = std::make_shared<SevenPointLevel<Scalar, Exec>>(
        std::static_pointer_cast<const SevenPointStencil<Scalar, Exec>>(H.stencil()));
  });
  return level;
}

#define INSTANTIATE(S, Exec)                                           \
  template std::shared_ptr<MultigridLevel<S, Exec>> seven_point_level( \
      const HelmholtzOperator<S, Exec>&);
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
