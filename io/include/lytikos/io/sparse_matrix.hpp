#pragma once

#include <lytikos/io/matrix_file.hpp>
#include <lytikos/sparse/matrix.hpp>

namespace lytikos::io {

/// Reads the nonzero entries of a square matrix of order n. Each rank in turn gets ⌈n / ranks⌉
/// consecutive rows, so the last ranks may get fewer or none. `Scalar` is `double` or
/// `Kokkos::complex<double>`. The call is collective.
///
/// Throws `InvalidArgument` if the file is malformed, is not square, or is complex while `Scalar`
/// is real.
template <class Scalar>
SparseMatrix<Scalar> read_sparse_matrix(const Communicator& comm, MatrixFile& file);

}  // namespace lytikos::io
