#pragma once

#include <memory>

#include <lytikos/sparse/krylov.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

template <class Scalar, class Exec>
class Halos;
template <class Scalar, class Exec>
struct StencilMatrix;
template <class Scalar, class Exec>
struct CellStencil;
class Discretization;

/// Applies −∇·(∇ / ρ) − k² / ρ with k = 2π frequency / speed, on the medium's stencil and in scaled
/// unknowns. The time factor is exp(−iωt). It stores one number for each unknown, and with 27
/// points one more for each cell. `Wavefield` makes sources and reads fields. `Scalar` is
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
  /// `scheme`, `stencil` and `cells` are for the library's own use. `cells` is null for 7 points.
  const Discretization& scheme() const { return *scheme_; }
  const std::shared_ptr<const StencilMatrix<Scalar, Exec>>& stencil() const { return stencil_; }
  const CellStencil<Scalar, Exec>* cells() const;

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
