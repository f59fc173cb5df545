#include "bindings/common/dense_solver.hpp"

#include <lytikos/dense/ldlt.hpp>
#include <lytikos/dense/settings.hpp>

namespace lytikos::bindings {
namespace {

template <class Report>
void pass_on_dense(const Report& report, Warnings& warnings) {
  pass_on(report.failure.status, describe(report.failure), report.warnings, warnings,
          report.failure.column);
}

template <class Scalar>
RefinedSolver<Scalar> solver_of(DenseMatrix<Scalar>& a, const DenseChoices& choices) {
  const Factorization kind = choices.kind ? *choices.kind
                                          : indefinite_factorization_for<Scalar>(
                                                DefaultExecution(), a, choices.options.lower);
  if (choices.refines) return {DefaultExecution(), kind, a, choices.options};
  return {DefaultExecution(), kind, a, InPlace{choices.options.lower}, choices.options.factor};
}

}  // namespace

DenseChoices::DenseChoices(Factorization asked, OptionReader& reader) : kind(asked) {
  options.mixed = reader.choice(precision_setting);
  options.factor.pivoting = reader.choice(pivoting_setting);
  options.factor.kernels = reader.choice(kernels_setting);
  options.factor.pipeline = reader.choice(pipeline_setting);
  options.bounds = reader.flag("refine");
  if (asked != Factorization::lu) options.lower = reader.flag(lower_setting.name);
  if (asked == Factorization::ldlt) kind = reader.choice(symmetry_setting);
  refines = options.bounds || options.mixed;
}

template <class Scalar>
DenseSolver<Scalar>::DenseSolver(Matrix&& a, const DenseChoices& choices)
    : a_(std::move(a)), solver_(solver_of(a_, choices)) {
  const Failure& failure = solver_.failure();
  if (!solver_) throw Failed(failure.status, describe(failure), failure.column);
}

template <class Scalar>
std::vector<double> DenseSolver<Scalar>::solve(Matrix& b, Op op, Warnings& warnings) {
  const RefinedReport report = solver_.solve(DefaultExecution(), b, op);
  pass_on_dense(report, warnings);
  return report.forward_errors;
}

template <class Scalar>
void DenseSolver<Scalar>::invert_into(Matrix&& storage, Warnings& warnings) {
  pass_on_dense(solver_.inverse(DefaultExecution(), std::move(storage)), warnings);
}

template <class Scalar>
auto DenseSolver<Scalar>::take_inverse(Warnings& warnings) -> Matrix {
  InverseReport<Matrix> report = std::move(solver_).inverse(DefaultExecution());
  pass_on_dense(report, warnings);
  return std::move(*report.inverse);
}

template <class Scalar>
double DenseSolver<Scalar>::log_determinant(Warnings& warnings) {
  const DeterminantReport report = solver_.determinant(DefaultExecution());
  pass_on_dense(report, warnings);
  return report.log_determinant;
}

template <class Scalar>
Inertia DenseSolver<Scalar>::inertia() {
  const std::optional<Inertia> counts = solver_.inertia(DefaultExecution());
  require(counts.has_value(),
          "the inertia needs a real symmetric or Hermitian matrix, factored by ldlt or cholesky");
  return *counts;
}

template <class Scalar>
FactorParts<Scalar> DenseSolver<Scalar>::parts() {
  const ScaledFactor<Scalar>& scaled = solver_.factor(DefaultExecution());
  const Failure& failure = scaled.factor.failure();
  if (!scaled.factor) throw Failed(failure.status, describe(failure), failure.column);
  return FactorParts<Scalar>(scaled);
}

template class DenseSolver<float>;
template class DenseSolver<double>;
template class DenseSolver<Kokkos::complex<float>>;
template class DenseSolver<Kokkos::complex<double>>;

}  // namespace lytikos::bindings
