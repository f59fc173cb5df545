#pragma once

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/io/matrix_file.hpp>

namespace lytikos::io {

/// read_matrix for a Matrix Market file, whose entries travel to their owners as they are read.
template <class Scalar>
void read_market_matrix(const MatrixFile& file, DenseMatrix<Scalar>& matrix, Structure structure);

/// How far, in units of roundoff and of √|aᵢᵢ aⱼⱼ|, aᵢⱼ may be from its conjugated mirror image.
constexpr double mirror_tolerance = 1000;

/// Throws InvalidArgument about the entry (i, j), counted from 0.
[[noreturn]] void refuse_asymmetry(const MatrixFile& file, Index i, Index j, double gap);

}  // namespace lytikos::io
