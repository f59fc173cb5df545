// Distributed matrices from and to files. No rank holds more than its own entries. All collective.
#pragma once

#include <optional>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/io/matrix_file.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// An entry, counted from 0, that differs from its conjugated mirror image.
struct Asymmetry {
  Index row;
  Index column;
  double gap;
  /// The gap over √|aᵢᵢ aⱼⱼ|.
  double share;
};

/// `matrix` must have the file's shape, where one axis stands for one column.
///
/// For Structure::hermitian it sets the lower triangle alone, and refuses a file that is not
/// Hermitian to five digits. If one is so to fewer digits than it has, the worst entry is returned.
template <class Scalar>
std::optional<Asymmetry> read_matrix(MatrixFile& file, DenseMatrix<Scalar>& matrix,
                                     Structure structure = Structure::general);

/// With `as_vector`, the .npy file of a single column has one axis.
template <class Scalar>
void write_matrix(const OutputFile& file, const DenseMatrix<Scalar>& matrix, bool as_vector);

}  // namespace lytikos::io
