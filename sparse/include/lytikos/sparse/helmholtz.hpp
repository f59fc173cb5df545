#pragma once

#include <memory>

#include <lytikos/sparse/krylov.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

template <class Scalar, class Exec>
struct Stencil;
template <class Scalar, class Exec>
struct WideStencil;
class Discretization;
template <class Scalar, class Exec>
class Multigrid;
template <class Scalar, class Exec>
class Wavefield;
template <class Scalar, class Exec>
class StackedHelmholtz;
template <class Scalar>
struct Field;

/// −∇² − k² with k = 2π frequency / speed, on the medium's stencil and times the square of the
/// finest spacing. With a density, ρ ∇·(∇ / ρ) stands for ∇². The time factor is exp(−iωt). Only
/// the main diagonal is stored. Sources and fields are in wavefield.hpp. Scalar is Kokkos::complex
/// of float or double.
template <class Scalar, class Exec = DefaultExecution>
class HelmholtzOperator final : public DistributedOperator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// `slabs` divide medium.grid(). It refuses fewer than 2 points per wavelength. Collective.
  HelmholtzOperator(const Exec& exec, const Slabs& slabs, Medium medium, double frequency);

  const Slabs& slabs() const;
  const Medium& medium() const { return medium_; }
  double frequency() const { return frequency_; }
  const SpeedSurvey& speeds() const { return speeds_; }
  /// For the library's own use.
  const Discretization& scheme() const { return *scheme_; }

  /// This rank's part of a vector of zeros. Collective.
  Vector make_vector(const Exec& exec) const;
  /// The same of the main diagonal.
  Vector diagonal(const Exec& exec) const;

  const Communicator& comm() const override { return slabs().comm(); }
  Index local_size() const override { return slabs().local_size(); }
  bool is_symmetric() const override { return true; }
  bool is_judged_by_residual() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    apply(exec, x, y);
  }
  std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int sides) const override;

 private:
  friend class Multigrid<Scalar, Exec>;
  friend class Wavefield<Scalar, Exec>;
  friend class StackedHelmholtz<Scalar, Exec>;

  /// On some of this rank's planes, for an x whose halos have come.
  void apply_on(const Exec& exec, Range planes, const Field<Scalar>& x, Scalar* y) const;

  Medium medium_;
  double frequency_;
  SpeedSurvey speeds_{};
  std::shared_ptr<const Discretization> scheme_;
  /// One of them is in use.
  std::shared_ptr<const Stencil<Scalar, Exec>> stencil_;
  std::shared_ptr<const WideStencil<Scalar, Exec>> wide_;
};

}  // namespace lytikos
