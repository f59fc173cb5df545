// On a device, the large fronts of a level advance together. The work on a front is a fixed
// sequence of calls to an executor. Launch number p makes call number p of every front, with many
// teams for each front, and skips the others. Products that are large enough go to the vendor's
// GEMM instead.
#pragma once

#include <vector>

#include "sparse/src/direct/executors.hpp"
#include "sparse/src/direct/front_schedule.hpp"

namespace lytikos {

/// The vendor's GEMM takes a triangle in so many strips.
constexpr Index vendor_strips = 4;

/// How the threads of a device share a product.
template <class Scalar>
struct ProductShape {
  /// A thread's entries lie in so many rows and columns, and `lanes` threads take turns in the
  /// rows.
  static constexpr Index side = 4, lanes = 16;
  const FrontProduct<Scalar>& product;

  /// From this size on, a launch of its own costs less than the vendor's kernel gains.
  KOKKOS_FUNCTION bool is_for_vendor() const {
    return double(product.c.rows) * double(product.c.columns) * double(product.a.columns) > 0x1p30;
  }
  /// Whether there are few entries with long sums along columns, so that a team takes each.
  KOKKOS_FUNCTION bool is_by_teams() const { return product.c.rows <= 4 && !product.transposes_b; }
  KOKKOS_FUNCTION bool is_by_tiles() const { return product.c.rows >= side * lanes / 2; }
  KOKKOS_FUNCTION Index tile_rows() const {
    return divide_up(product.c.rows, side * lanes) * lanes;
  }
  KOKKOS_FUNCTION Index tile_columns() const { return divide_up(product.c.columns, side); }

  KOKKOS_FUNCTION void operator()(Index row, Index column) const {
    const Tile<Scalar>& c = product.c;
    const Index top = row / lanes * side * lanes + row % lanes, left = side * column;
    if (product.lower && top + side * lanes <= left) return;
    Scalar sums[side][side] = {};
    for (Index k = 0; k < product.a.columns; ++k) {
      Scalar a[side];
      for (int i = 0; i < side; ++i) a[i] = product.a(smaller(top + i * lanes, c.rows - 1), k);
      for (int j = 0; j < side; ++j) {
        const Scalar b = product.right(k, smaller(left + j, c.columns - 1));
        for (int i = 0; i < side; ++i) sums[j][i] += a[i] * b;
      }
    }
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        if (top + i * lanes < c.rows && left + j < c.columns)
          product.put(top + i * lanes, left + j, sums[j][i]);
      }
    }
  }
};

/// The executor of team number `part`, among the `parts` teams of a front, in one launch.
template <class Exec>
struct OnePhase {
  static constexpr int threads = 256;
  const Team<Exec>& team;
  int phase, part, parts;
  mutable int calls = 0;

  template <class Body>
  KOKKOS_FUNCTION void each(Index rows, Index columns, const Body& body) const {
    if (calls++ == phase) share(rows, columns, body);
  }
  template <class Column>
  KOKKOS_FUNCTION void each_lower(Index order, const Column& column) const {
    each(order, order, WhereLower<Column>{column});
  }
  template <class Scalar>
  KOKKOS_FUNCTION void multiply(const FrontProduct<Scalar>& product) const {
    const ProductShape<Scalar> shape{product};
    if (calls++ != phase || shape.is_for_vendor()) return;
    if (shape.is_by_tiles()) return share(shape.tile_rows(), shape.tile_columns(), shape);
    if (!shape.is_by_teams()) return share(product.c.rows, product.c.columns, product);
    for (Index entry = part; entry < product.c.rows * product.c.columns; entry += parts) {
      const Index i = entry % product.c.rows, j = entry / product.c.rows;
      Scalar sum = 0;
      reduce_in_team(
          team, {0, product.a.columns},
          [&](Index k, Scalar& own) { own += product.a(i, k) * product.b(k, j); }, sum);
      if (team.team_rank() == 0) product.put(i, j, sum);
    }
  }
  template <class Work>
  KOKKOS_FUNCTION void as_one(const Work& work) const {
    if (calls++ == phase && part == 0) work(OneTeam<Exec>{team});
  }

  template <class Body>
  KOKKOS_FUNCTION void share(Index rows, Index columns, const Body& body) const {
    const Index first = Index{part} * team.team_size() + team.team_rank();
    for (Index entry = first; entry < rows * columns; entry += Index{parts} * team.team_size())
      body(entry % rows, entry / rows);
  }
};

/// An executor for the host that only notes what each launch has to do.
template <class Scalar>
class PhaseList {
 public:
  struct Phase {
    /// The most that any front can keep busy.
    Index threads = 0;
    std::vector<FrontProduct<Scalar>> for_vendor;
  };

  template <class Work>
  PhaseList(const Work& work, const std::vector<Front>& fronts, const int* batch, Index count) {
    for (Index n = 0; n < count; ++n, calls_ = 0) work(*this, fronts.data(), batch[n]);
  }

  const std::vector<Phase>& phases() const { return phases_; }

  template <class Body>
  void each(Index rows, Index columns, const Body&) const {
    note(divide_up(rows * columns, 4));
  }
  template <class Column>
  void each_lower(Index order, const Column& column) const {
    each(order, order, column);
  }
  void multiply(const FrontProduct<Scalar>& product) const {
    const ProductShape<Scalar> shape{product};
    if (shape.is_for_vendor()) note(0).for_vendor.push_back(product);
    else if (shape.is_by_tiles()) note(shape.tile_rows() * shape.tile_columns());
    else note(product.c.size() * (shape.is_by_teams() ? 64 : 1));
  }
  template <class Work>
  void as_one(const Work&) const {
    note(1);
  }

 private:
  Phase& note(Index threads) const {
    if (calls_ == phases_.size()) phases_.emplace_back();
    Phase& phase = phases_[calls_++];
    phase.threads = larger(phase.threads, threads);
    return phase;
  }

  mutable std::vector<Phase> phases_;
  mutable std::size_t calls_ = 0;
};

template <class Exec, class Work>
struct FrontsInPhase {
  Work work;
  const int* batch;
  int phase, parts;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    work(OnePhase<Exec>{team, phase, team.league_rank() % parts, parts}, work.tables.fronts,
         batch[team.league_rank() / parts]);
  }
};

/// Does `work` on `count` fronts, whose numbers are listed both on the host and on the device.
template <class Scalar, class Exec, class Work>
void run_in_lockstep(const char* label, const Queue<Scalar, Exec>& queue,
                     const std::vector<Front>& fronts, const int* on_host, const int* on_device,
                     Index count, const Work& work) {
  const PhaseList<Scalar> list(work, fronts, on_host, count);
  constexpr int threads = OnePhase<Exec>::threads;
  constexpr Index teams_that_fill_device = 8192;
  int number = 0;
  for (const auto& phase : list.phases()) {
    const auto parts = static_cast<int>(
        smaller(divide_up(phase.threads, threads), divide_up(teams_that_fill_device, count)));
    for_each_team(label, queue.exec(), count * parts, threads,
                  FrontsInPhase<Exec, Work>{work, on_device, number++, parts});
    for (const FrontProduct<Scalar>& product : phase.for_vendor)
      queue_product(queue, product, divide_up(product.c.columns, vendor_strips * 128) * 128);
  }
}

}  // namespace lytikos
