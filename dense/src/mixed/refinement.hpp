#pragma once

#include <algorithm>
#include <cmath>

#include <lytikos/dense/mixed.hpp>
#include <lytikos/dense/multiply.hpp>
#include <lytikos/dense/norms.hpp>

#include "dense/src/kernels/copy.hpp"
#include "dense/src/mixed/columns.hpp"
#include "dense/src/mixed/least_squares.hpp"

namespace lytikos {

/// The power of two that brings `size` near 1, and so scales without rounding.
inline double normalizing_scale(double size) {
  return size > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(size), -1000, 1000)) : 1;
}

/// One solve in double precision with a narrow factor, for all right-hand sides together.
template <class Scalar, class Exec>
class Refinement {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  struct System {
    const Matrix& a;
    Structure structure;
    double norm;                                 ///< ‖A‖∞
    const Factor<Single<Scalar>, Exec>& factor;  ///< of `scale` A
    double scale;
    Kernels kernels;
  };

  Refinement(const Exec& exec, const System& system, const Distribution& distribution,
             BufferPool& pool)
      : exec_(exec),
        system_(system),
        pool_(pool),
        algebra_(exec, distribution),
        x_(borrow<Scalar>(distribution)),
        residual_(borrow<Scalar>(distribution)),
        narrow_(borrow<Single<Scalar>>(distribution)) {}

  /// Overwrites `b` with the solution, or leaves it and returns false.
  bool solve(Matrix& b, MixedReport& report) {
    // Refinement goes on while it pays, well past what LAPACK accepts.
    constexpr double goal = 2;
    const double acceptable = std::sqrt(static_cast<double>(b.rows()));
    bool with_gmres = false;
    precondition(b, x_);
    double error = backward_error(b);
    while (error > std::min(goal, acceptable) && report.refinements < 30) {
      ++report.refinements;
      if (with_gmres) report.gmres_steps += correct_by_gmres(1 / error);
      else correct();
      const double before = std::exchange(error, backward_error(b));
      if (error < before / 4) continue;
      if (error <= acceptable || with_gmres) break;
      with_gmres = true;
    }
    if (!(error <= acceptable)) return false;
    copy_tile(exec_, x_.tile(), b.tile());
    exec_.fence();
    return true;
  }

 private:
  using Numbers = std::vector<Scalar>;

  /// Uninitialized, and valid while `borrowed_` holds its memory.
  template <class Entry>
  MatrixOn<Entry, Exec> borrow(const Distribution& layout) {
    const Index stride = padded_stride<Entry>(layout.rows().local_size());
    layout.grid().all().collectively([&] {
      borrowed_.push_back(
          pool_.take<Entry, Exec>("lytikos::refinement", stride * layout.columns().local_size()));
    });
    return {layout, static_cast<Entry*>(borrowed_.back().get()), stride};
  }

  template <class Values, class Function>
  static Numbers map(const Values& values, const Function& function) {
    Numbers result(values.size());
    std::transform(values.begin(), values.end(), result.begin(), function);
    return result;
  }

  /// Brings each column's largest entry near 1, and returns what undoes that.
  template <class To>
  Numbers normalize(const Matrix& from, const Tile<To>& to) {
    const Numbers scales = map(column_maxima<Scalar>(exec_, from), normalizing_scale);
    algebra_.assign(scales, from.tile(), to);
    return map(scales, [](const Scalar& scale) { return 1 / real_part(scale); });
  }

  /// to ≈ A⁻¹ from.
  void precondition(const Matrix& from, Matrix& to) {
    const Numbers sizes = normalize(from, narrow_.tile());
    system_.factor.solve(exec_, narrow_);
    algebra_.assign(map(sizes, [&](const Scalar& size) { return size * system_.scale; }),
                    narrow_.tile(), to.tile());
  }

  /// Forms the residual, and returns the worst ‖r‖∞ / (ε ‖A‖∞ ‖x‖∞), or NaN.
  double backward_error(const Matrix& b) {
    copy_tile(exec_, b.tile(), residual_.tile());
    multiply<Scalar>(exec_, system_.a, x_, residual_,
                     {-1, 1, system_.structure, Op::plain, system_.kernels});
    const auto r = column_maxima<Scalar>(exec_, residual_), x = column_maxima<Scalar>(exec_, x_);
    double worst = 0;
    for (std::size_t j = 0; j < r.size(); ++j) {
      const double error = r[j] == 0 ? 0 : r[j] / x[j] / system_.norm / unit_roundoff<Scalar>;
      if (!std::isfinite(error)) return NAN;
      worst = std::max(worst, error);
    }
    return worst;
  }

  void correct() {
    precondition(residual_, residual_);
    add_scaled(exec_, 1, residual_.tile(), 1, x_.tile());
  }

  /// Scales each column to length 1, unless it is zero, and returns the lengths.
  Numbers make_unit(Matrix& v) {
    Numbers lengths =
        map(algebra_.dots(v, v), [](const Scalar& dot) { return std::sqrt(real_part(dot)); });
    const auto reciprocal = [](const Scalar& x) { return abs1(x) > 0 ? 1 / real_part(x) : 0.0; };
    algebra_.assign(map(lengths, reciprocal), v.tile(), v.tile());
    return lengths;
  }

  /// Flexible GMRES, since the rounding of the narrow solve is not linear. Returns its steps.
  int correct_by_gmres(double reduction) {
    // With more steps the basis would rival a large matrix in size, and a wide factor be quicker.
    const Index most_steps =
        std::clamp<Index>(std::max<Index>(x_.rows(), 1024) / (4 * x_.columns()), 4, 50);
    std::vector<Matrix> basis, directions;
    const std::size_t borrowed_before = borrowed_.size();
    basis.push_back(borrow<Scalar>(x_.distribution()));
    const Numbers sizes = normalize(residual_, basis[0].tile()), lengths = make_unit(basis[0]);
    std::vector<HessenbergLeastSquares<Scalar>> problems;
    for (const Scalar& length : lengths) problems.emplace_back(real_part(length));

    for (bool done = false; !done && static_cast<Index>(directions.size()) < most_steps;) {
      precondition(basis.back(), directions.emplace_back(borrow<Scalar>(x_.distribution())));
      Matrix next = borrow<Scalar>(x_.distribution());
      multiply<Scalar>(exec_, system_.a, directions.back(), next,
                       {1, 0, system_.structure, Op::plain, system_.kernels});
      std::vector<Numbers> coefficients;
      for (const Matrix& earlier : basis) {
        coefficients.push_back(algebra_.dots(earlier, next));
        algebra_.add(map(coefficients.back(), std::negate<>()), earlier, next);
      }
      coefficients.push_back(make_unit(next));
      basis.push_back(std::move(next));

      double unfinished = 0;
      for (std::size_t j = 0; j < problems.size(); ++j) {
        problems[j].add_column(map(coefficients, [j](const Numbers& row) { return row[j]; }));
        if (problems[j].residual() > reduction * real_part(lengths[j])) unfinished = 1;
      }
      done = x_.grid().all().max(unfinished) == 0;
    }

    std::vector<Numbers> weights(directions.size(), Numbers(problems.size()));
    for (std::size_t j = 0; j < problems.size(); ++j) {
      const Numbers y = problems[j].solution();
      for (std::size_t k = 0; k < y.size(); ++k) weights[k][j] = y[k] * sizes[j];
    }
    for (std::size_t k = 0; k < weights.size(); ++k) algebra_.add(weights[k], directions[k], x_);
    exec_.fence();
    borrowed_.resize(borrowed_before);
    return static_cast<int>(directions.size());
  }

  Exec exec_;
  System system_;
  BufferPool& pool_;
  std::vector<std::shared_ptr<void>> borrowed_;
  ColumnAlgebra<Scalar, Exec> algebra_;
  Matrix x_;
  Matrix residual_;
  MatrixOn<Single<Scalar>, Exec> narrow_;
};

}  // namespace lytikos
