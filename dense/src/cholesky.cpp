#include <algorithm>
#include <optional>

#include "dense/src/factorization.hpp"
#include "dense/src/kernels/copy.hpp"
#include "dense/src/kernels/update.hpp"
#include "dense/src/pipeline/panel_steps.hpp"

namespace lytikos {
namespace {

template <class Scalar, class Exec>
class CholeskySteps final : public PanelSteps<Scalar, Exec> {
  using Base = PanelSteps<Scalar, Exec>;
  using Base::a_, Base::columns_, Base::grid_, Base::options_, Base::recorder_, Base::rows_,
      Base::urgent_;

 public:
  CholeskySteps(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const FactorPlan& plan,
                const FactorOptions& options)
      : Base(exec, a, plan, options) {
    this->factorizer_ = make_cholesky_factorizer(this->panel_context(), plan);
    this->bulk_.scratch();
    urgent_.scratch();
  }

  const Failure& failure() const { return failure_; }

 private:
  bool accept_panel(const Panel<Scalar>& panel, const std::vector<Index>& marks) override {
    const auto failed = std::find(marks.begin(), marks.end(), 1);
    if (failed == marks.end()) return true;
    failure_ = {Status::not_positive_definite, panel.diagonal.begin + (failed - marks.begin())};
    return false;
  }

  /// The block row is L₂₁ᴴ. Each of its blocks comes from the process row that has it in the panel.
  Transfer form_rows(Index k, const Panel<Scalar>& panel, Range columns) override {
    Transfer transfer;
    if (is_alone()) return transfer;
    const auto for_each_block = [&](const auto& visit) {
      for (Index j = columns.begin; j < columns.end;) {
        const Range global = columns_.global_run(j);
        visit(global, this->block_row(panel, {j, j + global.size()}));
        j += global.size();
      }
    };
    recorder_.phase("transpose panel", urgent_.exec(), Span::Track::urgent, k, [&] {
      for_each_block([&](Range global, Tile<Scalar> block) {
        const Index row = panel.row_of(global.begin);
        if (row >= 0)
          copy_adjoint(urgent_.exec(), panel.tile.rows_in({row, row + global.size()}), block);
      });
    });
    for_each_block([&](Range global, Tile<Scalar> block) {
      transfer += this->broadcast_down(block, global.begin);
    });
    return transfer;
  }

  /// A₂₂ -= L₂₁ L₂₁ᴴ.
  void subtract_product(const Queue<Scalar, Exec>& queue, const Panel<Scalar>& panel,
                        Range columns) override {
    const Range rows = panel.local_below();
    const Tile<Scalar> right =
        is_alone() ? panel.below().rows_in({columns.begin - rows.begin, columns.end - rows.begin})
                   : this->block_row(panel, columns);
    subtract_lower(queue,
                   Update<Scalar>{panel.below(), right, is_alone() ? Op::adjoint : Op::plain,
                                  a_.at(rows, columns), options_.matrix_units},
                   {rows_, columns_, rows.begin, columns.begin});
  }

  bool is_alone() const { return grid_.all().size() == 1; }

  Failure failure_;
};

}  // namespace

template <class Scalar, class Exec>
Factor<Scalar, Exec> cholesky(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                              const FactorOptions& options) {
  const Region region("lytikos::cholesky");
  FactorPlan plan = plan_factorization<Scalar, Exec>(Factorization::cholesky, a, options);
  auto findings = examine<Scalar>(exec, Factorization::cholesky, a, plan.kernels, options.timeline);
  if (findings.failure.status == Status::ok) {
    plan.kernels = findings.kernels;
    std::optional<CholeskySteps<Scalar, Exec>> steps;
    a.grid().all().collectively([&] { steps.emplace(exec, a, plan, options); });
    steps->run();
    findings.failure = steps->failure();
    findings.log_determinant = findings.failure.status == Status::ok
                                   ? 2 * inspect_diagonal<Scalar>(exec, a).log_modulus
                                   : NAN;
  }
  return {Factorization::cholesky, std::move(a), std::move(findings)};
}

#define INSTANTIATE(S, Exec) \
  template Factor<S, Exec> cholesky<S>(const Exec&, MatrixOn<S, Exec>&&, const FactorOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
