#pragma once

#include <optional>
#include <vector>

#include <lytikos/comm/pivot_search.hpp>
#include <lytikos/core/memory.hpp>

#include "dense/internal/queue.hpp"
#include "dense/src/panel/panel.hpp"

namespace lytikos {

struct Candidate;

/// LU of a panel, by halves down to leaves in which each column searches for its pivot.
template <class Scalar, class Exec>
class RecursiveLu {
 public:
  /// Allocates on this rank alone, for panels of up to this size. With a `column`, all its ranks
  /// take part in each search.
  RecursiveLu(const Exec& exec, Index rows, Index width, const Communicator* column = nullptr);

  bool has_room_for(Index rows, Index width) const {
    return rows <= rows_ && width <= static_cast<Index>(row_.size());
  }

  /// Leaves the pivots, as global rows, in the notes. On one rank it only queues work.
  void factor(const Queue<Scalar, Exec>& queue, const Panel<Scalar>& panel) {
    factor_columns(queue, panel, {0, panel.width()});
  }

 private:
  void factor_columns(const Queue<Scalar, Exec>& queue, const Panel<Scalar>& panel, Range columns);
  void factor_leaf_on_host(const Exec& exec, const Panel<Scalar>& panel, Range leaf);
  void factor_leaf_by_teams(const Exec& exec, const Panel<Scalar>& panel, Range leaf);
  /// The global row that wins, whose entries replace the nominee's in `row_`.
  Index elect(const Panel<Scalar>& panel, const Candidate& nominee);

  Index rows_;
  std::optional<PivotSearch> search_;
  Array<Scalar, StagingMemory<Exec>> row_;
  Array<Scalar, Exec> device_row_;
  Array<char, Exec> candidates_;
  Array<int, Exec> teams_done_;
};

}  // namespace lytikos
