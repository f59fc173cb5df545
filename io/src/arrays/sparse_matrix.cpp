#include <lytikos/comm/exchange.hpp>
#include <lytikos/dense/block_cyclic.hpp>
#include <lytikos/io/sparse_matrix.hpp>

namespace lytikos::io {
namespace {

/// This rank's entries that are not zero.
template <class Scalar>
std::vector<MatrixEntry<Scalar>> read_entries(const Communicator& comm, MatrixFile& file,
                                              const BlockCyclic& rows) {
  std::vector<MatrixEntry<Scalar>> own;
  const auto keep = [&](Index i, Index j, const Scalar& value) {
    if (value != Scalar(0)) own.push_back({i, j, value});
  };
  if (file.market) {
    file.market->stream([&](const std::vector<MarketEntry>& batch) {
      const auto arrived =
          deliver(comm, batch, [&](const MarketEntry& entry) { return rows.owner(entry.row); });
      comm.collectively([&] {
        for (Index k = 0; k < arrived.shares.total(); ++k) {
          const auto& [i, j, value] = arrived.items(k);
          keep(i, j, make_scalar<Scalar>(value.real(), value.imag()));
        }
      });
    });
    return own;
  }
  comm.collectively([&] {
    constexpr Index side = 512;
    std::vector<Scalar> square(side * side);
    const Range mine = rows.global_run(0), all{0, rows.size};
    for (Index top = mine.begin; top < mine.end; top += side) {
      for (Index left = 0; left < all.end; left += side) {
        const Box box{mine.piece(top, side), all.piece(left, side)};
        file.npy->read(box, square.data(), {side, 1});
        for (Index i = 0; i < box[0].size(); ++i) {
          for (Index j = 0; j < box[1].size(); ++j) keep(top + i, left + j, square[i * side + j]);
        }
      }
    }
  });
  return own;
}

}  // namespace

template <class Scalar>
SparseMatrix<Scalar> read_sparse_matrix(const Communicator& comm, MatrixFile& file) {
  file.require_scalar(is_complex<Scalar>);
  const BlockCyclic rows{file.order(), larger<Index>(1, divide_up(file.order(), comm.size())),
                         comm.size(), comm.rank()};
  return {DefaultExecution(), comm, rows.local_size(), read_entries<Scalar>(comm, file, rows)};
}

template SparseMatrix<double> read_sparse_matrix(const Communicator&, MatrixFile&);
template SparseMatrix<Kokkos::complex<double>> read_sparse_matrix(const Communicator&, MatrixFile&);

}  // namespace lytikos::io
