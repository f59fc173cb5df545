#pragma once

#include <vector>

#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/dense/matrix.hpp>

#include "dense/internal/balance.hpp"

namespace lytikos {

template <class Value, class Function>
auto transformed(const std::vector<Value>& values, const Function& function) {
  std::vector<decltype(function(values.front()))> results;
  results.reserve(values.size());
  for (const Value& value : values) results.push_back(function(value));
  return results;
}

/// With 0 / 0 = 0.
inline double quotient(double part, double whole) { return part == 0 ? 0 : part / whole; }

/// The largest, or NaN if one is.
inline double worst_of(const std::vector<double>& errors) {
  double worst = 0;
  for (const double error : errors) worst = std::isnan(error) ? error : larger(worst, error);
  return worst;
}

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

  ~ColumnAlgebra() { exec_.fence(); }
  ColumnAlgebra(const ColumnAlgebra&) = delete;
  ColumnAlgebra& operator=(const ColumnAlgebra&) = delete;

  /// A copy for kernels, which holds until the next call of any member.
  const Scalar* on_device(const Numbers& numbers) const {
    upload(exec_, numbers_.get(), numbers.data(), columns_.size);
    return numbers_.get();
  }

  /// x_jᴴ y_j.
  Numbers dots(const Matrix& x, const Matrix& y) const {
    Numbers result(columns_.size);
    on_device(result);
    for_each_team("lytikos::column_dots", exec_, x.tile().columns, 256,
                  Dot{x.tile(), y.tile(), columns_, numbers_.get()});
    const Region region("lytikos::scalars");
    download(exec_, result.data(), numbers_.get(), columns_.size);
    comm_.sum(reinterpret_cast<Real<Scalar>*>(result.data()),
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

  /// Brings each column's largest entry near 1, and returns the weights that undo that.
  template <class To>
  Numbers normalize(const Matrix& from, const Tile<To>& to) const {
    const auto scales = transformed(column_maxima<Scalar>(exec_, from), normalizing_scale<Scalar>);
    assign(transformed(scales, [](double scale) { return make_scalar<Scalar>(scale, 0.0); }),
           from.tile(), to);
    return transformed(scales, [](double scale) { return make_scalar<Scalar>(1 / scale, 0.0); });
  }

  /// Scales each column to length 1, unless it is zero, and returns the lengths.
  Numbers make_unit(Matrix& v) const {
    Numbers lengths = transformed(
        dots(v, v), [](const Scalar& dot) { return Scalar(std::sqrt(real_part(dot))); });
    const auto reciprocal = [](const Scalar& x) {
      return Scalar(abs1(x) > 0 ? 1 / real_part(x) : 0);
    };
    assign(transformed(lengths, reciprocal), v.tile(), v.tile());
    return lengths;
  }

  struct Dot {
    Tile<Scalar> x, y;
    BlockCyclic columns;
    Scalar* result;

    KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
      const Index j = team.league_rank();
      Scalar dot = 0;
      reduce_in_team(
          team, {0, x.rows}, [&](Index i, Scalar& sum) { sum += conjugate(x(i, j)) * y(i, j); },
          dot);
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
    for_each_entry("lytikos::combine_columns", exec_, y.rows, y.columns,
                   Combination<From, To>{x, y, columns_, on_device(weights), adds});
  }

  Exec exec_;
  Communicator comm_;
  BlockCyclic columns_;
  std::shared_ptr<Scalar> numbers_;
};

}  // namespace lytikos
