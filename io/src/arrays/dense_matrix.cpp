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

/// Compares what lies on and below the diagonal with its mirror image in the file.
template <class Scalar>
class MirrorReader {
 public:
  MirrorReader(MatrixFile& file, MirrorCheck& check)
      : file_(file), check_(check), roots_(file.npy->shape()[0], -1) {}

  void operator()(const Box& box, Tile<Scalar> tile) {
    const Range columns = box[1], rows{larger(box[0].begin, columns.begin), box[0].end};
    if (rows.empty() || columns.empty()) return;
    storage_.resize(rows.size() * columns.size());
    const auto mirror = Tile<Scalar>::contiguous(storage_.data(), rows.size(), columns.size());
    file_.npy->read({columns, rows}, mirror.data, {mirror.stride, 1});
    for (Index j = columns.begin; j < columns.end; ++j) {
      for (Index i = larger(rows.begin, j); i < rows.end; ++i) {
        compare(i, j, tile(i - box[0].begin, j - columns.begin),
                mirror(i - rows.begin, j - columns.begin));
      }
    }
  }

 private:
  void compare(Index i, Index j, Scalar& lower, const Scalar& upper) {
    // Cholesky reads the lower triangle alone, and is to report what is not finite in either.
    if (!is_finite(upper)) lower = upper;
    const double gap = modulus(lower - conjugate(upper));
    if (gap != 0) check_.judge(i, j, gap, larger(modulus(lower), root(i) * root(j)));
  }

  /// √|a(i, i)|.
  double root(Index i) {
    if (roots_[i] < 0) {
      Scalar entry{};
      file_.npy->read({{i, i + 1}, {i, i + 1}}, &entry, {1, 1});
      roots_[i] = std::sqrt(nan_as_infinity(modulus(entry)));
    }
    return roots_[i];
  }

  MatrixFile& file_;
  MirrorCheck& check_;
  std::vector<double> roots_;
  std::vector<Scalar> storage_;
};

}  // namespace

template <class Scalar>
std::optional<Asymmetry> read_matrix(MatrixFile& file, DenseMatrix<Scalar>& matrix,
                                     Structure structure) {
  const bool hermitian = structure == Structure::hermitian;
  file.require_scalar(is_complex<Scalar>);
  require(file.right_hand_sides(hermitian ? file.order() : matrix.rows()) == matrix.columns() &&
              (!hermitian || file.order() == matrix.rows()),
          file.path() + ": " + file.shape_text() + " is not that of the matrix to fill");
  MirrorCheck check(file, file.holds_single() ? unit_roundoff<float> : unit_roundoff<Scalar>);
  if (file.market) {
    read_market_matrix(file, matrix, hermitian ? &check : nullptr);
  } else {
    MirrorReader<Scalar> compare_mirror(file, check);
    load_strips<Scalar>(DefaultExecution(), matrix, [&](Range columns, Tile<Scalar> strip) {
      for_each_box(matrix.distribution(), columns, strip, [&](const Box& box, Tile<Scalar> tile) {
        file.npy->read(box, tile.data, {1, tile.stride});
        if (hermitian) compare_mirror(box, tile);
      });
    });
  }
  return check.largest(matrix.grid().all());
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
