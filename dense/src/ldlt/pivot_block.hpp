// L D Lᵀ of a small matrix on the host, with the complete pivoting of Bunch and Parlett. The pivots
// come roughly in order of size, so those that serve the rows below the block come first.
#pragma once

#include <algorithm>
#include <numeric>

#include "dense/src/ldlt/block_diagonal.hpp"

namespace lytikos {

template <class Scalar>
class PivotBlock {
 public:
  /// Overwrites the lower triangle of `a`, which must be finite, with L.
  PivotBlock(Tile<Scalar> a, Mirror mirror)
      : D{mirror, std::vector<Scalar>(a.rows), std::vector<Scalar>(a.rows)},
        order(a.rows),
        a_(a),
        unscaled_(2 * a.rows) {
    std::iota(order.begin(), order.end(), 0);
    for (Index j = 0; j < a.rows; ++j) search(j);
    for (Index j = 0; j < a.rows && largest_.size > 0;) j += eliminate(j, choose_pivot(j));
  }

  BlockDiagonal<Scalar> D;
  /// Row j of L stands for row order[j] of the matrix.
  std::vector<Index> order;

 private:
  /// Takes the lower part of a column into account for largest_.
  void search(Index j) {
    if (D.mirror.conjugates) a_(j, j) = real_part(a_(j, j));
    const Scalar* const column = &a_(0, j);
    const Real<Scalar> known = largest_.size;
    int exceeding = 0;  // a count vectorizes, and a maximum does not
    for (Index i = j; i < a_.rows; ++i) exceeding += abs1(column[i]) > known;
    for (Index i = j; exceeding > 0 && i < a_.rows; ++i) {
      if (abs1(column[i]) > largest_.size) largest_ = {abs1(column[i]), i, j};
    }
  }

  /// Moves a pivot to row j, and returns its order.
  int choose_pivot(Index j) {
    constexpr double alpha = 0.6404;  // (1 + √17) / 8, which gives the least bound on growth
    Index best = j;
    for (Index i = j; i < a_.rows; ++i) best = abs1(a_(i, i)) > abs1(a_(best, best)) ? i : best;
    const bool is_single_entry = abs1(a_(best, best)) >= alpha * largest_.size;
    swap(j, is_single_entry ? best : largest_.column);
    if (!is_single_entry) swap(j + 1, largest_.row);
    return is_single_entry ? 1 : 2;
  }

  /// Swaps two rows and the same two columns. `first` is not after `second`.
  void swap(Index first, Index second) {
    if (first == second) return;
    std::swap(order[first], order[second]);
    std::swap(a_(first, first), a_(second, second));
    for (Index j = 0; j < first; ++j) std::swap(a_(first, j), a_(second, j));
    for (Index j = first + 1; j < second; ++j)
      a_(j, first) = D.mirror(std::exchange(a_(second, j), D.mirror(a_(j, first))));
    a_(second, first) = D.mirror(a_(second, first));
    for (Index i = second + 1; i < a_.rows; ++i) std::swap(a_(i, first), a_(i, second));
  }

  int eliminate(Index j, int width) {
    const Index n = a_.rows, next = j + width;
    const auto y = Tile<Scalar>::contiguous(unscaled_.data(), n, width);
    for (int c = 0; c < width; ++c) {
      D.diagonal[j + c] = a_(j + c, j + c);
      std::copy(&a_(0, j + c) + next, &a_(0, j + c) + n, &y(0, c) + next);
    }
    if (width == 2) D.above[j] = D.mirror(std::exchange(a_(j + 1, j), Scalar()));
    for (int c = 0; c < width; ++c) {
      const InverseLine<Scalar> inverse = D.inverse_column(j + c);
      for (Index i = next; i < n; ++i) a_(i, j + c) = inverse(y(i, c), y(i, c + inverse.partner));
    }
    largest_ = {};
    for (Index column = next; column < n; ++column) {
      Scalar* const to = &a_(0, column);
      for (int c = 0; c < width; ++c) {
        const Scalar *const l = &a_(0, j + c), factor = D.mirror(y(column, c));
        for (Index i = column; i < n; ++i) to[i] -= l[i] * factor;
      }
      search(column);
    }
    return width;
  }

  Tile<Scalar> a_;
  std::vector<Scalar> unscaled_;
  /// The largest entry that is left.
  struct {
    Real<Scalar> size = 0;
    Index row = 0, column = 0;
  } largest_;
};

}  // namespace lytikos
