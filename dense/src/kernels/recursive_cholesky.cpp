#include <array>

#include <lytikos/core/launch.hpp>

#include "dense/internal/queue.hpp"

namespace lytikos {
namespace {

constexpr int cholesky_leaf_order = 32;

/// For CPUs, looking left. Columns are padded to one length, so that each is summed in registers.
template <class Scalar>
void factor_leaf_on_host(Tile<Scalar> a) {
  using Column = std::array<Scalar, cholesky_leaf_order>;
  alignas(64) std::array<Column, cholesky_leaf_order> l;
  for (Index j = 0; j < a.rows; ++j) {
    Column sum{};
    for (Index k = 0; k < j; ++k) {
      const Scalar factor = conjugate(l[k][j]);
      for (int i = 0; i < cholesky_leaf_order; ++i) sum[i] += l[k][i] * factor;
    }
    const Real<Scalar> pivot = real_part(a(j, j)) - real_part(sum[j]), root = std::sqrt(pivot);
    const Real<Scalar> reciprocal = 1 / root;
    l[j] = {};
    for (Index i = j + 1; i < a.rows; ++i) a(i, j) = l[j][i] = (a(i, j) - sum[i]) * reciprocal;
    a(j, j) = pivot > 0 ? root : pivot;
  }
}

/// For devices: one team, a thread for each row, looking left.
template <class Scalar, class Exec>
struct CholeskyLeaf {
  Tile<Scalar> a;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    for (Index j = 0; j < a.rows; ++j) {
      const auto rows = Kokkos::TeamThreadRange(team, j, a.rows);
      Kokkos::parallel_for(rows, [&](Index i) {
        Scalar sum = a(i, j);
        for (Index k = 0; k < j; ++k) sum -= a(i, k) * conjugate(a(j, k));
        a(i, j) = sum;
      });
      team.team_barrier();
      const Real<Scalar> pivot = real_part(a(j, j)), root = math::sqrt(pivot);
      team.team_barrier();
      Kokkos::parallel_for(rows, [&](Index i) {
        a(i, j) = i > j ? a(i, j) / root : Scalar(pivot > 0 ? root : pivot);
      });
      team.team_barrier();
    }
  }
};

}  // namespace

template <class Scalar, class Exec>
void portable_potrf(const Queue<Scalar, Exec>& queue, Tile<Scalar> a) {
  if (a.rows <= cholesky_leaf_order) {
    if (!has_device_shape<Exec>()) return factor_leaf_on_host(a);
    return for_each_team("lytikos::cholesky_leaf", queue.exec(), 1, cholesky_leaf_order,
                         CholeskyLeaf<Scalar, Exec>{a});
  }
  const Range first{0, half_in_leaves(a.rows, cholesky_leaf_order)}, second{first.end, a.rows};
  const Tile<Scalar> coupling = a.at(second, first);
  portable_potrf(queue, a.at(first, first));
  queue.trsm(Side::right, Triangle::lower, Op::adjoint, a.at(first, first), coupling);
  queue.herk(coupling, a.at(second, second));
  portable_potrf(queue, a.at(second, second));
}

#define INSTANTIATE(S, Exec) template void portable_potrf(const Queue<S, Exec>&, Tile<S>);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
