// The shape of a stencil kernel for devices. A team has a tile of the plane, and each of its
// threads marches along x with the neighbours on that axis in registers. Those within the plane are
// being read by the same team at the same time, and come from its cache.
#pragma once

#include "sparse/src/grid/box.hpp"
#include "sparse/src/kernels/body.hpp"

namespace lytikos {

/// How the sites of some planes are dealt to teams.
struct Tiling {
  Range planes;
  /// A team's extent along x, y and z.
  Index depth;
  int height, width;
  Index tiles_along_y, tiles_along_z;
  /// No fewer than there are teams, also for a part of the planes.
  Index most_teams;

  /// `concurrency` threads fill the device. Marches are no longer than leaves work for all of them.
  Tiling(const Box& lattice, Range some, Index concurrency) : planes(some) {
    constexpr int good_width = 32;  // neighbours in memory, for whole cache lines
    const int threads = lattice.shape.threads;
    width = smaller(good_width, threads);
    while (width > 1 && width / 2 >= lattice.nz) width /= 2;
    while (width < threads && threads / width / 2 >= lattice.ny) width *= 2;
    height = threads / width;
    tiles_along_y = divide_up(lattice.ny, height);
    tiles_along_z = divide_up(lattice.nz, width);
    const Index marches = larger(divide_up(planes.size(), lattice.shape.planes),
                                 divide_up(concurrency, tiles() * threads));
    depth = divide_up(planes.size(), marches);
    most_teams = tiles() * marches;
  }

  KOKKOS_FUNCTION Index tiles() const { return tiles_along_y * tiles_along_z; }
  Index teams() const { return tiles() * divide_up(planes.size(), depth); }
};

template <template <class> class Kind, class Scalar, class Body, class Exec>
struct March {
  Kind<Scalar> lattice;
  Tiling tiling;
  Body body;
  double* team_sums;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    run(team, team.league_rank(), body);
  }

  /// Runs `work` on the share of the team with that `number`.
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team<Exec>& team, int number, const Body& work) const {
    const Index tile = number % tiling.tiles();
    const Range planes = tiling.planes.piece(
        tiling.planes.begin + number / tiling.tiles() * tiling.depth, tiling.depth);
    Totals<Body> totals;
    const auto march_from = [&](int place) {
      const Index j = tile / tiling.tiles_along_z * tiling.height + place / tiling.width;
      const Index k = tile % tiling.tiles_along_z * tiling.width + place % tiling.width;
      if (place >= tiling.height * tiling.width || j >= lattice.ny || k >= lattice.nz) return;
      Subtotals<Body, Scalar> sums;
      march_along_x(lattice, planes, j, k, work, sums.values);
      sums.add_to(totals);
    };
    // A device has a thread for each place. A loop would keep the totals in registers throughout.
    if (is_device<Exec>) march_from(team.team_rank());
    else
      for (int place = 0; place < lattice.shape.threads; ++place) march_from(place);
    constexpr int parts = 2 * Body::sums;
    for (int part = 0; part != parts; ++part) {
      double sum = 0;
      reduce_in_team(
          team, {0, team.team_size()}, [&](int, double& own) { own += totals[part]; }, sum);
      if (team.team_rank() == 0) team_sums[Index{number} * parts + part] = sum;
    }
  }
};

template <int Count>
struct AddTeamSums {
  const double* team_sums;

  KOKKOS_FUNCTION void operator()(Index team, Sums<Count>& sums) const {
    for (int part = 0; part < Count; ++part) sums[part] += team_sums[team * Count + part];
  }
};

/// Where the sums of a pass go. The host does not wait for them.
template <int Count, class Exec>
struct SweepSums {
  /// For passes over any planes of `lattice`.
  explicit SweepSums(const Box& lattice)
      : of_teams(allocate<double, Exec>(
            "lytikos::sums", Count,
            Tiling(lattice, {0, lattice.planes}, Exec().concurrency()).most_teams)) {}

  Array<double, Exec> of_teams;
  PinnedSums<Count, Exec> total = make_pinned_sums<Count, Exec>();
};

/// A second kernel adds up the teams' sums, since a reduction over a TeamPolicy is not sound on the
/// SYCL backend of Kokkos 4.6. `result` is null for a body without sums.
template <class Exec, template <class> class Kind, class Scalar, class Body>
void march(const char* label, const Exec& exec, const Kind<Scalar>& lattice, Range planes,
           const Body& body, [[maybe_unused]] const SweepSums<2 * Body::sums, Exec>* result) {
  const Tiling tiling(lattice, planes, Exec().concurrency());
  double* team_sums = nullptr;
  if constexpr (Body::sums > 0) team_sums = result->of_teams.data();
  for_each_team(label, exec, tiling.teams(), lattice.shape.threads,
                March<Kind, Scalar, Body, Exec>{lattice, tiling, body, team_sums});
  if constexpr (Body::sums > 0) {
    Kokkos::parallel_reduce("lytikos::add_team_sums", Indices<Exec>(exec, 0, tiling.teams()),
                            AddTeamSums<2 * Body::sums>{team_sums}, result->total);
  }
}

}  // namespace lytikos
