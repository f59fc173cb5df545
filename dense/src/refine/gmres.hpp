#pragma once

#include <deque>

#include "core/internal/flexible_gmres.hpp"
#include "dense/src/refine/scaled_system.hpp"

namespace lytikos {

/// GMRES's vectors for R A z = r, with a system in each column.
template <class Scalar, class Exec>
class CorrectionBasis {
  using Columns = MatrixOn<Scalar, Exec>;

 public:
  using Numbers = std::vector<Scalar>;

  /// v₀ is r with a largest entry near 1, and not yet a unit vector.
  CorrectionBasis(const Exec& exec, const ScaledSystem<Scalar, Exec>& system, const Columns& r,
                  Columns& x)
      : exec_(exec), system_(system), x_(x), algebra_(exec, x.distribution()) {
    sizes_ = algebra_.normalize(r, append_to(v_).tile());
  }

  /// zₖ ≈ C S⁻¹ vₖ, and vₖ₊₁ = R A zₖ
  void extend(int k) {
    Columns &z = append_to(z_), &next = append_to(v_);
    copy_tile(exec_, v_[k].tile(), z.tile());
    system_.solve(exec_, system_.column_scales, Op::plain, nullptr, z);
    system_.multiply(exec_, 1, z, 0, next);
    scale_rows(exec_, system_.row_scales, next.tile());
  }

  /// By modified Gram-Schmidt, whose waits are short beside a solve with the factor.
  std::vector<Numbers> orthonormalize(int k) {
    std::vector<Numbers> h;
    h.reserve(k + 1);
    for (int i = 0; i < k; ++i) {
      h.push_back(algebra_.dots(v_[i], v_[k]));
      algebra_.add(transformed(h.back(), std::negate<Scalar>()), v_[i], v_[k]);
    }
    h.push_back(make_unit(k));
    return h;
  }

  Numbers make_unit(int k) { return algebra_.make_unit(v_[k]); }

  void add_direction(Numbers y, int k) {
    for (std::size_t j = 0; j < y.size(); ++j) y[j] *= sizes_[j];
    algebra_.add(y, z_[k], x_);
  }

 private:
  Columns& append_to(std::deque<Borrowed<Scalar, Exec>>& vectors) {
    return vectors.emplace_back(exec_, *system_.pool, x_.distribution());
  }

  const Exec& exec_;
  const ScaledSystem<Scalar, Exec>& system_;
  Columns& x_;
  ColumnAlgebra<Scalar, Exec> algebra_;
  std::deque<Borrowed<Scalar, Exec>> v_, z_;
  Numbers sizes_;
};

/// Adds to each column of x the correction z that flexible GMRES finds for R A z = r, and returns
/// its steps. It must be flexible, since the rounding of a narrow solve is not linear.
template <class Scalar, class Exec>
int correct_by_gmres(const Exec& exec, const ScaledSystem<Scalar, Exec>& system,
                     const MatrixOn<Scalar, Exec>& r, double reduction, MatrixOn<Scalar, Exec>& x) {
  // With more steps the basis would rival a large matrix in size, and a wide factor be quicker.
  const Index most_steps =
      std::clamp<Index>(std::max<Index>(x.rows(), 1024) / (4 * x.columns()), 4, 50);
  CorrectionBasis<Scalar, Exec> basis(exec, system, r, x);
  const std::vector<Scalar> lengths = basis.make_unit(0);
  FlexibleGmres gmres(basis, lengths);
  for (bool unfinished = true; unfinished && gmres.steps() < most_steps;) {
    gmres.step();
    bool own = false;
    for (std::size_t j = 0; j < lengths.size(); ++j) {
      own = own || gmres.residual(j) > reduction * real_part(lengths[j]);
    }
    unfinished = x.grid().all().any(own);
  }
  gmres.finish();
  return gmres.steps();
}

}  // namespace lytikos
