#include "dense/src/refine/solver_state.hpp"

namespace lytikos {
namespace {

/// Completes `report` with A⁻¹ = C (R A C)⁻¹ R.
template <class Scalar, class Exec>
void add_unscaled_inverse(const Exec& exec, Factor<Scalar, Exec>&& factor,
                          const Equilibration& scales,
                          InverseReport<MatrixOn<Scalar, Exec>>& report) {
  MatrixOn<Scalar, Exec> inverse = std::move(factor).inverse(exec);
  rescale<Scalar>(exec, scales.columns, inverse, scales.rows);
  if (measure<Scalar>(exec, inverse, Norm::one).first_not_finite >= 0)
    report.failure = {Status::not_finite};
  else report.inverse.emplace(std::move(inverse));
}

}  // namespace

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(const Exec& exec, Factorization kind, const Matrix& a,
                                           const RefinedOptions& options) {
  const Region region(options.mixed ? "lytikos::mixed" : "lytikos::refined");
  state_ = std::make_unique<State>(exec, kind, a, options, false);
}

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(const Exec& exec, Factorization kind, Matrix& a,
                                           InPlace how, const FactorOptions& options) {
  RefinedOptions all{options};
  all.lower = how.lower;
  state_ = std::make_unique<State>(exec, kind, a, all, true);
}

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(const Exec& exec, ScaledFactor<Scalar, Exec>&& factor,
                                           const Matrix& a, const RefinedOptions& options)
    : state_(std::make_unique<State>(exec, std::move(factor), &a, options)) {}

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(const Exec& exec, ScaledFactor<Scalar, Exec>&& factor)
    : state_(std::make_unique<State>(exec, std::move(factor), nullptr, RefinedOptions{})) {}

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(RefinedSolver&&) noexcept = default;
template <class Scalar, class Exec>
auto RefinedSolver<Scalar, Exec>::operator=(RefinedSolver&&) noexcept -> RefinedSolver& = default;
template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::~RefinedSolver() = default;

template <class Scalar, class Exec>
auto RefinedSolver<Scalar, Exec>::state() const -> State& {
  if (!state_) throw InvalidArgument("the solver was moved away, or spent on an inverse");
  return *state_;
}

template <class Scalar, class Exec>
const Failure& RefinedSolver<Scalar, Exec>::failure() const {
  return state().failure();
}

template <class Scalar, class Exec>
const Equilibration& RefinedSolver<Scalar, Exec>::equilibration() const {
  return state().scales();
}

template <class Scalar, class Exec>
RefinedReport RefinedSolver<Scalar, Exec>::solve(const Exec& exec, Matrix& b) {
  const Region region("lytikos::refine");
  return state().solve(exec, b);
}

template <class Scalar, class Exec>
RefinedReport RefinedSolver<Scalar, Exec>::solve(const Exec& exec, Matrix& b, Op op) {
  b.grid().all().require_same("the transposition", op);
  return state().is_unchanged_by(op) ? solve(exec, b) : state().solve_transposed(exec, b, op);
}

template <class Scalar, class Exec>
const ScaledFactor<Scalar, Exec>& RefinedSolver<Scalar, Exec>::factor(const Exec& exec) {
  return state().factor(exec);
}

template <class Scalar, class Exec>
auto RefinedSolver<Scalar, Exec>::inverse(const Exec& exec) && -> InverseReport<Matrix> {
  InverseReport<Matrix> report = state().template judge_inverse<Matrix>(exec);
  ScaledFactor<Scalar, Exec> scaled = std::move(state_->factor(exec));
  state_.reset();
  if (report.failure.status == Status::ok)
    add_unscaled_inverse(exec, std::move(scaled.factor), scaled.scales, report);
  return report;
}

template <class Scalar, class Exec>
auto RefinedSolver<Scalar, Exec>::inverse(const Exec& exec, Matrix&& storage)
    -> InverseReport<Matrix> {
  InverseReport<Matrix> report = state().template judge_inverse<Matrix>(exec);
  if (report.failure.status != Status::ok) return report;
  add_unscaled_inverse(exec, factor(exec).factor.copy_into(exec, std::move(storage)),
                       equilibration(), report);
  return report;
}

template <class Scalar, class Exec>
InverseReport<std::vector<Scalar>> RefinedSolver<Scalar, Exec>::inverse_diagonal(const Exec& exec) {
  auto report = state().template judge_inverse<std::vector<Scalar>>(exec);
  if (report.failure.status != Status::ok) return report;
  const ScaledFactor<Scalar, Exec>& scaled = factor(exec);
  std::vector<Scalar> entries = scaled.factor.inverse_diagonal(exec);
  for (std::size_t i = 0; i < scaled.scales.rows.size(); ++i) {
    entries[i] = scalar_cast<Scalar>(
        scaled.scales.columns[i] * scalar_cast<Double<Scalar>>(entries[i]) * scaled.scales.rows[i]);
  }
  if (std::all_of(entries.begin(), entries.end(), [](Scalar entry) { return is_finite(entry); }))
    report.inverse = std::move(entries);
  else report.failure = {Status::not_finite};
  return report;
}

template <class Scalar, class Exec>
double RefinedSolver<Scalar, Exec>::log_determinant() const {
  return state().log_determinant();
}

template <class Scalar, class Exec>
DeterminantReport RefinedSolver<Scalar, Exec>::determinant(const Exec& exec) {
  return state().determinant(exec);
}

template <class Scalar, class Exec>
double RefinedSolver<Scalar, Exec>::reciprocal_condition(const Exec& exec) {
  return state().reciprocal_condition(exec, false);
}

template <class Scalar, class Exec>
double RefinedSolver<Scalar, Exec>::scaled_reciprocal_condition(const Exec& exec) {
  return state().reciprocal_condition(exec, true);
}

template <class Scalar, class Exec>
std::optional<Inertia> RefinedSolver<Scalar, Exec>::inertia(const Exec& exec) {
  return state().inertia(exec);
}

template <class Scalar, class Exec>
bool RefinedSolver<Scalar, Exec>::is_nearly_singular(const Exec& exec) {
  return state().is_singular(exec);
}

#define INSTANTIATE(S, Exec) template class RefinedSolver<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
