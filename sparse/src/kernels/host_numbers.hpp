// Media and tables are worked out in std::complex<double> on the host.
#pragma once

#include <complex>
#include <vector>

#include <lytikos/core/memory.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

using HostComplex = std::complex<double>;
/// For kernels and for long loops on the host, since std::complex checks each product for NaN.
using FastComplex = Kokkos::complex<double>;

template <class Scalar>
Scalar from_host(HostComplex value) {
  return make_scalar<Scalar>(value.real(), value.imag());
}

template <class Scalar>
HostComplex to_host(const Scalar& value) {
  return {value.real(), value.imag()};
}

template <class Scalar>
std::vector<Scalar> from_host(const std::vector<HostComplex>& numbers) {
  std::vector<Scalar> rounded;
  rounded.reserve(numbers.size());
  for (const HostComplex& number : numbers) rounded.push_back(from_host<Scalar>(number));
  return rounded;
}

/// Tables in the memory of the execution space. They travel in one copy, so the host waits once.
template <class Entry, class Exec>
class Tables {
 public:
  Tables() = default;
  Tables(const Exec& exec, const std::vector<std::vector<Entry>>& tables) {
    std::vector<Entry> all;
    for (const std::vector<Entry>& table : tables) {
      starts_.push_back(all.size());
      all.insert(all.end(), table.begin(), table.end());
    }
    entries_ = copy_to("lytikos::table", exec, all.data(), all.size());
  }

  Entry* operator[](std::size_t table) const { return entries_.data() + starts_[table]; }

 private:
  std::vector<std::size_t> starts_;
  Array<Entry, Exec> entries_;
};

}  // namespace lytikos
