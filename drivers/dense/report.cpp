#include "drivers/dense/report.hpp"

#include <lytikos/core/message.hpp>
#include <lytikos/dense/factor_traits.hpp>

#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/program.hpp"

namespace lytikos::drivers {
namespace {

/// NaN if there are none.
double largest_error(const std::vector<double>& errors) {
  double largest = errors.empty() ? NAN : 0;
  for (const double error : errors) largest = larger(largest, nan_as_infinity(error));
  return largest;
}

void add_details(const Communicator& world, const Options& options, const DenseRun& run,
                 const DenseOutcome& outcome, Report& report) {
  const double in_gemm = world.sum(seconds_in(*run.options.timeline, "update")) / world.size();
  const PanelStrategy asked = options.choice(panel_setting);
  const PanelStrategy place =
      run.plan.panel == PanelStrategy::host ? PanelStrategy::host : PanelStrategy::device;
  if (run.job.kind == Factorization::lu) report.add(pivoting_setting, run.options.pivoting);
  report.add(panel_setting, asked == PanelStrategy::automatic ? place : asked)
      .add("panel_strategy", panel_setting.word_for(run.plan.panel))
      .add(kernels_setting, run.plan.kernels)
      .add("gemm3m", run.options.gemm3m)
      .add(broadcast_setting, run.options.route)
      .add("factor_seconds", outcome.factor_seconds)
      .add("share_outside_gemm", 1 - in_gemm / outcome.seconds)
      .add("peak_host_bytes", Bytes{peak_host_memory(world)});
  if (!run.bounds_errors()) return;
  report.add("backward_errors", outcome.report.backward_errors)
      .add("forward_errors", outcome.report.forward_errors);
}

}  // namespace

Report dense_report(const Communicator& world, const Options& options, const DenseRun& run,
                    const DenseOutcome& outcome) {
  const auto [status, column] = outcome.report.failure;
  const bool solved = column < 0;
  Report report;
  report.add("status", status);
  if (!solved) report.add("column", column + 1);
  report.add("n", run.job.n)
      .add("nrhs", run.right_hand_sides)
      .add(scalar_setting, ScalarKind{run.job.complex, run.job.single})
      .add(precision_setting, run.mixed)
      .add("grid", name_of_grid(run.plan.grid))
      .add(block_setting.name, run.plan.block)
      .add(pipeline_setting, run.plan.pipeline)
      .add("seconds", outcome.seconds)
      .add("gflops", solved && run.factor_file == nullptr
                         ? 1e-9 * run.job.flops(run.right_hand_sides) / outcome.seconds
                         : NAN)
      .add("residual", outcome.residual)
      .add("log_determinant", outcome.log_determinant);
  if (outcome.inertia) report.add("inertia", *outcome.inertia);
  if (run.inverse_output != nullptr) {
    report.add("inverse_seconds", outcome.inverse_seconds)
        .add("inverse_residual", outcome.inverse_residual);
  }
  if (run.estimate_condition) report.add("rcond", outcome.reciprocal_condition);
  if (run.estimate_condition && outcome.equilibrated)
    report.add("scaled_rcond", outcome.scaled_reciprocal_condition);
  if (run.bounds_errors()) {
    report.add("backward_error", largest_error(outcome.report.backward_errors))
        .add("forward_error", largest_error(outcome.report.forward_errors));
  }
  if (run.refines) report.add("refinements", outcome.report.refinements);
  if (run.mixed) {
    report.add("gmres_steps", outcome.report.gmres_steps);
    if (!outcome.report.fallback.empty()) report.add("fallback", outcome.report.fallback);
  }
  if (options.flag("json")) add_details(world, options, run, outcome, report);
  return report;
}

void print_warnings(const Communicator& world, const DenseRun& run, const DenseOutcome& outcome) {
  warn(world, outcome.warnings);
  if (!outcome.only_inverse_failed) return;
  const Status status = outcome.report.failure.status;
  warn(world, sentence("there is no inverse",
                       run.right_hand_sides > 0 ? ", though the solve passed: " : ": ",
                       status == Status::singular ? "the matrix is singular to working precision"
                       : status == Status::not_finite
                           ? "its entries overflow"
                           : "no digit of it is sure, or entries grew too far in the elimination"));
}

}  // namespace lytikos::drivers
