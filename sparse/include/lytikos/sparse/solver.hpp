// Solves with a HelmholtzOperator by the method and the preconditioner that suit its medium:
//
//   lytikos::HelmholtzSolver solver(exec, H);
//   auto report = solver.solve(exec, b, x);
#pragma once

#include <optional>

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

enum class Preconditioning { none, multigrid, separable };

const char* to_string(Preconditioning preconditioner);

struct Strategy {
  Method method;
  Preconditioning preconditioner;
};

/// The solver chooses what is left empty.
struct StrategyChoice {
  std::optional<Method> method = {};
  std::optional<Preconditioning> preconditioner = {};
};

/// It covers all strategies that were tried. A change of strategy is a restart whose cause is
/// Status::not_converged.
struct [[nodiscard]] HelmholtzReport : KrylovReport {
  /// The one that it ended with.
  Strategy strategy = {};
};

/// If it may choose the method, it also gives up a strategy that stalls, for this solve and later
/// ones. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class HelmholtzSolver {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  HelmholtzSolver(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                  const StrategyChoice& choice = {});

  /// The one that the next solve starts with.
  const Strategy& strategy() const { return plan_[current_]; }

  /// Solves Hx = b, starting from x.
  HelmholtzReport solve(const Exec& exec, const ConstVector& b, const Vector& x,
                        const KrylovOptions& options = {});

 private:
  void prepare(const Exec& exec);

  HelmholtzOperator<Scalar, Exec> H_;
  std::vector<Strategy> plan_;
  std::size_t current_ = 0;
  std::shared_ptr<const Operator<Scalar, Exec>> preconditioner_;
};

}  // namespace lytikos
