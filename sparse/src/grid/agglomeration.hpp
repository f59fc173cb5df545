// A coarse level has too little work for all ranks, so fewer ranks take its planes.
#pragma once

#include <optional>

#include <lytikos/comm/machine.hpp>
#include <lytikos/core/memory.hpp>

#include "sparse/src/grid/move_planes.hpp"
#include "sparse/src/grid/window.hpp"

namespace lytikos {

/// Runs of ranks hand their planes to the one of them that has most of the finer level, until it
/// has at least `least`. Collective.
inline Slabs gather_slabs(const Slabs& fine, const Slabs& coarse, Index least) {
  const int ranks = coarse.comm().size();
  std::vector<double> planes(ranks);
  for (int first = 0, end = 0; first < ranks; first = end) {
    const Index begin = coarse.planes_of(first).begin;
    int taker = first;
    for (bool enough = false; end < ranks && !enough; ++end) {
      if (fine.planes_of(end).size() > fine.planes_of(taker).size()) taker = end;
      const Index reached = coarse.planes_of(end).end;
      enough = reached - begin >= least && coarse.grid()[0] - reached >= least;
    }
    planes[taker] = static_cast<double>(coarse.planes_of(end - 1).end - begin);
  }
  return {coarse.comm(), coarse.grid(), planes};
}

/// Returns where a coarse level goes, if it does not stay `beneath` the fine one. A rank that takes
/// planes takes at least `least_planes`. To a device a wait costs more than a few planes, so there
/// every level is gathered. On CPUs only a tiny level is. Collective.
inline std::optional<Slabs> gathered_slabs(const Slabs& fine, const Slabs& beneath,
                                           bool device_shape, Index least_planes) {
  if (!is_cut(fine)) return {};
  const bool devices = fine.comm().any(device_shape);
  const Index tuned =
      tuning_of(fine.comm(), devices && is_device<DefaultExecution>).multigrid_grain;
  const Index grain = tuned > 0 ? tuned : devices ? 1 << 19 : 512;
  if (!devices && beneath.grid()[0] * beneath.plane_size() > grain) return {};
  return gather_slabs(fine, beneath, larger(divide_up(grain, beneath.plane_size()), least_planes));
}

/// Moves vectors of a coarse level between the ranks that have the finer level and the ranks that
/// have gathered the coarse one.
template <class Scalar, class Exec>
class Agglomeration {
 public:
  /// It allocates on this rank alone.
  Agglomeration(Slabs beneath, Slabs gathered)
      : beneath_(std::move(beneath)),
        gathered_(std::move(gathered)),
        transport_(beneath_.comm()),
        spread_(allocate<Scalar, Exec>("lytikos::level", beneath_.local_size())) {}

  /// Returns room for this rank's planes beneath the finer level.
  Scalar* spread() const { return spread_.data(); }

  /// Moves spread() to the gathering ranks. Collective.
  void gather(const Exec& exec, Scalar* to) const { move(exec, beneath_, spread(), gathered_, to); }
  /// Fills spread() from the gathering ranks. Collective.
  void scatter(const Exec& exec, const Scalar* from) const {
    move(exec, gathered_, from, beneath_, spread());
  }

 private:
  void move(const Exec& exec, const Slabs& owners, const Scalar* from, const Slabs& takers,
            Scalar* to) const {
    move_planes(exec, transport_, owners, owners.plane_size(), from, owners.planes().begin, to,
                [&](int rank) { return takers.planes_of(rank); });
  }

  Slabs beneath_, gathered_;
  mutable Transport<Exec> transport_;
  Array<Scalar, Exec> spread_;
};

}  // namespace lytikos
