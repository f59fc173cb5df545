#pragma once

#include <lytikos/io/matrix_file.hpp>
#include <lytikos/sparse/matrix.hpp>

namespace lytikos::io {

/// The entries that are not zero. Ranks hold ⌈n / ranks⌉ rows each, as far as there are any. Scalar
/// is double or Kokkos::complex<double>. Collective.
template <class Scalar>
SparseMatrix<Scalar> read_sparse_matrix(const Communicator& comm, MatrixFile& file);

}  // namespace lytikos::io
