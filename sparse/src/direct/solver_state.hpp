// When a DirectSolver factors again, and how it judges an answer.
//
// The structure is fixed before the factorization, and a pivot is sought only within its panel.
// Where that gives a tiny pivot or large growth, the unknown is put off to the root, whose
// dense factorization may pivot freely, and the matrix is factored again.
#pragma once

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/message.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/sparse/direct_solver.hpp>

#include "sparse/src/direct/forecast.hpp"
#include "sparse/src/direct/refined_solve.hpp"

namespace lytikos {

/// The limits on growth. The next is taken if refinement fails.
constexpr std::array growth_limits{1e7, 1e4, 1e2};
constexpr double single_growth_limit = 1e4;
/// Growth must not change the inverse by more than this share, unless that takes the least limit.
/// Refinement mends a solution, but not the determinant or the inertia.
constexpr double harm_of_growth = 1e-6;
/// From this value of ε ‖S‖ ‖S⁻¹‖ on, rounding alone could make the matrix singular.
constexpr double sensitivity_of_singular = 0.25;

template <class Scalar, class Exec>
OwnRows own_rows_of(const SparseMatrix<Scalar, Exec>& A) {
  OwnRows own{A.order(), A.rows(), {}, {}};
  A.comm().collectively([&] {
    const std::vector<Scalar> values = A.stored().values_on_host();
    own.pattern.starts.assign(A.local_size() + 1, 0);
    own.pattern.columns.reserve(values.size());
    own.moduli.reserve(values.size());
    A.stored().for_each_on_host([&](Index row, Index column, int index) {
      ++own.pattern.starts[row - own.rows.begin + 1];
      own.pattern.columns.push_back(static_cast<int>(column));
      own.moduli.push_back(modulus(values[index]));
    });
    std::partial_sum(own.pattern.starts.begin(), own.pattern.starts.end(),
                     own.pattern.starts.begin());
  });
  return own;
}

template <class Scalar, class Exec>
FrontSymmetry symmetry_of(const SparseMatrix<Scalar, Exec>& A) {
  if (is_complex<Scalar> && A.is_hermitian()) return {1, true};
  return {A.is_symmetric() ? 1 : 2, false};
}

inline void judge(KrylovReport& report, double sensitivity, double acceptable) {
  const auto fail = [&](Status status, const std::string& cause) {
    report.status = status;
    report.cause = cause;
  };
  report.status = Status::ok;
  // An x that is sure nevertheless, as that of a graded matrix may be, is an answer.
  if (sensitivity >= sensitivity_of_singular &&
      !(report.error_estimate <= 1e-8 && report.residual <= 1e-8))
    fail(Status::singular, "the matrix is singular to working precision");
  else if (!std::isfinite(report.backward_error))
    fail(Status::not_finite, "the right-hand side or the solution holds a NaN or an infinity");
  else if (report.backward_error > acceptable)
    fail(Status::inaccurate,
         "refinement left a backward error of " + two_digits(report.backward_error));
  else if (report.error_estimate > 0.1)
    fail(Status::inaccurate, "the matrix is so nearly singular that no digit of x is sure");
  else if (report.error_estimate > 1e-4)
    report.warnings.push_back("the matrix is nearly singular, so x may be off by " +
                              two_digits(report.error_estimate) + " of its largest entry");
}

template <class Scalar, class Exec>
class DirectSolver<Scalar, Exec>::State {
 public:
  using Matrix = SparseMatrix<Scalar, Exec>;

  State(const Exec& exec, const Matrix& matrix, DirectOptions given)
      : A(matrix),
        options(std::move(given)),
        is_single(options.mixed),
        compression(options.compression) {
    A.comm().require_same("the direct solver's options", options.ordering, options.mixed,
                          options.estimates_error, options.compression);
    require(compression >= 0 && compression < 1,
            "the compression's tolerance must be 0 or more, and below 1");
    analyse(exec);
  }

  Status factor(const Exec& exec, const Matrix& matrix) {
    A.comm().collectively([&] {
      require(
          matrix.comm().has_ranks_of(A.comm()) && matrix.order() == A.order() &&
              matrix.rows().begin == A.rows().begin && matrix.rows().end == A.rows().end,
          "the matrix must have the order, the ranks and the rows of the one that was analysed");
    });
    const FrontSymmetry symmetry = symmetry_of(matrix);
    has_own_analysis_ = has_own_analysis_ && !A.comm().any(&matrix.stored() != &A.stored());
    const bool differs =
        A.comm().any(matrix.stored().pattern_hash() != A.stored().pattern_hash()) ||
        symmetry.sides != analysis->symmetry.sides ||
        symmetry.hermitian != analysis->symmetry.hermitian;
    status.reset();
    A = matrix;
    if (!A.is_finite()) return *(status = Status::not_finite);
    if (!has_own_analysis_ && (differs || analysis->is_singular)) analyse(exec);
    factor_soundly(exec);
    return *status;
  }

  std::vector<KrylovReport> solve(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x,
                                  bool transposed) {
    const double start = wall_time();
    std::vector<KrylovReport> reports(b.columns);
    while (status == Status::ok) {
      RefinedSolve<Scalar, Exec> refined(exec, system(transposed), *pool, b, x);
      if (!refined.run() && sensitivity_ < sensitivity_of_singular && factor_better(exec)) continue;
      if (options.estimates_error || sensitivity_ >= sensitivity_of_singular)
        refined.estimate_errors();
      reports = std::move(refined.reports());
      for (KrylovReport& report : reports) judge(report, sensitivity_, refined.acceptable);
      break;
    }
    for (KrylovReport& report : reports) {
      report.seconds = (wall_time() - start) / b.columns;
      if (status == Status::ok) continue;
      report.status = *status;
      report.residual = report.scaled_residual = NAN;
      report.cause = status == Status::not_finite
                         ? "the matrix or its factor holds a NaN or an infinity"
                     : analysis->is_singular
                         ? "the matrix is singular, whatever the values of its nonzero entries"
                         : "the matrix is singular to working precision";
    }
    return reports;
  }

  void apply(const Exec& exec, const ConstVector& x, const Vector& y, bool transposed) const {
    require(status == Status::ok, "the direct solver has no factor");
    const auto column = [&](const Scalar* data) {
      return Tile<Scalar>::contiguous(const_cast<Scalar*>(data), A.local_size(), 1);
    };
    factor_->solve(exec, column(x.data()), column(y.data()), transposed, /*adds=*/false);
  }

  bool is_nearly_singular() const {
    return status != Status::ok || sensitivity_ >= sensitivity_of_singular;
  }
  bool has_sure_pivots() const {
    return status && status != Status::not_finite && !analysis->is_singular && is_sure_;
  }
  bool has_sure_determinant() const {
    return has_sure_pivots() && sensitivity_ < 1e-3 && compression == 0;
  }

  Matrix A;
  DirectOptions options;
  bool is_single;
  double compression;
  std::optional<Analysis> analysis;
  Index analyses = 0;
  DirectForecast forecast;
  /// It is empty without a factorization.
  std::optional<Status> status;
  PivotSummary pivots;
  std::shared_ptr<BufferPool> pool = BufferPool::make();

 private:
  void analyse(const Exec& exec) {
    const Region region("lytikos::analyse");
    factor_.reset();
    analysis = Analysis(A.comm(), own_rows_of(A),
                        {symmetry_of(A), options.ordering, has_device_shape<Exec>(), threads(exec),
                         compression > 0});
    ++analyses;
    has_own_analysis_ = true;
    strictness_ = 0;
    // Rows of such different size would leave the range of single precision.
    for (const auto* exponents : {&analysis->row_exponents, &analysis->column_exponents}) {
      const auto [least, most] = std::minmax_element(exponents->begin(), exponents->end());
      if (!exponents->empty() && *most - *least > 80) is_single = false;
    }
    update_forecast(exec);
  }

  static Index threads(const Exec& exec) { return is_device<Exec> ? 1 : exec.concurrency(); }

  void update_forecast(const Exec& exec) {
    const double entries = static_cast<double>(A.entry_count()) / A.comm().size();
    forecast = forecast_of(
        A.comm(), *analysis,
        {is_device<Exec>, is_complex<Scalar>, is_single, threads(exec), entries, compression > 0});
  }

  void make_factor(const Exec& exec) {
    const Communicator& comm = A.comm();
    if (comm.max(forecast.memory.host + forecast.memory.device) > bytes_worth_asking_for)
      require_memory(comm, forecast.memory);
    comm.collectively([&] {
      std::vector<double> scales;
      for (const int sign : {1, -1}) {
        for (const auto* exponents : {&analysis->row_exponents, &analysis->column_exponents}) {
          for (Index i = A.rows().begin; i < A.rows().end; ++i)
            scales.push_back(std::ldexp(1.0, sign * (*exponents)[i]));
        }
      }
      scales_ = copy_to("lytikos::scales", exec, scales.data(), scales.size());
    });
    factor_ = MatrixFactor<Scalar, Exec>::make(exec, A, *analysis, is_single, compression);
  }

  FactoredSystem<Scalar, Exec> system(bool transposed) const {
    FactoredSystem<Scalar, Exec> view(A, *factor_, transposed);
    view.row_scales = scales_.data() + (transposed ? 1 : 0) * A.local_size();
    view.column_sizes = scales_.data() + (transposed ? 2 : 3) * A.local_size();
    view.largest_entry = largest_entry_;
    return view;
  }

  double roundoff() const { return is_single ? unit_roundoff<float> : unit_roundoff<double>; }

  /// Returns the outcome, or nothing if the scaling does not suit these values.
  std::optional<Status> factor_once(const Exec& exec) {
    const Region region("lytikos::direct_factor");
    if (!factor_) make_factor(exec);
    largest_entry_ = factor_->largest_entry(exec, A);
    if (!has_own_analysis_ && !(largest_entry_ > 0x1p-20 && largest_entry_ < 0x1p20)) return {};
    const double least_limit = growth_limits.back(), rounding = roundoff() * largest_entry_;
    const bool exists = factor_->factor(exec, A, 64 * rounding, least_limit, options.progress);
    if (compression > 0) forecast.factor_entries = factor_->entries();
    double limit = is_single ? single_growth_limit : growth_limits[strictness_];
    pivots = factor_->summary(exec, limit, 0);
    const bool is_definite =
        A.is_hermitian() && pivots.inertia.negative == 0 && std::isfinite(pivots.growth);
    const bool has_growth = pivots.growth > least_limit && !is_definite;
    const bool has_small_pivot = pivots.smallest < std::sqrt(roundoff()) * largest_entry_;
    sensitivity_ = !exists                         ? infinity
                   : has_small_pivot || has_growth ? rounding * factor_->inverse_norm(exec)
                                                   : 0;
    if (has_growth && pivots.growth <= limit) {
      limit = larger(least_limit, (is_single ? 0.1 : harm_of_growth) / sensitivity_);
      if (pivots.growth > limit) pivots = factor_->summary(exec, limit, 0);
    }
    is_sure_ = !has_growth || pivots.growth <= limit;
    return std::isnan(pivots.smallest) ? Status::not_finite
           : exists                    ? Status::ok
                                       : Status::singular;
  }

  /// Factors until no pivot is doubtful, as far as that can be had.
  void factor_soundly(const Exec& exec) {
    status.reset();
    std::optional<Status> outcome;
    for (int round = 0; !analysis->is_singular; ++round) {
      outcome = factor_once(exec);
      const bool is_regular = outcome == Status::ok && sensitivity_ < sensitivity_of_singular;
      if (is_regular && is_sure_ &&
          (compression == 0 || refinement_contracts(exec, system(false), *pool)))
        break;
      if (!has_own_analysis_) analyse(exec);
      else if (is_single || compression > 0) widen(exec);
      else if (is_sure_ || !delay_doubtful(exec, /*all=*/round >= 8)) break;
    }
    if (!analysis->is_singular && sensitivity_ >= sensitivity_of_singular)
      pivots.inertia =
          factor_->summary(exec, infinity, A.order() * roundoff() * largest_entry_).inertia;
    status = analysis->is_singular ? Status::singular : outcome;
  }

  /// Gives up the compression, or else single precision.
  void widen(const Exec& exec) {
    factor_.reset();
    if (std::exchange(compression, 0) == 0) is_single = false;
    update_forecast(exec);
  }

  /// Returns false if the root would dwarf the rest of the factor.
  bool delay_doubtful(const Exec& exec, bool all) {
    if (all) {
      pivots.doubtful_slots.resize(analysis->kept.of(A.comm().rank()).size());
      std::iota(pivots.doubtful_slots.begin(), pivots.doubtful_slots.end(), 0);
    }
    const double delayed = (all ? 0 : analysis->delayed) +
                           A.comm().sum(static_cast<double>(pivots.doubtful_slots.size()));
    if (analysis->delayed == A.order() ||
        delayed > larger(4000.0, 2 * std::sqrt(forecast.factor_entries)))
      return false;
    factor_.reset();
    Analysis enlarged = *analysis;
    enlarged.delay(own_rows_of(A), pivots.doubtful_slots);
    analysis = std::move(enlarged);
    update_forecast(exec);
    return true;
  }

  /// Takes the next remedy for a refinement that failed. Returns false if there is none.
  bool factor_better(const Exec& exec) {
    if (is_single || compression > 0) widen(exec);
    else if (!has_own_analysis_) analyse(exec);
    else if (strictness_ + 1 < growth_limits.size()) ++strictness_;
    else return false;
    factor_soundly(exec);
    return true;
  }

  std::unique_ptr<MatrixFactor<Scalar, Exec>> factor_;
  /// R, C, R⁻¹ and C⁻¹, on this rank's rows.
  Array<double, Exec> scales_;
  /// Whether the analysis saw the present values, and not only their pattern.
  bool has_own_analysis_ = false;
  /// Whether no pivot is doubtful.
  bool is_sure_ = false;
  std::size_t strictness_ = 0;
  double largest_entry_ = 0, sensitivity_ = 0;
};

}  // namespace lytikos
