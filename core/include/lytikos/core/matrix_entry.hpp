#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// A term of a matrix, at global indices from 0. Terms at the same place add up.
template <class Scalar>
struct MatrixEntry {
  Index row;
  Index column;
  Scalar value;
};

}  // namespace lytikos
