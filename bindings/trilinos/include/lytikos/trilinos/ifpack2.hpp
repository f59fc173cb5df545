// A direct solver as an Ifpack2 preconditioner, by itself or for the subdomains of additive
// Schwarz:
//
//   schwarz.setInnerPreconditioner(rcp(new lytikos::trilinos::Ifpack2Solver<double>("LU")));
#pragma once

#include <Ifpack2_Details_CanChangeMatrix.hpp>
#include <Ifpack2_Preconditioner.hpp>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/trilinos/direct_inverse.hpp>

namespace lytikos::trilinos {

/// `Types` are the template arguments of `Tpetra::Operator`. A numerical failure throws `Error` on
/// every rank of the matrix.
template <class... Types>
class Ifpack2Solver final : public Ifpack2::Preconditioner<Types...>,
                            public Ifpack2::Details::CanChangeMatrix<Tpetra::RowMatrix<Types...>> {
  using Inverse = DirectInverse<Types...>;
  using MultiVector = typename Inverse::MultiVector;
  using Number = typename Inverse::Number;
  using MatrixPointer = Teuchos::RCP<const typename Inverse::RowMatrix>;
  using MapPointer = Teuchos::RCP<const typename MultiVector::map_type>;

 public:
  /// `name` is "LU", "Cholesky" or "LDLT". The matrix may also come later, by `setMatrix`.
  explicit Ifpack2Solver(const std::string& name, const MatrixPointer& A = Teuchos::null)
      : inverse_(std::make_unique<Inverse>(name)), A_(A) {}

  /// Reads the sublist "Lytikos", which `valid_direct_parameters` describes, and discards the
  /// factor.
  void setParameters(const Teuchos::ParameterList& parameters) override {
    inverse_ =
        std::make_unique<Inverse>(inverse_->name(), own_parameters(inverse_->name(), parameters));
    is_computed_ = false;
  }
  void setMatrix(const MatrixPointer& A) override {
    A_ = A;
    is_initialized_ = is_computed_ = false;
  }
  MatrixPointer getMatrix() const override { return A_; }

  /// The analysis needs the values, so `compute()` makes it, if the pattern has changed.
  void initialize() override {
    require(!A_.is_null(), "the solver has no matrix");
    is_initialized_ = true;
    is_computed_ = false;
    ++initializations_;
  }
  void compute() override {
    if (!is_initialized_) initialize();
    is_computed_ = false;
    computations_.add([&] { inverse_->factor(A_).require_ok(inverse_->name()); });
    is_computed_ = true;
  }
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Number alpha = Number(1), Number beta = Number(0)) const override {
    require(is_computed_, "call compute() before apply()");
    applications_.add([&] { inverse_->apply(x, y, mode, alpha, beta); });
  }

  MapPointer getDomainMap() const override { return A_->getRangeMap(); }
  MapPointer getRangeMap() const override { return A_->getDomainMap(); }
  bool hasTransposeApply() const override { return true; }
  bool isInitialized() const override { return is_initialized_; }
  bool isComputed() const override { return is_computed_; }
  int getNumInitialize() const override { return initializations_; }
  int getNumCompute() const override { return computations_.count; }
  int getNumApply() const override { return applications_.count; }
  double getInitializeTime() const override { return 0; }
  double getComputeTime() const override { return computations_.seconds; }
  double getApplyTime() const override { return applications_.seconds; }
  std::string description() const override { return "Lytikos " + inverse_->name(); }

 private:
  struct Calls {
    int count = 0;
    double seconds = 0;

    template <class Work>
    void add(const Work& work) {
      const double start = wall_time();
      work();
      seconds += wall_time() - start;
      ++count;
    }
  };

  std::unique_ptr<Inverse> inverse_;
  MatrixPointer A_;
  bool is_initialized_ = false, is_computed_ = false;
  int initializations_ = 0;
  Calls computations_;
  mutable Calls applications_;
};

}  // namespace lytikos::trilinos
