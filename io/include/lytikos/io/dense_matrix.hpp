// Distributed matrices from and to files. No rank holds more than its own entries. All collective.
#pragma once

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/io/matrix_file.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// A file with one axis is one column. For Structure::hermitian, refuses a file whose entries
/// differ from their mirror images by more than rounding, and sets the lower triangle alone.
template <class Scalar>
void read_matrix(MatrixFile& file, DenseMatrix<Scalar>& matrix,
                 Structure structure = Structure::general);

/// With `as_vector`, the .npy file of a single column has one axis.
template <class Scalar>
void write_matrix(const OutputFile& file, const DenseMatrix<Scalar>& matrix, bool as_vector);

}  // namespace lytikos::io
