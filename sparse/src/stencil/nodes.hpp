// Runs a body at every site of some planes.
#pragma once

#include "sparse/src/stencil/march.hpp"

namespace lytikos {

/// On a host: the ends of a row one by one, and what lies between a register at a time. The lattice
/// and the body are copies, which no store can alias.
template <class Scalar, class Body>
void for_row(const Lattice<Scalar> lattice, Index i, Index j, const Body body,
             Totals<Body>& totals) {
  Subtotals<Body, Scalar> single;
  Subtotals<Body, Wide<Scalar>> wide;
  body(Site<Scalar, Scalar>(lattice, i, j, 0), single.values);
  Index k = 1;
  for (; k + wide_size<Scalar> < lattice.nz; k += wide_size<Scalar>) {
    body(Site<Scalar, Wide<Scalar>>(lattice, i, j, k, true), wide.values);
  }
  for (; k < lattice.nz; ++k) body(Site<Scalar, Scalar>(lattice, i, j, k), single.values);
  single.add_to(totals);
  wide.add_to(totals);
}

/// Calls visit(i, j) for a band of rows in every plane before the next band, so that neighbouring
/// planes are still in cache. A row comes after the rows behind it.
template <class Scalar, class Visit>
void for_each_row(const Lattice<Scalar>& lattice, Range planes, Range rows, const Visit& visit) {
  constexpr Index band_bytes = 256 << 10;
  const Index bands = divide_up(rows.size() * lattice.nz * sizeof(Scalar), band_bytes);
  for (Index band = 0; band < bands; ++band) {
    const Range some = rows.share(band, bands);
    for (Index i = planes.begin; i < planes.end; ++i) {
      for (Index j = some.begin; j < some.end; ++j) visit(i, j);
    }
  }
}

/// The body must not write what it reads from neighbours. If it has sums, they go to `result`.
template <class Exec, class Scalar, class Body>
void for_nodes(const char* label, const Exec& exec, const Lattice<Scalar>& lattice, Range planes,
               const Body& body, const SweepSums<2 * Body::sums, Exec>* result = nullptr) {
  if constexpr (Body::sums > 0) result->total() = {};
  if (planes.empty()) return;
  if constexpr (!is_device<Exec>) {
    if (!has_device_shape<Exec>()) {
      const Index threads = threads_for(exec, lattice.entries(planes).size(), entries_per_thread);
      const Range rows{0, lattice.ny};
      const bool by_planes = planes.size() >= smaller(lattice.ny, 8 * threads);
      [[maybe_unused]] const Totals<Body> sums =
          sum_over_shares(label, exec, by_planes ? planes : rows, threads, [&](Range share) {
            Totals<Body> totals;
            for_each_row(lattice, by_planes ? share : planes, by_planes ? rows : share,
                         [&](Index i, Index j) { for_row(lattice, i, j, body, totals); });
            return totals;
          });
      if constexpr (Body::sums > 0) result->total() = sums;
      return;
    }
  }
  march(label, exec, lattice, planes, body, result);
}

}  // namespace lytikos
