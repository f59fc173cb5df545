// BiCG, COCG and BiCGSTAB on any Tpetra::Operator.
#pragma once

#include <lytikos/trilinos/krylov_settings.hpp>
#include <lytikos/trilinos/vectors.hpp>

namespace lytikos::trilinos {

namespace detail {

/// Presents a `Tpetra::Operator` to the Krylov methods.
template <class... Types>
class FromTpetra final : public DistributedOperator<typename TpetraTypes<Types...>::Scalar,
                                                    typename TpetraTypes<Types...>::Exec> {
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;
  using In = Array<const Scalar, Exec>;
  using Out = Array<Scalar, Exec>;

 public:
  FromTpetra(const Tpetra::Operator<Types...>& A, const Tpetra::Vector<Types...>& b,
             Communicator comm, const KrylovSettings& settings)
      : A_(A),
        comm_(std::move(comm)),
        symmetric_(settings.symmetric),
        x_(b.getMap()),
        y_(b.getMap()) {
    require(A.getDomainMap()->isSameAs(*b.getMap()) && A.getRangeMap()->isSameAs(*b.getMap()),
            "an operator must have the Map of b as its domain and its range");
    require(settings.method.method != Method::bicg || symmetric_ || A.hasTransposeApply(),
            "BiCG needs products with the transpose, which an operator lacks; BiCGSTAB does not");
  }

  const Communicator& comm() const override { return comm_; }
  Index local_size() const override { return static_cast<Index>(x_.getLocalLength()); }
  bool is_symmetric() const override { return symmetric_; }
  void apply(const Exec& exec, const In& x, const Out& y) const override {
    multiply(exec, Teuchos::NO_TRANS, x, y);
  }
  void apply_transpose(const Exec& exec, const In& x, const Out& y) const override {
    multiply(exec, symmetric_ ? Teuchos::NO_TRANS : Teuchos::TRANS, x, y);
  }

 private:
  void multiply(const Exec& exec, Teuchos::ETransp mode, const In& x, const Out& y) const {
    to_tpetra(exec, x, x_);
    A_.apply(x_, y_, mode);
    from_tpetra(exec, y_, y);
  }

  const Tpetra::Operator<Types...>& A_;
  Communicator comm_;
  bool symmetric_;
  mutable Tpetra::Vector<Types...> x_, y_;
};

template <class... Types>
KrylovReport solve(const Tpetra::Operator<Types...>& A, const Tpetra::Operator<Types...>* M,
                   const Tpetra::Vector<Types...>& b, Tpetra::Vector<Types...>& x,
                   const Teuchos::ParameterList& parameters) {
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;
  const Exec exec;
  const Communicator comm = communicator_of(*b.getMap()->getComm());
  const KrylovSettings settings = krylov_settings(comm, parameters);
  require(
      (b.getGlobalLength() == 0 || b.getMap()->isOneToOne()) && x.getMap()->isSameAs(*b.getMap()),
      "b and x must be on the same one-to-one Map");
  const FromTpetra<Types...> matrix(A, b, comm, settings);
  Array<Scalar, Exec> own_b, own_x;
  comm.collectively([&] {
    own_b = allocate<Scalar, Exec>("lytikos::vector", matrix.local_size());
    own_x = allocate<Scalar, Exec>("lytikos::vector", matrix.local_size());
  });
  from_tpetra(exec, b, own_b);
  from_tpetra(exec, x, own_x);
  KrylovReport report =
      M == nullptr ? settings.method(exec, matrix, own_b, own_x, settings.options)
                   : settings.method(exec, matrix, FromTpetra<Types...>(*M, b, comm, settings),
                                     own_b, own_x, settings.options);
  to_tpetra(exec, own_x, x);
  spell_as_parameters(report);
  return report;
}

}  // namespace detail

/// Solves Ax = b collectively, starting from `x`. `valid_krylov_parameters` lists the `parameters`.
/// Throws `InvalidArgument` for an invalid parameter, unless `A`, `b` and `x` share a one-to-one
/// Map, or if BiCG lacks a transpose. The report's status tells whether the solve converged.
template <class... Types>
KrylovReport solve(const Tpetra::Operator<Types...>& A, const Tpetra::Vector<Types...>& b,
                   Tpetra::Vector<Types...>& x, const Teuchos::ParameterList& parameters = {}) {
  const Tpetra::Operator<Types...>* none = nullptr;
  return detail::solve(A, none, b, x, parameters);
}

/// Solves Ax = b as the plain `solve` does, with a `preconditioner` that approximates A⁻¹.
template <class... Types>
KrylovReport solve(const Tpetra::Operator<Types...>& A,
                   const Tpetra::Operator<Types...>& preconditioner,
                   const Tpetra::Vector<Types...>& b, Tpetra::Vector<Types...>& x,
                   const Teuchos::ParameterList& parameters = {}) {
  return detail::solve(A, &preconditioner, b, x, parameters);
}

}  // namespace lytikos::trilinos
