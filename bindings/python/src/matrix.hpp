#pragma once

#include <variant>

#include "bindings/python/src/arrays.hpp"

namespace lytikos::bindings {

/// In the order of ScalarType.
using AnyMatrix =
    std::variant<DenseMatrix<float>, DenseMatrix<double>, DenseMatrix<Kokkos::complex<float>>,
                 DenseMatrix<Kokkos::complex<double>>>;
/// A matrix that stays spread over its ranks.
using PythonMatrix = Held<AnyMatrix>;

/// Lists the indices of a range.
inline std::vector<Index> indices_of(Range range) {
  std::vector<Index> indices;
  for (Index index = range.begin; index < range.end; ++index) indices.push_back(index);
  return indices;
}

}  // namespace lytikos::bindings
