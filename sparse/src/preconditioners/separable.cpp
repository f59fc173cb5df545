// x is turned into modes along y, then along x, solved along z, and turned back. For the step along
// x each rank trades its planes for a share of the y modes.
#include <numeric>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/sparse/separable.hpp>

#include "dense/internal/copy.hpp"
#include "sparse/src/grid/cell_stencil.hpp"
#include "sparse/src/preconditioners/compact_smoother.hpp"
#include "sparse/src/preconditioners/depth_solves.hpp"
#include "sparse/src/preconditioners/modes.hpp"
#include "sparse/src/waves/layering.hpp"

namespace lytikos {
namespace {

/// A sponge is not separable, but nearly so with the mean mass.
Modes lateral_modes(const Medium& medium, const Discretization& scheme, int axis,
                    const Layering& layers) {
  const auto mean =
      std::accumulate(layers.mass.begin(), layers.mass.end(), std::complex<double>()) /
      (1.0 * layers.mass.size());
  Tridiagonal T = scheme.axes()[axis].second_difference();
  const std::vector<double>& sponge = scheme.sponge(axis);
  for (std::size_t i = 0; i < T.centre.size(); ++i) {
    const double at_unknown = (sponge[i] + sponge[i + scheme.layout(axis).has_cells()]) / 2;
    T.centre[i] -= mean * std::complex<double>(0, at_unknown);
  }
  return modes_of(T, medium.margin(axis, 0) == medium.margin(axis, 1));
}

/// The terms of the layered matrix along z, as DepthSystems has them.
struct DepthTerms {
  DepthTerms(const Discretization& scheme, const Layering& layers)
      : T(scheme.axes()[2].second_difference()), W(T.centre.size(), 1), D(T.centre.size()) {
    const auto mass = [&](std::size_t site) {
      return layers.mass[site] * HostComplex(1, scheme.sponge(2)[site]) +
             HostComplex(0, layers.spread[site]);
    };
    if (scheme.shape().has_cells()) {
      const std::vector<HostComplex> before = scheme.axes()[2].centre_from_before();
      const std::vector<HostComplex>& weight = layers.weight;
      for (std::size_t k = 0; k < D.size(); ++k) {
        W[k] = (weight[k] + weight[k + 1]) / 2.0;
        D[k] = (weight[k] * mass(k) + weight[k + 1] * mass(k + 1)) / 2.0;
        T.centre[k] = weight[k] * before[k] + weight[k + 1] * (T.centre[k] - before[k]);
        T.lower[k] *= weight[k];
        T.upper[k] *= weight[k + 1];
      }
      return;
    }
    const Tridiagonal N = scheme.axes()[2].neumann_difference();
    const std::vector<double>& w = layers.root_buoyancy;
    for (std::size_t k = 0; k < D.size(); ++k) {
      const HostComplex curvature =
          N.lower[k] * w[k - (k > 0)] + N.centre[k] * w[k] + N.upper[k] * w[k + (k + 1 < D.size())];
      D[k] = mass(k) + scheme.weights()[z_bit] * curvature / w[k];
    }
  }

  Tridiagonal T;
  std::vector<HostComplex> W, D;
};

/// The factor on both sides that makes up for a weight that differs from the layers' own.
template <class Scalar, class Other>
struct LateralScale {
  CellLattice<Other> L;
  const Scalar* of_layers;
  bool upwards;
  Scalar* scale;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    const double ratio =
        modulus(of_layers[upwards ? L.nz - 1 - k : k]) / modulus(mean_around(L, L.W, k, row));
    scale[row * L.nz + k] = Real<Scalar>(math::sqrt(ratio));
  }
};

}  // namespace

template <class Scalar, class Exec>
struct Separable<Scalar, Exec>::State {
  using Matrix = Tile<Scalar>;

  /// It allocates on this rank alone.
  State(const Exec& exec, const Slabs& on, const Medium& medium, const Discretization& scheme,
        const Layering& layers)
      : slabs(on), nx(on.grid()[0]), ny(on.grid()[1]), nz(on.grid()[2]), transport(on.comm()) {
    const Modes x = lateral_modes(medium, scheme, 0, layers),
                y = lateral_modes(medium, scheme, 1, layers);

    const Range share = share_of(slabs.comm().rank());
    const Index traded = share.size() * nz * nx;
    for (Vector& each : work)
      each = allocate<Scalar, Exec>("lytikos::modes", larger(traded, slabs.local_size()));
    pivots = allocate<Scalar, Exec>("lytikos::pivots", traded);

    auto [T, W, D] = DepthTerms(scheme, layers);
    const bool upwards = medium.margin(2, 0) <= 0;
    for (auto* numbers : {&W, &T.centre, &T.upper, &D}) {
      if (upwards) std::reverse(numbers->begin(), numbers->end());
    }
    const auto rounded = [](const std::vector<HostComplex>& all) { return from_host<Scalar>(all); };
    tables = {exec,
              {rounded(x.vectors), rounded(y.vectors), rounded(x.values), rounded(y.values),
               rounded(W), rounded(T.centre), rounded(upwards ? T.upper : T.lower), rounded(D)}};
    x_modes = Matrix::contiguous(tables[0], nx, nx);
    y_modes = Matrix::contiguous(tables[1], ny, ny);
    systems = {nx,        nz,        tables[2],    tables[3] + share.begin,
               tables[4], tables[5], tables[6],    tables[7],
               upwards,   {},        pivots.data()};
    std::copy(scheme.weights().begin(), scheme.weights().end(), systems.w);
    for_each_entry("lytikos::factor_depths", exec, nx, share.size(), FactorDepths<Scalar>{systems});
  }

  /// A rank's y modes, in proportion to its planes.
  Range share_of(int rank) const {
    return {slabs.planes_of(rank).begin * ny / nx, slabs.planes_of(rank).end * ny / nx};
  }

  void turn_along_y(const Exec& exec, Op op, const Scalar* from, Scalar* to) const {
    if (ny == 1)
      return copy_tile(exec, Matrix::contiguous(const_cast<Scalar*>(from), slabs.local_size(), 1),
                       Matrix::contiguous(to, slabs.local_size(), 1));
    gemm_batch(exec, Op::plain, op, Matrix::contiguous(const_cast<Scalar*>(from), nz, ny), y_modes,
               Matrix::contiguous(to, nz, ny), {slabs.planes().size(), ny * nz, 0, ny * nz});
  }

  /// In work[0], this rank's planes become its y modes on all planes, or the other way round.
  void trade(const Exec& exec, bool to_modes) {
    if (slabs.comm().size() == 1) return;
    const Index planes = slabs.planes().size(), own = share_of(slabs.comm().rank()).size() * nz;
    const Matrix slab = Matrix::contiguous(work[0].data(), ny * nz, planes);
    std::vector<Buffer> packed, traded;
    std::vector<std::pair<Matrix, Matrix>> pieces;
    for (int rank = 0; rank < slabs.comm().size(); ++rank) {
      const Range rows{share_of(rank).begin * nz, share_of(rank).end * nz},
          theirs = slabs.planes_of(rank);
      pieces.emplace_back(
          slab.rows_in(rows),
          Matrix::contiguous(work[1].data() + rows.begin * planes, rows.size(), planes));
      packed.emplace_back(pieces.back().second.data, rows.size() * planes);
      traded.emplace_back(work[0].data() + theirs.begin * own, theirs.size() * own);
    }
    if (!to_modes) transport.exchange(exec, slabs.comm(), traded, packed).wait();
    for (const auto& [spread_out, together] : pieces) {
      copy_tile(exec, to_modes ? spread_out : together, to_modes ? together : spread_out);
    }
    if (to_modes) transport.exchange(exec, slabs.comm(), packed, traded).wait();
  }

  void solve_modes(const Exec& exec) const {
    const Index count = share_of(slabs.comm().rank()).size();
    if (count == 0) return;
    const Matrix planes = Matrix::contiguous(work[0].data(), count * nz, nx),
                 modes = Matrix::contiguous(work[1].data(), nx, count * nz);
    gemm(exec, Op::transpose, Op::transpose, 1, x_modes, planes, 0, modes);
    solve_depths(exec, systems, count, modes.data);
    gemm(exec, Op::transpose, Op::transpose, 1, modes, x_modes, 0, planes);
  }

  Slabs slabs;
  Index nx, ny, nz;
  Transport<Exec> transport;
  Tables<Scalar, Exec> tables;
  Matrix x_modes, y_modes;
  Vector pivots;
  /// Of LateralScale, for cells with a density.
  Vector scale;
  bool is_scaled = false;
  std::array<Vector, 2> work;
  DepthSystems<Scalar> systems;
};

template <class Scalar, class Exec>
template <class Other>
Separable<Scalar, Exec>::Separable(const Exec& exec, const HelmholtzOperator<Other, Exec>& H) {
  const Region region("lytikos::separable_setup");
  const Layering layers(H.slabs(), H.medium(), H.scheme());
  H.comm().collectively([&] {
    state_ = std::make_shared<State>(exec, H.slabs(), H.medium(), H.scheme(), layers);
    state_->is_scaled = H.cells() && H.medium().density;
    if (!state_->is_scaled) return;
    state_->scale = allocate<Scalar, Exec>("lytikos::vector", H.local_size());
    const CellLattice<Other>& L = H.cells()->L.lattice;
    for_each_entry("lytikos::lateral_scale", exec, L.nz, L.planes * L.ny,
                   LateralScale<Scalar, Other>{L, state_->systems.W, state_->systems.upwards,
                                               state_->scale.data()});
  });
}

template <class Scalar, class Exec>
Index Separable<Scalar, Exec>::local_size() const {
  return state_->slabs.local_size();
}

template <class Scalar, class Exec>
void Separable<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x, const Vector& y) const {
  State& state = *state_;
  const auto scale = [&](const Scalar* from, Scalar* to) {
    for_entries<Scalar>("lytikos::scale", exec, {0, local_size()},
                        EntryProduct<Scalar>{state.scale.data(), from, to});
    return to;
  };
  state.turn_along_y(exec, Op::plain,
                     state.is_scaled ? scale(x.data(), state.work[1].data()) : x.data(),
                     state.work[0].data());
  state.trade(exec, true);
  state.solve_modes(exec);
  state.trade(exec, false);
  state.turn_along_y(exec, Op::transpose, state.work[0].data(), y.data());
  if (state.is_scaled) scale(y.data(), y.data());
}

#define INSTANTIATE(Scalar, Exec)                                           \
  template class Separable<Scalar, Exec>;                                   \
  template Separable<Scalar, Exec>::Separable(                              \
      const Exec&, const HelmholtzOperator<Kokkos::complex<float>, Exec>&); \
  template Separable<Scalar, Exec>::Separable(                              \
      const Exec&, const HelmholtzOperator<Kokkos::complex<double>, Exec>&);
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
