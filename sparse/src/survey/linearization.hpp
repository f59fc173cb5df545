// The derivative of a ShotSolver's data by the speeds c on its grid.
//
// The data are u = R x with A x = b, and the speeds are in all three. So
//
//   δu = δR x + R A⁻¹ (δb − δA x).
//
// A is symmetric, so for weights w, with λ = A⁻¹ Rᵀ w, Σ w δu = wᵀ δR x + λᵀ (δb − δA x).
#pragma once

#include <lytikos/sparse/survey.hpp>

#include "sparse/src/waves/detector.hpp"
#include "sparse/src/waves/sensitivity.hpp"

namespace lytikos {

/// Its calls concern the shots that the solver last solved for, and use up their solutions. All
/// are collective.
template <class Scalar, class Exec>
class Linearization {
 public:
  using Receivers = std::vector<std::vector<Index>>;

  Linearization(const Exec& exec, ShotSolver<Scalar, Exec>& solver);

  /// Sets δc, from values on the planes_read() of the operator's medium.
  void set_change(const Exec& exec, const WaveModel::Derivatives& change) {
    sensitivity_->set_change(exec, change);
  }
  /// Sets `data` to δu.
  std::vector<HelmholtzReport> apply(const Exec& exec, const Receivers& receivers,
                                     const KrylovOptions& options, SurveyData& data);

  /// Adds the derivatives of Σ w u to a sum, which starts as zero.
  std::vector<HelmholtzReport> add_transpose(const Exec& exec, const Receivers& receivers,
                                             const SurveyData& weights,
                                             const KrylovOptions& options);
  /// That sum on those planes, where a face has gathered what its copies in the layer got.
  WaveModel::Derivatives sum(const Exec& exec) const { return sensitivity_->sum(exec); }

  /// Adds the squared moduli of the total fields to another sum. It leaves the solutions alone.
  void add_intensities(const Exec& exec);
  /// That sum on the solver's `planes()` of the model, up to a constant factor.
  std::vector<double> intensity(const Exec& exec) const;

 private:
  /// Makes room for the second solve.
  void reserve();
  Scalar* column(const Array<Scalar, Exec>& storage, Index shot) const;
  ShotVectors<Scalar> vectors_of(Index shot, const Receivers& receivers) const;
  Channels channels_of(Index shot, const Receivers& receivers) const;
  std::vector<HelmholtzReport> solve(const Exec& exec, const KrylovOptions& options);

  ShotSolver<Scalar, Exec>& solver_;
  std::unique_ptr<Sensitivity<Scalar, Exec>> sensitivity_;
  /// The right-hand sides and the solutions of the second solve.
  Array<Scalar, Exec> sources_, fields_;
  Array<double, Exec> intensity_;
};

}  // namespace lytikos
