// The direct solvers behind Thyra's interfaces, for operators that wrap a Tpetra matrix.
#pragma once

#include <Teuchos_ParameterListAcceptorDefaultBase.hpp>
#include <Thyra_DefaultPreconditioner.hpp>
#include <Thyra_LinearOpWithSolveFactoryBase.hpp>
#include <Thyra_PreconditionerFactoryBase.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>

#include <lytikos/trilinos/direct_inverse.hpp>

namespace lytikos::trilinos {

namespace detail {

template <class... Types>
struct ThyraTypes {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using Number = typename MultiVector::scalar_type;
  template <template <class...> class Class>
  using Of = Class<Number, typename MultiVector::local_ordinal_type,
                   typename MultiVector::global_ordinal_type, typename MultiVector::node_type>;
  using Extraction = Of<Thyra::TpetraOperatorVectorExtraction>;
  using Wrapper = Of<Thyra::TpetraLinearOp>;
  using Source = Thyra::LinearOpSourceBase<Number>;

  /// Returns null if the source has no Tpetra matrix.
  static Teuchos::RCP<const Tpetra::RowMatrix<Types...>> matrix_in(const Source& source) {
    const auto wrapper = Teuchos::rcp_dynamic_cast<const Wrapper>(source.getOp());
    if (wrapper.is_null()) return Teuchos::null;
    return Teuchos::rcp_dynamic_cast<const Tpetra::RowMatrix<Types...>>(
        wrapper->getConstTpetraOperator());
  }
};

/// A factory's name and its parameters.
template <class Factory, class... Types>
class DirectFactory : public Factory, public Teuchos::ParameterListAcceptorDefaultBase {
  using Source = typename ThyraTypes<Types...>::Source;

 public:
  /// `name` is "LU", "Cholesky" or "LDLT". `valid_direct_parameters` lists the parameters.
  explicit DirectFactory(const std::string& name) : name_(DirectInverse<Types...>(name).name()) {}

  void setParameterList(const Teuchos::RCP<Teuchos::ParameterList>& parameters) override {
    setMyParamList(parameters);
  }
  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const override {
    return Teuchos::parameterList(valid_direct_parameters());
  }
  bool isCompatible(const Source& source) const override {
    return !ThyraTypes<Types...>::matrix_in(source).is_null();
  }
  std::string description() const override { return "Lytikos " + name_; }

 protected:
  /// Factors in `inverse`, which keeps what it can, and which it makes if that is null.
  NamedReport factor(const Source& source, Teuchos::RCP<DirectInverse<Types...>>& inverse) const {
    require(isCompatible(source),
            description() + " needs an operator that wraps a Tpetra::CrsMatrix");
    if (inverse.is_null()) {
      const auto parameters = getMyParamList();
      inverse = Teuchos::rcp(new DirectInverse<Types...>(
          name_, parameters.is_null() ? Teuchos::ParameterList() : *parameters));
    }
    return inverse->factor(ThyraTypes<Types...>::matrix_in(source));
  }

 private:
  std::string name_;
};

}  // namespace detail

/// The operator that a `ThyraSolverFactory` makes. A numerical failure gives
/// `SOLVE_STATUS_UNCONVERGED`, with the cause as the message.
template <class... Types>
class ThyraSolver final
    : public Thyra::LinearOpWithSolveBase<typename detail::ThyraTypes<Types...>::Number> {
  using Known = detail::ThyraTypes<Types...>;
  using Number = typename Known::Number;
  using Vectors = Thyra::MultiVectorBase<Number>;
  using Space = Teuchos::RCP<const Thyra::VectorSpaceBase<Number>>;

 public:
  Space range() const override {
    return source.is_null() ? Teuchos::null : source->getOp()->range();
  }
  Space domain() const override {
    return source.is_null() ? Teuchos::null : source->getOp()->domain();
  }

  Teuchos::RCP<const typename Known::Source> source;
  Teuchos::RCP<DirectInverse<Types...>> inverse;

 protected:
  bool opSupportedImpl(Thyra::EOpTransp op) const override {
    return source->getOp()->opSupported(op);
  }
  void applyImpl(const Thyra::EOpTransp op, const Vectors& x, const Teuchos::Ptr<Vectors>& y,
                 const Number alpha, const Number beta) const override {
    source->getOp()->apply(op, x, y, alpha, beta);
  }

  bool solveSupportsImpl(Thyra::EOpTransp op) const override {
    return op != Thyra::CONJ || !Teuchos::ScalarTraits<Number>::isComplex;
  }
  bool solveSupportsNewImpl(Thyra::EOpTransp op,
                            const Teuchos::Ptr<const Thyra::SolveCriteria<Number>>) const override {
    return solveSupportsImpl(op);
  }
  bool solveSupportsSolveMeasureTypeImpl(Thyra::EOpTransp op,
                                         const Thyra::SolveMeasureType&) const override {
    return solveSupportsImpl(op);
  }

  Thyra::SolveStatus<Number> solveImpl(
      const Thyra::EOpTransp op, const Vectors& b, const Teuchos::Ptr<Vectors>& x,
      const Teuchos::Ptr<const Thyra::SolveCriteria<Number>> criteria) const override {
    require(!source.is_null() && solveSupportsImpl(op),
            "the solver has no matrix, or cannot solve with its conjugate");
    const Teuchos::ETransp mode = op == Thyra::TRANS       ? Teuchos::TRANS
                                  : op == Thyra::CONJTRANS ? Teuchos::CONJ_TRANS
                                                           : Teuchos::NO_TRANS;
    const bool has_goal = !criteria.is_null() && criteria->requestedTol > 0;
    const NamedReport report = within(
        has_goal ? criteria->requestedTol : infinity,
        inverse->solve(*Known::Extraction::getConstTpetraMultiVector(Teuchos::rcpFromRef(b)),
                       *Known::Extraction::getTpetraMultiVector(Teuchos::rcpFromPtr(x)), mode));
    Thyra::SolveStatus<Number> status;
    status.solveStatus = report.status == Status::ok ? Thyra::SOLVE_STATUS_CONVERGED
                                                     : Thyra::SOLVE_STATUS_UNCONVERGED;
    status.achievedTol = report.residual;
    status.message = report.status == Status::ok ? "" : report.cause;
    return status;
  }
};

/// Makes solvers. To initialize one again keeps its factor or its analysis, where they still serve.
template <class... Types>
class ThyraSolverFactory final
    : public detail::DirectFactory<
          Thyra::LinearOpWithSolveFactoryBase<typename detail::ThyraTypes<Types...>::Number>,
          Types...> {
  using Number = typename detail::ThyraTypes<Types...>::Number;
  using Source = Teuchos::RCP<const Thyra::LinearOpSourceBase<Number>>;
  using Solver = Thyra::LinearOpWithSolveBase<Number>;

 public:
  using Interface = Thyra::LinearOpWithSolveFactoryBase<Number>;
  using detail::DirectFactory<Interface, Types...>::DirectFactory;

  Teuchos::RCP<Solver> createOp() const override { return Teuchos::rcp(new ThyraSolver<Types...>); }
  void initializeOp(const Source& source, Solver* solver,
                    const Thyra::ESupportSolveUse) const override {
    auto& own = dynamic_cast<ThyraSolver<Types...>&>(*solver);
    static_cast<void>(this->factor(*source, own.inverse));  // each solve reports a failure
    own.source = source;
  }
  void uninitializeOp(Solver* solver, Source* source,
                      Teuchos::RCP<const Thyra::PreconditionerBase<Number>>* preconditioner,
                      Source* approximation, Thyra::ESupportSolveUse*) const override {
    const Source held = std::exchange(dynamic_cast<ThyraSolver<Types...>&>(*solver).source, {});
    if (source != nullptr) *source = held;
    if (preconditioner != nullptr) *preconditioner = Teuchos::null;
    if (approximation != nullptr) *approximation = Teuchos::null;
  }
};

/// Makes preconditioners. A numerical failure throws `Error` on every rank.
template <class... Types>
class ThyraPreconditionerFactory final
    : public detail::DirectFactory<
          Thyra::PreconditionerFactoryBase<typename detail::ThyraTypes<Types...>::Number>,
          Types...> {
  using Known = detail::ThyraTypes<Types...>;
  using Number = typename Known::Number;
  using Source = Teuchos::RCP<const Thyra::LinearOpSourceBase<Number>>;
  using Preconditioner = Thyra::PreconditionerBase<Number>;
  struct Own final : Thyra::DefaultPreconditioner<Number> {
    Source source;
    Teuchos::RCP<DirectInverse<Types...>> inverse;
  };

 public:
  using Interface = Thyra::PreconditionerFactoryBase<Number>;
  using detail::DirectFactory<Interface, Types...>::DirectFactory;

  Teuchos::RCP<Preconditioner> createPrec() const override { return Teuchos::rcp(new Own); }
  void initializePrec(const Source& source, Preconditioner* preconditioner,
                      const Thyra::ESupportSolveUse) const override {
    Own& own = dynamic_cast<Own&>(*preconditioner);
    const NamedReport report = this->factor(*source, own.inverse);
    report.require_ok(own.inverse->name());
    own.source = source;
    own.initializeUnspecified(Thyra::createLinearOp(
        Teuchos::rcp_implicit_cast<typename Known::template Of<Tpetra::Operator>>(own.inverse),
        source->getOp()->domain(), source->getOp()->range()));
  }
  void uninitializePrec(Preconditioner* preconditioner, Source* source,
                        Thyra::ESupportSolveUse*) const override {
    Own& own = dynamic_cast<Own&>(*preconditioner);
    const Source held = std::exchange(own.source, {});
    if (source != nullptr) *source = held;
    own.uninitialize();
  }
};

}  // namespace lytikos::trilinos
