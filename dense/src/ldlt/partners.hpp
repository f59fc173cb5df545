// When the columns of a window give too few pivots, the rows that hold their largest entries join
// them. The window then has a larger entry than before, so the factorization cannot stall for ever.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>

#include "dense/src/kernels/row_shuffle.hpp"
#include "dense/src/ldlt/block_diagonal.hpp"

namespace lytikos {

/// The `count` indices of `figures` with the largest values, the largest first.
inline std::vector<Index> largest_of(const std::vector<double>& figures, Index count) {
  std::vector<Index> indices(figures.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::stable_sort(indices.begin(), indices.end(),
                   [&](Index one, Index other) { return figures[one] > figures[other]; });
  indices.resize(smaller<Index>(count, indices.size()));
  return indices;
}

/// Returns the swaps that fill `window` with the best of the `failed` columns at its start, and
/// with their partners. `below` is on the host, and has this rank's rows of those columns from
/// failed.end on. Returns nothing if an entry is not finite. Collective.
template <class Scalar>
std::optional<std::vector<RowMove>> moves_for_partners(const Communicator& comm,
                                                       const BlockCyclic& rows, Range window,
                                                       Range failed, Tile<Scalar> below) {
  std::vector<double> maxima(failed.size());
  for (Index j = 0; j < below.columns; ++j) {
    for (Index i = 0; i < below.rows; ++i)
      maxima[j] = larger<double>(maxima[j], nan_as_infinity(abs1(below(i, j))));
  }
  comm.max(maxima.data(), failed.size());
  const std::vector<Index> kept = largest_of(maxima, window.size() / 2);
  if (std::isinf(maxima[kept.front()])) return {};

  // By the rows from the window's start. The largest entry of all must not lose a tie.
  std::vector<double> merits(rows.size - window.begin);
  for (const Index j : kept) {
    merits[j] = 3;
    for (Index i = 0; i < below.rows && maxima[j] > 0; ++i) {
      const double share = abs1(below(i, j)) / maxima[j];
      double& merit = merits[rows.global(rows.local(failed.end) + i) - window.begin];
      merit = larger(merit, j == kept.front() && share == 1 ? 2 : share);
    }
  }
  comm.max(merits.data(), static_cast<Index>(merits.size()));

  std::vector<bool> stays(window.size());
  std::vector<Index> entering;
  for (const Index row : largest_of(merits, window.size())) {
    if (row < window.size()) stays[row] = true;
    else entering.push_back(window.begin + row);
  }
  std::vector<RowMove> moves;
  for (Index place = window.begin; place < window.end; ++place) {
    if (stays[place - window.begin]) continue;
    moves.insert(moves.end(), {{place, entering.back()}, {entering.back(), place}});
    entering.pop_back();
  }
  return moves;
}

/// Copies between the lower triangle of a matrix and whole columns of it, from row `first` on.
template <class Scalar>
struct MoveSymmetricLines {
  Tile<Scalar> a;
  BlockCyclic rows, columns;
  Mirror mirror;
  Index first;
  const RowMove* moves;
  /// For each row from `first` on, the row that it was before. It is null while the lines are read.
  const Index* origins;
  Tile<Scalar> lines;

  KOKKOS_FUNCTION void operator()(Index i, Index number) const {
    const Index along = first + i, line = origins ? moves[number].to : moves[number].from;
    const Index row = larger(along, line), column = smaller(along, line);
    const auto oriented = [&](const Scalar& x) { return along < line ? mirror(x) : x; };
    if (!origins) lines(i, number) = 0;
    if (!rows.owns(row) || !columns.owns(column)) return;
    Scalar& entry = a(rows.local(row), columns.local(column));
    if (origins) entry = oriented(lines(origins[i] - first, number));
    else lines(i, number) = oriented(entry);
  }
};

/// Moves rows and columns alike, within the lower triangle of `a` from row `first` on. Collective.
template <class Scalar, class Exec>
void move_symmetrically(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Mirror mirror,
                        Index first, const std::vector<RowMove>& moves) {
  const Communicator& comm = a.grid().all();
  const Index height = a.rows() - first, count = static_cast<Index>(moves.size());
  std::shared_ptr<Scalar> storage;
  Array<RowMove, Exec> listed;
  Array<Index, Exec> origins;
  comm.collectively([&] {
    std::vector<Index> rows(height);
    std::iota(rows.begin(), rows.end(), first);
    for (const RowMove& move : moves) rows[move.to - first] = move.from;
    storage = comm.buffers().take<Scalar, Exec>("lytikos::partners", height * count);
    listed = copy_to("lytikos::partners", exec, moves.data(), count);
    origins = copy_to("lytikos::partners", exec, rows.data(), height);
  });
  const auto lines = Tile<Scalar>::contiguous(storage.get(), height, count);
  const auto copy = [&](const Index* from_rows) {
    const Distribution& layout = a.distribution();
    for_each_entry("lytikos::move_partners", exec, height, count,
                   MoveSymmetricLines<Scalar>{a.tile(), layout.rows(), layout.columns(), mirror,
                                              first, listed.data(), from_rows, lines});
  };
  copy(nullptr);
  Transport<Exec>(comm).sum(exec, comm, lines.data, lines.size());
  copy(origins.data());
  exec.fence();
}

}  // namespace lytikos
