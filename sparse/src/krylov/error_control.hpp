// A small residual does not make x right. This refines x until each row is solved beside its own
// terms, and until the estimated error of x is small.
//
// With ρ the rows' errors and t their terms, the error of x is A⁻¹ (t ∘ ρ). By Cauchy and Schwarz
// its k-th entry is at most ‖ρ‖₂ times the 2-norm of row k of A⁻¹ diag(t). One solve for t times
// random numbers estimates all those norms at once, as in Kenney and Laub (SIAM J. Sci. Comput.,
// 1994).
#pragma once

#include <lytikos/core/message.hpp>

#include "sparse/src/krylov/reports.hpp"
#include "sparse/src/krylov/row_errors.hpp"
#include "sparse/src/krylov/scaled_solve.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class ErrorControl {
  using Local = Vectors<Scalar, Exec>;
  static constexpr double roundoff = unit_roundoff<Scalar>;
  /// Where rounding keeps the error from its goal, an answer with this much is still given.
  static constexpr double tolerable_error = 0.01;

 public:
  /// `report` is that of a solve which has met the tolerance. Collective.
  ErrorControl(Method method, const System<Scalar, Exec>& system,
               const Array<const Scalar, Exec>& b, const KrylovOptions& options,
               KrylovReport& report)
      : method_(report.restarts.empty() ? method : report.restarts.back().method),
        system_(system),
        b_(b),
        options_(options),
        report_(report),
        rows_(system, b),
        row_goal_(larger(options.tolerance, 1000 * roundoff)),
        error_goal_(std::sqrt(options.tolerance)) {
    options_.progress = nullptr;
    system.A.comm().collectively([&] {
      other_ = system.make_vector(0);
      before_ = system.make_vector(0);
    });
  }

  /// Refines x, and completes the report.
  void run() {
    is_floating_ = rows_.rows_sum_to_zero();
    rows_.measure();
    Status stop = Status::inaccurate;
    const Index first_iterations = report_.iterations;
    for (int round = 0; round < 12; ++round) {
      const double excess = find_excess();
      if (!(excess > 1) || !correct(std::clamp(0.3 / excess, std::sqrt(roundoff), 0.1), stop))
        break;
    }
    static_cast<void>(find_excess());
    const bool keeps_residual = report_.iterations == first_iterations || recompute_residuals();
    judge(stop, keeps_residual);
  }

 private:
  /// Returns by what factor the errors miss their goals, or NaN if the error of x cannot be told.
  double find_excess() {
    report_.backward_error = rows_.worst();
    report_.error_estimate = NAN;
    if (rows_.worst() > row_goal_ || is_floating_) return rows_.worst() / row_goal_;
    if (!condition_) condition_ = estimate_condition();
    report_.error_estimate = *condition_ * rows_.norm();
    return report_.error_estimate / error_goal_;
  }

  /// The operator's own scales, with these weights on the rows of the residual.
  OperatorScales<Exec> scales_with(const Array<const double, Exec>& weights) const {
    OperatorScales<Exec> scales = system_.A.scales() ? *system_.A.scales() : OperatorScales<Exec>{};
    scales.row_weights = weights;
    return scales;
  }

  /// Solves for `rhs` into other_.
  KrylovReport solve_other(Method method, const Array<Scalar, Exec>& rhs,
                           const OperatorScales<Exec>& scales, double tolerance,
                           Index most_iterations) {
    KrylovOptions options = options_;
    options.tolerance = tolerance;
    options.max_iterations = most_iterations;
    Local::clear(system_.exec, other_);
    return solve_scaled<Scalar, Exec>(
        method, {system_.exec, system_.A, system_.preconditioner, other_}, rhs, options, scales);
  }

  /// A random vector has a part of about 1 / √n in the direction that A⁻¹ stretches most, so the
  /// solve must get well below that.
  double estimate_condition() {
    constexpr double margin = 4;  // for a draw that has less of that direction
    const double tolerance = larger(0.01 / std::sqrt(rows_.order()), 100 * roundoff);
    const auto solves = [&](Method method, const OperatorScales<Exec>& scales) {
      const KrylovReport trial = solve_other(method, rows_.random_terms(), scales, tolerance,
                                             larger<Index>(options_.max_iterations, 1000));
      report_.seconds += trial.seconds;
      return trial || trial.scaled_residual <= tolerance;
    };
    // Rounding in huge rows may hide the others from the method, unless it iterates on rows of one
    // size. Those are not symmetric.
    const Array<const double, Exec> weights = rows_.weights(false);
    if (!solves(method_, scales_with(weights)) &&
        !solves(method_ == Method::cocg ? Method::bicg : method_, {weights, true, weights}))
      return NAN;
    return margin * rows_.largest_entry(other_) / rows_.largest_entry(system_.x);
  }

  /// Solves for the residual, to the given share of it, and adds the result to x. Returns whether
  /// another correction may pay, and otherwise says in `stop` why not.
  bool correct(double share, Status& stop) {
    const Exec& exec = system_.exec;
    const double norm = rows_.norm(), worst = rows_.worst(), residual = report_.history.back();
    KrylovReport part = solve_other(method_, rows_.residual(), scales_with(rows_.weights(true)),
                                    share, options_.max_iterations - report_.iterations);
    const bool solved = part.scaled_residual <= share;
    stop = part || part.status == Status::not_finite ? Status::inaccurate : part.status;
    for (double& entry : part.history) entry *= residual;
    part.residual = report_.residual;
    part.scaled_residual = report_.scaled_residual;
    append_report(report_, part);

    const bool moves_far = rows_.largest_entry(other_) > 0.1 * rows_.largest_entry(system_.x);
    Local::combine(exec, before_, {{1.0, system_.x}});
    Local::combine(exec, system_.x, {{1.0, system_.x}, {1.0, other_}});
    rows_.measure();
    // On a singular matrix, a correction that fails may grow until its rounding hides the residual.
    if (!solved && (is_floating_ || !(rows_.norm() < norm))) {
      Local::combine(exec, system_.x, {{1.0, before_}});
      rows_.measure();
      return false;
    }
    if (moves_far) condition_.reset();
    // Rows that were far from solved have found their true terms only now.
    return rows_.norm() < norm / 2 || (solved && worst > 0.1);
  }

  /// Returns whether the corrections have left one of the residuals as small as it had to be.
  bool recompute_residuals() {
    KrylovOptions none = options_;
    none.max_iterations = 0;
    const KrylovReport now = solve_to_residual<Scalar, Exec>(method_, system_, b_, none);
    const bool kept = now.residual <= larger(options_.tolerance, report_.residual) ||
                      now.scaled_residual <= larger(options_.tolerance, report_.scaled_residual);
    report_.residual = now.residual;
    report_.scaled_residual = now.scaled_residual;
    return kept;
  }

  void judge(Status stop, bool keeps_residual) {
    const auto fail = [&](Status status, const std::string& cause) {
      report_.status = status;
      report_.cause =
          cause + "; with " + the_setting("estimate-error=off") + " a small residual is enough";
    };
    const double error = report_.error_estimate;
    report_.status = keeps_residual ? Status::ok : Status::inaccurate;
    if (!(report_.backward_error <= row_goal_)) {
      fail(stop, sentence("some rows stay unsolved beside their own size: the backward error is ",
                          two_digits(report_.backward_error), " after ", report_.iterations,
                          " iterations"));
    } else if (is_floating_) {
      report_.warnings.emplace_back(
          "each row of the matrix sums to zero, so x plus any constant solves the system too");
    } else if (std::isnan(error)) {
      fail(Status::inaccurate,
           "the error of x cannot be estimated, since a solve for a random right-hand side fails: "
           "the matrix is singular, or too ill-conditioned for this method");
    } else if (error > larger(error_goal_, tolerable_error)) {
      fail(stop, sentence("the matrix is ill-conditioned: x may be off by ", two_digits(error),
                          " of its largest entry after ", report_.iterations, " iterations"));
    } else if (error > error_goal_) {
      report_.warnings.push_back("the matrix is ill-conditioned, so x may be off by " +
                                 two_digits(error) + " of its largest entry");
    }
  }

  Method method_;
  const System<Scalar, Exec>& system_;
  Array<const Scalar, Exec> b_;
  KrylovOptions options_;
  KrylovReport& report_;
  RowErrors<Scalar, Exec> rows_;
  double row_goal_, error_goal_;
  /// The solution of a further solve, and x before its last correction.
  Array<Scalar, Exec> other_, before_;
  /// Whether x is determined only up to a constant.
  bool is_floating_ = false;
  /// The error of x over the 2-norm of the rows' errors.
  std::optional<double> condition_;
};

}  // namespace lytikos
