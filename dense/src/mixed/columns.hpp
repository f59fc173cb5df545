#pragma once

#include <vector>

#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/dense/matrix.hpp>

namespace lytikos {

/// Vector operations on all columns at once of matrices with one distribution. The numbers, one for
/// each global column, are the same on every rank.
template <class Scalar, class Exec>
class ColumnAlgebra {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;
  using Numbers = std::vector<Scalar>;

  ColumnAlgebra(const Exec& exec, const Distribution& distribution)
      : exec_(exec), comm_(distribution.grid().all()), columns_(distribution.columns()) {
    comm_.collectively([&] {
      numbers_ = comm_.buffers().take<Scalar, Exec>("lytikos::column_numbers", columns_.size);
    });
  }

  /// x_jᴴ y_j.
  Numbers dots(const Matrix& x, const Matrix& y) const {
    Numbers result(columns_.size);
    upload(exec_, numbers_.get(), result.data(), columns_.size);
    for_each_team("lytikos::column_dots", exec_, x.tile().columns, 256,
                  Dot{x.tile(), y.tile(), columns_, numbers_.get()});
    const Region region("lytikos::scalars");
    download(exec_, result.data(), numbers_.get(), columns_.size);
    comm_.sum(reinterpret_cast<double*>(result.data()),
              columns_.size * (is_complex<Scalar> ? 2 : 1));
    return result;
  }

  /// y_j = weight_j x_j, in either precision.
  template <class From, class To>
  void assign(const Numbers& weights, const Tile<From>& x, const Tile<To>& y) const {
    combine(weights, x, y, false);
  }
  /// y_j += weight_j x_j.
  void add(const Numbers& weights, const Matrix& x, Matrix& y) const {
    combine(weights, x.tile(), y.tile(), true);
  }

  struct Dot {
    Tile<Scalar> x, y;
    BlockCyclic columns;
    Scalar* result;

    KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
      const Index j = team.league_rank();
      Scalar dot = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, x.rows),
          [&](Index i, Scalar& sum) { sum += conjugate(x(i, j)) * y(i, j); }, dot);
      Kokkos::single(Kokkos::PerTeam(team), [&] { result[columns.global(j)] = dot; });
    }
  };

  template <class From, class To>
  struct Combination {
    Tile<From> x;
    Tile<To> y;
    BlockCyclic columns;
    const Scalar* weights;
    bool adds;

    KOKKOS_FUNCTION void operator()(Index i, Index j) const {
      const To term = scalar_cast<To>(weights[columns.global(j)] * scalar_cast<Scalar>(x(i, j)));
      y(i, j) = adds ? y(i, j) + term : term;
    }
  };

 private:
  template <class From, class To>
  void combine(const Numbers& weights, const Tile<From>& x, const Tile<To>& y, bool adds) const {
    upload(exec_, numbers_.get(), weights.data(), columns_.size);
    for_each_entry("lytikos::combine_columns", exec_, y.rows, y.columns,
                   Combination<From, To>{x, y, columns_, numbers_.get(), adds});
  }

  Exec exec_;
  Communicator comm_;
  BlockCyclic columns_;
  std::shared_ptr<Scalar> numbers_;
};

}  // namespace lytikos
