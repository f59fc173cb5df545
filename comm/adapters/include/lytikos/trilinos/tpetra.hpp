// What the Tpetra adapters share: the Lytikos types that match Tpetra's, and access to the entries
// of a MultiVector.
#pragma once

#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Operator.hpp>

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/trilinos/teuchos.hpp>

namespace lytikos::trilinos {

/// The types that go with a Tpetra class. `Types` are that class's template arguments: `Scalar`,
/// `LocalOrdinal`, `GlobalOrdinal` and `Node`, or the first few of them.
template <class... Types>
struct TpetraTypes {
  using MultiVector = Tpetra::MultiVector<Types...>;
  using Map = typename MultiVector::map_type;
  /// The scalar type that Lytikos computes with, which is `Kokkos::complex` where Tpetra has
  /// `std::complex`.
  using Scalar = typename MultiVector::impl_scalar_type;
  /// The execution space in which Lytikos works on the data of the Tpetra node.
  using Exec = std::conditional_t<is_device<typename MultiVector::execution_space>,
                                  DefaultExecution, HostExecution>;
};

/// Calls `read(view)` with this rank's entries of `x`, in the memory where Tpetra computes. The
/// call first waits until the entries are up to date.
template <class... Types, class Read>
void read_local(const Tpetra::MultiVector<Types...>& x, const Read& read) {
  using MultiVector = Tpetra::MultiVector<Types...>;
  if (!x.isConstantStride()) return read_local(MultiVector(x, Teuchos::Copy), read);
  const auto view = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
  typename MultiVector::execution_space().fence();
  read(view);
}

/// Calls `write(view)` with this rank's entries of `x`, in the memory where Tpetra computes.
/// `write` must set all entries, and must wait for its kernels before it returns.
template <class... Types, class Write>
void write_local(Tpetra::MultiVector<Types...>& x, const Write& write) {
  using MultiVector = Tpetra::MultiVector<Types...>;
  if (!x.isConstantStride()) {
    MultiVector packed(x.getMap(), x.getNumVectors(), false);
    write_local(packed, write);
    return Tpetra::deep_copy(x, packed);
  }
  const auto view = x.getLocalViewDevice(Tpetra::Access::ReadWrite);
  typename MultiVector::execution_space().fence();
  write(view);
}

/// Computes y = alpha F(x) + beta y, to implement `Tpetra::Operator::apply`. `product(in, out)`
/// must set the local view `out` to F of the local view `in`. `from` and `to` are the domain and
/// range Maps of F.
///
/// Throws `InvalidArgument` if `x` and `y` are not on those Maps, or differ in their number of
/// columns. The call is collective.
template <class Map, class MultiVector, class Number, class Product>
void apply_scaled(const Map& from, const Map& to, const MultiVector& x, MultiVector& y,
                  Number alpha, Number beta, const Product& product) {
  require(x.getMap()->isSameAs(from) && y.getMap()->isSameAs(to),
          "the vectors must be on the operator's domain and range Maps");
  require(x.getNumVectors() == y.getNumVectors(), "the vectors differ in their number of columns");
  MultiVector image(y.getMap(), y.getNumVectors(), false);
  read_local(
      x, [&](const auto& in) { write_local(image, [&](const auto& out) { product(in, out); }); });
  if (beta == Number(0)) y.scale(alpha, image);
  else y.update(alpha, image, beta);
}

}  // namespace lytikos::trilinos
