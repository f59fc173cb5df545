#include <numeric>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/norms.hpp>

#include "dense/internal/copy.hpp"
#include "dense/internal/update.hpp"
#include "dense/src/line_sums.hpp"

namespace lytikos {
namespace {

/// Adds the moduli of one rank's entries to the sums of their global columns, rows, or both.
template <class Scalar, bool Weighted>
struct LineSums {
  Tile<Scalar> a;
  Placement placement;
  Norm kind;
  double* sums;
  /// As line_sums takes them.
  const double* weights;

  /// NaN for what is not finite, which an overflowing sum is not.
  KOKKOS_INLINE_FUNCTION double size(Index i, Index j) const {
    const double entry = modulus(a(i, j)) + nan_unless_finite(a(i, j));
    if constexpr (Weighted) return entry * weights[kind == Norm::one ? i : j];
    else return entry;
  }
  KOKKOS_INLINE_FUNCTION bool mirrors() const {
    return kind == Norm::hermitian || kind == Norm::symmetric;
  }
  KOKKOS_INLINE_FUNCTION Range rows_of(Index j) const {
    return {mirrors() ? placement.first_row_below(j) : 0, a.rows};
  }
  KOKKOS_INLINE_FUNCTION void add_to_column(Index j, double sum) const {
    const Index column = placement.columns.global(j);
    if (mirrors() && placement.rows.owns(column)) {
      Scalar diagonal = a(placement.rows.local(column), j);
      if (kind == Norm::hermitian) diagonal = real_part(diagonal);
      sum += modulus(diagonal) + nan_unless_finite(diagonal);
    }
    sums[column] += sum;
  }
};

/// For CPUs: one pass down the columns, in which each thread keeps its own sums of rows.
template <class Lines, class Exec>
void sum_lines_on_host(const Exec& exec, const Lines& lines) {
  constexpr int lanes = 16;
  const Index threads = threads_for(exec, lines.a.size(), 1 << 16);
  const bool by_rows = lines.kind != Norm::one, by_columns = lines.kind != Norm::infinity;
  std::vector<std::vector<double>> row_sums(threads, std::vector<double>(lines.a.rows));
  for_each_share("lytikos::sum_lines", exec, {0, threads}, threads, [&](Range, Index thread) {
    const Lines own = lines;
    double* const row_sum = row_sums[thread].data();
    for (Index j = thread; j < own.a.columns; j += threads) {
      const Range rows = own.rows_of(j);
      if (by_columns) {
        double partial[lanes] = {};
        Index i = rows.begin;
        for (; i + lanes <= rows.end; i += lanes) {
          for (int lane = 0; lane < lanes; ++lane) partial[lane] += own.size(i + lane, j);
        }
        for (; i < rows.end; ++i) partial[0] += own.size(i, j);
        own.add_to_column(j, std::accumulate(partial, partial + lanes, 0.0));
      }
      if (!by_rows) continue;
      for (Index i = rows.begin; i < rows.end; ++i) row_sum[i] += own.size(i, j);
    }
  });
  for (Index i = 0; by_rows && i < lines.a.rows; ++i) {
    for (const auto& sums : row_sums) lines.sums[lines.placement.rows.global(i)] += sums[i];
  }
}

/// For devices: a team for each column, and then a thread for each row.
template <class Lines, class Exec>
void sum_lines_by_teams(const Exec& exec, const Lines lines) {
  const auto sum_column = KOKKOS_LAMBDA(const Team<Exec>& team) {
    const Index j = team.league_rank();
    const Range rows = lines.rows_of(j);
    double sum = 0;
    reduce_in_team(
        team, rows, [&](Index i, double& partial) { partial += lines.size(i, j); }, sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { lines.add_to_column(j, sum); });
  };
  const auto sum_row = KOKKOS_LAMBDA(Index i) {
    const Index row = lines.placement.rows.global(i);
    const Index end = lines.mirrors() ? lines.placement.columns.local(row) : lines.a.columns;
    double sum = 0;
    for (Index j = 0; j < end; ++j) sum += lines.size(i, j);
    lines.sums[row] += sum;
  };
  if (lines.kind != Norm::infinity) {
    for_each_team("lytikos::sum_columns", exec, lines.a.columns, 256, sum_column);
  }
  if (lines.kind != Norm::one) for_each_index("lytikos::sum_rows", exec, lines.a.rows, sum_row);
}

template <class Exec>
Measurement largest_sum(const Exec& exec, const double* sums, Index count) {
  Measurement result{0, count};
  if (count == 0) return {0, -1};
  Kokkos::parallel_reduce(
      "lytikos::largest_sum", Indices<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(Index i, double& most) { most = larger(most, sums[i]); },
      Kokkos::Max<double>(result.norm));
  Kokkos::parallel_reduce(
      "lytikos::first_not_finite", Indices<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(Index i, Index & first) {
        if (!(sums[i] >= 0)) first = smaller(first, i);
      },
      Kokkos::Min<Index>(result.first_not_finite));
  if (result.first_not_finite < count) return {NAN, result.first_not_finite};
  return {result.norm, -1};
}

template <class Exec>
std::shared_ptr<double> take_zeros(const Exec& exec, const Communicator& comm, Index count) {
  std::shared_ptr<double> zeros;
  comm.collectively([&] { zeros = comm.buffers().take<double, Exec>("lytikos::norms", count); });
  set_to_zero(exec, Tile<double>::contiguous(zeros.get(), count, 1));
  return zeros;
}

template <bool Weighted, class Scalar, class Exec>
std::shared_ptr<double> sum_lines(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Norm kind,
                                  const double* weights) {
  const Communicator& comm = a.grid().all();
  const Index count = kind == Norm::one ? a.columns() : a.rows();
  auto sums = take_zeros(exec, comm, count);
  const LineSums<Scalar, Weighted> lines{
      a.tile(), {a.distribution().rows(), a.distribution().columns()}, kind, sums.get(), weights};
  if (has_device_shape<Exec>()) sum_lines_by_teams(exec, lines);
  else if constexpr (!is_device<Exec>) sum_lines_on_host(exec, lines);
  Transport<Exec>(comm).sum(exec, comm, sums.get(), count);
  return sums;
}

template <class Exec>
std::vector<double> on_host(const Exec& exec, const std::shared_ptr<double>& figures, Index count) {
  const Region region("lytikos::scalars");
  std::vector<double> copy(count);
  download(exec, copy.data(), figures.get(), count);
  return copy;
}

template <class Scalar, class Exec>
std::vector<double> maxima_of(const Exec& exec, const MatrixOn<Scalar, Exec>& x, bool upper) {
  const Communicator& comm = x.grid().all();
  const BlockCyclic rows = x.distribution().rows(), columns = x.distribution().columns();
  const Tile<Scalar> tile = x.tile();
  const auto buffer = take_zeros(exec, comm, columns.size);
  double* const maxima = buffer.get();
  for_each_team(
      "lytikos::column_maxima", exec, tile.columns, 256, KOKKOS_LAMBDA(const Team<Exec>& team) {
        const Index j = team.league_rank();
        double most = 0;
        reduce_in_team(
            team, {0, upper ? rows.local(columns.global(j) + 1) : tile.rows},
            [&](Index i, double& own) { own = larger(own, nan_as_infinity(modulus(tile(i, j)))); },
            Kokkos::Max<double>(most));
        Kokkos::single(Kokkos::PerTeam(team),
                       [&] { maxima[columns.global(j)] = larger(most, 0.0); });
      });
  std::vector<double> result = on_host(exec, buffer, columns.size);
  comm.max(result.data(), columns.size);
  for (double& most : result) most += nan_unless_finite(most);
  return result;
}

}  // namespace

template <class Scalar, class Exec>
Measurement measure(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Norm kind) {
  const Communicator& comm = a.grid().all();
  comm.require_same("the kind of norm", kind);
  const bool mirrors = kind == Norm::hermitian || kind == Norm::symmetric;
  const std::string matrix = kind == Norm::hermitian ? "a Hermitian matrix" : "a symmetric matrix";
  require(!mirrors || a.distribution().has_square_blocks(), matrix + " needs square blocks");
  require(!mirrors || a.rows() == a.columns(), matrix + " is square, and this one is " +
                                                   std::to_string(a.rows()) + " x " +
                                                   std::to_string(a.columns()));
  return largest_sum(exec, sum_lines<false, Scalar>(exec, a, kind, nullptr).get(),
                     kind == Norm::one ? a.columns() : a.rows());
}

template <class Scalar, class Exec>
std::vector<double> column_maxima(const Exec& exec, const MatrixOn<Scalar, Exec>& x) {
  return maxima_of<Scalar>(exec, x, false);
}

template <class Scalar, class Exec>
std::vector<double> upper_maxima(const Exec& exec, const MatrixOn<Scalar, Exec>& a) {
  return maxima_of<Scalar>(exec, a, true);
}

template <class Scalar, class Exec>
std::vector<double> line_sums(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Norm kind,
                              const double* weights) {
  return on_host(exec,
                 weights ? sum_lines<true, Scalar>(exec, a, kind, weights)
                         : sum_lines<false, Scalar>(exec, a, kind, nullptr),
                 kind == Norm::one ? a.columns() : a.rows());
}

template <class Scalar, class Exec>
std::vector<double> diagonal_moduli(const Exec& exec, const MatrixOn<Scalar, Exec>& a) {
  std::vector<double> moduli;
  moduli.reserve(a.columns());
  for (const Scalar& entry : diagonal<Scalar>(exec, a))
    moduli.push_back(modulus(entry) + nan_unless_finite(entry));
  return moduli;
}

#define INSTANTIATE(S, Exec)                                                              \
  template Measurement measure<S>(const Exec&, const MatrixOn<S, Exec>&, Norm);           \
  template std::vector<double> line_sums<S>(const Exec&, const MatrixOn<S, Exec>&, Norm,  \
                                            const double*);                               \
  template std::vector<double> diagonal_moduli<S>(const Exec&, const MatrixOn<S, Exec>&); \
  template std::vector<double> upper_maxima<S>(const Exec&, const MatrixOn<S, Exec>&);    \
  template std::vector<double> column_maxima<S>(const Exec&, const MatrixOn<S, Exec>&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
