#pragma once

#include <memory>

#include <lytikos/sparse/krylov.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

template <class Scalar, class Exec>
class Halos;
template <class Scalar, class Exec>
struct StencilMatrix;
class Discretization;

/// Applies −∇² − k² with k = 2π frequency / speed, on the medium's stencil and times the square of
/// the finest spacing. With a density, ρ ∇·(∇ / ρ) replaces ∇². The time factor is exp(−iωt). Only
/// the main diagonal is stored. `Wavefield` makes sources and reads fields. `Scalar` is
/// `Kokkos::complex` of `float` or `double`.
template <class Scalar, class Exec = DefaultExecution>
class HelmholtzOperator final : public DistributedOperator<Scalar, Exec> {
 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Builds the operator collectively. `slabs` must divide `medium.grid()`. Throws
  /// `InvalidArgument` for an invalid medium or frequency, or below 2 points per wavelength.
  HelmholtzOperator(const Exec& exec, const Slabs& slabs, Medium medium, double frequency);

  const Slabs& slabs() const;
  const Medium& medium() const { return medium_; }
  double frequency() const { return frequency_; }
  const VelocityStatistics& speeds() const { return speeds_; }
  /// `scheme` and `stencil` are for the library's own use.
  const Discretization& scheme() const { return *scheme_; }
  const std::shared_ptr<const StencilMatrix<Scalar, Exec>>& stencil() const { return stencil_; }

  /// Returns this rank's part of a vector of zeros. The call is collective.
  Vector make_vector(const Exec& exec) const;
  /// Returns this rank's part of the main diagonal. The call is collective.
  Vector diagonal(const Exec& exec) const;

  const Communicator& comm() const override { return slabs().comm(); }
  Index local_size() const override { return slabs().local_size(); }
  bool is_symmetric() const override { return true; }
  bool is_judged_by_residual() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_block(const Exec& exec, const ConstVector& x, const Vector& y,
                   Index columns) const override;
  std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int sides) const override;

 private:
  Medium medium_;
  double frequency_;
  VelocityStatistics speeds_{};
  std::shared_ptr<const Discretization> scheme_;
  std::shared_ptr<const StencilMatrix<Scalar, Exec>> stencil_;
  mutable std::shared_ptr<const Halos<Scalar, Exec>> block_halos_;
  mutable Index block_columns_ = 0;
};

}  // namespace lytikos
