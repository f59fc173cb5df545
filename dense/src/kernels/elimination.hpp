// One pass over the leaf of an LU panel: it eliminates with one column, and searches the next for
// its pivot.
#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>

#include "dense/src/panel/panel.hpp"

namespace lytikos {

/// The largest |re| + |im| wins, with NaN as infinity, and among equals the lowest row.
struct Candidate {
  double key = -1;
  Index row = 0;
};

template <class Scalar>
struct Elimination {
  Panel<Scalar> panel;
  Range leaf;
  /// The column to search, if it is in the leaf. The one before it, if that is, has its pivot.
  Index column;

  KOKKOS_INLINE_FUNCTION bool eliminates() const { return column > leaf.begin; }
  KOKKOS_INLINE_FUNCTION bool searches() const { return column < leaf.end; }
  KOKKOS_INLINE_FUNCTION Range rows() const { return {column, panel.tile.rows}; }
  /// Only the owner of the top nominates its rows.
  KOKKOS_INLINE_FUNCTION Index first_candidate() const {
    return panel.owns_top() ? column : panel.width();
  }
  KOKKOS_INLINE_FUNCTION Real<Scalar> key(Index row) const {
    return nan_as_infinity(abs1(panel.tile(row, column)));
  }
  /// A zero pivot has only zeros below it, which stay.
  KOKKOS_INLINE_FUNCTION Divisor<Scalar> pivot() const {
    const Scalar value = eliminates() ? panel.tile(column - 1, column - 1) : Scalar(0);
    return Divisor<Scalar>(abs1(value) == 0 ? Scalar(1) : value);
  }
};

/// For CPUs: some rows, in runs that stay in the first cache level while each column passes.
template <class Scalar>
Candidate eliminate_runs(const Elimination<Scalar>& pass, Range rows) {
  constexpr Index run_length = 2048 / sizeof(Scalar);
  const Tile<Scalar> a = pass.panel.tile;
  const Divisor<Scalar> pivot = pass.pivot();
  const Index j = pass.column - 1, first_candidate = pass.first_candidate();
  Candidate best;
  for (Index first = rows.begin; first < rows.end; first += run_length) {
    const Range run = rows.piece(first, run_length);
    if (pass.eliminates()) {
      Scalar* const l = &a(0, j);
      for (Index i = run.begin; i < run.end; ++i) l[i] = pivot.divide(l[i]);
      for (Index k = j + 1; k < pass.leaf.end; ++k) {
        Scalar* const target = &a(0, k);
        const Scalar u = target[j];
        LYTIKOS_INDEPENDENT
        for (Index i = run.begin; i < run.end; ++i) target[i] -= l[i] * u;
      }
    }
    if (!pass.searches()) continue;
    // Counting vectorizes where a search does not, and few runs hold a new record.
    const Index begin = larger(run.begin, first_candidate);
    const auto record = static_cast<Real<Scalar>>(best.key);
    const Scalar* const next = &a(0, pass.column);
    Index no_better = 0;
    for (Index i = begin; i < run.end; ++i) no_better += abs1(next[i]) <= record ? 1 : 0;
    if (no_better == run.end - begin) continue;
    for (Index i = begin; i < run.end; ++i) {
      if (pass.key(i) > best.key) best = {pass.key(i), i};
    }
  }
  return best;
}

/// For devices, in one launch. Each team takes some rows and leaves its candidate. The team that
/// finishes last picks the best, and then swaps it up or, for a search among ranks, copies it out.
template <class Scalar, class Exec>
struct TeamElimination {
  static constexpr int rows_per_team = 256;

  Elimination<Scalar> pass;
  Candidate* candidates;
  int* teams_done;
  /// Null on a grid of one row. Otherwise it receives the best row, and candidates[0] tells of it.
  Scalar* nominee;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Range rows =
        pass.rows().piece(pass.column + Index{team.league_rank()} * rows_per_team, rows_per_team);
    if (pass.eliminates()) eliminate(team, rows);
    if (!pass.searches()) return;
    team.team_barrier();
    const Range eligible{smaller(larger(rows.begin, pass.first_candidate()), rows.end), rows.end};
    const Candidate own = best_of(team, eligible, [&](Index i) {
      return Candidate{pass.key(i), i};
    });
    if (!finishes_last(team, own)) return;
    settle(team, best_of(team, {0, team.league_size()}, [&](Index i) { return candidates[i]; }));
  }

  KOKKOS_FUNCTION void eliminate(const Team<Exec>& team, Range rows) const {
    const Tile<Scalar>& a = pass.panel.tile;
    const Divisor<Scalar> pivot = pass.pivot();
    const Index j = pass.column - 1;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows.begin, rows.end), [&](Index i) {
      const Scalar l = a(i, j) = pivot.divide(a(i, j));
      for (Index k = j + 1; k < pass.leaf.end; ++k) a(i, k) -= l * a(j, k);
    });
  }

  template <class CandidateAt>
  KOKKOS_FUNCTION Candidate best_of(const Team<Exec>& team, Range range,
                                    const CandidateAt& at) const {
    Candidate best;
    if (range.empty()) return best;
    reduce_in_team(
        team, range, [&](Index i, double& key) { key = larger(key, at(i).key); },
        Kokkos::Max<double>(best.key));
    reduce_in_team(
        team, range,
        [&](Index i, Index& row) {
          if (at(i).key == best.key) row = smaller(row, at(i).row);
        },
        Kokkos::Min<Index>(best.row));
    return best;
  }

  /// The fences make every team's rows and candidate visible to the last.
  KOKKOS_FUNCTION bool finishes_last(const Team<Exec>& team, const Candidate& own) const {
    Kokkos::memory_fence();
    team.team_barrier();
    int before = 0;
    Kokkos::single(
        Kokkos::PerTeam(team),
        [&](int& count) {
          candidates[team.league_rank()] = own;
          Kokkos::memory_fence();
          count = Kokkos::atomic_fetch_add(teams_done, 1);
        },
        before);
    Kokkos::memory_fence();
    return before == team.league_size() - 1;
  }

  KOKKOS_FUNCTION void settle(const Team<Exec>& team, const Candidate& best) const {
    const Tile<Scalar>& a = pass.panel.tile;
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, a.columns), [&](Index k) {
      const Scalar value = a(best.row, k);
      if (nominee != nullptr) {
        nominee[k] = value;
      } else {
        a(best.row, k) = a(pass.column, k);
        a(pass.column, k) = value;
      }
    });
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      *teams_done = 0;
      candidates[0] = best;
      pass.panel.notes[pass.column] = pass.panel.global_row(best.row);
    });
  }
};

}  // namespace lytikos
