// When a RefinedSolver falls back, and how it judges an answer.
#pragma once

#include "dense/src/refine/factor_checks.hpp"
#include "dense/src/refine/refinement.hpp"
#include "dense/src/refine/warnings.hpp"
#include "dense/src/refine/weakest_direction.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class RefinedSolver<Scalar, Exec>::State {
 public:
  State(const Exec& exec, Factorization kind, const Matrix& a, const RefinedOptions& options,
        bool in_place)
      : system_(exec, kind, a, find_equilibration<Scalar>(exec, kind, a), options.factor),
        options_(options),
        in_place_(in_place) {
    a.grid().all().require_same("the solver's options", options.mixed, options.may_fall_back,
                                options.bounds, options.lower);
    require(!options.mixed || !is_single<Scalar>, "mixed precision refines to double precision");
    const std::optional<Index> not_finite = check_upper_triangle(exec);
    if (in_place) {
      static_cast<void>(norm_of_a(exec));
      system_.factor_in_place(exec);
    } else if (options.mixed) {
      system_.factor_narrow_copy(exec);
    } else {
      system_.factor_copy(exec);
    }
    failure_ = failure_of_factor();
    if (not_finite && failure_.status != Status::not_finite)
      failure_ = {Status::not_finite, *not_finite};
    if (!options.mixed || failure_.status == Status::ok || not_finite) return;
    fall_back(exec, std::string("in single precision the matrix is ") + to_string(failure_.status));
  }

  State(const Exec& exec, ScaledFactor<Scalar, Exec>&& given, const Matrix* a,
        const RefinedOptions& options)
      : system_(exec, given.factor.kind(), a != nullptr ? *a : given.factor.matrix(),
                checked_scales(given, a), options.factor),
        options_(options),
        in_place_(a == nullptr),
        failure_(given.factor.failure()),
        norm_of_a_(given.norm) {
    system_.a.grid().all().require_same("the solver's options", options.bounds, options.lower,
                                        in_place_);
    system_.adopt(std::move(given.factor));
    if (!is_sound() || in_place_) return;
    if (const auto column = check_upper_triangle(exec)) failure_ = {Status::not_finite, *column};
    require(factors_its_matrix(exec, system_, *norm_of_a_), "the factor is not one of this matrix");
  }

  const Failure& failure() const { return failure_; }
  const Equilibration& scales() const { return system_.scales; }

  RefinedReport solve(const Exec& exec, Matrix& b) {
    require_system(system_.a, b);
    RefinedReport report;
    if (!system_.has_factor()) fall_back(exec, fallback_);  // again, since memory was short before
    if (is_sound() && may_hide_singularity(exec)) resolve_inverse(exec);
    if (in_place_ && is_sound()) report.failure = solve_without_refinement(exec, b, Op::plain);
    while (!in_place_ && is_sound() && !refine(exec, b, report)) {
      fall_back(exec, "refinement did not reach double precision");
    }
    if (!is_sound()) report.failure = failure_;
    report.fallback = fallback_;
    report.warnings = warnings_of_solution(exec, b.columns(), report);
    return report;
  }

  bool is_unchanged_by(Op op) const {
    const Structure structure = traits_of(system_.kind()).structure;
    const Op mirror = structure == Structure::hermitian ? Op::adjoint : Op::transpose;
    return op == Op::plain ||
           (structure != Structure::general && (op == mirror || !is_complex<Scalar>));
  }

  RefinedReport solve_transposed(const Exec& exec, Matrix& b, Op op) {
    require_system(system_.a, b);
    factor(exec);
    RefinedReport report;
    report.failure = is_sound() ? solve_without_refinement(exec, b, op) : failure_;
    report.fallback = fallback_;
    report.warnings = warnings_of_solution(exec, b.columns(), report);
    return report;
  }

  ScaledFactor<Scalar, Exec>& factor(const Exec& exec) {
    if (shown_) return *shown_;
    if (system_.is_narrow() || !system_.has_factor())
      fall_back(exec, "the factor was asked for in double precision");
    const double norm = scales() ? norm_of_a(exec) : system_.norm();
    return shown_.emplace(ScaledFactor<Scalar, Exec>{system_.full_factor().view(), scales(), norm});
  }

  /// Judges the inverse before it is made, by the worst right-hand side.
  template <class Entries>
  InverseReport<Entries> judge_inverse(const Exec& exec) {
    factor(exec);
    if (!is_sound() || system_.a.rows() == 0) return {failure_, std::nullopt};
    if (factor_has_grown(exec)) return {{Status::inaccurate}, std::nullopt};
    Matrix b = worst_right_hand_side(exec, system_);
    const RefinedReport worst = solve(exec, b);
    InverseReport<Entries> report{worst.failure, std::nullopt, warnings_};
    if (!worst || is_sure(worst)) return report;
    if (is_singular(exec) && !(worst.forward_errors.size() == 1 && worst.forward_errors[0] < 0.1))
      report.failure = {Status::inaccurate};
    else if (const auto near = near_singularity(exec))
      report.warnings.push_back(near->warning_of_inverse());
    return report;
  }

  DeterminantReport determinant(const Exec& exec) {
    if (is_sound()) factor(exec);
    DeterminantReport report{failure_, log_determinant(), warnings_};
    if (const auto near = near_singularity(exec))
      report.warnings.push_back(near->warning_of_determinant());
    return report;
  }

  double log_determinant() const {
    if (!system_.has_factor()) return NAN;
    double sum = system_.with_factor([](const auto& factor) { return factor.log_determinant(); });
    for (const double factor : scales().rows) sum -= std::log(factor);
    for (const double factor : scales().columns) sum -= std::log(factor);
    return sum;
  }

  double reciprocal_condition(const Exec& exec, bool scaled) {
    if (is_sound() && !resolve_inverse(exec)) return NAN;
    if (!is_sound()) return failure_.status == Status::not_finite ? NAN : 0;
    if (system_.a.rows() == 0) return 1;
    const auto reciprocal = [](double condition) { return condition > 0 ? 1 / condition : 0; };
    if (!scaled && scales()) {
      return reciprocal(norm_of_a(exec) * system_.inverse_norm(exec, system_.column_scales,
                                                               Op::plain, system_.row_scales));
    }
    if (!scaled_estimate_) {
      scaled_estimate_ =
          reciprocal(system_.norm() * system_.inverse_norm(exec, nullptr, Op::plain, nullptr));
    }
    return *scaled_estimate_;
  }

  /// A narrow factor that resolves the inverse has the inertia of the matrix.
  std::optional<Inertia> inertia(const Exec& exec) {
    if (is_sound() && !resolve_inverse(exec)) return {};
    if (!system_.has_factor() || failure_.status == Status::not_finite) return {};
    const double rounding = unit_roundoff<Scalar> * system_.a.rows() * system_.norm();
    const double negligible = traits_of(system_.kind()).pivots && is_singular(exec) ? rounding : 0;
    return system_.with_factor(
        [&](const auto& factor) { return factor.inertia(exec, negligible); });
  }

  bool is_singular(const Exec& exec) {
    return sensitivity(exec) >= singular_sensitivity || !is_sound();
  }

 private:
  /// Returns a column in which the two triangles are not both finite.
  std::optional<Index> check_upper_triangle(const Exec& exec) {
    if (!traits_of(system_.kind()).reads_lower() || options_.lower) return {};
    const bool hermitian = system_.structure() == Structure::hermitian;
    const std::optional<Asymmetry> asymmetry = hermitian ? check_hermitian<Scalar>(exec, system_.a)
                                                         : check_symmetric<Scalar>(exec, system_.a);
    if (!asymmetry) return {};
    if (std::isinf(asymmetry->gap)) return asymmetry->column;
    warnings_.push_back(warning_of(*asymmetry, hermitian && is_complex<Scalar>));
    return {};
  }

  bool has_small_pivot(const Exec& exec) {
    if (!has_small_pivot_) {
      const std::vector<double> pivots = system_.pivot_sizes(exec);
      const double least = *std::min_element(pivots.begin(), pivots.end());
      // A pivot that a narrow factor has lost is about 10⁻⁷ of the norm.
      const double small = (system_.is_narrow() ? 100 : 1) * std::sqrt(unit_roundoff<Scalar>);
      has_small_pivot_ = least < small * system_.norm();
    }
    return *has_small_pivot_;
  }

  /// It is zero where there is no sound factor in working precision, and where no pivot is small.
  double sensitivity(const Exec& exec) {
    if (!is_sound() || !system_.has_factor() || system_.is_narrow() || system_.a.rows() == 0)
      return 0;
    if (!weakest_ && has_small_pivot(exec)) weakest_.emplace(exec, system_);
    return weakest_ ? weakest_->sensitivity() : 0;
  }

  std::optional<NearSingularity> near_singularity(const Exec& exec) {
    if (sensitivity(exec) < doubtful_sensitivity) return {};
    return NearSingularity{sensitivity(exec), reciprocal_condition(exec, true), is_single<Scalar>};
  }

  /// The bound is blind to scaling that equilibration has missed, so it has the last word.
  static bool is_sure(const RefinedReport& report) {
    return !report.forward_errors.empty() &&
           worst_of(report.forward_errors) <= std::sqrt(unit_roundoff<Scalar>);
  }

  Warnings warnings_of_solution(const Exec& exec, Index columns, const RefinedReport& report) {
    Warnings warnings = warnings_;
    if (!report || columns == 0 || is_sure(report)) return warnings;
    const double forward = report.forward_errors.empty() ? NAN : worst_of(report.forward_errors);
    if (const auto near = near_singularity(exec))
      warnings.push_back(near->warning_of_solution(forward));
    else if (!std::isnan(forward) &&
             worst_of(report.backward_errors) > std::sqrt(unit_roundoff<Scalar>))
      warnings.push_back(warning_of_unsolved_rows(forward));
    return warnings;
  }

  bool factor_has_grown(const Exec& exec) {
    if (!has_grown_) has_grown_ = has_grown(exec, system_);
    return *has_grown_;
  }
  bool is_sound() const { return failure_.status == Status::ok; }
  bool scales_both_sides() const {
    const auto varies = [](const std::vector<double>& factors) {
      return std::adjacent_find(factors.begin(), factors.end(), std::not_equal_to<>()) !=
             factors.end();
    };
    return system_.structure() == Structure::general && varies(scales().rows) &&
           varies(scales().columns);
  }
  Failure failure_of_factor() const {
    return system_.with_factor([](const auto& factor) { return factor.failure(); });
  }

  /// ‖A‖₁, where scaling has made it differ from the factor's own.
  double norm_of_a(const Exec& exec) {
    if (!norm_of_a_)
      norm_of_a_ = scales() ? norm<Scalar>(exec, system_.a, one_norm_for(system_.kind())) : 0;
    return *norm_of_a_;
  }

  void fall_back(const Exec& exec, const std::string& reason) {
    if (!options_.may_fall_back) {
      throw OutOfMemory(reason +
                        ", and there is no room for a double-precision factor beside the matrix");
    }
    fallback_ = reason;
    scaled_estimate_.reset();
    has_small_pivot_.reset();
    system_.factor_copy(exec);
    failure_ = failure_of_factor();
  }

  /// Falls back if it must and may. Returns whether there is a factor to base estimates on.
  bool resolve_inverse(const Exec& exec) {
    resolved_ = resolved_ ||
                (system_.has_factor() && (system_.a.rows() == 0 || system_.resolves_inverse(exec)));
    if (resolved_ || !options_.may_fall_back) return resolved_;
    fall_back(exec, "the condition number is beyond single precision");
    return resolved_ = true;
  }

  /// Returns WeakestDirection::maxima if the matrix is singular to working precision, or else
  /// nothing.
  std::vector<double> sizes_where_singular(const Exec& exec, const Matrix& b,
                                           const LocalFactors& scales, bool left) {
    if (sensitivity(exec) < singular_sensitivity) return {};
    return weakest_->maxima(exec, *system_.pool, left, scales, b);
  }

  /// Whether rounding in A x has taken the place of solving. `share` is that rounding over b, and
  /// the sizes are those of sizes_where_singular. If b lies outside the range of a singular matrix
  /// by some part of itself, x grows until rounding makes up that part.
  bool swamps_b(double share, const std::vector<double>& b_sizes,
                const std::vector<double>& x_sizes) const {
    constexpr double negligible_part = is_single<Scalar> ? 1e-3 : 1e-6;
    for (std::size_t j = 0; j < b_sizes.size(); ++j) {
      if (unit_roundoff<Scalar> * system_.norm() * x_sizes[j] > negligible_part * b_sizes[j])
        return true;
    }
    return share > 0.1;
  }

  Failure singular(const Exec& exec) const {
    return {Status::singular, system_.smallest_pivot(exec)};
  }

  Failure solve_without_refinement(const Exec& exec, Matrix& b, Op op) {
    const bool plain = op == Op::plain;
    scale_rows(exec, plain ? system_.row_scales : system_.column_scales, b.tile());
    std::vector<double> shares = column_maxima<Scalar>(exec, b);
    const std::vector<double> b_sizes = sizes_where_singular(exec, b, nullptr, plain);
    system_.solve(exec, nullptr, op, nullptr, b);
    const std::vector<double> x_sizes = sizes_where_singular(exec, b, nullptr, !plain);
    const std::vector<double> sizes = column_maxima<Scalar>(exec, b);
    scale_rows(exec, plain ? system_.column_scales : system_.row_scales, b.tile());
    exec.fence();
    for (std::size_t j = 0; j < shares.size(); ++j) {
      shares[j] = quotient(unit_roundoff<Scalar> * system_.norm() * sizes[j], shares[j]);
    }
    if (std::isnan(worst_of(shares))) return {Status::not_finite};
    if (factor_has_grown(exec)) return {Status::inaccurate};
    return swamps_b(worst_of(shares), b_sizes, x_sizes) ? singular(exec) : Failure{};
  }

  /// A small pivot of a narrow factor may stand for zero. It does not if refinement finds a modest
  /// x for the worst right-hand side.
  bool may_hide_singularity(const Exec& exec) {
    if (!system_.is_narrow() || is_regular_ || system_.a.rows() == 0 || !has_small_pivot(exec))
      return false;
    Matrix b = worst_right_hand_side(exec, system_);
    Refinement<Scalar, Exec> refinement(exec, system_, b);
    RefinedReport steps;
    if (!refinement.run(steps)) return true;
    static_cast<void>(refinement.backward_errors());
    is_regular_ = worst_of(refinement.rounding_beside_b()) < 1e-3;
    return !is_regular_;
  }

  /// Leaves `b` and returns false if the factor is too narrow for it.
  bool refine(const Exec& exec, Matrix& b, RefinedReport& report) {
    Refinement<Scalar, Exec> refinement(exec, system_, b);
    if (!refinement.run(report) && system_.is_narrow()) return false;
    report.backward_errors = refinement.backward_errors();
    if (options_.bounds) report.forward_errors = forward_errors(exec, refinement, false);
    report.failure = judge(exec, b, refinement);
    copy_tile(exec, refinement.solution().tile(), b.tile());
    return true;
  }

  std::vector<double> forward_errors(const Exec& exec, Refinement<Scalar, Exec>& refinement,
                                     bool scaled) {
    const Index columns = refinement.solution().columns();
    if (system_.a.rows() == 0 || columns == 0) return std::vector<double>(columns, 0);
    if (resolve_inverse(exec) && is_sound()) return refinement.forward_errors(scaled);
    return std::vector<double>(columns, infinity);
  }

  Failure judge(const Exec& exec, const Matrix& b, Refinement<Scalar, Exec>& refinement) {
    const double error = refinement.normwise_error();
    if (std::isnan(error)) return {Status::not_finite};
    const double limit = 16.0 * static_cast<double>(system_.a.rows());
    if (error > limit) return {Status::inaccurate};
    const std::vector<double> b_sizes = sizes_where_singular(exec, b, system_.row_scales, true);
    const std::vector<double> x_sizes =
        sizes_where_singular(exec, refinement.solution(), system_.column_sizes, false);
    // An x that is huge and yet sure, as that of a graded triangle may be, is an answer.
    const bool lost = swamps_b(worst_of(refinement.rounding_beside_b()), b_sizes, x_sizes) &&
                      worst_of(forward_errors(exec, refinement, true)) > 0.1;
    if (lost) return singular(exec);
    // Scaling both sides of a sparse pattern can leave it graded, and hide a row that x does not
    // meet.
    const bool doubtful = scales_both_sides() && refinement.strict_error() > limit &&
                          reciprocal_condition(exec, true) < unit_roundoff<Scalar>;
    return {doubtful ? Status::inaccurate : Status::ok};
  }

  ScaledSystem<Scalar, Exec> system_;
  RefinedOptions options_;
  bool in_place_;
  Failure failure_;
  std::string fallback_;
  bool resolved_ = false;
  bool is_regular_ = false;
  std::optional<bool> has_grown_, has_small_pivot_;
  std::optional<double> norm_of_a_, scaled_estimate_;
  std::optional<ScaledFactor<Scalar, Exec>> shown_;
  std::optional<WeakestDirection<Scalar, Exec>> weakest_;
  /// Those of the matrix itself, which every answer carries.
  Warnings warnings_;
};

}  // namespace lytikos
