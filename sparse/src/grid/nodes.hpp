// Runs a body at every site of some planes. Each kind of lattice has its for_row and march_along_x.
#pragma once

#include "sparse/src/grid/march.hpp"

namespace lytikos {

/// Calls visit(i, j) for a band of rows in every plane before the next band, so that neighbouring
/// planes are still in cache. A row comes after the rows behind it.
template <template <class> class Kind, class Scalar, class Visit>
void for_each_row(const Kind<Scalar>& lattice, Range planes, Range rows, const Visit& visit) {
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
template <class Exec, template <class> class Kind, class Scalar, class Body>
void for_nodes(const char* label, const Exec& exec, const Kind<Scalar>& lattice, Range planes,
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
