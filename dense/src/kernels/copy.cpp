#include "dense/internal/copy.hpp"

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

template <class Scalar, class Exec>
void set_to_zero(const Exec& exec, Tile<Scalar> tile) {
  for_each_entry(
      "lytikos::zero", exec, tile.rows, tile.columns,
      KOKKOS_LAMBDA(Index i, Index j) { tile(i, j) = 0; });
}

template <class Scalar, class Exec>
void copy_tile(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to) {
  if (from.data == to.data) return;
  for_each_entry(
      "lytikos::copy", exec, to.rows, to.columns,
      KOKKOS_LAMBDA(Index i, Index j) { to(i, j) = from(i, j); });
}

template <class Scalar, class Exec>
void copy_adjoint(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to) {
  // Eight rows at a time, so that both reads and writes use whole cache lines.
  for_each_entry(
      "lytikos::copy_adjoint", exec, from.columns, divide_up(from.rows, 8),
      KOKKOS_LAMBDA(Index j, Index band) {
        const Index end = smaller(8 * band + 8, from.rows);
        for (Index i = 8 * band; i < end; ++i) to(j, i) = conjugate(from(i, j));
      });
}

template <class Scalar, class Exec>
void copy_moduli(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to) {
  for_each_entry(
      "lytikos::copy_moduli", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        to(i, j) = make_scalar<Scalar>(modulus(from(i, j)), 0.0);
      });
}

template <class Scalar, class Exec>
void copy_in_full(const Exec& exec, Structure structure, Tile<Scalar> from, Tile<Scalar> to) {
  for_each_entry(
      "lytikos::copy_in_full", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        if (i > j || structure == Structure::general) {
          if (from.data != to.data) to(i, j) = from(i, j);
        } else if (structure == Structure::hermitian)
          to(i, j) = i == j ? Scalar(real_part(from(i, i))) : conjugate(from(j, i));
        else if (structure == Structure::symmetric) to(i, j) = from(j, i);
        else if (i < j) to(i, j) = 0;
        else to(i, j) = structure == Structure::lower ? from(i, i) : Scalar(1);
      });
}

template <class Scalar, class Exec>
void add_scaled(const Exec& exec, double alpha, Tile<Scalar> x, double beta, Tile<Scalar> y) {
  const auto a = static_cast<Real<Scalar>>(alpha), b = static_cast<Real<Scalar>>(beta);
  for_each_entry(
      "lytikos::add_scaled", exec, y.rows, y.columns, KOKKOS_LAMBDA(Index i, Index j) {
        y(i, j) = b == 0 ? a * x(i, j) : a * x(i, j) + b * y(i, j);
      });
}

template <class Scalar, class Exec>
void scale_tile(const Exec& exec, Scalar alpha, Tile<Scalar> tile) {
  if (alpha == Scalar(0)) return set_to_zero(exec, tile);
  if (alpha == Scalar(1)) return;
  for_each_entry(
      "lytikos::scale", exec, tile.rows, tile.columns,
      KOKKOS_LAMBDA(Index i, Index j) { tile(i, j) *= alpha; });
}

template <class Scalar, class Exec>
void conjugate_tile(const Exec& exec, Tile<Scalar> tile) {
  if (!is_complex<Scalar>) return;
  for_each_entry(
      "lytikos::conjugate", exec, tile.rows, tile.columns,
      KOKKOS_LAMBDA(Index i, Index j) { tile(i, j) = conjugate(tile(i, j)); });
}

#define INSTANTIATE(S, Exec)                                               \
  template void set_to_zero(const Exec&, Tile<S>);                         \
  template void copy_tile(const Exec&, Tile<S>, Tile<S>);                  \
  template void copy_adjoint(const Exec&, Tile<S>, Tile<S>);               \
  template void copy_moduli(const Exec&, Tile<S>, Tile<S>);                \
  template void copy_in_full(const Exec&, Structure, Tile<S>, Tile<S>);    \
  template void add_scaled(const Exec&, double, Tile<S>, double, Tile<S>); \
  template void scale_tile(const Exec&, S, Tile<S>);                       \
  template void conjugate_tile(const Exec&, Tile<S>);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
