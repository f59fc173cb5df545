// Media and tables are worked out in std::complex<double> on the host.
#pragma once

#include <algorithm>
#include <complex>
#include <vector>

#include <lytikos/core/memory.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

using HostComplex = std::complex<double>;

template <class Scalar>
Scalar from_host(HostComplex value) {
  return make_scalar<Scalar>(value.real(), value.imag());
}

template <class Scalar>
HostComplex to_host(const Scalar& value) {
  return {value.real(), value.imag()};
}

/// The numbers in a new array of the execution space.
template <class Scalar, class Exec>
Array<Scalar, Exec> uploaded(const Exec& exec, const std::vector<HostComplex>& numbers) {
  std::vector<Scalar> rounded(numbers.size());
  std::transform(numbers.begin(), numbers.end(), rounded.begin(), from_host<Scalar>);
  return copy_to("lytikos::table", exec, rounded.data(), rounded.size());
}

}  // namespace lytikos
