// Flexible GMRES, restarted. It is preconditioned from the right, so that it minimizes the residual
// of Ax = b itself.
#pragma once

#include "core/src/gmres/flexible_gmres.hpp"
#include "sparse/src/krylov/recurrence.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class KrylovBasis {
  using Number = Kokkos::complex<double>;
  using Local = Vectors<Scalar, Exec>;

 public:
  using Numbers = std::vector<Number>;

  /// v₀ is the system's r.
  KrylovBasis(const System<Scalar, Exec>& system, int steps) : system_(system), v_{system.r} {
    for (int k = 0; k < steps; ++k) {
      z_.push_back(system.preconditioner ? system.make_vector(7) : v_.back());
      v_.push_back(system.make_vector(2 + k % 4));
    }
  }

  void extend(int k) {
    if (system_.preconditioner) system_.preconditioner->apply(system_.exec, v_[k], z_[k]);
    system_.A.apply(system_.exec, z_[k], v_[k + 1]);
  }

  Numbers project_out(int i, int k) {
    const Number h = system_.sum(Local::hermitian_products(system_.exec, v_[i], v_[k])).dot;
    Local::combine(system_.exec, v_[k], {{1.0, v_[k]}, {-h, v_[i]}});
    return {h};
  }

  Numbers make_unit(int k) { return {normalize(system_.exec, system_.A.comm(), v_[k])}; }

  void add_direction(const Numbers& y, int k) {
    Local::combine(system_.exec, system_.x, {{1.0, system_.x}, {system_.scale * y[0], z_[k]}});
  }

 private:
  const System<Scalar, Exec>& system_;
  std::vector<Array<Scalar, Exec>> v_, z_;
};

/// One cycle for each start.
template <class Scalar, class Exec>
class MinimalResiduals final : public Recurrence {
 public:
  MinimalResiduals(const System<Scalar, Exec>& system, int restart)
      : basis_(system, restart), restart_(restart) {}

  void start() override { cycle_.emplace(basis_, std::vector<Kokkos::complex<double>>{1}); }

  std::optional<double> step() override {
    cycle_->step();
    return cycle_->residual(0);
  }

  bool has_residual() const override { return false; }
  bool is_full() const override { return cycle_->steps() == restart_; }

  void settle() override {
    if (std::isfinite(cycle_->residual(0))) cycle_->finish();
  }

 private:
  KrylovBasis<Scalar, Exec> basis_;
  int restart_;
  std::optional<FlexibleGmres<KrylovBasis<Scalar, Exec>>> cycle_;
};

}  // namespace lytikos
