// The shape of a stencil kernel for devices. A team has a tile of the plane, and each of its
// threads marches along x with the neighbours on that axis in registers. Those within the plane are
// being read by the same team at the same time, and come from its cache.
#pragma once

#include "sparse/src/stencil/site.hpp"

namespace lytikos {

/// How the sites of some planes are dealt to teams.
struct Tiling {
  Range planes;
  /// A team's extent along x, y and z.
  Index depth;
  int height, width;
  Index tiles_along_y, tiles_along_z;

  /// `concurrency` threads fill the device. Marches are no longer than leaves work for all of them.
  template <class Scalar>
  Tiling(const Lattice<Scalar>& lattice, Range some, Index concurrency) : planes(some) {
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
  }

  KOKKOS_FUNCTION Index tiles() const { return tiles_along_y * tiles_along_z; }
  Index teams() const { return tiles() * divide_up(planes.size(), depth); }
};

template <class Scalar, class Body, class Exec>
struct March {
  Lattice<Scalar> lattice;
  Tiling tiling;
  Body body;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team, Totals<Body>& totals) const {
    const Index tile = team.league_rank() % tiling.tiles();
    const Range planes = tiling.planes.piece(
        tiling.planes.begin + team.league_rank() / tiling.tiles() * tiling.depth, tiling.depth);
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, tiling.height * tiling.width), [&](int place) {
          const Index j = tile / tiling.tiles_along_z * tiling.height + place / tiling.width;
          const Index k = tile % tiling.tiles_along_z * tiling.width + place % tiling.width;
          if (j >= lattice.ny || k >= lattice.nz) return;
          Subtotals<Body, Scalar> sums;
          Site<Scalar, Scalar, Body::fields>(lattice, planes.begin, j, k)
              .march(body, planes.size(), sums.values);
          sums.add_to(totals);
        });
  }
};

/// It does not wait for the sums.
template <class Exec, class Scalar, class Body, class Result>
void march(const char* label, const Exec& exec, const Lattice<Scalar>& lattice, Range planes,
           const Body& body, Result& result) {
  const Tiling tiling(lattice, planes, exec.concurrency());
  const Teams<Exec> teams(exec, static_cast<int>(tiling.teams()),
                          is_device<Exec> ? lattice.shape.threads : 1);
  launch_body<Body>(label, teams, March<Scalar, Body, Exec>{lattice, tiling, body}, result);
}

}  // namespace lytikos
