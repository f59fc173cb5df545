#include "dense/src/refine/solver_state.hpp"

namespace lytikos {
namespace {

/// A⁻¹ = C (R A C)⁻¹ R
template <class Scalar, class Exec>
InverseReport<MatrixOn<Scalar, Exec>> unscaled_inverse(const Exec& exec,
                                                       Factor<Scalar, Exec>&& factor,
                                                       const Equilibration& scales) {
  MatrixOn<Scalar, Exec> inverse = std::move(factor).inverse(exec);
  rescale<Scalar>(exec, scales.columns, inverse, scales.rows);
  if (measure<Scalar>(exec, inverse, Norm::one).first_not_finite >= 0)
    return {{Status::not_finite}, std::nullopt};
  return {{}, std::move(inverse)};
}

}  // namespace

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(const Exec& exec, Factorization kind, const Matrix& a,
                                           const RefinedOptions& options) {
  const Region region(options.mixed ? "lytikos::mixed" : "lytikos::refined");
  state_ = std::make_unique<State>(exec, kind, a, options, false);
}

template <class Scalar, class Exec>
RefinedSolver<Scalar, Exec>::RefinedSolver(const Exec& exec, Factorization kind, Matrix& a, InPlace,
                                           const FactorOptions& options)
    : state_(std::make_unique<State>(exec, kind, a, RefinedOptions{options}, true)) {}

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
  return op == Op::plain ? solve(exec, b) : state().solve_transposed(exec, b, op);
}

template <class Scalar, class Exec>
const ScaledFactor<Scalar, Exec>& RefinedSolver<Scalar, Exec>::factor(const Exec& exec) {
  return state().factor(exec);
}

template <class Scalar, class Exec>
auto RefinedSolver<Scalar, Exec>::inverse(const Exec& exec) && -> InverseReport<Matrix> {
  const Failure failure = state().failure_of_inverse(exec);
  ScaledFactor<Scalar, Exec> scaled = std::move(state_->factor(exec));
  state_.reset();
  if (failure.status != Status::ok) return {failure, std::nullopt};
  return unscaled_inverse(exec, std::move(scaled.factor), scaled.scales);
}

template <class Scalar, class Exec>
auto RefinedSolver<Scalar, Exec>::inverse(const Exec& exec, Matrix&& storage)
    -> InverseReport<Matrix> {
  const Failure failure = state().failure_of_inverse(exec);
  if (failure.status != Status::ok) return {failure, std::nullopt};
  return unscaled_inverse(exec, factor(exec).factor.copy_into(exec, std::move(storage)),
                          equilibration());
}

template <class Scalar, class Exec>
InverseReport<std::vector<Scalar>> RefinedSolver<Scalar, Exec>::inverse_diagonal(const Exec& exec) {
  const Failure failure = state().failure_of_inverse(exec);
  if (failure.status != Status::ok) return {failure, std::nullopt};
  const ScaledFactor<Scalar, Exec>& scaled = factor(exec);
  std::vector<Scalar> entries = scaled.factor.inverse_diagonal(exec);
  for (std::size_t i = 0; i < scaled.scales.rows.size(); ++i) {
    entries[i] = scalar_cast<Scalar>(
        scaled.scales.columns[i] * scalar_cast<Double<Scalar>>(entries[i]) * scaled.scales.rows[i]);
  }
  if (!std::all_of(entries.begin(), entries.end(), [](Scalar entry) { return is_finite(entry); }))
    return {{Status::not_finite}, std::nullopt};
  return {{}, std::move(entries)};
}

template <class Scalar, class Exec>
double RefinedSolver<Scalar, Exec>::log_determinant() const {
  return state().log_determinant();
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
bool RefinedSolver<Scalar, Exec>::is_nearly_singular(const Exec& exec) {
  return state().has_small_pivot(exec) && scaled_reciprocal_condition(exec) < unit_roundoff<Scalar>;
}

#define INSTANTIATE(S, Exec) template class RefinedSolver<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
