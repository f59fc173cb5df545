// BiCG in the bilinear form uᵀv: the shadow vectors are the conjugates of the textbook's, and are
// multiplied by Aᵀ. Where A = Aᵀ and r̃ starts as r, they equal the plain ones, and that is COCG.
//
//   z = M r, z̃ = Mᵀ r̃       ρ = r̃ᵀz           β = ρ / ρ_before
//   p = z + β p              p̃ = z̃ + β p̃       α = ρ / p̃ᵀAp
//   x += α p                 r −= α A p        r̃ −= α Aᵀp̃
#pragma once

#include "sparse/src/krylov/recurrence.hpp"

namespace lytikos {

/// For an operator that offers no fused directions.
template <class Scalar, class Exec>
class PlainDirections final : public QueuedDirections<Scalar, Exec> {
  using Number = Kokkos::complex<double>;
  using Pair = typename Directions<Scalar, Exec>::Pair;
  using Local = Vectors<Scalar, Exec>;

 public:
  PlainDirections(const System<Scalar, Exec>& system, int sides) : A_(system.A), sides_(sides) {
    for (int side = 0; side < sides; ++side) {
      p_[side] = system.make_vector(3 + side);
      product_[side] = system.make_vector(5 + side);
    }
  }

  void clear(const Exec& exec) override {
    for (int side = 0; side < sides_; ++side) Local::clear(exec, p_[side]);
  }

  Number renew(const Exec& exec, const Pair& z, Number beta) override {
    for (int side = 0; side < sides_; ++side) {
      Local::combine(exec, p_[side], {{1.0, z[side]}, {beta, p_[side]}});
    }
    A_.apply(exec, p_[0], product_[0]);
    if (sides_ == 2) A_.apply_transpose(exec, p_[1], product_[1]);
    return Local::products(exec, p_[sides_ - 1], product_[0]).dot;
  }

  std::function<Products()> queue_advance(const Exec& exec, Number length,
                                          const Array<Scalar, Exec>& x, Number alpha,
                                          const Pair& r) override {
    Local::combine(exec, x, {{1.0, x}, {length, p_[0]}});
    for (int side = 0; side < sides_; ++side) {
      Local::combine(exec, r[side], {{1.0, r[side]}, {-alpha, product_[side]}});
    }
    Local::queue_products(exec, r[1], r[0], sums_);
    return [this] { return as_products(sums_()); };
  }

 private:
  const Operator<Scalar, Exec>& A_;
  int sides_;
  Pair p_, product_;
  PinnedSums<6, Exec> sums_ = make_pinned_sums<6, Exec>();
};

template <class Scalar, class Exec>
class BiConjugateGradients final : public Recurrence {
  using Number = Kokkos::complex<double>;
  using Local = Vectors<Scalar, Exec>;

 public:
  BiConjugateGradients(const System<Scalar, Exec>& system, int sides)
      : system_(system), two_sided_(sides == 2), directions_(system.A.fused_directions(sides)) {
    if (!directions_) directions_ = std::make_unique<PlainDirections<Scalar, Exec>>(system, sides);
    z_ = r_ = {system.r, two_sided_ ? system.make_vector(2) : system.r};
    if (system.preconditioner) {
      z_[0] = system.make_vector(7);
      z_[1] = two_sided_ ? system.make_vector(6) : z_[0];
    }
  }

  void start() override {
    // r̃ = conj(r) and p = p̃ = 0
    if (two_sided_) Local::copy_conjugate(system_.exec, r_[0], r_[1]);
    directions_->clear(system_.exec);
    previous_rho_.reset();
    precondition_and_sum([own = Local::products(system_.exec, r_[1], r_[0])] { return own; });
  }

  std::optional<double> step() override {
    // At the start another method costs nothing, so half the digits are too many to lose.
    const double least = previous_rho_ ? unit_roundoff<Scalar> : std::sqrt(unit_roundoff<Scalar>);
    if (!is_sound(rho_, least)) return {};
    // β = ρ / ρ_before
    const Number beta = previous_rho_ ? rho_.dot / *previous_rho_ : Number();
    // p = z + β p and p̃ = z̃ + β p̃; α = ρ / p̃ᵀAp
    const Number curvature = system_.sum({directions_->renew(system_.exec, z_, beta)}).dot;
    const Number alpha = rho_.dot / curvature;
    if (curvature == Number() || !is_finite(scalar_cast<Scalar>(alpha))) return {};
    previous_rho_ = rho_.dot;
    // x += α p, r −= α A p and r̃ −= α Aᵀp̃; then z = M r, z̃ = Mᵀ r̃ and ρ = r̃ᵀz
    return precondition_and_sum(
        directions_->queue_advance(system_.exec, system_.scale * alpha, system_.x, alpha, r_));
  }

  /// Without a conjugate, ρ cancels over a wave that runs one way, and sees only what comes back to
  /// the source. Once little does, ρ sinks into rounding while the far field is still unsolved.
  bool is_blind() const override {
    return is_complex<Scalar> && previous_rho_ && !is_sound(rho_, 1e-7);
  }

 private:
  /// Turns this rank's products of r̃ and r, which may still be queued, into ρ = r̃ᵀz and returns
  /// ‖r‖₂, with one wait and one global sum.
  double precondition_and_sum(const std::function<Products()>& of_residuals) {
    Products own;
    if (const auto* M = system_.preconditioner) {
      M->apply(system_.exec, r_[0], z_[0]);
      if (two_sided_) M->apply_transpose(system_.exec, r_[1], z_[1]);
      own = Local::products(system_.exec, r_[1], z_[0]);
    } else {
      system_.exec.fence();
      own = of_residuals();
    }
    double squared_norm = of_residuals().right_squared;
    rho_ = system_.sum(own, &squared_norm);
    return std::sqrt(squared_norm);
  }

  const System<Scalar, Exec>& system_;
  bool two_sided_;
  std::unique_ptr<Directions<Scalar, Exec>> directions_;
  typename Directions<Scalar, Exec>::Pair r_, z_;
  Products rho_;
  std::optional<Number> previous_rho_;
};

}  // namespace lytikos
