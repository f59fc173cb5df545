// A direct solver behind Amesos2's interface. Amesos2's own factory cannot be extended from
// outside, so a program replaces the line that calls Amesos2::create:
//
//   auto solver = lytikos::trilinos::create_amesos2<Matrix, Vectors>("LU", A, X, B);
#pragma once

#include <Amesos2_SolverCore.hpp>
#include <Amesos2_SolverCore_def.hpp>

#include <lytikos/trilinos/direct_inverse.hpp>

namespace lytikos::trilinos {

/// An `Amesos2::Solver` for a `Tpetra::CrsMatrix` and a `Tpetra::MultiVector`. It reads the sublist
/// "Lytikos" of a list that is named "Amesos2". A numerical failure throws `Error` on every rank.
template <class Matrix, class Vector>
class Amesos2Solver final : public Amesos2::SolverCore<Amesos2Solver, Matrix, Vector> {
  using Core = Amesos2::SolverCore<trilinos::Amesos2Solver, Matrix, Vector>;
  using Inverse = DirectInverse<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                                typename Matrix::global_ordinal_type, typename Matrix::node_type>;
  friend Core;

 public:
  static constexpr const char* name = "Lytikos";

  Amesos2Solver(const std::string& method, const Teuchos::RCP<const Matrix>& A,
                const Teuchos::RCP<Vector>& X, const Teuchos::RCP<const Vector>& B)
      : Core(A, X, B), inverse_(std::make_unique<Inverse>(method)), A_(A) {}

  using Core::setA;
  void setA(const Teuchos::RCP<const Matrix> A, Amesos2::EPhase kept = Amesos2::CLEAN) override {
    Core::setA(A_ = A, kept);
  }

  using Core::solve;
  void solve(const Teuchos::Ptr<Vector> X, const Teuchos::Ptr<const Vector> B) const override {
    X_ = X;
    B_ = B;
    Core::solve(X, B);
  }

 private:
  // The analysis needs the values, so the numeric phase makes it, if the pattern has changed.
  static int preOrdering_impl() { return 0; }
  static int symbolicFactorization_impl() { return 0; }
  static bool loadA_impl(Amesos2::EPhase) { return true; }
  int numericFactorization_impl() {
    inverse_->factor(A_).require_ok(inverse_->name());
    return 0;
  }

  /// The adapters that Amesos2 passes would gather the vectors.
  template <class... Adapters>
  int solve_impl(const Adapters&...) const {
    if (inverse_->factorizations() == 0) inverse_->factor(A_).require_ok(inverse_->name());
    inverse_->solve(*B_, *X_, this->control_.useTranspose_ ? Teuchos::TRANS : Teuchos::NO_TRANS)
        .require_ok(inverse_->name());
    return 0;
  }

  bool matrixShapeOK_impl() const { return this->globalNumRows_ == this->globalNumCols_; }

  void setParameters_impl(const Teuchos::RCP<Teuchos::ParameterList>& parameters) {
    Teuchos::ParameterList own = *parameters;
    own.remove("Transpose", /*throwIfNotExists=*/false);
    inverse_ = std::make_unique<Inverse>(inverse_->name(), own);
  }
  static Teuchos::RCP<const Teuchos::ParameterList> getValidParameters_impl() {
    return Teuchos::parameterList(valid_direct_parameters());
  }

  std::unique_ptr<Inverse> inverse_;
  Teuchos::RCP<const Matrix> A_;
  mutable Teuchos::Ptr<Vector> X_;
  mutable Teuchos::Ptr<const Vector> B_;
};

/// Takes the place of `Amesos2::create`. `name` is "LU", "Cholesky" or "LDLT".
template <class Matrix, class Vector>
Teuchos::RCP<Amesos2::Solver<Matrix, Vector>> create_amesos2(
    const std::string& name, const Teuchos::RCP<const Matrix>& A,
    const Teuchos::RCP<Vector>& X = Teuchos::null,
    const Teuchos::RCP<const Vector>& B = Teuchos::null) {
  return Teuchos::rcp(new Amesos2Solver<Matrix, Vector>(name, A, X, B));
}

}  // namespace lytikos::trilinos
