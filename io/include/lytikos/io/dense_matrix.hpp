// Distributed matrices from and to files. No rank holds more than its own entries. All collective.
#pragma once

#include <optional>

#include <lytikos/dense/hermitian.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/io/matrix_file.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// `matrix` must have the file's shape, where one axis stands for one column.
///
/// For Structure::hermitian it throws and returns what check_hermitian does. A RefinedSolver makes
/// that check itself.
template <class Scalar>
std::optional<Asymmetry> read_matrix(MatrixFile& file, DenseMatrix<Scalar>& matrix,
                                     Structure structure = Structure::general);

/// With `as_vector`, the .npy file of a single column has one axis.
template <class Scalar>
void write_matrix(const OutputFile& file, const DenseMatrix<Scalar>& matrix, bool as_vector);

}  // namespace lytikos::io
