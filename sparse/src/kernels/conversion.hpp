#pragma once

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>

namespace lytikos {

template <class From, class To>
struct Conversion {
  const From* from;
  To* to;

  KOKKOS_FUNCTION void operator()(Index i, Index) const { to[i] = scalar_cast<To>(from[i]); }
};

/// Queues a copy of `count` numbers into another precision.
template <class Exec, class From, class To>
void convert(const Exec& exec, const From* from, To* to, Index count) {
  for_each_entry("lytikos::convert", exec, count, 1, Conversion<From, To>{from, to});
}

}  // namespace lytikos
