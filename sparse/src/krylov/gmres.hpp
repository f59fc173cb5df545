// Flexible GMRES, restarted. It is preconditioned from the right, so that it minimizes the residual
// of Ax = b itself.
#pragma once

#include <lytikos/core/launch.hpp>

#include "core/internal/flexible_gmres.hpp"
#include "sparse/src/kernels/projections.hpp"
#include "sparse/src/krylov/recurrence.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class KrylovBasis {
  using Number = Kokkos::complex<double>;
  using Local = Vectors<Scalar, Exec>;

 public:
  using Numbers = std::vector<Number>;

  /// v₀ is the system's r.
  KrylovBasis(const System<Scalar, Exec>& system, int steps)
      : system_(system), v_{system.r}, projections_(steps) {
    for (int k = 0; k < steps; ++k) {
      z_.push_back(system.preconditioner ? system.make_vector(7) : v_.back());
      v_.push_back(system.make_vector(2 + k % 4));
    }
  }

  void extend(int k) {
    if (system_.preconditioner) system_.preconditioner->apply(system_.exec, v_[k], z_[k]);
    system_.A.apply(system_.exec, z_[k], v_[k + 1]);
  }

  /// A GPU gains by waiting seldom, and a CPU by half the arithmetic. All ranks must choose alike,
  /// so host ranks in a GPU build follow the devices.
  std::vector<Numbers> orthonormalize(int k) {
    return has_device_shape<DefaultExecution>() ? by_classical_gram_schmidt(k)
                                                : by_modified_gram_schmidt(k);
  }

  void add_direction(const Numbers& y, int k) {
    Local::combine(system_.exec, system_.x, {{1.0, system_.x}, {system_.scale * y[0], z_[k]}});
  }

 private:
  std::vector<Numbers> by_modified_gram_schmidt(int k) {
    std::vector<Numbers> h(k + 1);
    for (int i = 0; i < k; ++i) {
      h[i] = {system_.sum(Local::hermitian_products(system_.exec, v_[i], v_[k])).dot};
      Local::combine(system_.exec, v_[k], {{1.0, v_[k]}, {-h[i][0], v_[i]}});
    }
    h[k] = {normalize(system_.exec, system_.A.comm(), v_[k])};
    return h;
  }

  /// Two passes keep the basis orthogonal to rounding (Giraud, Langou and Rozložník, 2005). Each
  /// pass takes one wait and one global sum, however long the basis is.
  std::vector<Numbers> by_classical_gram_schmidt(int k) {
    const Numbers first = project(k).coefficients;
    projections_.subtract(system_.exec, v_.data(), first, 1, v_[k]);
    const auto [second, squared_norm] = project(k);

    std::vector<Numbers> h(k + 1);
    double remaining = squared_norm;
    for (int i = 0; i < k; ++i) {
      h[i] = {first[i] + second[i]};
      remaining -= squared_modulus(second[i]);
    }
    // Pythagoras gives the norm of what remains, unless it cancels or the squares left their range.
    constexpr double least =
        smallest_normal<Scalar> / unit_roundoff<Scalar> / unit_roundoff<Scalar>;
    const bool is_known =
        remaining > squared_norm / 2 && remaining > least && remaining < 1 / least;
    const double norm = std::sqrt(remaining);
    projections_.subtract(system_.exec, v_.data(), second, is_known ? 1 / norm : 1, v_[k]);
    h[k] = {is_known ? norm : normalize(system_.exec, system_.A.comm(), v_[k])};
    return h;
  }

  struct Projection {
    Numbers coefficients;
    double squared_norm;
  };

  /// Returns vᵢᴴvₖ for each i below k, and ‖vₖ‖². Collective.
  Projection project(int k) const {
    Numbers sums = projections_.products(system_.exec, v_.data(), k, v_[k]);
    system_.A.comm().sum(reinterpret_cast<double*>(sums.data()), 2 * sums.size());
    return {{sums.begin(), sums.end() - 1}, sums.back().real()};
  }

  const System<Scalar, Exec>& system_;
  std::vector<Array<Scalar, Exec>> v_, z_;
  Projections<Scalar, Exec> projections_;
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
