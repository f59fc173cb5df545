#include "dense/internal/queue.hpp"
#include "dense/src/kernels/column_substitution.hpp"
#include "dense/src/kernels/substitution.hpp"

namespace lytikos {
namespace {

template <class Scalar>
Substitution<Scalar> as_substitution(Side side, Triangle triangle, Op op, bool forward,
                                     Tile<Scalar> t, Tile<Scalar> b) {
  // X op(T) = B is op(T)ᵀ Xᵀ = Bᵀ, and a backward substitution is a forward one from the far end.
  const bool left = side == Side::left, transposed = left != (op == Op::plain);
  const Index start = forward ? 0 : t.rows - 1, sign = forward ? 1 : -1;
  const Index next_unknown = left ? 1 : b.stride;
  return {&t(start, start),
          sign * (transposed ? t.stride : 1),
          sign * (transposed ? 1 : t.stride),
          op == Op::adjoint,
          has_unit_diagonal(triangle),
          static_cast<int>(t.rows),
          b.data + start * next_unknown,
          sign * next_unknown,
          left ? b.stride : 1,
          left ? b.columns : b.rows};
}

}  // namespace

template <class Scalar, class Exec>
void portable_trsm(const Queue<Scalar, Exec>& queue, Side side, Triangle triangle, Op op,
                   Tile<Scalar> t, Tile<Scalar> b) {
  const bool left = side == Side::left, forward = left == acts_as_lower(triangle, op);
  if (left && b.columns <= 2 && t.rows <= column_substitution_order && !has_device_shape<Exec>()) {
    for (Index j = 0; j < b.columns; ++j) substitute_column(triangle, op, t, &b(0, j));
    return;
  }
  if (t.rows <= substitution_order) {
    return substitute(queue.exec(), as_substitution(side, triangle, op, forward, t, b));
  }
  const Range low{0, half_in_leaves(t.rows, substitution_order)}, high{low.end, t.rows};
  const Range first = forward ? low : high, second = forward ? high : low;
  const Tile<Scalar> coupling = is_lower(triangle) ? t.at(high, low) : t.at(low, high);
  const auto part = [&](Range range) { return left ? b.rows_in(range) : b.columns_in(range); };

  portable_trsm(queue, side, triangle, op, t.at(first, first), part(first));
  if (left) queue.gemm(op, Op::plain, -1, coupling, part(first), 1, part(second));
  else queue.gemm(Op::plain, op, -1, part(first), coupling, 1, part(second));
  portable_trsm(queue, side, triangle, op, t.at(second, second), part(second));
}

#define INSTANTIATE(S, Exec) \
  template void portable_trsm(const Queue<S, Exec>&, Side, Triangle, Op, Tile<S>, Tile<S>);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
