#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// One entry of a matrix in coordinate form, with global indices that count from 0. Entries at the
/// same position are added.
template <class Scalar>
struct MatrixEntry {
  Index row;
  Index column;
  Scalar value;
};

}  // namespace lytikos
