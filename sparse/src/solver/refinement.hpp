// Iterative refinement for a block of right-hand sides: x += F⁻¹ (b − A x), with the residual in
// the precision of x.
#pragma once

#include <lytikos/core/compat/device.hpp>
#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/grid/grid_factor.hpp"
#include "sparse/src/kernels/body.hpp"
#include "sparse/src/kernels/vectors.hpp"
#include "sparse/src/solver/stacked.hpp"

namespace lytikos {

/// Turns A x into b − A x, and sums the squares of that and of b, both times `scale`.
template <class Scalar>
struct ScaledResidual {
  static constexpr int sums = 2;
  const Scalar* b;
  Scalar* r;
  Real<Scalar> scale;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    const typename At::Value difference = at(b) - at(r), u = scale * difference, v = scale * at(b);
    at.set(r, difference);
    sum[0] += by_parts(u, u);
    sum[1] += by_parts(v, v);
  }
};

template <class Scalar, class Exec>
class BlockRefinement {
 public:
  /// `residuals` is storage that grows as needed. With `expects_passes`, it does so at once.
  BlockRefinement(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, Tile<Scalar> b,
                  Tile<Scalar> x, Array<Scalar, Exec>& residuals, bool expects_passes)
      : exec_(exec),
        H_(H),
        b_(b),
        x_(x),
        storage_(residuals),
        sizes_(b.columns),
        reports_(b.columns) {
    reserve(expects_passes ? b.columns : 1);
    for (Index j = 0; j < b.columns; ++j)
      sizes_[j] = Vectors<Scalar, Exec>::magnitude(exec, column_of<Exec>(b, j));
    H.comm().sum(sizes_.data(), b.columns);
    for (Index j = 0; j < b.columns; ++j) {
      reports_[j].residual = sizes_[j] == 0 ? 0 : 1;
      reports_[j].history = {reports_[j].residual};
      if (sizes_[j] > 0)
        sizes_[j] = std::clamp(sizes_[j], smallest_normal<Scalar>, 1 / smallest_normal<Scalar>);
    }
  }

  /// A column is left `not_converged` once a pass fails to divide its residual by `least_gain`.
  /// Collective.
  std::vector<KrylovReport> run(const GridFactor<Scalar, Exec>& factor,
                                const KrylovOptions& options, double least_gain) {
    const double begin = wall_time();
    std::vector<double> open = sizes_;
    factor.solve(exec_, b_, open, x_, false);
    for (Index pass = 1;; ++pass) {
      const std::vector<double> residuals = measure(open);
      for (Index j = 0; j < b_.columns; ++j) {
        KrylovReport& report = reports_[j];
        if (open[j] == 0) continue;
        const bool gains = residuals[j] < report.residual / least_gain;
        report.history.push_back(report.residual = residuals[j]);
        ++report.iterations;
        open[j] = gains && residuals[j] > options.tolerance ? residuals[j] * sizes_[j] : 0;
      }
      if (pass >= options.max_iterations || *std::max_element(open.begin(), open.end()) == 0) break;
      if (r_.columns < b_.columns) {
        reserve(b_.columns);
        measure(open);
      }
      factor.solve(exec_, r_, open, x_, true);
    }
    for (KrylovReport& report : reports_) {
      report.scaled_residual = report.residual;
      report.seconds = (wall_time() - begin) / b_.columns;
      if (report.residual <= options.tolerance) report.status = Status::ok;
    }
    return reports_;
  }

 private:
  void reserve(Index columns) {
    H_.comm().collectively([&] {
      if (static_cast<Index>(storage_.size()) >= b_.rows * columns) return;
      storage_ = {};
      storage_ = allocate<Scalar, Exec>("lytikos::residuals", b_.rows, columns);
    });
    r_ = Tile<Scalar>::contiguous(storage_.data(), b_.rows, columns);
  }

  /// ‖b − Ax‖₂ / ‖b‖₂ of the open columns.
  std::vector<double> measure(const std::vector<double>& open) const {
    std::vector<double> squares(2 * b_.columns), residuals(b_.columns);
    for (Index j = 0; j < b_.columns; ++j) {
      if (open[j] == 0) continue;
      const Array<Scalar, Exec> r = column_of<Exec>(r_, j % r_.columns);
      H_.apply(exec_, column_of<Exec>(x_, j), r);
      const auto sums =
          for_entries<Scalar>("lytikos::residual", exec_, {0, b_.rows},
                              ScaledResidual<Scalar>{column_of<Exec>(b_, j).data(), r.data(),
                                                     Real<Scalar>(1 / sizes_[j])});
      squares[2 * j] = sums[0] + sums[1];
      squares[2 * j + 1] = sums[2] + sums[3];
    }
    H_.comm().sum(squares.data(), 2 * b_.columns);
    for (Index j = 0; j < b_.columns; ++j)
      residuals[j] = open[j] == 0 ? 0 : std::sqrt(squares[2 * j] / squares[2 * j + 1]);
    return residuals;
  }

  const Exec& exec_;
  const HelmholtzOperator<Scalar, Exec>& H_;
  Tile<Scalar> b_, x_, r_;
  Array<Scalar, Exec>& storage_;
  std::vector<double> sizes_;
  std::vector<KrylovReport> reports_;
};

}  // namespace lytikos
