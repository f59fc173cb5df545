#include <lytikos/comm/memory_check.hpp>
#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/settings.hpp>

#include "drivers/frame/krylov_options.hpp"
#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/frame/report.hpp"
#include "drivers/sparse/solve.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

std::vector<Option> sparse_options() {
  return {input_file("matrix", "The square matrix, as .mtx, .npy, .npz, .rb or .hb"),
          input_file("rhs", "The right-hand sides (default: one with a known solution)"),
          output_file("output", "Write the solution, as .mtx or .npy"),
          option_for(sparse_method_setting()),
          option_for(ordering_setting),
          option_for(precision_setting),
          {compression_setting.name, "TOLERANCE", "0", compression_setting.help},
          option_for(jacobi_setting),
          tolerance_option(),
          iterations_option(),
          restart_option(),
          option_for(estimate_error_setting)};
}

Report report_on(const Communicator& world, const SparseRun& run, const SparseOutcome& outcome) {
  Report report;
  report.add("status", outcome.total.status)
      .add("n", run.order)
      .add("entries", outcome.entries)
      .add("nrhs", run.right_hand_sides)
      .add("scalar", run.complex ? "z" : "d")
      .add("symmetric", outcome.symmetric)
      .add(method_setting.name, to_string(outcome.method));
  if (const auto& factor = outcome.factor) {
    report.add("factorization", traits_of(factor->kind).name)
        .add(ordering_setting, factor->forecast.ordering)
        .add(precision_setting, factor->mixed)
        .add(compression_setting.name, factor->compression)
        .add("factor_entries", static_cast<Index>(factor->forecast.factor_entries))
        .add("delayed_pivots", factor->delayed_pivots);
    if (factor->inertia) report.add("inertia", *factor->inertia);
    report.add("log_determinant", factor->log_determinant);
  }
  report.add(jacobi_setting, run.options.jacobi)
      .add("iterations", outcome.total.iterations)
      .add("restarts", outcome.total.restarts.size())
      .add("setup_seconds", outcome.setup_seconds)
      .add("seconds", outcome.total.seconds)
      .add("residual", outcome.total.residual)
      .add("scaled_residual", outcome.total.scaled_residual)
      .add("backward_error", outcome.total.backward_error)
      .add("error_estimate", outcome.total.error_estimate)
      .add("peak_host_bytes", Bytes{peak_host_memory(world)});
  return report;
}

Status run_sparse(const Communicator& world, const Options& options) {
  require(options.given("matrix"), "name the matrix with --matrix=FILE");
  LinearSystemFiles files(world, options);
  SparseRun run{files};
  run.order = files.matrix->order();
  if (files.rhs) run.right_hand_sides = files.rhs->right_hand_sides(run.order);
  run.complex = files.holds_complex();
  run.options = {options.choice(sparse_method_setting()),
                 options.choice(jacobi_setting),
                 krylov_options(options),
                 options.choice(ordering_setting),
                 options.choice(precision_setting),
                 run.right_hand_sides,
                 options.real(compression_setting.name)};
  run.options.krylov.estimates_error = options.choice(estimate_error_setting);
  if (files.output)
    options.keep_apart(world, {files.output->path_after_failure()}, "a failed solve also writes");
  require_memory(world, memory_need(run, world.size()));

  const SparseOutcome outcome = [&] {
    ProgressLine progress(world, options, "solving");
    run.options.krylov.progress = progress.callback();
    return solve_sparse(world, run);
  }();
  warn(world, files.warnings());
  warn(world, outcome.total.notes);
  warn(world, outcome.total.warnings);
  warn(world, outcome.total.cause);
  if (outcome.has_written && !outcome.total)
    warn(world, "the last iterate is in " + files.output->path_after_failure() +
                    ", and not in the output");
  report_on(world, run, outcome).print(world, options);
  return outcome.total.status;
}

}  // namespace

Subcommand sparse_subcommand() {
  return {"sparse", "Solve a sparse system by a factorization or by a Krylov method",
          sparse_options(), run_sparse};
}

}  // namespace lytikos::drivers
