// BiCGSTAB, preconditioned from the right so that r stays the residual of Ax = b.
#pragma once

#include "sparse/src/krylov/recurrence.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class StabilizedBiConjugateGradients final : public Recurrence {
  using Number = Kokkos::complex<double>;
  using Vector = Array<Scalar, Exec>;
  using Local = Vectors<Scalar, Exec>;

 public:
  StabilizedBiConjugateGradients(const System<Scalar, Exec>& system, bool random_shadow)
      : system_(system),
        random_shadow_(random_shadow),
        shadow_(system.make_vector(2)),
        p_(system.make_vector(3)),
        v_(system.make_vector(4)),
        t_(system.make_vector(5)),
        preconditioned_(system.preconditioner ? system.make_vector(7) : Vector()) {}

  void start() override {
    // r̃ = conj(r) or random, p = r and ρ = r̃ᵀr
    if (random_shadow_) system_.randomize(shadow_, starts_++);
    else Local::copy_conjugate(system_.exec, system_.r, shadow_);
    Local::combine(system_.exec, p_, {{1.0, system_.r}});
    rho_ = system_.sum(Local::products(system_.exec, shadow_, system_.r)).dot;
  }

  std::optional<double> step() override {
    const Exec& exec = system_.exec;
    const Vector& r = system_.r;

    // v = A M p and α = ρ / r̃ᵀv; x += α M p and r −= α v
    const Vector& direction = multiply(p_, v_);
    const Products sigma = system_.sum(Local::products(exec, shadow_, v_));
    // Both ρ and σ shrink with the product of all ω, far below roundoff, and their ratio survives.
    if (!is_sound(sigma, unit_roundoff<double>) || rho_ == Number()) return {};
    const Number alpha = rho_ / sigma.dot;
    move(alpha, direction, v_);

    // t = A M r and ω = tᴴr / tᴴt; x += ω M r and r −= ω t
    const Vector& descent = multiply(r, t_);
    const Number omega = damping(system_.sum(Local::hermitian_products(exec, t_, r)));
    move(omega, descent, t_);

    // ρ = r̃ᵀr and β = (ρ / ρ_before) (α / ω); p = r + β (p − ω v)
    const Products next = system_.sum(Local::products(exec, shadow_, r));
    const Number beta = omega == Number() ? Number() : (next.dot / rho_) * (alpha / omega);
    Local::combine(exec, p_, {{1.0, r}, {beta, p_}, {-beta * omega, v_}});
    rho_ = next.dot;
    return std::sqrt(next.right_squared);
  }

 private:
  /// Sets `product` to AMu, and returns Mu.
  const Vector& multiply(const Vector& u, const Vector& product) {
    if (system_.preconditioner) system_.preconditioner->apply(system_.exec, u, preconditioned_);
    const Vector& direction = system_.preconditioner ? preconditioned_ : u;
    system_.A.apply(system_.exec, direction, product);
    return direction;
  }

  void move(Number length, const Vector& direction, const Vector& product) {
    Local::combine(system_.exec, system_.x,
                   {{1.0, system_.x}, {system_.scale * length, direction}});
    Local::combine(system_.exec, system_.r, {{1.0, system_.r}, {-length, product}});
  }

  /// The ω that minimizes ‖r − ωt‖₂; zero if r has vanished.
  static Number damping(const Products& t_and_r) {
    return t_and_r.left_squared > 0 ? t_and_r.dot / t_and_r.left_squared : Number();
  }

  const System<Scalar, Exec>& system_;
  bool random_shadow_;
  Index starts_ = 0;
  Vector shadow_, p_, v_, t_, preconditioned_;
  Number rho_;
};

}  // namespace lytikos
