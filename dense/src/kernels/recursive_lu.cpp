#include "dense/src/kernels/recursive_lu.hpp"

#include <lytikos/core/region.hpp>

#include "dense/src/kernels/elimination.hpp"

namespace lytikos {
namespace {

constexpr Index lu_leaf_width = 16;

/// Puts the elected row at `column` of the top, and what stood there in the elected row's place.
template <class Scalar>
struct PlacePivotRow {
  Panel<Scalar> panel;
  Index column;
  Index winner;
  Index winner_row;
  const Scalar* entries;

  KOKKOS_FUNCTION void operator()(Index k) const {
    if (winner_row >= 0) panel.tile(winner_row, k) = panel.tile(column, k);
    panel.tile(column, k) = entries[k];
    if (k == 0) panel.notes[column] = winner;
  }
};

}  // namespace

template <class Scalar, class Exec>
RecursiveLu<Scalar, Exec>::RecursiveLu(const Exec& exec, Index rows, Index width,
                                       const Communicator* column)
    : rows_(rows),
      row_(allocate<Scalar, StagingMemory<Exec>>("lytikos::pivot_row", width)),
      device_row_(allocate<Scalar, Exec>("lytikos::pivot_row", width)),
      candidates_(allocate<char, Exec>("lytikos::candidates", sizeof(Candidate),
                                       1 + rows / TeamElimination<Scalar, Exec>::rows_per_team)),
      teams_done_(allocate<int, Exec>("lytikos::teams_done", 1)) {
  if (column != nullptr && column->size() > 1) search_.emplace(*column, width * sizeof(Scalar));
  const int none = 0;
  upload(exec, teams_done_.data(), &none, 1);
}

template <class Scalar, class Exec>
void RecursiveLu<Scalar, Exec>::factor_columns(const Queue<Scalar, Exec>& queue,
                                               const Panel<Scalar>& panel, Range columns) {
  if (columns.size() <= lu_leaf_width) {
    if (has_device_shape<Exec>()) return factor_leaf_by_teams(queue.exec(), panel, columns);
    return factor_leaf_on_host(queue.exec(), panel, columns);
  }
  // Leaves swap rows across the whole panel, so the halves need no swaps of their own.
  const Tile<Scalar>& a = panel.tile;
  const Range left{columns.begin, columns.begin + half_in_leaves(columns.size(), lu_leaf_width)};
  const Range right{left.end, columns.end}, under{left.end, a.rows};
  factor_columns(queue, panel, left);
  queue.trsm(Side::left, Triangle::unit_lower, Op::plain, a.at(left, left), a.at(left, right));
  queue.gemm(Op::plain, Op::plain, -1, a.at(under, left), a.at(left, right), 1, a.at(under, right));
  factor_columns(queue, panel, right);
}

template <class Scalar, class Exec>
Index RecursiveLu<Scalar, Exec>::elect(const Panel<Scalar>& panel, const Candidate& nominee) {
  const Index row = panel.global_row(nominee.row);
  return search_ ? search_->largest(nominee.key, row, row_.data()).position : row;
}

template <class Scalar, class Exec>
void RecursiveLu<Scalar, Exec>::factor_leaf_on_host([[maybe_unused]] const Exec& exec,
                                                    [[maybe_unused]] const Panel<Scalar>& panel,
                                                    [[maybe_unused]] Range leaf) {
  if constexpr (!is_device<Exec>) {
    std::vector<Candidate> candidates(threads_for(exec, panel.tile.rows, 512));
    for (Index j = leaf.begin; j <= leaf.end; ++j) {
      const Elimination<Scalar> pass{panel, leaf, j};
      for_each_share(
          "lytikos::eliminate", exec, pass.rows(), static_cast<Index>(candidates.size()),
          [&](Range rows, Index thread) { candidates[thread] = eliminate_runs(pass, rows); });
      if (!pass.searches()) return;
      Candidate best;
      for (const Candidate& candidate : candidates) {
        if (candidate.key > best.key) best = candidate;
      }
      for (Index k = 0; k < panel.width(); ++k) row_[k] = panel.tile(best.row, k);
      const Index winner = elect(panel, best);
      const PlacePivotRow<Scalar> place{panel, j, winner, panel.row_of(winner), row_.data()};
      for (Index k = 0; k < panel.width(); ++k) place(k);
    }
  }
}

template <class Scalar, class Exec>
void RecursiveLu<Scalar, Exec>::factor_leaf_by_teams(const Exec& exec, const Panel<Scalar>& panel,
                                                     Range leaf) {
  using Kernel = TeamElimination<Scalar, Exec>;
  auto* const candidates = reinterpret_cast<Candidate*>(candidates_.data());
  Scalar* const nominee = search_ ? device_row_.data() : nullptr;
  for (Index j = leaf.begin; j <= leaf.end; ++j) {
    const Elimination<Scalar> pass{panel, leaf, j};
    for_each_team("lytikos::eliminate", exec, divide_up(pass.rows().size(), Kernel::rows_per_team),
                  Kernel::rows_per_team, Kernel{pass, candidates, teams_done_.data(), nominee});
    if (!search_ || !pass.searches()) continue;

    Candidate best;
    {
      const Region region("lytikos::message");
      copy_elements<StagingMemory<Exec>, Exec>(exec, row_.data(), nominee, panel.width());
      download(exec, &best, candidates, 1);
    }
    const Index winner = elect(panel, best);
    copy_elements<Exec, StagingMemory<Exec>>(exec, nominee, row_.data(), panel.width());
    for_each_index("lytikos::place_pivot_row", exec, panel.width(),
                   PlacePivotRow<Scalar>{panel, j, winner, panel.row_of(winner), nominee});
  }
}

#define INSTANTIATE(S, Exec) template class RecursiveLu<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
