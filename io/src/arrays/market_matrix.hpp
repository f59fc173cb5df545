#pragma once

#include <lytikos/io/dense_matrix.hpp>

namespace lytikos::io {

/// Fills `matrix` from a Matrix Market file of its shape. Collective.
template <class Scalar>
void read_market_matrix(const MatrixFile& file, DenseMatrix<Scalar>& matrix);

}  // namespace lytikos::io
