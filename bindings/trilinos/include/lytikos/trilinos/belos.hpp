// Solvers for Belos' factory, named "Lytikos LU", "Lytikos GMRES" and so on:
//
//   auto solver = Belos::SolverFactory<double, MV, OP>().create("Lytikos LU", parameters);
#pragma once

#include <BelosSolverFactory.hpp>
#include <BelosSolverManager.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Teuchos_StrUtils.hpp>

#include <lytikos/trilinos/named_solver.hpp>

namespace lytikos::trilinos {

namespace detail {

/// The operator that applies `first` and then `second`. It joins a left and a right preconditioner
/// into one.
template <class... Types>
class Composed final : public Tpetra::Operator<Types...> {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using Number = typename MultiVector::scalar_type;
  using MapPointer = Teuchos::RCP<const typename MultiVector::map_type>;
  using Part = Tpetra::Operator<Types...>;

 public:
  Composed(const Part& first, const Part& second) : first_(first), second_(second) {}

  MapPointer getDomainMap() const override { return first_.getDomainMap(); }
  MapPointer getRangeMap() const override { return second_.getRangeMap(); }
  bool hasTransposeApply() const override {
    return first_.hasTransposeApply() && second_.hasTransposeApply();
  }
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode, Number alpha,
             Number beta) const override {
    MultiVector between(first_.getRangeMap(), x.getNumVectors());
    (mode == Teuchos::NO_TRANS ? first_ : second_).apply(x, between, mode);
    (mode == Teuchos::NO_TRANS ? second_ : first_).apply(between, y, mode, alpha, beta);
  }

 private:
  const Part &first_, &second_;
};

}  // namespace detail

/// A `Belos::SolverManager` that runs one of the solvers in `solver_names()`. `Types` are the
/// template arguments of `Tpetra::Operator`. Belos does not signal when a matrix's values change,
/// so a direct solver compares their checksum in each `solve()`.
template <class... Types>
class BelosSolver final
    : public Belos::SolverManager<typename Tpetra::MultiVector<Types...>::scalar_type,
                                  Tpetra::MultiVector<Types...>, Tpetra::Operator<Types...>> {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using Matrix = Tpetra::Operator<Types...>;
  using Number = typename MultiVector::scalar_type;
  using Problem = Belos::LinearProblem<Number, MultiVector, Matrix>;
  using ListPointer = Teuchos::RCP<const Teuchos::ParameterList>;

 public:
  /// Makes the solver `name`, in any letter case. Throws `InvalidArgument` unless it is one of
  /// `solver_names()`.
  explicit BelosSolver(const std::string& name) : name_(solver_named(name)) {}

  Teuchos::RCP<Belos::SolverManager<Number, MultiVector, Matrix>> clone() const override {
    return Teuchos::rcp(new BelosSolver(name_));
  }
  std::string description() const override { return "Lytikos " + name_; }

  void setProblem(const Teuchos::RCP<Problem>& problem) override { problem_ = problem; }
  /// Returns the linear problem. Throws `InvalidArgument` if none was set.
  const Problem& getProblem() const override {
    require(!problem_.is_null(), "the solver has no problem");
    return *problem_;
  }
  void reset(const Belos::ResetType type) override {
    if ((type & Belos::Problem) != 0 && !problem_.is_null()) problem_->setProblem();
  }

  /// Merges `parameters` into the current ones. As in Belos' own solvers, a parameter that the list
  /// does not name keeps its value.
  void setParameters(const Teuchos::RCP<Teuchos::ParameterList>& parameters) override {
    if (parameters.is_null()) return;
    const Teuchos::ParameterList before = parameters_;
    if (!Teuchos::haveSameValues(before, parameters_.setParameters(*parameters))) solver_.reset();
  }
  ListPointer getValidParameters() const override {
    return Teuchos::parameterList(named_solver_parameters());
  }
  ListPointer getCurrentParameters() const override {
    return Teuchos::parameterList(named_solver_parameters(parameters_));
  }

  /// Solves the linear problem for all right-hand sides. A left and a right preconditioner are
  /// applied one after the other, as a single preconditioner. Returns `Belos::Unconverged` for any
  /// numerical failure, and `report()` gives the cause.
  ///
  /// Throws `InvalidArgument` if the problem is not set or a parameter is invalid. The call is
  /// collective.
  Belos::ReturnType solve() override {
    const Problem& problem = getProblem();
    require(problem.isProblemSet(), "call setProblem() on the LinearProblem first");
    const Matrix *left = problem.getLeftPrec().get(), *right = problem.getRightPrec().get();
    std::optional<detail::Composed<Types...>> both;
    const Matrix* preconditioner = left != nullptr ? left : right;
    if (left != nullptr && right != nullptr) preconditioner = &both.emplace(*left, *right);
    if (solver_) solver_->set_matrix(problem.getOperator());
    else solver_.emplace(name_, problem.getOperator(), parameters_);
    static_cast<void>(report_ =
                          solver_->solve(*problem.getRHS(), *problem.getLHS(), preconditioner));
    return report_.status == Status::ok ? Belos::Converged : Belos::Unconverged;
  }

  /// Returns the report of the last solve. Its status says why that solve was `Belos::Unconverged`.
  const NamedReport& report() const { return report_; }
  /// Returns the largest number of iterations that a column of the last solve took.
  int getNumIters() const override { return static_cast<int>(report_.iterations); }
  /// Returns the largest relative residual among the columns of the last solve.
  typename MultiVector::mag_type achievedTol() const override { return report_.residual; }
  /// Returns whether the last solve lost accuracy, which is `Status::inaccurate`.
  bool isLOADetected() const override { return report_.status == Status::inaccurate; }

 private:
  std::string name_;
  Teuchos::RCP<Problem> problem_;
  Teuchos::ParameterList parameters_;
  std::optional<NamedSolver<Types...>> solver_;
  NamedReport report_;
};

/// Registers every solver in `solver_names()` with Belos' factory, under names such as "Lytikos
/// LU". `Types` are the template arguments of the program's `Tpetra::Operator`. Linking
/// `Lytikos::belos` makes this call for Tpetra's default types.
template <class... Types>
void register_with_belos() {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using Factory = Belos::SolverFactory<typename MultiVector::scalar_type, MultiVector,
                                       Tpetra::Operator<Types...>>;
  for (const std::string& name : solver_names())
    Factory::registerSolver(Teuchos::StrUtils::allCaps("Lytikos " + name),
                            Teuchos::rcp(new BelosSolver<Types...>(name)));
}

}  // namespace lytikos::trilinos
