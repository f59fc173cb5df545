// What can be told of a factor in working precision without a given right-hand side. Collective.
#pragma once

#include "dense/src/refine/scaled_system.hpp"
#include "dense/src/solve/batches.hpp"

namespace lytikos {

/// The scales of a factor from elsewhere, if its parts fit each other and `a`, which may be null.
template <class Scalar, class Exec>
Equilibration checked_scales(const ScaledFactor<Scalar, Exec>& given,
                             const MatrixOn<Scalar, Exec>* a) {
  const auto& factors = given.factor.matrix();
  require_system(factors, factors);
  factors.grid().all().collectively([&] {
    const std::size_t count = given.scales ? factors.rows() : 0;
    require(given.scales.rows.size() == count && given.scales.columns.size() == count,
            "there must be a scale for each row and for each column, or else none");
    require(a == nullptr || a->distribution() == factors.distribution(),
            "the matrix must have the shape, the process grid and the blocking of its factor");
  });
  return given.scales;
}

/// The largest entry of U or D over ‖S‖₁, by which rounding in the factors exceeds that in S.
template <class Scalar, class Exec>
double growth_of(const Exec& exec, const ScaledSystem<Scalar, Exec>& system) {
  if (!traits_of(system.kind()).pivots || system.a.rows() == 0) return 1;
  if (traits_of(system.kind()).has_block_diagonal())
    return worst_of(system.pivot_sizes(exec)) / system.norm();
  return worst_of(upper_maxima<Scalar>(exec, system.full_factor().matrix())) / system.norm();
}

/// Whether an answer that is not refined may miss the limit that residuals are held to.
template <class Scalar, class Exec>
bool has_grown(const Exec& exec, const ScaledSystem<Scalar, Exec>& system) {
  return growth_of(exec, system) > 16 * larger<double>(system.a.rows(), 1);
}

/// Whether A has the norm that came with the factor, and a solve leaves no more than rounding.
template <class Scalar, class Exec>
bool factors_its_matrix(const Exec& exec, const ScaledSystem<Scalar, Exec>& system, double a_norm) {
  const double root = std::sqrt(static_cast<double>(system.a.rows()));
  // A norm is summed in double precision, and the entries may differ in their last bit.
  const double found = norm<Scalar>(exec, system.a, one_norm_for(system.kind()));
  const double slack = 4 * (unit_roundoff<Scalar> + root * unit_roundoff<double>)*a_norm;
  if (found != a_norm && !(std::fabs(found - a_norm) <= slack)) return false;
  const Distribution layout = system.a.distribution().with_columns(1);
  Borrowed<Scalar, Exec> x(exec, *system.pool, layout), b(exec, *system.pool, layout);
  const auto apply_s = [&] {
    scale_rows(exec, system.column_scales, x.tile());
    system.multiply(exec, 1, x, 0, x);
    scale_rows(exec, system.row_scales, x.tile());
  };
  x.fill(exec, IrregularEntries<Scalar>{});
  apply_s();
  copy_tile(exec, x.tile(), b.tile());
  system.solve(exec, nullptr, Op::plain, nullptr, x);
  const double size = system.norm() * larger(column_maxima<Scalar>(exec, x)[0], 1.0);
  apply_s();
  add_scaled(exec, -1, b.tile(), 1, x.tile());
  const double limit =
      16 * root * unit_roundoff<Scalar> * larger(growth_of(exec, system), 1.0) * size;
  return !(column_maxima<Scalar>(exec, x)[0] > limit);  // an overflow is for the solve to tell
}

/// Near the one that the inverse of the scaled system stretches most.
template <class Scalar, class Exec>
MatrixOn<Scalar, Exec> worst_right_hand_side(const Exec& exec,
                                             const ScaledSystem<Scalar, Exec>& system) {
  MatrixOn<Scalar, Exec> b(system.a.distribution().with_columns(1), Uninitialized{});
  b.fill(exec, IrregularEntries<Scalar>{});
  system.solve(exec, nullptr, Op::adjoint, nullptr, b);
  add_scaled(exec, 1 / column_maxima<Scalar>(exec, b)[0], b.tile(), 0, b.tile());
  if (!system.scales) return b;
  // b is R⁻¹ times this and x about C times, so a common factor keeps both from overflow.
  const auto root_of_middle = [](const std::vector<double>& scales) {
    const auto [least, most] = std::minmax_element(scales.begin(), scales.end());
    return std::pow(*least, 0.25) * std::pow(*most, 0.25);
  };
  const double common = root_of_middle(system.scales.rows) / root_of_middle(system.scales.columns);
  rescale<Scalar>(exec, transformed(system.scales.rows, [&](double r) { return common / r; }), b);
  return b;
}

}  // namespace lytikos
