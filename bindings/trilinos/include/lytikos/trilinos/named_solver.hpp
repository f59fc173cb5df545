#pragma once

#include <lytikos/trilinos/direct_inverse.hpp>
#include <lytikos/trilinos/krylov.hpp>

namespace lytikos::trilinos {

/// One of the solvers in `solver_names()`. `Types` are the template arguments of
/// `Tpetra::Operator`. All calls are collective.
template <class... Types>
class NamedSolver {
 public:
  using MultiVector = typename TpetraTypes<Types...>::MultiVector;
  using TpetraMatrix = Tpetra::Operator<Types...>;

  /// Sets up the solver `name` for `A`, as `set_matrix` does. `named_solver_parameters` says which
  /// `parameters` are read. Throws `InvalidArgument` if `name` is unknown.
  NamedSolver(const std::string& name, const Teuchos::RCP<const TpetraMatrix>& A,
              const Teuchos::ParameterList& parameters)
      : parameters_(own_parameters(solver_named(name), parameters)) {
    if (is_direct_solver(solver_named(name))) {
      direct_.emplace(name, parameters_);
      tolerance_ = named_solver_parameters(parameters).get("Convergence Tolerance", 0.0);
    }
    set_matrix(A);
  }

  /// A direct solver factors here, unless it has the factor of these entries. `set_up()` gives the
  /// outcome. Throws `InvalidArgument` if `A` is null, or if a direct solver's `A` is not a
  /// `Tpetra::RowMatrix`.
  void set_matrix(const Teuchos::RCP<const TpetraMatrix>& A) {
    require(!A.is_null(), "the solver has no matrix");
    A_ = A;
    if (!direct_) return;
    const auto stored = Teuchos::rcp_dynamic_cast<const Tpetra::RowMatrix<Types...>>(A);
    require(!stored.is_null(), "Lytikos' " + direct_->name() + " needs a Tpetra::CrsMatrix");
    static_cast<void>(set_up_ = direct_->factor(stored));
  }

  /// Returns the outcome of a direct solver's factorization. For a Krylov method it is always `ok`.
  const NamedReport& set_up() const { return set_up_; }
  Failure failure() const { return {set_up_.status}; }

  /// Solves A x = b for each column. A Krylov method starts from `x`, and uses `preconditioner`
  /// unless that is null. A direct solver ignores the preconditioner and refines its solution. It
  /// reports `Status::inaccurate` if the residual exceeds "Convergence Tolerance".
  ///
  /// Throws `InvalidArgument` if the vectors are not on the Maps of A, or differ in their number of
  /// columns.
  NamedReport solve(const MultiVector& b, MultiVector& x, const TpetraMatrix* preconditioner) {
    if (direct_) return within(tolerance_, direct_->solve(b, x));
    require(b.getMap()->isSameAs(*A_->getRangeMap()) && x.getMap()->isSameAs(*A_->getDomainMap()),
            "the vectors must be on the operator's domain and range Maps");
    require(x.getNumVectors() == b.getNumVectors(),
            "the vectors differ in their number of columns");
    NamedReport report;
    for (std::size_t j = 0; j < b.getNumVectors(); ++j) {
      report.add(detail::solve<Types...>(*A_, preconditioner, *b.getVector(j),
                                         *x.getVectorNonConst(j), parameters_));
    }
    return report;
  }

 private:
  Teuchos::RCP<const TpetraMatrix> A_;
  Teuchos::ParameterList parameters_;
  double tolerance_ = 0;
  std::optional<DirectInverse<Types...>> direct_;
  NamedReport set_up_;
};

}  // namespace lytikos::trilinos
