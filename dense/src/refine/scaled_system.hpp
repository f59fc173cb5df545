#pragma once

#include <algorithm>
#include <optional>

#include <lytikos/dense/multiply.hpp>
#include <lytikos/dense/refined.hpp>

#include "dense/internal/copy.hpp"
#include "dense/src/factorization.hpp"
#include "dense/src/line_sums.hpp"
#include "dense/src/refine/columns.hpp"
#include "dense/src/refine/scaling.hpp"
#include "dense/src/refine/workspace.hpp"
#include "dense/src/solve/condition.hpp"

namespace lytikos {

/// S = R A C, and a factor of it in single or in working precision. All calls are collective.
template <class Scalar, class Exec>
class ScaledSystem {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  ScaledSystem(const Exec& exec, Factorization kind, const Matrix& a, Equilibration found,
               FactorOptions options)
      : a(a.view()),
        scales(std::move(found)),
        row_scales(by_local_rows(exec, scales.rows)),
        column_scales(by_local_rows(exec, scales.columns)),
        column_sizes(
            by_local_rows(exec, transformed(scales.columns, [](double c) { return 1 / c; }))),
        kind_(kind),
        options_(std::move(options)) {}

  void factor_narrow_copy(const Exec& exec) {
    FactorOptions options = options_;
    options.matrix_units = true;
    narrow_.emplace(factor_in<Single<Scalar>>(exec, {a.distribution(), Uninitialized{}}, options));
  }
  void factor_copy(const Exec& exec) {
    narrow_.reset();
    pool->clear();
    full_.emplace(factor_in<Scalar>(exec, {a.distribution(), Uninitialized{}}, options_));
  }
  /// After this there are no products.
  void factor_in_place(const Exec& exec) {
    full_.emplace(scales ? factor_in<Scalar>(exec, a.view(), options_)
                         : Factor<Scalar, Exec>::of(exec, kind_, a.view(), options_));
  }
  void adopt(Factor<Scalar, Exec>&& factor) { full_.emplace(std::move(factor)); }

  Factorization kind() const { return kind_; }
  const Factor<Scalar, Exec>& full_factor() const { return *full_; }

  bool is_narrow() const { return narrow_.has_value(); }
  /// It has none if memory ran out for the copy.
  bool has_factor() const { return narrow_ || full_; }
  template <class Visit>
  auto with_factor(const Visit& visit) const {
    return narrow_ ? visit(*narrow_) : visit(*full_);
  }

  /// ‖S‖₁.
  double norm() const {
    return with_factor([](const auto& factor) { return factor.norm(); });
  }

  std::vector<double> pivot_sizes(const Exec& exec) const {
    return transformed(with_factor([&](const auto& factor) { return factor.pivot_values(exec); }),
                       [](double value) { return std::fabs(value); });
  }
  /// Returns its column in A.
  Index smallest_pivot(const Exec& exec) const {
    const std::vector<double> sizes = pivot_sizes(exec);
    const Index place = std::min_element(sizes.begin(), sizes.end()) - sizes.begin();
    if (!traits_of(kind_).has_block_diagonal()) return place;
    return with_factor(
        [&](const auto& factor) { return place_before_swaps(factor.pivots(), place); });
  }

  /// y = alpha A x + beta y, or the same with |A|.
  void multiply(const Exec& exec, double alpha, const Matrix& x, double beta, Matrix& y,
                bool moduli = false) const {
    lytikos::multiply<Scalar>(exec, a, x, y,
                              {alpha, beta, structure(), Op::plain, options_.kernels, moduli});
  }
  Structure structure() const { return traits_of(kind_).structure; }

  /// b ≈ diag(left) op(S)⁻¹ diag(right) b.
  void solve(const Exec& exec, const LocalFactors& left, Op op, const LocalFactors& right,
             Matrix& b) const {
    scale_rows(exec, right, b.tile());
    if (full_) full_->solve(exec, b, op);
    else solve_narrow(exec, op, b);
    scale_rows(exec, left, b.tile());
  }

  /// Estimates ‖diag(left) op(S)⁻¹ diag(right)‖₁, or gives NaN.
  double inverse_norm(const Exec& exec, const LocalFactors& left, Op op,
                      const LocalFactors& right) const {
    Borrowed<Scalar, Exec> x(exec, *pool, a.distribution().with_columns(1));
    return estimate_norm<Scalar>(exec, x, 1, [&](Op product) {
      if (product == Op::plain) solve(exec, left, op, right, x);
      else solve(exec, right, op == Op::plain ? Op::adjoint : Op::plain, left, x);
    });
  }

  /// Whether the factor tells S⁻¹ to a digit or so. It is tried on the direction that the inverse
  /// stretches most, which is where a narrow factor goes wrong.
  bool resolves_inverse(const Exec& exec) const {
    if (full_) return true;
    const Distribution layout = a.distribution().with_columns(1);
    Borrowed<Scalar, Exec> x(exec, *pool, layout), error(exec, *pool, layout);
    x.fill(exec, IrregularEntries<Scalar>{});
    solve(exec, nullptr, Op::plain, nullptr, x);
    copy_scaled(exec, column_scales.get(), x.tile(), nullptr, error.tile());
    multiply(exec, 1, error, 0, error);
    solve(exec, nullptr, Op::plain, row_scales, error);
    add_scaled(exec, -1, x.tile(), 1, error.tile());
    return column_maxima<Scalar>(exec, error)[0] < column_maxima<Scalar>(exec, x)[0] / 4;
  }

  const Matrix a;
  const Equilibration scales;
  /// R, C and C⁻¹, as they apply to this rank's rows of a vector.
  const LocalFactors row_scales, column_scales, column_sizes;
  /// For vectors, which it keeps for the next solve.
  const std::shared_ptr<BufferPool> pool = BufferPool::make();

 private:
  LocalFactors by_local_rows(const Exec& exec, const std::vector<double>& all) const {
    return local_factors(exec, a.grid().all(), a.distribution().rows(), all);
  }

  /// Puts S in `storage`, and factors it. It leaves out the blocks that are not read.
  template <class Entry>
  Factor<Entry, Exec> factor_in(const Exec& exec, MatrixOn<Entry, Exec>&& storage,
                                const FactorOptions& options) const {
    const BlockCyclic &rows = a.distribution().rows(), &columns = a.distribution().columns();
    const LocalFactors right = local_factors(exec, a.grid().all(), columns, scales.columns);
    const Tile<Entry> to = storage.tile();
    for (Index left = 0; left < to.columns; left += columns.block) {
      const Range block = Range{0, to.columns}.piece(left, columns.block);
      const Range read{traits_of(kind_).reads_lower() ? rows.local(columns.global(left)) : 0,
                       to.rows};
      copy_scaled(exec, scales ? row_scales.get() + read.begin : nullptr, a.tile().at(read, block),
                  scales ? right.get() + left : nullptr, to.at(read, block));
    }
    exec.fence();
    return Factor<Entry, Exec>::of(exec, kind_, std::move(storage), options);
  }

  /// Each column's largest entry is brought near 1 on its way through single precision.
  void solve_narrow(const Exec& exec, Op op, Matrix& b) const {
    const ColumnAlgebra<Scalar, Exec> algebra(exec, b.distribution());
    Borrowed<Single<Scalar>, Exec> narrow(exec, *pool, b.distribution());
    const std::vector<Scalar> sizes = algebra.normalize(b, narrow.tile());
    narrow_->solve(exec, narrow, op);
    algebra.assign(sizes, narrow.tile(), b.tile());
  }

  Factorization kind_;
  FactorOptions options_;
  std::optional<Factor<Single<Scalar>, Exec>> narrow_;
  std::optional<Factor<Scalar, Exec>> full_;
};

}  // namespace lytikos
