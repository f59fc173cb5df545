#include "dense/internal/update.hpp"

#include <algorithm>

#include "dense/internal/copy.hpp"

namespace lytikos {
namespace {

/// c = alpha left right + beta c.
template <class Scalar, class Exec>
void multiply_into(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update,
                   Real<Scalar> beta, Tile<Scalar> c) {
  queue.gemm(update.left.op, update.right.op, update.alpha, update.left.tile, update.right.tile,
             beta, c, update.shortcuts);
}

/// Whether a piece is c -= a aᴴ, which is worth a HERK. That takes no shortcuts, so with those
/// only small pieces are.
template <class Scalar>
bool suits_herk(const Update<Scalar>& piece, const Placement& at) {
  const bool is_diagonal_block =
      piece.is_gram && piece.c.columns <= at.columns.block &&
      at.rows.global(at.top) == at.columns.global(at.left) &&
      at.rows.global(at.top + piece.c.rows - 1) == at.columns.global(at.left + piece.c.columns - 1);
  const bool has_one_factor =
      piece.right.op == Op::adjoint && piece.left.tile.data == piece.right.tile.data;
  const bool shortcut = piece.shortcuts.matrix_units || piece.shortcuts.gemm3m;
  return piece.left.op == Op::plain && (has_one_factor || is_diagonal_block) &&
         piece.alpha == Scalar(-1) && piece.c.rows == piece.c.columns &&
         (!shortcut || piece.c.rows <= 1024);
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
void scale_lower(const Exec& exec, std::enable_if_t<true, Scalar> beta, Tile<Scalar> tile,
                 Placement placement) {
  for_each_entry(
      "lytikos::scale_lower", exec, tile.rows, tile.columns, KOKKOS_LAMBDA(Index i, Index j) {
        if (i >= placement.first_lower_row(j))
          tile(i, j) = beta == Scalar(0) ? Scalar(0) : beta * tile(i, j);
      });
}

template <class Scalar, class Exec>
void copy_lower(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to, Placement placement) {
  if (to.empty()) return;
  const Range below{std::clamp<Index>(placement.first_lower_row(to.columns - 1), 0, to.rows),
                    to.rows};
  for_each_entry(
      "lytikos::copy_lower", exec, below.begin, to.columns, KOKKOS_LAMBDA(Index i, Index j) {
        if (i >= placement.first_lower_row(j)) to(i, j) = from(i, j);
      });
  copy_tile(exec, from.rows_in(below), to.rows_in(below));
}

template <class Scalar, class Exec>
void make_diagonal_real(const Exec& exec, Tile<Scalar> tile, Placement placement) {
  for_each_index(
      "lytikos::real_diagonal", exec, is_complex<Scalar> ? tile.columns : 0,
      KOKKOS_LAMBDA(Index j) {
        const Index i = placement.first_lower_row(j);
        if (i < placement.first_row_below(j)) tile(i, j) = real_part(tile(i, j));
      });
}

template <class Scalar, class Exec>
void update_all(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update) {
  multiply_into(queue, update, 1, update.c);
}

// What lies wholly below the diagonal is one product. The staircase above it is one HERK,
// or else is halved until a piece fits the scratch, where it is formed whole and from where its
// lower part is taken.
template <class Scalar, class Exec>
void update_lower(const Queue<Scalar, Exec>& queue, const Update<Scalar>& update,
                  const Placement& placement) {
  if (update.c.empty()) return;
  const Index height = update.c.rows, width = update.c.columns;
  const Range stairs{std::clamp<Index>(placement.first_lower_row(0), 0, height),
                     std::clamp<Index>(placement.first_row_below(width - 1), 0, height)};
  update_all(queue, update.at({stairs.end, height}, {0, width}));
  if (stairs.empty()) return;
  const Update<Scalar> piece = update.at(stairs, {0, width});
  const auto placed_from = [&](Index column) {
    return Placement{placement.rows, placement.columns, placement.top + stairs.begin,
                     placement.left + column};
  };
  if (queue.is_vendors() && suits_herk(piece, placed_from(0)))
    return queue.herk(piece.left.tile, piece.c);
  if (stairs.size() * width <= lower_scratch_size<Exec>) {
    const auto product = Tile<Scalar>::contiguous(queue.scratch(), stairs.size(), width);
    multiply_into(queue, piece, 0, product);
    return add_lower(queue.exec(), product, piece.c, placed_from(0));
  }
  const Index block = placement.columns.block;
  const Index half = half_in_leaves(width, width > block ? block : width > 32 ? 32 : 1);
  update_lower(queue, update.at(stairs, {0, half}), placed_from(0));
  update_lower(queue, update.at(stairs, {half, width}), placed_from(half));
}

#define INSTANTIATE(S, Exec)                                          \
  template void scale_lower<S>(const Exec&, S, Tile<S>, Placement);   \
  template void copy_lower(const Exec&, Tile<S>, Tile<S>, Placement); \
  template void make_diagonal_real(const Exec&, Tile<S>, Placement);  \
  template void update_all(const Queue<S, Exec>&, const Update<S>&);  \
  template void update_lower(const Queue<S, Exec>&, const Update<S>&, const Placement&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
