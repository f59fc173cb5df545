#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

template <class Size>
struct KeepLargest {
  Size size;
  KOKKOS_FUNCTION void operator()(Index i, double& most) const {
    most = larger(most, nan_as_infinity<double>(size(i)));
  }
};

/// Returns the largest size(i) for i below `count`, or zero. A NaN counts as infinity.
template <class Exec, class Size>
double maximum_over(const Exec& exec, Index count, const Size& size) {
  double most = 0;
  if (count > 0) {
    Kokkos::parallel_reduce("lytikos::maximum", Indices<Exec>(exec, 0, count),
                            KeepLargest<Size>{size}, Kokkos::Max<double>(most));
  }
  return larger(most, 0.0);
}

/// |xᵢ|, times a factor for each entry if there are any.
template <class Scalar>
struct SizeOfEntry {
  const Scalar* x;
  const double* factors = nullptr;
  KOKKOS_FUNCTION double operator()(Index i) const {
    return modulus(x[i]) * (factors ? factors[i] : 1);
  }
};

}  // namespace lytikos
