#include <lytikos/core/buffer_pool.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/dense/multiply.hpp>

#include "dense/internal/copy.hpp"
#include "dense/src/solve/batches.hpp"

namespace lytikos {
namespace {

/// A batch of op(A) x. A itself takes x by columns and gives y by rows, and its transpose the other
/// way round; the owners of the diagonal blocks turn the one into the other.
template <class Scalar, class Exec>
class BatchProduct {
 public:
  BatchProduct(Batches<Scalar, Exec>& batches, const ProductOptions& options,
               Index right_hand_sides)
      : s_(batches),
        structure_(options.structure),
        by_columns_(batches, s_.a.columns),
        // A host's few columns of moduli stay in the cache. A device wants few launches.
        moduli_width_(!options.moduli   ? 0
                      : is_device<Exec> ? 1024
                                        : smaller<Index>(larger<Index>(right_hand_sides, 8), 256)) {
    const Index order = structure_ == Structure::general ? 0 : smaller(s_.rows.block, s_.rows.size);
    const Communicator& comm = s_.grid.all();
    comm.collectively([&] {
      diagonal_ = comm.buffers().take<Scalar, Exec>("lytikos::diagonal_block", order * order);
      moduli_ = comm.buffers().take<Scalar, Exec>("lytikos::moduli",
                                                  s_.a.rows * smaller(moduli_width_, s_.a.columns));
    });
  }

  /// Adds to `y` a term whose sum along the process row is the product with the whole batch `x`.
  void add(Op op, bool with_diagonal, Tile<Scalar> x, Tile<Scalar> y) {
    const Tile<Scalar> turned = by_columns_.tile(s_.a.columns);
    set_to_zero(s_.exec, turned);
    if (op == Op::plain) {
      for_each_diagonal([&](Range rows, Range columns) {
        copy_tile(s_.exec, x.rows_in(rows), turned.rows_in(columns));
      });
      s_.sum(s_.grid.along_column(), turned);
    }
    const auto add_product = [&](Tile<Scalar> piece, Range rows, Range columns) {
      const Tile<Scalar> in = op == Op::plain ? turned.rows_in(columns) : x.rows_in(rows);
      const Tile<Scalar> out = op == Op::plain ? y.rows_in(rows) : turned.rows_in(columns);
      s_.queue.gemm(op, Op::plain, 1, piece, in, 1, out);
    };
    for_each_piece(with_diagonal, [&](Tile<Scalar> piece, Range rows, Range columns) {
      if (moduli_width_ == 0) return add_product(piece, rows, columns);
      for (Index left = 0; left < piece.columns; left += moduli_width_) {
        const Tile<Scalar> part =
            piece.columns_in(Range{0, piece.columns}.piece(left, moduli_width_));
        const auto moduli = Tile<Scalar>::contiguous(moduli_.get(), part.rows, part.columns);
        copy_moduli(s_.exec, part, moduli);
        add_product(moduli, rows, columns.piece(columns.begin + left, moduli_width_));
      }
    });
    if (op != Op::plain) {
      s_.sum(s_.grid.along_column(), turned);
      for_each_diagonal([&](Range rows, Range columns) {
        add_scaled(s_.exec, 1, turned.rows_in(columns), 1, y.rows_in(rows));
      });
    }
  }

 private:
  template <class Visit>
  void for_each_diagonal(const Visit& visit) const {
    for (Index k = 0; k < s_.blocks(); ++k) {
      const Range block = s_.block(k);
      if (s_.owns_diagonal(block)) visit(s_.rows.local(block), s_.columns.local(block));
    }
  }

  /// Calls visit(tile, local rows, local columns) for rectangles that make up this rank's part.
  template <class Visit>
  void for_each_piece(bool with_diagonal, const Visit& visit) const {
    if (structure_ == Structure::general) return visit(s_.a, {0, s_.a.rows}, {0, s_.a.columns});
    for (Index k = 0; k < s_.blocks(); ++k) {
      const Range rows = s_.rows.local({s_.block(k).end, s_.rows.size});
      const Range columns = s_.columns.local(s_.block(k));
      visit(s_.a.at(rows, columns), rows, columns);
    }
    if (!with_diagonal) return;
    for_each_diagonal([&](Range rows, Range columns) {
      const auto full = Tile<Scalar>::contiguous(diagonal_.get(), rows.size(), rows.size());
      copy_in_full(s_.exec, structure_, s_.a.at(rows, columns), full);
      visit(full, rows, columns);
    });
  }

  Batches<Scalar, Exec>& s_;
  Structure structure_;
  typename Batches<Scalar, Exec>::Space by_columns_;
  Index moduli_width_;
  std::shared_ptr<Scalar> diagonal_, moduli_;
};

}  // namespace

template <class Scalar, class Exec>
void multiply(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& x,
              MatrixOn<Scalar, Exec>& y, const ProductOptions& options) {
  const Region region("lytikos::multiply");
  require_system(a, x);
  require_system(a, y);
  Batches<Scalar, Exec> batches(exec, a, x, options.kernels);
  const Communicator& comm = batches.grid.all();
  comm.require_same("the product's options", options.alpha, options.beta, options.structure,
                    options.op, options.moduli);
  require(x.distribution() == y.distribution(), "x and y must be distributed alike");
  const Index rows = batches.a.rows;
  const typename Batches<Scalar, Exec>::Space in_space(batches, rows), out_space(batches, rows);
  BatchProduct<Scalar, Exec> product(batches, options, x.columns());

  batches.for_each([&] {
    const Tile<Scalar> in = in_space.tile(rows), out = out_space.tile(rows);
    batches.take_term(x.tile(), in);
    batches.sum(batches.grid.along_row(), in);
    set_to_zero(exec, out);
    if (options.structure == Structure::hermitian || options.structure == Structure::symmetric) {
      // Of A's two transposes, one is A and the other is its conjugate.
      const Op mirror = options.structure == Structure::hermitian ? Op::adjoint : Op::transpose;
      const bool conjugates = options.op != Op::plain && options.op != mirror;
      if (conjugates) conjugate_tile(exec, in);
      product.add(Op::plain, true, in, out);
      product.add(mirror, false, in, out);
      if (conjugates) conjugate_tile(exec, out);
    } else {
      product.add(options.op, true, in, out);
    }
    batches.sum(batches.grid.along_row(), out);
    batches.put(options.alpha, out, options.beta, y.tile());
  });
}

#define INSTANTIATE(S, Exec)                                                                 \
  template void multiply<S>(const Exec&, const MatrixOn<S, Exec>&, const MatrixOn<S, Exec>&, \
                            MatrixOn<S, Exec>&, const ProductOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
