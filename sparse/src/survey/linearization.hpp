// The derivative of a ShotSolver's data by the speeds c on its grid.
//
// The data are u = R x with A x = b. The speeds are in the diagonal D of A = L − D, in the gains g
// of R, and in b. With γ = g′/g at each node,
//
//   δu = R (T δc + A⁻¹ S δc),   T = γ x,   S = D′ x + b′.
//
// A is symmetric, so for weights w, with ρ = Rᵀ w and λ = A⁻¹ ρ, Σ w δu = Σ (ρ T + λ S) δc.
#pragma once

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// Its calls concern the shots that the solver last solved for, and use up their solutions. All
/// are collective.
template <class Scalar, class Exec>
class Linearization {
 public:
  using Receivers = std::vector<std::vector<Index>>;

  Linearization(const Exec& exec, ShotSolver<Scalar, Exec>& solver);

  /// Sets δc, from values on the planes_read() of the operator's medium.
  void set_change(const Exec& exec, const WaveModel::Derivatives& change);
  /// Sets `data` to δu.
  std::vector<HelmholtzReport> apply(const Exec& exec, const Receivers& receivers,
                                     const KrylovOptions& options, SurveyData& data);

  /// Adds ρ T + λ S to a sum, which starts as zero.
  std::vector<HelmholtzReport> add_transpose(const Exec& exec, const Receivers& receivers,
                                             const SurveyData& weights,
                                             const KrylovOptions& options);
  /// That sum on those planes, where a face has gathered what its copies in the layer got.
  WaveModel::Derivatives sum(const Exec& exec) const;

 private:
  using Vector = Array<Scalar, Exec>;

  /// Turns the solver's x into T and its b into S, and makes room for the second solve.
  void differentiate(const Exec& exec);
  void fill_wave_term(const Exec& exec, const PlaneWave& wave, Scalar* term) const;
  Scalar* column(const Vector& storage, Index shot) const;
  /// Where a node of the grid has its speed among those of the planes that this rank reads.
  Index place_of(Index i, Index j, Index k) const;

  ShotSolver<Scalar, Exec>& solver_;
  const HelmholtzOperator<Scalar, Exec>& H_;
  Range planes_read_;
  /// γ and D′.
  Vector gain_derivative_, mass_derivative_;
  /// δc, or the sum.
  Vector model_;
  /// The right-hand sides and the solutions of the second solve.
  Vector sources_, fields_;
};

}  // namespace lytikos
