#pragma once

#include <functional>

#include <lytikos/core/operator.hpp>
#include <lytikos/trilinos/vectors.hpp>

namespace lytikos::trilinos {

/// Presents an `Operator`, such as a `HelmholtzOperator`, as a `Tpetra::Operator` with `Types`.
/// With a real Tpetra scalar, a complex A becomes its equivalent real form: each entry a + ib is
/// the block [a, −b; b, a], on vectors twice as long. The transpose of that form stands for Aᴴ.
template <class... Types>
class TpetraOperator final : public Tpetra::Operator<Types...> {
  using MultiVector = typename TpetraTypes<Types...>::MultiVector;
  using Map = typename TpetraTypes<Types...>::Map;
  using Number = typename MultiVector::scalar_type;
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;

 public:
  /// Wraps `A`. `comm` must have the operator's ranks, in the same order. The call is collective.
  template <class Wrapped>
  TpetraOperator(const Teuchos::RCP<Wrapped>& A,
                 const Teuchos::RCP<const Teuchos::Comm<int>>& comm) {
    using Inner = typename Wrapped::Vector::value_type;
    static_assert(std::is_same_v<Inner, Scalar> || std::is_same_v<Real<Inner>, Scalar>,
                  "Tpetra's scalar must be the operator's, or the type of its real part");
    typename Wrapped::Vector x, y;
    communicator_of(*comm).collectively([&] {
      x = allocate<Inner, Exec>("lytikos::tpetra_column", A->local_size());
      y = allocate<Inner, Exec>("lytikos::tpetra_column", A->local_size());
    });
    const std::size_t length = A->local_size() * (std::is_same_v<Inner, Scalar> ? 1 : 2);
    map_ = Teuchos::rcp(
        new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), length, 0, comm));
    product_ = [A, x, y, length](Teuchos::ETransp mode, const Scalar* in, Scalar* out) {
      const Exec exec;
      const bool adjoint = is_complex<Inner> && mode != Teuchos::NO_TRANS &&
                           (mode == Teuchos::CONJ_TRANS || !is_complex<Scalar>);
      detail::copy_parts(exec, Array<const Scalar, Exec>(in, length), x, adjoint);
      if (mode == Teuchos::NO_TRANS) A->apply(exec, x, y);
      else A->apply_transpose(exec, x, y);
      detail::copy_parts(exec, y, Array<Scalar, Exec>(out, length), adjoint);
    };
  }

  Teuchos::RCP<const Map> getDomainMap() const override { return map_; }
  Teuchos::RCP<const Map> getRangeMap() const override { return map_; }
  bool hasTransposeApply() const override { return true; }

  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Number alpha = Number(1), Number beta = Number(0)) const override {
    apply_scaled(*map_, *map_, x, y, alpha, beta, [&](const auto& in, const auto& out) {
      for (std::size_t j = 0; j < in.extent(1); ++j) {
        const std::size_t column = in.extent(0) == 0 ? 0 : j;
        product_(mode, in.data() + column * in.stride(1), out.data() + column * out.stride(1));
      }
    });
  }

 private:
  Teuchos::RCP<const Map> map_;
  std::function<void(Teuchos::ETransp, const Scalar*, Scalar*)> product_;
};

}  // namespace lytikos::trilinos
