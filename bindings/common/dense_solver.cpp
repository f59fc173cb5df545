#include "bindings/common/dense_solver.hpp"

#include <algorithm>

#include <lytikos/dense/settings.hpp>

namespace lytikos::bindings {
namespace {

void require_sound(const Failure& failure) {
  const auto fail = [&](const std::string& cause) {
    const std::string place = ", in column " + std::to_string(failure.column) + " (counted from 0)";
    throw Failed(failure.status, cause + (failure.column < 0 ? "" : place), failure.column);
  };
  switch (failure.status) {
  case Status::ok: return;
  case Status::singular: return fail("the matrix is singular to working precision");
  case Status::not_positive_definite: return fail("the matrix is not positive definite");
  case Status::not_finite:
    return fail(failure.column < 0 ? "the right-hand side or the result holds a NaN or an infinity"
                                   : "the matrix holds a NaN or an infinity");
  default:
    return fail(
        "rounding has spoilt the result; for a plain solve, the option refine may mend that");
  }
}

template <class Scalar>
RefinedSolver<Scalar> solver_of(Factorization kind, DenseMatrix<Scalar>& a,
                                const DenseChoices& choices) {
  if (choices.refines) return {DefaultExecution(), kind, a, choices.options};
  return {DefaultExecution(), kind, a, InPlace{}, choices.options.factor};
}

}  // namespace

DenseChoices::DenseChoices(WordReader& words) {
  options.mixed = words.choice(precision_setting);
  options.factor.pivoting = words.choice(pivoting_setting);
  options.factor.kernels = words.choice(kernels_setting);
  options.factor.pipeline = words.choice(pipeline_setting);
  options.bounds = words.flag("refine");
  refines = options.bounds || options.mixed;
}

template <class Scalar>
DenseSolver<Scalar>::DenseSolver(Factorization kind, Matrix&& a, const DenseChoices& choices)
    : a_(std::move(a)), solver_(solver_of(kind, a_, choices)) {
  require_sound(solver_.failure());
}

template <class Scalar>
std::vector<double> DenseSolver<Scalar>::solve(Matrix& b, Op op, Warnings& warnings) {
  const RefinedReport report = solver_.solve(DefaultExecution(), b, op);
  require_sound(report.failure);
  const std::vector<double>& bounds = report.forward_errors;
  const auto is_small = [](double bound) { return bound <= std::sqrt(unit_roundoff<Scalar>); };
  if (bounds.empty() || !std::all_of(bounds.begin(), bounds.end(), is_small))
    doubt_condition("the solution", warnings);
  return bounds;
}

template <class Scalar>
void DenseSolver<Scalar>::invert_into(Matrix&& storage, Warnings& warnings) {
  require_sound(solver_.inverse(DefaultExecution(), std::move(storage)).failure);
  doubt_condition("the inverse", warnings);
}

template <class Scalar>
double DenseSolver<Scalar>::log_determinant() {
  static_cast<void>(solver_.factor(DefaultExecution()));
  require_sound(solver_.failure());
  return solver_.log_determinant();
}

template <class Scalar>
void DenseSolver<Scalar>::doubt_condition(const std::string& result, Warnings& warnings) {
  if (!solver_.is_nearly_singular(DefaultExecution())) return;
  warnings.push_back("the matrix is nearly singular, with a reciprocal condition number of " +
                     rounded(solver_.scaled_reciprocal_condition(DefaultExecution())) + ", so " +
                     result + " may have few right digits");
}

template class DenseSolver<float>;
template class DenseSolver<double>;
template class DenseSolver<Kokkos::complex<float>>;
template class DenseSolver<Kokkos::complex<double>>;

}  // namespace lytikos::bindings
