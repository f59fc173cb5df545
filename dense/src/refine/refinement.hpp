#pragma once

#include <lytikos/comm/transport.hpp>

#include "dense/src/refine/error_kernels.hpp"
#include "dense/src/refine/gmres.hpp"

namespace lytikos {

/// One refined solve, for all right-hand sides together. Its vectors of figures have one for each
/// column, and are the same on every rank.
template <class Scalar, class Exec>
class Refinement {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;
  using Figures = std::vector<double>;

  Refinement(const Exec& exec, const ScaledSystem<Scalar, Exec>& system, const Matrix& b)
      : exec_(exec),
        system_(system),
        b_(b),
        algebra_(exec, b.distribution()),
        x_(exec, *system.pool, b.distribution()),
        residual_(exec, *system.pool, b.distribution()),
        terms_(exec, *system.pool, b.distribution()),
        scratch_(exec, *system.pool, b.distribution()),
        b_sizes_(maxima(system.row_scales, b)),
        acceptable_(larger(std::sqrt(static_cast<double>(b.rows())) / 2, 2.0)) {}

  /// Refines while that pays, well past what LAPACK accepts. Returns whether the backward error has
  /// come down to rounding.
  bool run(RefinedReport& report) {
    bool with_gmres = false;
    copy_tile(exec_, b_.tile(), x_.tile());
    system_.solve(exec_, system_.column_scales, Op::plain, system_.row_scales, x_);
    double error = measure();
    // Rounding in the residual alone leaves a few ε.
    for (int step = 0; error > smaller(acceptable_, 4.0) && step < 30; ++step) {
      ++report.refinements;
      if (with_gmres)
        report.gmres_steps += correct_by_gmres(exec_, system_, residual_, 0.5 / error, x_);
      else correct();
      const double before = std::exchange(error, measure());
      if (error < before / 4) continue;
      if (error <= acceptable_ || with_gmres) break;
      with_gmres = true;
      factor_misleads_ = !system_.is_narrow();
    }
    return error <= acceptable_ && (!system_.scales || settle_small_rows(report));
  }

  /// The worst backward error in units of ε, with no row taken for mere rounding. It follows
  /// backward_errors.
  double strict_error() {
    ErrorTerms<Scalar> terms = error_terms();
    terms.negligible = 0;
    put_backward_errors(exec_, terms, scratch_.tile());
    return worst_of(column_maxima<Scalar>(exec_, scratch_)) / unit_roundoff<Scalar>;
  }

  const Matrix& solution() const { return x_; }

  /// The worst ‖r‖∞ / (ε (‖S‖ ‖C⁻¹ x‖∞ + ‖R b‖∞)), or NaN.
  double normwise_error() const { return normwise_error_; }

  Figures backward_errors() {
    if (!has_terms_) {
      copy_moduli(exec_, x_.tile(), scratch_.tile());
      copy_moduli(exec_, b_.tile(), terms_.tile());
      system_.multiply(exec_, 1, scratch_, 1, terms_, true);
      scale_rows(exec_, system_.row_scales, terms_.tile());
      put_backward_errors(exec_, error_terms(), scratch_.tile());
      backward_errors_ = column_maxima<Scalar>(exec_, scratch_);
    }
    has_terms_ = true;
    return backward_errors_;
  }

  /// ε ‖R (|A| |x| + |b|)‖∞ / ‖R b‖∞. It follows backward_errors.
  Figures rounding_beside_b() const {
    Figures shares = column_maxima<Scalar>(exec_, terms_);
    for (std::size_t j = 0; j < shares.size(); ++j)
      shares[j] = quotient(unit_roundoff<Scalar> * shares[j], b_sizes_[j]);
    return shares;
  }

  /// LAPACK's ‖ |A⁻¹| (|r| + (n + 1) ε (|A| |x| + |b|)) ‖∞ / ‖x‖∞, or if `scaled` the same for the
  /// unknowns C⁻¹ x. One estimate, for an envelope of the residuals, serves all columns. It follows
  /// backward_errors.
  Figures forward_errors(bool scaled) {
    if (factor_misleads_) return Figures(x_.columns(), infinity);
    const ProcessGrid& grid = x_.grid();
    const Index rows = x_.tile().rows;
    LocalFactors envelope;
    grid.all().collectively(
        [&] { envelope = system_.pool->template take<double, Exec>("lytikos::envelope", rows); });
    sum_residual_bounds(exec_, error_terms(), envelope.get());
    Transport<Exec>(grid.all()).sum(exec_, grid.along_row(), envelope.get(), rows);
    put_shares_of_envelope(exec_, error_terms(), envelope.get(), scratch_.tile());
    Figures errors = column_maxima<Scalar>(exec_, scratch_);

    // ‖ |C S⁻¹| e ‖∞ = ‖diag(e) S⁻ᴴ C‖₁
    const double reach = system_.inverse_norm(exec_, envelope, Op::adjoint,
                                              scaled ? nullptr : system_.column_scales);
    const Figures x_sizes = maxima(scaled ? system_.column_sizes : nullptr, x_);
    for (std::size_t j = 0; j < errors.size(); ++j) {
      if (errors[j] != 0) errors[j] = nan_as_infinity(errors[j] * reach * (sizes_[j] / x_sizes[j]));
    }
    return errors;
  }

 private:
  Figures maxima(const LocalFactors& rows, const Matrix& of) {
    copy_scaled(exec_, rows.get(), of.tile(), nullptr, scratch_.tile());
    return column_maxima<Scalar>(exec_, scratch_);
  }

  ErrorTerms<Scalar> error_terms() const {
    const auto numbers =
        transformed(sizes_, [](double size) { return make_scalar<Scalar>(size, 0.0); });
    const double rounding = static_cast<double>(x_.rows() + 1) * unit_roundoff<Scalar>;
    return {residual_.tile(),
            terms_.tile(),
            x_.distribution().columns(),
            algebra_.on_device(numbers),
            rounding,
            smaller(1000 * rounding, std::sqrt(unit_roundoff<Scalar>))};
  }

  /// Forms the residual, and returns the worst backward error in units of ε, or NaN. The rows are
  /// judged one by one only near the end, since that takes a second pass over A.
  double measure() {
    copy_tile(exec_, b_.tile(), residual_.tile());
    system_.multiply(exec_, -1, x_, 1, residual_);
    scale_rows(exec_, system_.row_scales, residual_.tile());
    has_terms_ = false;
    sizes_ = maxima(system_.column_sizes, x_);
    Figures errors = column_maxima<Scalar>(exec_, residual_);
    for (std::size_t j = 0; j < errors.size(); ++j) {
      sizes_[j] = system_.norm() * sizes_[j] + b_sizes_[j];
      errors[j] = quotient(errors[j], sizes_[j]);
    }
    normwise_error_ = worst_of(errors) / unit_roundoff<Scalar>;
    if (!(normwise_error_ <= acceptable_)) return normwise_error_;
    return worst_of(backward_errors()) / unit_roundoff<Scalar>;
  }

  /// Where the unknowns are scaled, a row may be tiny beside the largest and still hold real data.
  bool settle_small_rows(RefinedReport& report) {
    double error = strict_error();
    for (double before = infinity; error > acceptable_ && error < before / 4;) {
      ++report.refinements;
      correct();
      measure();
      backward_errors();
      before = std::exchange(error, strict_error());
    }
    return error <= acceptable_;
  }

  /// x += C S⁻¹ r.
  void correct() {
    system_.solve(exec_, system_.column_scales, Op::plain, nullptr, residual_);
    add_scaled(exec_, 1, residual_.tile(), 1, x_.tile());
  }

  Exec exec_;
  const ScaledSystem<Scalar, Exec>& system_;
  const Matrix& b_;
  ColumnAlgebra<Scalar, Exec> algebra_;
  /// The residual and its terms are scaled by R.
  Borrowed<Scalar, Exec> x_, residual_, terms_, scratch_;
  Figures b_sizes_, sizes_, backward_errors_;
  double acceptable_;
  double normwise_error_ = 0;
  bool has_terms_ = false;
  /// One in working precision that needs GMRES is too far from A to bound anything.
  bool factor_misleads_ = false;
};

}  // namespace lytikos
