#include "drivers/frame/memory_check.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/frame/report.hpp"
#include "drivers/sparse/solve.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

std::vector<Option> sparse_options() {
  return {{"matrix", "FILE", "", "The square matrix, as .mtx or .npy"},
          {"rhs", "FILE", "", "The right-hand sides (default: one with a known solution)"},
          {"output", "FILE", "", "Write the solution, as .mtx or .npy"},
          {"method", "auto|bicg|cocg|bicgstab", "auto",
           "auto is cocg if the matrix is symmetric, or bicg"},
          {"preconditioner", "jacobi|none", "jacobi", "jacobi divides by the diagonal"},
          {"tolerance", "T", "1e-6", "The relative residual"},
          {"max-iterations", "COUNT", "20000",
           "For each solve; one that needs more ends as not-converged"}};
}

Report report_on(const Communicator& world, const Options& options, const SparseRun& run,
                 const SparseOutcome& outcome) {
  Report report;
  report.add("status", outcome.total.status)
      .add("n", run.order)
      .add("entries", outcome.entries)
      .add("nrhs", run.right_hand_sides)
      .add("scalar", run.complex ? "z" : "d")
      .add("symmetric", outcome.symmetric)
      .add("method", to_string(outcome.method))
      .add("preconditioner", options.text("preconditioner"))
      .add("iterations", outcome.total.iterations)
      .add("restarts", outcome.total.restarts.size())
      .add("setup_seconds", outcome.setup_seconds)
      .add("seconds", outcome.total.seconds)
      .add("residual", outcome.total.residual)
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
  run.method = options.choice<std::optional<Method>>("method", {{"auto", std::nullopt},
                                                                {"bicg", Method::bicg},
                                                                {"cocg", Method::cocg},
                                                                {"bicgstab", Method::bicgstab}});
  run.jacobi = options.choice<bool>("preconditioner", {{"jacobi", true}, {"none", false}});
  run.options.tolerance = options.real("tolerance");
  if (run.options.tolerance < 0) options.refuse("tolerance", "expected zero or more");
  run.options.max_iterations = options.integer("max-iterations", 0);
  require_memory(world, memory_need(run, world.size()));

  const SparseOutcome outcome = [&] {
    ProgressLine progress(world, options, "solving");
    run.options.progress = progress.callback();
    return solve_sparse(world, run);
  }();
  if (outcome.unscaled_rows > 0) {
    warn(world, "the diagonal is zero in " + std::to_string(outcome.unscaled_rows) +
                    " rows, which Jacobi leaves unscaled");
  }
  for (const Restart& restart : outcome.total.restarts) {
    if (restart.cause != Status::breakdown) continue;
    warn(world, "a breakdown after " + std::to_string(restart.iteration) +
                    " iterations led to a restart with " + to_string(restart.method));
  }
  if (files.output && outcome.total.status != Status::ok) {
    warn(world, "the output holds the last iterate, which does not meet the tolerance");
  }
  report_on(world, options, run, outcome).print(world, options);
  return outcome.total.status;
}

}  // namespace

Subcommand sparse_subcommand() {
  return {"sparse", "Solve a sparse system by a Krylov method", sparse_options(), run_sparse};
}

}  // namespace lytikos::drivers
