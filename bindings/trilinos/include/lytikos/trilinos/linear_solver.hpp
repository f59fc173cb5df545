// The package "Lytikos" of Trilinos' linear solver factory:
//
//   auto solver = Trilinos::Details::getLinearSolver<MV, OP, double>("Lytikos", "LU");
#pragma once

#include <Trilinos_Details_LinearSolver.hpp>
#include <Trilinos_Details_LinearSolverFactory.hpp>

#include <lytikos/trilinos/named_solver.hpp>

namespace lytikos::trilinos {

/// A `Trilinos::Details::LinearSolver` that runs one of the solvers in `solver_names()`. `Types`
/// are the template arguments of `Tpetra::Operator`. That interface has no status, so a numerical
/// failure throws `Error` on every rank.
template <class... Types>
class LinearSolver final
    : public Trilinos::Details::LinearSolver<Tpetra::MultiVector<Types...>,
                                             Tpetra::Operator<Types...>,
                                             typename Tpetra::MultiVector<Types...>::mag_type> {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using MatrixPointer = Teuchos::RCP<const Tpetra::Operator<Types...>>;

 public:
  /// Makes the solver `name`, in any letter case. Throws `InvalidArgument` unless it is one of
  /// `solver_names()`.
  explicit LinearSolver(const std::string& name) : name_(solver_named(name)) {}

  /// Sets the matrix, which the next `numeric()` or `solve` factors.
  void setMatrix(const MatrixPointer& A) override {
    A_ = A;
    is_set_up_ = false;
  }
  MatrixPointer getMatrix() const override { return A_; }

  /// Replaces all parameters, and discards any factorization. Null restores the defaults.
  void setParameters(const Teuchos::RCP<Teuchos::ParameterList>& parameters) override {
    parameters_ = parameters.is_null() ? Teuchos::ParameterList() : *parameters;
    solver_.reset();
  }

  /// The analysis needs the values, so `numeric()` makes it, if the pattern has changed.
  void symbolic() override { is_set_up_ = false; }

  /// Sets the solver up for the current matrix, which a direct solver factors. Throws `Error` if
  /// the factorization fails. The call is collective.
  void numeric() override {
    if (solver_) solver_->set_matrix(A_);
    else solver_.emplace(name_, A_, parameters_);
    is_set_up_ = true;
    solver_->set_up().require_ok(name_);
  }

  /// Solves A x = b, and first calls `numeric()` if that is needed. A Krylov method starts from
  /// `x`. Throws `Error` if the solve fails. The call is collective.
  void solve(MultiVector& x, const MultiVector& b) override {
    if (!solver_ || !is_set_up_) numeric();
    static_cast<void>(report_ = solver_->solve(b, x, nullptr));
    report_.require_ok(name_);
  }

  /// Returns the report of the last solve, with its warnings.
  const NamedReport& report() const { return report_; }

 private:
  std::string name_;
  MatrixPointer A_;
  Teuchos::ParameterList parameters_;
  std::optional<NamedSolver<Types...>> solver_;
  bool is_set_up_ = false;
  NamedReport report_;
};

/// Registers the package "Lytikos" with Trilinos' linear solver factory. `Types` are the template
/// arguments of the program's `Tpetra::Operator`. Linking `Lytikos::linear_solvers` makes this call
/// for Tpetra's default types.
template <class... Types>
void register_linear_solvers() {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using Matrix = Tpetra::Operator<Types...>;
  using Norm = typename MultiVector::mag_type;
  struct Factory final : Trilinos::Details::LinearSolverFactory<MultiVector, Matrix, Norm> {
    Teuchos::RCP<Trilinos::Details::LinearSolver<MultiVector, Matrix, Norm>> getLinearSolver(
        const std::string& name) override {
      return Teuchos::rcp(new LinearSolver<Types...>(name));
    }
  };
  Trilinos::Details::registerLinearSolverFactory<MultiVector, Matrix, Norm>(
      "Lytikos", std::make_shared<Factory>());
}

}  // namespace lytikos::trilinos
