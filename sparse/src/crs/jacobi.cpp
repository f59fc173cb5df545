#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/jacobi.hpp>

namespace lytikos {
namespace {

/// Returns how many entries have no reciprocal.
template <class Scalar, class Exec>
double invert_diagonal(const Exec& exec, Index size, const Scalar* diagonal, Scalar* factors) {
  double skipped = 0;
  Kokkos::parallel_reduce(
      "lytikos::invert_diagonal", Indices<Exec>(exec, 0, size),
      KOKKOS_LAMBDA(Index i, double& count) {
        const bool usable = abs1(diagonal[i]) >= smallest_normal<Scalar>;
        factors[i] = usable ? Scalar(1) / diagonal[i] : Scalar(1);
        count += usable ? 0 : 1;
      },
      skipped);
  return skipped;
}

}  // namespace

template <class Scalar, class Exec>
Jacobi<Scalar, Exec>::Jacobi(const Exec& exec, const SparseMatrix<Scalar, Exec>& A)
    : factors_(A.make_vector(exec)),
      unscaled_rows_(static_cast<Index>(A.comm().sum(
          invert_diagonal(exec, A.local_size(), A.diagonal().data(), factors_.data())))) {}

template <class Scalar, class Exec>
void Jacobi<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x, const Vector& y) const {
  const Scalar *factors = factors_.data(), *in = x.data();
  Scalar* out = y.data();
  for_each_index(
      "lytikos::jacobi", exec, local_size(),
      KOKKOS_LAMBDA(Index i) { out[i] = factors[i] * in[i]; });
}

#define INSTANTIATE(Scalar, Exec) template class Jacobi<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
