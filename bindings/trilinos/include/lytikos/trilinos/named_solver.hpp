#pragma once

#include <tuple>

#include <lytikos/core/message.hpp>
#include <lytikos/dense/refined.hpp>
#include <lytikos/trilinos/block_cyclic.hpp>
#include <lytikos/trilinos/dense_settings.hpp>
#include <lytikos/trilinos/krylov.hpp>
#include <lytikos/trilinos/solver_names.hpp>

namespace lytikos::trilinos {

/// The outcome of `NamedSolver::solve` for all columns together.
struct [[nodiscard]] NamedReport {
  /// The status of the first column that failed, or `Status::ok` if none did.
  Status status = Status::ok;
  /// The largest number of iterations that a column took. It is zero for a dense solver.
  Index iterations = 0;
  /// The largest relative residual ‖b − Ax‖₂ / ‖b‖₂ among the columns.
  double residual = 0;
  /// A sentence that says why the status is not `ok`.
  std::string cause = {};
  /// The warnings of all columns.
  Warnings warnings = {};
};

/// One of the solvers in `solver_names()`, set up for one matrix. `Types` are the template
/// arguments of `Tpetra::Operator`. The constructor and `solve` are collective.
template <class... Types>
class NamedSolver {
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;

 public:
  using MultiVector = typename TpetraTypes<Types...>::MultiVector;
  using TpetraMatrix = Tpetra::Operator<Types...>;

  /// Sets up the solver `name` for `A`. `named_solver_parameters` says which `parameters` are read.
  /// A dense solver factors here, and `failure()` gives the outcome.
  ///
  /// Throws `InvalidArgument` if `name` is unknown, if `A` is null, or if a dense solver's `A` is
  /// not a `Tpetra::CrsMatrix`.
  NamedSolver(const std::string& name, const Teuchos::RCP<const TpetraMatrix>& A,
              const Teuchos::ParameterList& parameters)
      : A_(A), parameters_(own_parameters(solver_named(name), parameters)) {
    require(!A.is_null(), "the solver has no matrix");
    if (!is_dense_solver(solver_named(name))) return;
    const auto* const stored = dynamic_cast<const Tpetra::CrsMatrix<Types...>*>(A.get());
    require(stored != nullptr, "Lytikos' " + name + " needs a Tpetra::CrsMatrix");
    tolerance_ = named_solver_parameters(parameters).get("Convergence Tolerance", 0.0);
    const DenseSettings settings = dense_settings(*A->getRangeMap()->getComm(), parameters_);
    a_.emplace(to_block_cyclic(*stored, settings.grid, settings.blocking));
    RefinedOptions options{settings.options};
    options.bounds = false;
    // An operator means all its entries, so `substitute` judges the answer by the whole of it.
    options.lower = true;
    dense_.emplace(Exec(), settings.kind, *a_, options);
  }
  NamedSolver(const NamedSolver&) = delete;
  NamedSolver& operator=(const NamedSolver&) = delete;

  /// Returns the outcome of a dense solver's factorization. For a Krylov method it is always `ok`.
  Failure failure() const { return dense_ ? dense_->failure() : Failure{}; }

  /// Solves A x = b for each column. A Krylov method starts from `x`, and uses `preconditioner`
  /// unless that is null. A dense solver ignores the preconditioner and refines its solution. It
  /// reports `Status::inaccurate` if the residual exceeds "Convergence Tolerance".
  ///
  /// Throws `InvalidArgument` if the vectors are not on the Maps of A, or differ in their number of
  /// columns.
  NamedReport solve(const MultiVector& b, MultiVector& x, const TpetraMatrix* preconditioner) {
    require(b.getMap()->isSameAs(*A_->getRangeMap()) && x.getMap()->isSameAs(*A_->getDomainMap()),
            "the vectors must be on the operator's domain and range Maps");
    require(x.getNumVectors() == b.getNumVectors(),
            "the vectors differ in their number of columns");
    return dense_ ? substitute(b, x) : iterate(b, x, preconditioner);
  }

 private:
  NamedReport substitute(const MultiVector& b, MultiVector& x) {
    const Distribution layout = a_->distribution().with_columns(b.getNumVectors());
    MultiVector residual(b, Teuchos::Copy);
    auto columns = to_block_cyclic(b, layout.grid(), {layout.rows().block});
    const RefinedReport refined = dense_->solve(Exec(), columns);
    NamedReport report{refined.failure.status, 0, 0, describe(refined.failure), refined.warnings};
    if (report.status == Status::ok) from_block_cyclic(columns, x);

    std::vector<Real<Scalar>> before(b.getNumVectors()), after(before.size());
    residual.norm2(Teuchos::arrayViewFromVector(before));
    A_->apply(x, residual, Teuchos::NO_TRANS, -1, 1);
    residual.norm2(Teuchos::arrayViewFromVector(after));
    for (std::size_t j = 0; j < before.size(); ++j) {
      if (after[j] != 0)
        report.residual = larger<double>(report.residual, nan_as_infinity(after[j] / before[j]));
    }
    if (report.status == Status::ok && report.residual > tolerance_) {
      report.status = Status::inaccurate;
      report.cause = "the residual is " + two_digits(report.residual) +
                     "; the matrix is ill-conditioned, or for Cholesky it is not Hermitian";
    }
    return report;
  }

  NamedReport iterate(const MultiVector& b, MultiVector& x, const TpetraMatrix* preconditioner) {
    NamedReport report;
    for (std::size_t j = 0; j < b.getNumVectors(); ++j) {
      const KrylovReport column = detail::solve<Types...>(*A_, preconditioner, *b.getVector(j),
                                                          *x.getVectorNonConst(j), parameters_);
      if (report.status == Status::ok)
        std::tie(report.status, report.cause) = std::tie(column.status, column.cause);
      report.warnings.insert(report.warnings.end(), column.warnings.begin(), column.warnings.end());
      report.iterations = larger(report.iterations, column.iterations);
      report.residual = larger(report.residual, nan_as_infinity(column.residual));
    }
    return report;
  }

  Teuchos::RCP<const TpetraMatrix> A_;
  Teuchos::ParameterList parameters_;
  double tolerance_ = 0;
  std::optional<MatrixFor<Types...>> a_;
  std::optional<RefinedSolver<Scalar, Exec>> dense_;
};

}  // namespace lytikos::trilinos
