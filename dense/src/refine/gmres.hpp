#pragma once

#include <deque>

#include "dense/src/refine/least_squares.hpp"
#include "dense/src/refine/scaled_system.hpp"

namespace lytikos {

/// Adds to each column of x the correction z that flexible GMRES finds for R A z = r, and returns
/// its steps. It must be flexible, since the rounding of a narrow solve is not linear.
template <class Scalar, class Exec>
int correct_by_gmres(const Exec& exec, const ScaledSystem<Scalar, Exec>& system,
                     const MatrixOn<Scalar, Exec>& r, double reduction, MatrixOn<Scalar, Exec>& x) {
  using Numbers = std::vector<Scalar>;
  // With more steps the basis would rival a large matrix in size, and a wide factor be quicker.
  const Index most_steps =
      std::clamp<Index>(std::max<Index>(x.rows(), 1024) / (4 * x.columns()), 4, 50);
  const ColumnAlgebra<Scalar, Exec> algebra(exec, x.distribution());
  std::deque<Borrowed<Scalar, Exec>> basis, directions;
  const auto extend = [&](auto& vectors) -> MatrixOn<Scalar, Exec>& {
    return vectors.emplace_back(exec, *system.pool, x.distribution());
  };

  // v₀ = r / ‖r‖₂
  const Numbers sizes = algebra.normalize(r, extend(basis).tile());
  const Numbers lengths = algebra.make_unit(basis[0]);
  std::vector<HessenbergLeastSquares<Double<Scalar>>> problems;
  for (const Scalar& length : lengths) problems.emplace_back(real_part(length));

  for (bool done = false; !done && static_cast<Index>(directions.size()) < most_steps;) {
    // zₖ ≈ C S⁻¹ vₖ, and w = R A zₖ
    const std::size_t k = directions.size();
    auto &z = extend(directions), &w = extend(basis);
    copy_tile(exec, basis[k].tile(), z.tile());
    system.solve(exec, system.column_scales, Op::plain, nullptr, z);
    system.multiply(exec, 1, z, 0, w);
    scale_rows(exec, system.row_scales, w.tile());

    // hᵢₖ = vᵢᴴ w and w −= hᵢₖ vᵢ, for i ≤ k; then vₖ₊₁ = w / ‖w‖₂
    std::vector<Numbers> h;
    for (std::size_t i = 0; i <= k; ++i) {
      h.push_back(algebra.dots(basis[i], w));
      algebra.add(transformed(h.back(), std::negate<Scalar>()), basis[i], w);
    }
    h.push_back(algebra.make_unit(w));

    bool unfinished = false;
    for (std::size_t j = 0; j < problems.size(); ++j) {
      problems[j].add_column(
          transformed(h, [j](const Numbers& row) { return scalar_cast<Double<Scalar>>(row[j]); }));
      unfinished = unfinished || problems[j].residual() > reduction * real_part(lengths[j]);
    }
    done = !x.grid().all().any(unfinished);
  }

  // x += Z y, where y minimizes ‖‖r‖₂ e₁ − H y‖₂
  std::vector<Numbers> weights(directions.size(), Numbers(problems.size()));
  for (std::size_t j = 0; j < problems.size(); ++j) {
    const auto y = problems[j].solution();
    for (std::size_t k = 0; k < y.size(); ++k) weights[k][j] = scalar_cast<Scalar>(y[k]) * sizes[j];
  }
  for (std::size_t k = 0; k < weights.size(); ++k) algebra.add(weights[k], directions[k], x);
  return static_cast<int>(directions.size());
}

}  // namespace lytikos
