#include <cmath>
#include <vector>

#include <lytikos/dense/host_copy.hpp>
#include <lytikos/io/array_writer.hpp>
#include <lytikos/io/dense_matrix.hpp>

#include "io/src/arrays/market_matrix.hpp"

namespace lytikos::io {
namespace {

/// Calls visit(global, offset) for each run of consecutive global indices among the `local` ones,
/// with the run's offset from the first of them.
template <class Visit>
void for_each_global_run(const BlockCyclic& axis, Range local, const Visit& visit) {
  if (axis.ranks == 1) return visit(local, 0);
  for (Index at = local.begin; at < local.end;) {
    const Range block = axis.global_run(at), run = block.piece(block.begin, local.end - at);
    visit(run, at - local.begin);
    at += run.size();
  }
}

/// Calls visit(box, tile) for the parts of a strip that are boxes of the whole matrix.
template <class Scalar, class Visit>
void for_each_box(const Distribution& layout, Range local_columns, Tile<Scalar> strip,
                  const Visit& visit) {
  for_each_global_run(layout.columns(), local_columns, [&](Range columns, Index left) {
    for_each_global_run(layout.rows(), {0, strip.rows}, [&](Range rows, Index top) {
      visit(Box{rows, columns}, strip.at({top, top + rows.size()}, {left, left + columns.size()}));
    });
  });
}

}  // namespace

template <class Scalar>
std::optional<Asymmetry> read_matrix(MatrixFile& file, DenseMatrix<Scalar>& matrix,
                                     Structure structure) {
  const bool hermitian = structure == Structure::hermitian;
  file.require_scalar(is_complex<Scalar>);
  require(file.right_hand_sides(hermitian ? file.order() : matrix.rows()) == matrix.columns() &&
              (!hermitian || file.order() == matrix.rows()),
          file.path() + ": " + file.shape_text() + " is not that of the matrix to fill");
  const DefaultExecution exec;
  if (file.market) {
    read_market_matrix(file, matrix);
  } else {
    load_strips<Scalar>(exec, matrix, [&](Range columns, Tile<Scalar> strip) {
      for_each_box(matrix.distribution(), columns, strip, [&](const Box& box, Tile<Scalar> tile) {
        file.npy->read(box, tile.data, {1, tile.stride});
      });
    });
  }
  if (!hermitian) return std::nullopt;
  try {
    return check_hermitian<Scalar>(
        exec, matrix, file.holds_single() ? unit_roundoff<float> : unit_roundoff<Scalar>);
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(file.path() + ": " + error.what());
  }
}

template <class Scalar>
void write_matrix(const OutputFile& file, const DenseMatrix<Scalar>& matrix, bool as_vector) {
  require(!as_vector || matrix.columns() == 1, "a vector has one column");
  std::vector<Index> shape{matrix.rows()};
  if (!as_vector) shape.push_back(matrix.columns());
  write_array(file, npy_header_of<Scalar>(shape, !as_vector), [&](const WriteBox& write) {
    store_strips<Scalar>(DefaultExecution(), matrix, [&](Range columns, Tile<Scalar> strip) {
      for_each_box(matrix.distribution(), columns, strip, [&](const Box& box, Tile<Scalar> tile) {
        write(box, tile.data, {1, tile.stride});
      });
    });
  });
}

#define INSTANTIATE(S)                                                                    \
  template std::optional<Asymmetry> read_matrix(MatrixFile&, DenseMatrix<S>&, Structure); \
  template void write_matrix(const OutputFile&, const DenseMatrix<S>&, bool);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(Kokkos::complex<float>)
INSTANTIATE(Kokkos::complex<double>)
#undef INSTANTIATE

}  // namespace lytikos::io
