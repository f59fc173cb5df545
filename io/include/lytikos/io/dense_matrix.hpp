// Reads and writes distributed dense matrices. No rank holds more than its own entries.
#pragma once

#include <optional>

#include <lytikos/dense/hermitian.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/io/matrix_file.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// Reads `file` into `matrix`. A file with one axis counts as one column. The call is collective.
///
/// With `Structure::hermitian` the call also runs `check_hermitian`, and returns or throws what
/// that does. Otherwise it returns nothing. A `RefinedSolver` makes that check itself.
///
/// Throws `InvalidArgument` if the shapes differ, if the file is malformed, or if it is complex and
/// `Scalar` is real.
template <class Scalar>
std::optional<Asymmetry> read_matrix(MatrixFile& file, DenseMatrix<Scalar>& matrix,
                                     Structure structure = Structure::general);

/// Writes `matrix` as a Matrix Market array if the path ends in `.mtx`, and as `.npy` otherwise.
/// With `as_vector`, an `.npy` file has only one axis.
///
/// Throws `InvalidArgument` if the file cannot be written, or if `as_vector` is set and the matrix
/// does not have exactly one column. The call is collective.
template <class Scalar>
void write_matrix(const OutputFile& file, const DenseMatrix<Scalar>& matrix, bool as_vector);

}  // namespace lytikos::io
