// What the methods share: the recomputed residual, restarts and the report.
#pragma once

#include <lytikos/core/compat/device.hpp>

#include "sparse/src/krylov/bicg.hpp"
#include "sparse/src/krylov/bicgstab.hpp"
#include "sparse/src/krylov/gmres.hpp"
#include "sparse/src/krylov/scaled.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class KrylovSolve {
  using Local = Vectors<Scalar, Exec>;

 public:
  /// With a `gauge`, both of its residuals must meet the tolerance.
  KrylovSolve(const System<Scalar, Exec>& system, const Array<const Scalar, Exec>& b,
              const KrylovOptions& options, const ResidualGauge<Scalar, Exec>* gauge = nullptr)
      : system_(system), b_(b), options_(options), gauge_(gauge) {
    system_.A.comm().collectively([&] { system_.r = system_.make_vector(1); });
  }

  KrylovReport run(Method method) {
    Local::combine(system_.exec, system_.r, {{1.0, b_}});
    b_norm_ = normalize_r();
    if (b_norm_ == 0) Local::clear(system_.exec, system_.x);
    recompute_residual();
    report_.history.push_back(report_.residual);
    for (std::optional<Status> last_stop; !is_finished();) {
      if (last_stop) report_.restarts.push_back({report_.iterations, *last_stop, method});
      if (!recurrence_) take_up(method);
      const Residuals before{report_.residual, report_.scaled_residual};
      const Index first = report_.iterations;
      const double length = system_.scale;
      last_stop = iterate();
      recompute_residual();
      if (is_blind() && !is_finished()) {
        stir();
        continue;
      }
      const bool timing = options_.tolerance == 0 && report_.iterations > first;
      if (!last_stop) {
        if (system_.scale < length || timing || is_finished()) continue;
        // The next cycle of GMRES would be the same again.
        if (report_.history.back() < report_.residual / 2) report_.status = Status::inaccurate;
        break;
      }
      const bool gained = has_halved(before.plain, report_.residual) ||
                          has_halved(before.scaled, report_.scaled_residual);
      if (is_finished() || gained || timing) continue;
      if (last_stop == Status::inaccurate || method == Method::bicgstab ||
          method == Method::gmres) {
        report_.status = *last_stop;
        break;
      }
      method = method == Method::cocg ? Method::bicg : Method::bicgstab;
      recurrence_.reset();
    }
    return report_;
  }

 private:
  bool is_finished() const { return report_.status != Status::not_converged || is_exhausted(); }

  bool is_exhausted() const {
    return report_.iterations == options_.max_iterations ||
           (options_.patience > 0 && report_.iterations - halved_at_ >= options_.patience);
  }

  bool has_halved(double before, double now) const {
    return before > options_.tolerance && now < before / 2;
  }

  void take_up(Method method) {
    system_.A.comm().collectively([&] {
      if (method == Method::gmres) {
        const auto steps = smaller<Index>(options_.restart, options_.max_iterations);
        recurrence_ = std::make_unique<MinimalResiduals<Scalar, Exec>>(system_, steps);
      } else if (method == Method::bicgstab) {
        recurrence_ = std::make_unique<StabilizedBiConjugateGradients<Scalar, Exec>>(
            system_, options_.random_shadow);
      } else {
        const int sides = method == Method::bicg ? 2 : 1;
        recurrence_ = std::make_unique<BiConjugateGradients<Scalar, Exec>>(system_, sides);
      }
    });
  }

  /// Each stir must have paid before the next.
  bool is_blind() const {
    return options_.tolerance > 0 && report_.history.back() < stirred_at_ / 100 &&
           recurrence_->is_blind();
  }

  /// Adds noise to x that makes a tenth of the residual, and so gives r a part in every wave.
  void stir() {
    recurrence_.reset();
    Array<Scalar, Exec> noise;
    system_.A.comm().collectively([&] { noise = system_.make_vector(0); });
    system_.randomize(system_.preconditioner ? system_.r : noise, report_.iterations);
    if (system_.preconditioner) system_.preconditioner->apply(system_.exec, system_.r, noise);
    system_.A.apply(system_.exec, noise, system_.r);
    const double length = 0.1 * system_.scale / normalize_r();
    if (std::isfinite(length))
      Local::combine(system_.exec, system_.x, {{1.0, system_.x}, {length, noise}});
    recompute_residual();
    stirred_at_ = report_.residual;
  }

  double normalize_r() { return normalize(system_.exec, system_.A.comm(), system_.r); }

  void recompute_residual() {
    system_.A.apply(system_.exec, system_.x, system_.r);
    Local::combine(system_.exec, system_.r, {{1.0, b_}, {-1.0, system_.r}});
    system_.scale = normalize_r();
    const double own = own_residual();
    const auto [plain, scaled] = gauge_ ? (*gauge_)(system_.r, system_.scale) : Residuals{own, own};
    report_.residual = plain;
    report_.scaled_residual = scaled;
    if (!std::isfinite(plain + scaled)) report_.status = Status::not_finite;
    else if (larger(plain, scaled) <= options_.tolerance) report_.status = Status::ok;
  }

  /// That of the system which is iterated on, when it was last recomputed.
  double own_residual() const { return system_.scale == 0 ? 0 : system_.scale / b_norm_; }

  /// What the recurrence's `norm` must fall to for the gauge to pass its residual. The small rows
  /// may go on converging long after the large ones have reached rounding.
  double goal_by_gauge(double norm) const {
    constexpr double roundoff = unit_roundoff<Scalar>;
    const auto [plain, scaled] = (*gauge_)(system_.r, system_.scale);
    const double shortfall = larger(scaled, norm > roundoff ? plain : 0) / options_.tolerance;
    return larger(norm / shortfall, std::pow(roundoff, 4));
  }

  /// Steps until the recurrence claims to be done or breaks down. Returns what to blame if the
  /// recomputed residual then falls short: nothing, if the recurrence has only run out of room.
  std::optional<Status> iterate() {
    constexpr double roundoff = unit_roundoff<Scalar>;
    // A restart aims lower, so that it either gains much or shows that nothing can be gained.
    double goal = std::clamp(options_.tolerance / own_residual(), roundoff,
                             report_.restarts.empty() ? 1 : 0.3);
    recurrence_->start();
    const double begin = wall_time();
    double norm = 1;  // NaN after a breakdown
    if (gauge_ && !recurrence_->has_residual()) goal = smaller(goal_by_gauge(1), 0.3);
    const auto holds = [&] { return norm < 1 / roundoff; };
    while (holds() && !is_exhausted() && !recurrence_->is_full()) {
      if (gauge_ && norm <= goal && recurrence_->has_residual()) goal = goal_by_gauge(norm);
      if (norm <= goal) break;
      const std::optional<double> next = recurrence_->step();
      norm = next.value_or(std::numeric_limits<double>::quiet_NaN());
      if (!next) break;
      record(norm * report_.residual);
      if (is_blind()) break;
      if (report_.iterations % 4 == 0) system_.A.comm().check_interrupt();
    }
    recurrence_->settle();
    system_.exec.fence();
    report_.seconds += wall_time() - begin;
    if (!holds()) return Status::breakdown;
    if (norm > goal && recurrence_->is_full()) return {};
    return Status::inaccurate;
  }

  void record(double residual) {
    report_.history.push_back(residual);
    ++report_.iterations;
    if (residual < milestone_ / 2)
      std::tie(milestone_, halved_at_) = std::pair(residual, report_.iterations);
    if (!options_.progress) return;
    const double first = report_.history.front();
    const double digits = std::log(first / residual) / std::log(first / options_.tolerance);
    const double steps = static_cast<double>(report_.iterations) / options_.max_iterations;
    share_ = std::min(1.0, std::max({share_, steps, digits}));
    options_.progress(share_);
  }

  System<Scalar, Exec> system_;
  Array<const Scalar, Exec> b_;
  const KrylovOptions& options_;
  const ResidualGauge<Scalar, Exec>* gauge_;
  std::unique_ptr<Recurrence> recurrence_;
  double b_norm_ = 0;
  double share_ = 0;
  double stirred_at_ = infinity;
  /// The residual when it had last halved, and the iteration.
  double milestone_ = infinity;
  Index halved_at_ = 0;
  KrylovReport report_;
};

}  // namespace lytikos
