// The leaf of a triangular solve for one column on a CPU, where no other systems fill the vectors.
#pragma once

#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// x = op(T)⁻¹ x, down four columns of T at a time, so that x is loaded once for all of them.
template <class Scalar, Op op>
class ColumnSubstitution {
 public:
  ColumnSubstitution(Triangle triangle, Tile<Scalar> t, Scalar* x)
      : triangle_(triangle), t_(t), x_(x) {}

  void run() const {
    const bool lower = is_lower(triangle_), forward = acts_as_lower(triangle_, op);
    const Index n = t_.rows, groups = divide_up(n, width);
    // The one group that may be narrower has no entries beside it.
    const Index start = lower ? 0 : n - groups * width;
    for (Index g = 0; g < groups; ++g) {
      const Index first = start + (forward ? g : groups - 1 - g) * width;
      const Range group{larger<Index>(first, 0), smaller(first + width, n)};
      const Range beside = lower ? Range{group.end, n} : Range{0, group.begin};
      if (op != Op::plain && !beside.empty()) pull(beside, first);
      solve(group, forward);
      if (op == Op::plain && !beside.empty()) push(first, beside);
    }
  }

 private:
  static constexpr int width = 4, lanes = 32 / sizeof(Scalar);

  static Scalar as_used(const Scalar& entry) {
    return op == Op::adjoint ? conjugate(entry) : entry;
  }

  void solve(Range group, bool forward) const {
    const auto at = [&](Index step) { return forward ? group.begin + step : group.end - 1 - step; };
    for (Index step = 0; step < group.size(); ++step) {
      const Index i = at(step);
      Scalar sum = x_[i];
      for (Index before = 0; before < step; ++before) {
        const Index j = at(before);
        sum -= as_used(op == Op::plain ? t_(i, j) : t_(j, i)) * x_[j];
      }
      x_[i] = has_unit_diagonal(triangle_) ? sum : Divisor<Scalar>(as_used(t_(i, i))).divide(sum);
    }
  }

  /// Takes the unknowns from `first` on out of the equations `rows`.
  void push(Index first, Range rows) const {
    Scalar* const x = x_;
    const Scalar *a = &t_(0, first), *b = a + t_.stride, *c = b + t_.stride, *d = c + t_.stride;
    const Scalar p = x[first], q = x[first + 1], r = x[first + 2], s = x[first + 3];
    LYTIKOS_INDEPENDENT
    for (Index i = rows.begin; i < rows.end; ++i)
      x[i] = x[i] - a[i] * p - b[i] * q - c[i] * r - d[i] * s;
  }

  /// Takes the unknowns `rows` out of the equations from `first` on.
  void pull(Range rows, Index first) const {
    Scalar sums[width][lanes] = {};
    Index i = rows.begin;
    for (; i + lanes <= rows.end; i += lanes) {
      for (int k = 0; k < width; ++k) {
        for (int lane = 0; lane < lanes; ++lane)
          sums[k][lane] += as_used(t_(i + lane, first + k)) * x_[i + lane];
      }
    }
    for (int k = 0; k < width; ++k) {
      Scalar sum = 0;
      for (int lane = 0; lane < lanes; ++lane) sum += sums[k][lane];
      for (Index last = i; last < rows.end; ++last) sum += as_used(t_(last, first + k)) * x_[last];
      x_[first + k] -= sum;
    }
  }

  Triangle triangle_;
  Tile<Scalar> t_;
  Scalar* x_;
};

constexpr Index column_substitution_order = 128;

template <class Scalar>
void substitute_column(Triangle triangle, Op op, Tile<Scalar> t, Scalar* x) {
  if (op == Op::plain) ColumnSubstitution<Scalar, Op::plain>(triangle, t, x).run();
  else if (op == Op::transpose) ColumnSubstitution<Scalar, Op::transpose>(triangle, t, x).run();
  else ColumnSubstitution<Scalar, Op::adjoint>(triangle, t, x).run();
}

}  // namespace lytikos
