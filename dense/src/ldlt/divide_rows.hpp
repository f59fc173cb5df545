// b = D⁻¹ b, where the two rows of a block of D may lie on two ranks.
#pragma once

#include <lytikos/comm/transport.hpp>

#include "dense/src/ldlt/block_diagonal.hpp"

namespace lytikos {

/// A seam is the boundary between two blocks of the layout. `seams` has the row before each of them
/// and the row after it.
template <class Scalar>
struct CopySeams {
  Tile<Scalar> b, seams;
  BlockCyclic rows;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Index row = (i / 2 + 1) * rows.block - 1 + i % 2;
    seams(i, j) = rows.owns(row) ? b(rows.local(row), j) : Scalar();
  }
};

template <class Scalar>
struct DivideRows {
  Tile<Scalar> b, seams;
  BlockCyclic rows;
  const InverseLine<Scalar>* inverse;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const int way = inverse[i].partner;
    const Index row = rows.global(i), seam = larger(row, row + way);
    const Scalar here = b(i, j);
    if (way == 0) {
      b(i, j) = inverse[i](here, here);
    } else if (rows.ranks > 1 && seam % rows.block == 0) {
      b(i, j) = inverse[i](here, seams(2 * (seam / rows.block - 1) + (way > 0), j));
    } else if (way > 0) {
      b(i, j) = inverse[i](here, b(i + 1, j));
      b(i + 1, j) = inverse[i + 1](b(i + 1, j), here);
    }
  }
};

/// Collective.
template <class Scalar, class Exec>
void divide_rows(const Exec& exec, const BlockDiagonal<Scalar>& D, MatrixOn<Scalar, Exec>& b) {
  const Communicator& comm = b.grid().all();
  const BlockCyclic& rows = b.distribution().rows();
  const Tile<Scalar> own = b.tile();
  const Index seam_rows = rows.ranks > 1 && rows.size > 0 ? 2 * ((rows.size - 1) / rows.block) : 0;
  std::shared_ptr<Scalar> storage;
  std::shared_ptr<InverseLine<Scalar>> inverse;
  comm.collectively([&] {
    std::vector<InverseLine<Scalar>> lines(own.rows);
    for (Index i = 0; i < own.rows; ++i) lines[i] = D.inverse_row(rows.global(i));
    storage = comm.buffers().take<Scalar, Exec>("lytikos::seams", seam_rows * own.columns);
    inverse = comm.buffers().take<InverseLine<Scalar>, Exec>("lytikos::inverse_pivots", own.rows);
    upload(exec, inverse.get(), lines.data(), own.rows);
  });
  const auto seams = Tile<Scalar>::contiguous(storage.get(), seam_rows, own.columns);
  for_each_entry("lytikos::copy_seams", exec, seams.rows, seams.columns,
                 CopySeams<Scalar>{own, seams, rows});
  Transport<Exec>(comm).sum(exec, b.grid().along_column(), seams.data, seams.size());
  for_each_entry("lytikos::divide_rows", exec, own.rows, own.columns,
                 DivideRows<Scalar>{own, seams, rows, inverse.get()});
  exec.fence();
}

}  // namespace lytikos
