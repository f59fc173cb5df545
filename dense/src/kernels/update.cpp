#include "dense/src/kernels/update.hpp"

#include <algorithm>

namespace lytikos {
namespace {

/// c = beta c - left op(right).
template <class Scalar, class Exec>
void subtract_into(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update, double beta,
                   Tile<Scalar> c) {
  queue.gemm(Op::plain, update.op, -1, update.left, update.right, beta, c, update.matrix_units);
}

/// Whether a piece is c -= a aᴴ, which is worth a HERK. That has no matrix units, so with those
/// only small pieces are.
template <class Scalar>
bool suits_herk(const Update<Scalar>& piece) {
  return piece.op == Op::adjoint && piece.left.data == piece.right.data &&
         piece.c.rows == piece.c.columns && (!piece.matrix_units || piece.c.rows <= 1024);
}

template <class Scalar, class Exec>
void add_lower(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to, Placement placement) {
  for_each_entry(
      "lytikos::add_lower", exec, to.rows, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        if (i >= placement.first_lower_row(j)) to(i, j) += from(i, j);
      });
}

}  // namespace

template <class Scalar, class Exec>
void subtract(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update) {
  subtract_into(queue, update, 1, update.c);
}

// What lies wholly below the diagonal is one product. The staircase above it is one HERK,
// or else is halved until a piece fits the scratch, where it is formed whole and from where its
// lower part is taken.
template <class Scalar, class Exec>
void subtract_lower(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update,
                    const Placement& placement) {
  if (update.c.empty()) return;
  const Index height = update.c.rows, width = update.c.columns;
  const Range stairs{std::clamp<Index>(placement.first_lower_row(0), 0, height),
                     std::clamp<Index>(placement.first_row_below(width - 1), 0, height)};
  subtract(queue, update.at({stairs.end, height}, {0, width}));
  if (stairs.empty()) return;
  const Update<Scalar> piece = update.at(stairs, {0, width});
  if (queue.is_vendors() && suits_herk(piece)) return queue.herk(piece.left, piece.c);

  const auto placed_from = [&](Index column) {
    return Placement{placement.rows, placement.columns, placement.top + stairs.begin,
                     placement.left + column};
  };
  if (stairs.size() * width <= lower_scratch_size<Exec>) {
    const auto product = Tile<Scalar>::contiguous(queue.scratch(), stairs.size(), width);
    subtract_into(queue, piece, 0, product);
    return add_lower(queue.exec(), product, piece.c, placed_from(0));
  }
  const Index block = placement.columns.block;
  const Index half = half_in_leaves(width, width > block ? block : width > 32 ? 32 : 1);
  subtract_lower(queue, update.at(stairs, {0, half}), placed_from(0));
  subtract_lower(queue, update.at(stairs, {half, width}), placed_from(half));
}

#define INSTANTIATE(S, Exec)                                       \
  template void subtract(const Queue<S, Exec>&, const Update<S>&); \
  template void subtract_lower(const Queue<S, Exec>&, const Update<S>&, const Placement&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
