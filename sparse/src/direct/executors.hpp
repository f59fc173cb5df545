// The work on a front is written once, for an executor: one thread of a host, one team of a
// device, all threads of either, or a batch in lockstep. Each call of an executor sees the results
// of those before it.
//
//   each(rows, columns, body)        body(i, j) for each entry
//   each_lower(order, column)        column(j)(i) for each entry with i >= j
//   multiply(product)
//   as_one(work)                     work(executor), for one thread or one team
//
// Those two also have `subtract_multiples`, and `finish_reading`, which must lie between a read
// outside a call and a call that overwrites what was read.
#pragma once

#include "dense/internal/update.hpp"
#include "sparse/src/direct/front_schedule.hpp"
#include "sparse/src/direct/small_product.hpp"

namespace lytikos {

template <class Column>
struct WhereLower {
  Column column;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (i >= j) column(j)(i);
  }
};

struct OneThread {
  template <class Body>
  void each(Index rows, Index columns, const Body body) const {
    if (rows == 1) {
      for (Index j = 0; j < columns; ++j) body(0, j);
      return;
    }
    for (Index j = 0; j < columns; ++j) {
      LYTIKOS_INDEPENDENT
      for (Index i = 0; i < rows; ++i) body(i, j);
    }
  }
  template <class Column>
  void each_lower(Index order, const Column column, Index first = 0, Index step = 1) const {
    for (Index j = first; j < order; j += step) {
      const auto body = column(j);
      LYTIKOS_INDEPENDENT
      for (Index i = j; i < order; ++i) body(i);
    }
  }
  /// Takes factor(j) times `column` from each column j.
  template <class Scalar, class Factors>
  void subtract_multiples(Tile<Scalar> tile, const Scalar* column, const Factors& factor) const {
    for (Index j = 0; j < tile.columns; ++j)
      subtract_multiple(&tile(0, j), factor(j), column, tile.rows);
  }
  template <class Scalar>
  void multiply(const FrontProduct<Scalar>& product) const {
    multiply_on_one_thread(product);
  }
  template <class Work>
  void as_one(const Work& work) const {
    work(*this);
  }
  void finish_reading() const {}
};

template <class Exec>
struct OneTeam {
  static constexpr int threads = 128;
  const Team<Exec>& team;

  template <class Body>
  KOKKOS_FUNCTION void each(Index rows, Index columns, const Body& body) const {
    const auto height = static_cast<int>(rows), count = static_cast<int>(rows * columns);
    for (int entry = team.team_rank(); entry < count; entry += team.team_size())
      body(entry % height, entry / height);
    team.team_barrier();
  }
  template <class Column>
  KOKKOS_FUNCTION void each_lower(Index order, const Column& column) const {
    each(order, order, WhereLower<Column>{column});
  }
  /// A thread loads several columns before it stores any, to hide the time of a load.
  template <class Scalar, class Factors>
  KOKKOS_FUNCTION void subtract_multiples(Tile<Scalar> tile, const Scalar* column,
                                          const Factors& factor) const {
    constexpr int run = 4;
    each(tile.rows, divide_up(tile.columns, run), [&](Index i, Index part) {
      Scalar results[run];
      for (int n = 0; n < run; ++n) {
        const Index j = smaller(run * part + n, tile.columns - 1);
        results[n] = tile(i, j) - factor(j) * column[i];
      }
      for (int n = 0; n < run; ++n) {
        if (run * part + n < tile.columns) tile(i, run * part + n) = results[n];
      }
    });
  }
  template <class Scalar>
  KOKKOS_FUNCTION void multiply(const FrontProduct<Scalar>& product) const {
    each(product.c.rows, product.c.columns, product);
  }
  template <class Work>
  KOKKOS_FUNCTION void as_one(const Work& work) const {
    work(*this);
  }
  KOKKOS_FUNCTION void finish_reading() const { team.team_barrier(); }
};

/// Queues a product as GEMMs, or as a GEMV. A lower one takes strips of that width.
template <class Scalar, class Exec>
void queue_product(const Queue<Scalar, Exec>& queue, const FrontProduct<Scalar>& product,
                   Index strip) {
  const auto& [c, a, b, transposes_b, subtracts, lower] = product;
  const Scalar alpha = subtracts ? -1 : 1, beta = subtracts ? 1 : 0;
  if (c.rows == 1 && c.stride == 1 && a.stride == 1) {
    return queue.gemm(transposes_b ? Op::plain : Op::transpose, Op::plain, alpha, b,
                      Tile<Scalar>::contiguous(a.data, a.columns, 1), beta,
                      Tile<Scalar>::contiguous(c.data, c.columns, 1));
  }
  if (!lower)
    return queue.gemm(Op::plain, transposes_b ? Op::transpose : Op::plain, alpha, a, b, beta, c);
  for (Index left = 0; left < c.columns; left += strip) {
    const Range rows{left, c.rows}, columns = Range{0, c.columns}.piece(left, strip);
    queue.gemm(Op::plain, Op::transpose, alpha, a.rows_in(rows), b.rows_in(columns), beta,
               c.at(rows, columns));
  }
}

template <class Exec, class Work>
struct ByOneTeam {
  Work work;
  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const { work(OneTeam<Exec>{team}); }
};

/// All threads of a host or of a device, and its BLAS. Each call is a launch.
template <class Scalar, class Exec>
struct AllThreads {
  const Queue<Scalar, Exec>& queue;

  template <class Body>
  void each(Index rows, Index columns, const Body& body) const {
    if constexpr (!is_device<Exec>) {
      if (rows == 1) return OneThread().each(rows, columns, body);
    }
    for_each_entry("lytikos::front", queue.exec(), rows, columns, body);
  }
  template <class Column>
  void each_lower(Index order, const Column& column) const {
    if constexpr (is_device<Exec>) {
      each(order, order, WhereLower<Column>{column});
    } else {
      const Index threads = threads_for(queue.exec(), order * order, 8192);
      for_each_share(
          "lytikos::front", queue.exec(), {0, threads}, threads,
          [&](Range, Index thread) { OneThread().each_lower(order, column, thread, threads); });
    }
  }
  void multiply(const FrontProduct<Scalar>& product) const {
    queue_product(queue, product, strip_of_triangle(product.c.rows));
  }
  template <class Work>
  void as_one(const Work& work) const {
    if constexpr (is_device<Exec>)
      for_each_team("lytikos::front", queue.exec(), 1, OneTeam<Exec>::threads,
                    ByOneTeam<Exec, Work>{work});
    else work(OneThread());
  }
};

}  // namespace lytikos
