// One cycle, where S is a Jacobi sweep, P the prolongation and G the coarse matrix's gains:
//
//   x = S² b,   x += P G A_coarse⁻¹ G Pᵀ (b − A x),   x = S² x
#include "sparse/src/preconditioners/two_grid.hpp"

#include <lytikos/core/region.hpp>

#include "sparse/src/grid/cell_stencil.hpp"
#include "sparse/src/grid/grid_factor.hpp"
#include "sparse/src/grid/halving_transfers.hpp"
#include "sparse/src/kernels/conversion.hpp"
#include "sparse/src/preconditioners/coarse_matrix.hpp"
#include "sparse/src/preconditioners/compact_smoother.hpp"

namespace lytikos {
namespace {

using SingleComplex = Kokkos::complex<float>;

/// Turns the main diagonal into the factor of a sweep. It keeps half of the mass D. With all, a
/// sweep would amplify the smooth waves in the edges of the matched layer.
struct SweepFactor {
  const SingleComplex* D;
  SingleComplex* diagonal;

  KOKKOS_FUNCTION void operator()(Index i) const {
    diagonal[i] = 0.85F * reciprocal(diagonal[i] + 0.5F * D[i]);
  }
};

Slabs coarse_slabs(const Slabs& fine, const std::array<AxisHalving, 3>& axes) {
  std::vector<double> planes;
  for (int rank = 0; rank < fine.comm().size(); ++rank) {
    const Range own = fine.planes_of(rank);
    planes.push_back(
        static_cast<double>(axes[0].kept_before(own.end) - axes[0].kept_before(own.begin)));
  }
  return {fine.comm(), {axes[0].size(), axes[1].size(), axes[2].size()}, planes};
}

template <class Exec>
class TwoGrid final : public Operator<SingleComplex, Exec> {
  using Scalar = SingleComplex;
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

 public:
  /// Copies the fine operator. It allocates on this rank alone.
  template <class Other>
  TwoGrid(const Exec& exec, const HelmholtzOperator<Other, Exec>& H, const Slabs& coarse,
          const std::array<AxisHalving, 3>& axes)
      : A_(exec, H.slabs(), H.scheme().axes(), H.scheme().weights(), Transport<Exec>(H.comm())),
        transfers_(exec, H.slabs(), coarse, axes),
        inverse_(Vectors<Scalar, Exec>::make("lytikos::level", A_.size(), 2)),
        spare_(Vectors<Scalar, Exec>::make("lytikos::level", A_.size(), 3)) {
    const CellStencil<Other, Exec>& cells = *H.cells();
    convert(exec, cells.W.data(), A_.W.data(), A_.cells.size());
    convert(exec, cells.D.data(), A_.D.data(), A_.size());
    A_.L.lattice.is_lossless = cells.L.lattice.is_lossless;
    A_.copy_main_diagonal(exec, inverse_);
    for_each_index("lytikos::invert_diagonal", exec, A_.size(),
                   SweepFactor{A_.D.data(), inverse_.data()});
  }

  Vector gains;
  std::shared_ptr<const GridFactor<Scalar, Exec>> factor;

  Index local_size() const override { return A_.size(); }
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& b, const Vector& x) const override {
    apply_block(exec, b, x, 1);
  }

  /// All columns pass through the factor together.
  void apply_block(const Exec& exec, const ConstVector& b, const Vector& x,
                   Index columns) const override {
    const Region region("lytikos::two_grid");
    const Tile<Scalar> coarse = coarse_vectors(columns);
    const auto times_gains = [&](Scalar* vector) {
      for_entries<Scalar>("lytikos::scale", exec, {0, coarse.rows},
                          EntryProduct<Scalar>{gains.data(), vector, vector});
    };
    for (Index j = 0; j < columns; ++j) {
      const Scalar* const source = b.data() + j * A_.size();
      Scalar *const field = x.data() + j * A_.size(), *const below = coarse.data + j * coarse.rows;
      for_entries<Scalar>("lytikos::first_sweep", exec, {0, A_.size()},
                          EntryProduct<Scalar>{inverse_.data(), source, spare_.data()});
      sweep(exec, source, spare_.data(), field);
      on_nodes(
          "lytikos::residual", exec,
          CompactResidual<Scalar>{A_.field(field), A_.D.data(), source, nullptr, spare_.data()});
      transfers_.restrict_to(exec, spare_.data(), below);
      times_gains(below);
    }
    factor->solve(exec, coarse, std::vector<double>(columns, 1), coarse, /*adds=*/false);
    for (Index j = 0; j < columns; ++j) {
      const Scalar* const source = b.data() + j * A_.size();
      Scalar *const field = x.data() + j * A_.size(), *const below = coarse.data + j * coarse.rows;
      times_gains(below);
      transfers_.prolong_to(exec, below, field);
      sweep(exec, source, field, spare_.data());
      sweep(exec, source, spare_.data(), field);
    }
  }

 private:
  Tile<Scalar> coarse_vectors(Index columns) const {
    if (columns > columns_) {
      A_.slabs.comm().collectively(
          [&] { coarse_ = allocate<Scalar, Exec>("lytikos::level", gains.size(), columns); });
      columns_ = columns;
    }
    return Tile<Scalar>::contiguous(coarse_.data(), gains.size(), columns);
  }

  template <class Body>
  void on_nodes(const char* label, const Exec& exec, const Body& body) const {
    A_.with_halos(exec, body.x.data,
                  [&](Range planes) { for_nodes(label, exec, A_.L.lattice, planes, body); });
  }

  void sweep(const Exec& exec, const Scalar* b, const Scalar* x, Scalar* next) const {
    on_nodes("lytikos::smooth", exec,
             CompactSweep<Scalar>{A_.field(x), A_.D.data(), b, inverse_.data(), next});
  }

  CellStencil<Scalar, Exec> A_;
  HalvingTransfers<Exec> transfers_;
  Vector inverse_, spare_;
  mutable Vector coarse_;
  mutable Index columns_ = 0;
};

}  // namespace

/// Jacobi smooths only along the axes of the finest spacing. The speeds that a medium is fitted to
/// count before its own, which averaging and an inversion's trials change.
std::array<bool, 3> halved_axes(const Medium& medium, const VelocityStatistics& speeds,
                                double frequency) {
  constexpr double least_points = 4.9;
  const double slowest = (medium.fitted_to ? *medium.fitted_to : speeds).slowest;
  std::array<bool, 3> halved{};
  for (int axis = 0; axis < 3 && medium.has_cells() && medium.dispersion_correction; ++axis) {
    const double step = medium.step(axis);
    halved[axis] = medium.has_axis(axis) && step < std::sqrt(2.0) * medium.finest_step() &&
                   slowest / frequency >= least_points * step;
  }
  return halved;
}

template <class Scalar, class Exec>
std::shared_ptr<const Operator<SingleComplex, Exec>> two_grid(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, double compression,
    const ProgressCallback& progress) {
  const Region region("lytikos::two_grid_setup");
  const std::array<bool, 3> halved = halved_axes(H.medium(), H.speeds(), H.frequency());
  require(halved != std::array<bool, 3>{}, "the two-grid preconditioner does not suit this grid");
  const auto along = [&](int a) { return AxisHalving(H.scheme().axes()[a], halved[a]); };
  const std::array axes{along(0), along(1), along(2)};
  const Slabs coarse = coarse_slabs(H.slabs(), axes);
  std::shared_ptr<TwoGrid<Exec>> cycle;
  GridMatrix<SingleComplex, Exec> matrix{{GridEntries::Numbers::entries}};
  H.comm().collectively([&] {
    const CoarseMatrix rows(H.medium(), H.scheme(), axes, coarse.planes());
    const auto in_place = [&](const Array<SingleComplex, HostExecution>& numbers) {
      return copy_to("lytikos::coarse_matrix", exec, numbers.data(), numbers.size());
    };
    matrix.numbers = in_place(rows.entries);
    cycle = std::make_shared<TwoGrid<Exec>>(exec, H, coarse, axes);
    cycle->gains = in_place(rows.gains);
  });
  cycle->factor = GridFactor<SingleComplex, Exec>::factor(exec, coarse, std::move(matrix),
                                                          {/*single=*/true, compression, progress});
  return cycle->factor ? cycle : nullptr;
}

#define INSTANTIATE(Scalar, Exec)                                         \
  template std::shared_ptr<const Operator<SingleComplex, Exec>> two_grid( \
      const Exec&, const HelmholtzOperator<Scalar, Exec>&, double, const ProgressCallback&);
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
