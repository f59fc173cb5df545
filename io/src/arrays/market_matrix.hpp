#pragma once

#include "io/src/arrays/mirror_check.hpp"

namespace lytikos::io {

/// read_matrix for a Matrix Market file, whose entries travel to their owners as they are read.
/// `check` is null for a general matrix.
template <class Scalar>
void read_market_matrix(const MatrixFile& file, DenseMatrix<Scalar>& matrix, MirrorCheck* check);

}  // namespace lytikos::io
