#include "drivers/subcommands.hpp"

#include <optional>

#include <lytikos/dense/gemm.hpp>
#include <lytikos/io/trace.hpp>

#include "drivers/dense/choices.hpp"
#include "drivers/dense/run.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/frame/report.hpp"
#include "drivers/frame/system_files.hpp"

namespace lytikos::drivers {
namespace {

const Choices<PanelRoute> route_choices{
    {"auto", PanelRoute::automatic}, {"ring", PanelRoute::ring}, {"tree", PanelRoute::tree}};

std::vector<Option> dense_options(Factorization kind) {
  std::vector<Option> options{
      {"n", "N", "4000", "The order of a generated matrix"},
      {"matrix", "FILE", "", "The matrix, as .mtx or .npy, in place of a generated one"},
      {"rhs", "FILE", "", "The right-hand sides, as a vector or matrix in either format"},
      {"nrhs", "COUNT", "1", "How many right-hand sides to make, without --rhs"},
      {"output", "FILE", "", "Write the solution, in either format"},
      {"scalar", "s|d|c|z", "", "Float, double, or complex of either (default: the files', or d)"},
      {"precision", "full|mixed", "full",
       "mixed factors in single precision and refines to double"},
      {"condition", "", "", "Estimate the reciprocal condition number"},
      {"block", "SIZE", "", "The order of the blocks (default: from the cost formula)"},
      {"grid", "PxQ", "", "The process grid (default: from the cost formula)"},
      {"pipeline", "auto|none|lookahead|chunked|split", "auto", "What runs beside the update"},
      {"panel", "auto|device|host|columns|gathered|whole", "auto", "How panels are factored"},
      {"kernels", "auto|vendor|portable", "auto", "Whose BLAS and LAPACK do the work"},
      {"broadcast", "auto|ring|tree", "auto", "How panels travel"},
      {"timeline", "FILE", "", "Write each rank's phases as a trace for Perfetto"}};
  if (kind == Factorization::lu) {
    options.push_back({"pivoting", "partial|tournament", "partial",
                       "tournament takes few messages on many process rows, and other pivots"});
  }
  return options;
}

void settle_sizes(const Options& options, DenseRun& run) {
  options.exclude("n", "matrix");
  run.job.n = options.integer("n", 0, INT32_MAX);
  run.right_hand_sides = options.integer("nrhs", 0, INT32_MAX);
  if (run.matrix_file != nullptr) run.job.n = run.matrix_file->order();
  if (const io::MatrixFile* file = run.rhs_file) {
    const Index columns = file->right_hand_sides(run.job.n);
    if (options.given("nrhs") && run.right_hand_sides != columns) {
      options.refuse("nrhs", file->path() + " has " + file->shape_text());
    }
    run.right_hand_sides = columns;
  }
}

/// Unless the user names one, the narrowest type that holds what the files do, as in NumPy.
void settle_scalar(const Options& options, const LinearSystemFiles& files, DenseRun& run) {
  DenseJob& job = run.job;
  job.complex = files.holds_complex();
  job.single = files.holds_single();
  if (options.given("scalar")) {
    const auto [complex, single] = options.choice("scalar", scalar_choices);
    if (job.complex && !complex) options.refuse("scalar", "a file holds complex numbers");
    job.complex = complex;
    job.single = single;
  }
  run.mixed = options.choice<bool>("precision", {{"full", false}, {"mixed", true}});
  if (run.mixed && job.single) {
    options.refuse("precision", "it refines to double precision, so it needs --scalar=d or z");
  }
}

void settle_plan(const Communicator& world, const Options& options, DenseRun& run) {
  if (options.given("block")) run.plan.block = options.integer("block", 1, INT32_MAX);
  if (options.given("grid")) {
    const std::vector<Index> shape = options.integers("grid", 'x', 1, INT32_MAX);
    if (shape.size() != 2) options.refuse("grid", "expected PxQ, such as 2x3");
    run.plan.grid = {static_cast<int>(shape[0]), static_cast<int>(shape[1])};
  }
  run.plan.pipeline = options.choice("pipeline", pipeline_choices);
  run.plan.panel = options.choice("panel", panel_choices);
  if (run.plan.panel == PanelStrategy::whole && world.size() > 1) {
    options.refuse("panel", "the whole matrix can be one panel only on one rank");
  }
  run.plan.kernels = options.choice("kernels", kernels_choices);
  if (run.plan.kernels == Kernels::vendor &&
      vendor_libraries(is_device<DefaultExecution>).blas.empty()) {
    options.refuse("kernels", "this build found no vendor's library");
  }
  if (run.job.kind == Factorization::lu) {
    run.options.pivoting = options.choice("pivoting", pivoting_choices);
  }
  run.options.route = options.choice("broadcast", route_choices);
  complete_run(world, world.size(), run);
}

Report report_on(const Communicator& world, const Options& options, const DenseRun& run,
                 const DenseOutcome& outcome) {
  const auto [status, column] = outcome.report.failure;
  const bool solved = column < 0;
  Report report;
  report.add("status", status);
  if (!solved) report.add("column", column + 1);
  report.add("n", run.job.n)
      .add("nrhs", run.right_hand_sides)
      .add("scalar", name_of({run.job.complex, run.job.single}, scalar_choices))
      .add("precision", options.text("precision"))
      .add("grid", name_of_grid(run.plan.grid))
      .add("block", run.plan.block)
      .add("pipeline", name_of(run.plan.pipeline, pipeline_choices))
      .add("seconds", outcome.seconds)
      .add("gflops", solved ? 1e-9 * run.job.flops(run.right_hand_sides) / outcome.seconds : NAN)
      .add("residual", outcome.residual)
      .add("log_determinant", outcome.log_determinant);
  if (run.estimate_condition) report.add("rcond", outcome.reciprocal_condition);
  if (run.mixed) {
    report.add("refinements", outcome.report.refinements);
    report.add("gmres_steps", outcome.report.gmres_steps);
    if (!outcome.report.fallback.empty()) report.add("fallback", outcome.report.fallback);
  }
  if (options.flag("json")) {
    const double in_gemm = world.sum(seconds_in(*run.options.timeline, "update")) / world.size();
    const std::string place = run.plan.panel == PanelStrategy::host ? "host" : "device";
    if (run.job.kind == Factorization::lu) report.add("pivoting", options.text("pivoting"));
    report.add("panel", options.text("panel") == "auto" ? place : options.text("panel"))
        .add("panel_strategy", name_of(run.plan.panel, panel_choices))
        .add("kernels", name_of(run.plan.kernels, kernels_choices))
        .add("broadcast", options.text("broadcast"))
        .add("factor_seconds", outcome.factor_seconds)
        .add("share_outside_gemm", 1 - in_gemm / outcome.seconds)
        .add("peak_host_bytes", Bytes{peak_host_memory(world)});
  }
  return report;
}

Status run_dense(Factorization kind, const Communicator& world, const Options& options) {
  options.keep_apart(world, {"matrix", "rhs", "output"}, {"timeline"});
  LinearSystemFiles files(world, options);
  std::optional<io::OutputFile> trace;
  if (options.given("timeline")) trace.emplace(world, options.text("timeline"));
  DenseRun run;
  run.job.kind = kind;
  if (files.matrix) run.matrix_file = &*files.matrix;
  if (files.rhs) run.rhs_file = &*files.rhs;
  if (files.output) run.output = &*files.output;
  run.estimate_condition = options.flag("condition");
  settle_sizes(options, run);
  settle_scalar(options, files, run);
  settle_plan(world, options, run);
  const ProcessGrid grid(world, run.plan.grid);
  require_memory(world, memory_need(run, grid.my_row(), grid.my_column()));
  warn_of_slow_gemm(world, run.job);

  Timeline timeline;
  if (trace || options.flag("json")) run.options.timeline = &timeline;
  const DenseOutcome outcome = [&] {
    ProgressLine progress(world, options, "factoring");
    run.options.progress = progress.callback();
    return solve_dense(grid, run);
  }();
  if (trace) io::write_trace(*trace, timeline, outcome.start);
  report_on(world, options, run, outcome).print(world, options);
  return outcome.report.failure.status;
}

}  // namespace

Subcommand lu_subcommand() {
  return {"lu", "Solve a dense system by LU with partial pivoting",
          dense_options(Factorization::lu), [](const Communicator& world, const Options& options) {
            return run_dense(Factorization::lu, world, options);
          }};
}

Subcommand cholesky_subcommand() {
  return {"cholesky", "Solve a dense Hermitian positive definite system",
          dense_options(Factorization::cholesky),
          [](const Communicator& world, const Options& options) {
            return run_dense(Factorization::cholesky, world, options);
          }};
}

}  // namespace lytikos::drivers
