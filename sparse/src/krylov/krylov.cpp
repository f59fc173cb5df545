// What the methods share: checks, the recomputed residual, restarts and the report.
#include <algorithm>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/sparse/krylov.hpp>

#include "sparse/src/krylov/bicg.hpp"
#include "sparse/src/krylov/bicgstab.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Exec>
class KrylovSolve {
  using Local = Vectors<Scalar, Exec>;

 public:
  KrylovSolve(const System<Scalar, Exec>& system, const Array<const Scalar, Exec>& b,
              const KrylovOptions& options)
      : system_(system), b_(b), options_(options) {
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
      const double before = report_.residual;
      const Index first = report_.iterations;
      last_stop = iterate();
      recompute_residual();
      const bool timing = options_.tolerance == 0 && report_.iterations > first;
      if (is_finished() || report_.residual < before / 2 || timing) continue;
      if (last_stop == Status::inaccurate || method == Method::bicgstab) {
        report_.status = *last_stop;
        break;
      }
      method = method == Method::cocg ? Method::bicg : Method::bicgstab;
      recurrence_.reset();
    }
    return report_;
  }

 private:
  bool is_finished() const {
    return report_.status != Status::not_converged || report_.iterations == options_.max_iterations;
  }

  void take_up(Method method) {
    system_.A.comm().collectively([&] {
      if (method == Method::bicgstab) {
        recurrence_ = std::make_unique<StabilizedBiConjugateGradients<Scalar, Exec>>(system_);
      } else {
        const int sides = method == Method::bicg ? 2 : 1;
        recurrence_ = std::make_unique<BiConjugateGradients<Scalar, Exec>>(system_, sides);
      }
    });
  }

  /// Scales r to a unit vector, and returns the norm that it had.
  double normalize_r() {
    const auto& [exec, r] = std::tie(system_.exec, system_.r);
    const double magnitude = system_.A.comm().sum(Local::magnitude(exec, r));
    if (magnitude == 0 || !std::isfinite(magnitude)) return magnitude;
    const double unit = std::clamp(magnitude, smallest_normal<Scalar>, 1 / smallest_normal<Scalar>);
    Local::combine(exec, r, {{1 / unit, r}});
    const double norm = std::sqrt(system_.sum(Local::products(exec, r, r)).left_squared);
    Local::combine(exec, r, {{1 / norm, r}});
    return unit * norm;
  }

  void recompute_residual() {
    system_.A.apply(system_.exec, system_.x, system_.r);
    Local::combine(system_.exec, system_.r, {{1.0, b_}, {-1.0, system_.r}});
    system_.scale = normalize_r();
    report_.residual = system_.scale == 0 ? 0 : system_.scale / b_norm_;
    if (!std::isfinite(report_.residual)) report_.status = Status::not_finite;
    else if (report_.residual <= options_.tolerance) report_.status = Status::ok;
  }

  /// Steps until the recurrence claims to be done or breaks down. Returns what to blame if the
  /// recomputed residual then falls short.
  Status iterate() {
    constexpr double roundoff = unit_roundoff<Scalar>;
    // A restart aims lower, so that it either gains much or shows that nothing can be gained.
    const double goal = std::clamp(options_.tolerance / report_.residual, roundoff,
                                   report_.restarts.empty() ? 1 : 0.3);
    recurrence_->start();
    const double begin = wall_time();
    std::optional<double> norm = 1;
    while (norm && *norm > goal && report_.iterations < options_.max_iterations) {
      norm = recurrence_->step();
      if (!norm) break;
      record(*norm * report_.residual);
      if (!(*norm < 1 / roundoff)) norm.reset();
    }
    system_.exec.fence();
    report_.seconds += wall_time() - begin;
    return norm ? Status::inaccurate : Status::breakdown;
  }

  void record(double residual) {
    report_.history.push_back(residual);
    ++report_.iterations;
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
  std::unique_ptr<Recurrence> recurrence_;
  double b_norm_ = 0;
  double share_ = 0;
  KrylovReport report_;
};

}  // namespace

const char* to_string(Method method) {
  return method == Method::bicg ? "bicg" : method == Method::cocg ? "cocg" : "bicgstab";
}

template <class Scalar, class Exec>
KrylovReport Krylov::solve(const Exec& exec, const DistributedOperator<Scalar, Exec>& A,
                           const Operator<Scalar, Exec>* preconditioner,
                           const Array<const Scalar, Exec>& b, const Array<Scalar, Exec>& x,
                           const KrylovOptions& options) const {
  const Region region(std::string("lytikos::") + to_string(method));
  A.comm().collectively([&] {
    const Index size = A.local_size();
    require(static_cast<Index>(b.size()) == size && static_cast<Index>(x.size()) == size,
            "b and x must have the operator's " + std::to_string(size) + " entries on this rank");
    require(size == 0 || b.data() + size <= x.data() || x.data() + size <= b.data(),
            "b and x must not overlap");
    require(!preconditioner || preconditioner->local_size() == size,
            "the preconditioner must be distributed as the operator is");
    require(method != Method::cocg ||
                (A.is_symmetric() && (!preconditioner || preconditioner->is_symmetric())),
            "COCG needs a symmetric operator and preconditioner; BiCG and BiCGSTAB do not");
    require(options.tolerance >= 0, "the tolerance must be zero or more");
    require(options.max_iterations >= 0, "the number of iterations must be zero or more");
  });
  A.comm().require_same("the method and its options", static_cast<int>(method), options.tolerance,
                        options.max_iterations, preconditioner != nullptr);
  return KrylovSolve<Scalar, Exec>({exec, A, preconditioner, x}, b, options).run(method);
}

#define INSTANTIATE(Scalar, Exec)                                                           \
  template KrylovReport Krylov::solve(                                                      \
      const Exec&, const DistributedOperator<Scalar, Exec>&, const Operator<Scalar, Exec>*, \
      const Array<const Scalar, Exec>&, const Array<Scalar, Exec>&, const KrylovOptions&) const;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
