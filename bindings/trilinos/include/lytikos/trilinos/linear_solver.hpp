// The package "Lytikos" of Trilinos' linear solver factory:
//
//   auto solver = Trilinos::Details::getLinearSolver<MV, OP, double>("Lytikos", "LU");
#pragma once

#include <Trilinos_Details_LinearSolver.hpp>
#include <Trilinos_Details_LinearSolverFactory.hpp>

#include <lytikos/trilinos/named_solver.hpp>

namespace lytikos::trilinos {

/// This interface has no status, so a failure throws Error, on every rank.
template <class... Types>
class LinearSolver final
    : public Trilinos::Details::LinearSolver<Tpetra::MultiVector<Types...>,
                                             Tpetra::Operator<Types...>,
                                             typename Tpetra::MultiVector<Types...>::mag_type> {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using MatrixPointer = Teuchos::RCP<const Tpetra::Operator<Types...>>;

 public:
  explicit LinearSolver(const std::string& name) : name_(solver_named(name)) {}

  void setMatrix(const MatrixPointer& A) override {
    A_ = A;
    solver_.reset();
  }
  MatrixPointer getMatrix() const override { return A_; }

  void setParameters(const Teuchos::RCP<Teuchos::ParameterList>& parameters) override {
    parameters_ = parameters.is_null() ? Teuchos::ParameterList() : *parameters;
    solver_.reset();
  }

  void symbolic() override { solver_.reset(); }

  void numeric() override {
    solver_.emplace(name_, A_, parameters_);
    require_ok(solver_->failure().status, describe(solver_->failure()));
  }

  void solve(MultiVector& x, const MultiVector& b) override {
    if (!solver_) numeric();
    static_cast<void>(report_ = solver_->solve(b, x, nullptr));
    require_ok(report_.status, report_.cause);
  }

  /// Of the last solve, with its warnings.
  const NamedReport& report() const { return report_; }

 private:
  void require_ok(Status status, const std::string& cause) const {
    if (status != Status::ok)
      throw Error("Lytikos' " + name_ + " failed: " + to_string(status) + ": " + cause);
  }

  std::string name_;
  MatrixPointer A_;
  Teuchos::ParameterList parameters_;
  std::optional<NamedSolver<Types...>> solver_;
  NamedReport report_;
};

/// `Types` are those of the program's Tpetra::Operator. Linking Lytikos::linear_solvers does this
/// for Tpetra's default ones.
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
