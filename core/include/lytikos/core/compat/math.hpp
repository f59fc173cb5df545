#pragma once

#include <Kokkos_Core.hpp>

/// The real math functions that kernels can call, under one name for every version of Kokkos.
namespace lytikos::math {

#if KOKKOS_VERSION >= 30700
namespace functions = Kokkos;
#else
namespace functions = Kokkos::Experimental;
#endif

using functions::cos;
using functions::exp;
using functions::fabs;
using functions::floor;
using functions::log;
using functions::sin;
using functions::sqrt;

constexpr double pi = 3.14159265358979323846;

}  // namespace lytikos::math
