// C = α Aᵀ B + β C or α Aᴴ B + β C on a device, for a C of one column or few entries. Kokkos
// Kernels leaves the size of these teams to Kokkos, which on SYCL takes the largest that the device
// allows, however short the sums are.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/options.hpp>

#include "dense/internal/queue.hpp"

namespace lytikos {

/// Whether Kokkos Kernels would give each entry of `c` to a team.
template <class Scalar>
bool suits_inner_products(Op op_a, Op op_b, Tile<Scalar> c) {
  return op_a != Op::plain && op_b == Op::plain && (c.columns == 1 || c.size() < 1600);
}

/// A team for each entry of `c`.
template <class Scalar, class Exec>
struct EntryByTeam {
  Scalar alpha, beta;
  Tile<Scalar> a, b, c;
  bool conjugates;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index i = team.league_rank() % c.rows, j = team.league_rank() / c.rows;
    Scalar sum = 0;
    reduce_in_team(
        team, {0, a.rows},
        [&](Index k, Scalar& own) { own += (conjugates ? conjugate(a(k, i)) : a(k, i)) * b(k, j); },
        sum);
    if (team.team_rank() == 0)
      c(i, j) = abs1(beta) == 0 ? alpha * sum : alpha * sum + beta * c(i, j);
  }
};

/// It does not read `c` where `beta` is zero.
template <class Scalar, class Exec>
void inner_products(const Exec& exec, Op op_a, Scalar alpha, Tile<Scalar> a, Tile<Scalar> b,
                    Scalar beta, Tile<Scalar> c) {
  for_each_team("lytikos::inner_products", exec, c.size(), a.rows > 1024 ? 256 : 32,
                EntryByTeam<Scalar, Exec>{alpha, beta, a, b, c, op_a == Op::adjoint});
}

}  // namespace lytikos
