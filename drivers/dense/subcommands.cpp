#include "drivers/subcommands.hpp"

#include <optional>

#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/io/trace.hpp>

#include "drivers/dense/files.hpp"
#include "drivers/dense/report.hpp"
#include "drivers/frame/progress.hpp"

namespace lytikos::drivers {
namespace {

const ChoiceSetting<std::optional<bool>> refine_setting{
    {"refine", "", "Keep a copy to refine against; auto does for a file, given room"},
    {{"auto", std::nullopt}, {"on", true}, {"off", false}}};

std::vector<Option> dense_options(Factorization kind) {
  std::vector<Option> options{
      {"n", "N", "4000", "The order of a generated matrix"},
      input_file("matrix",
                 "The matrix, as .mtx, .npy, .npz, .rb or .hb, in place of a generated one"),
      input_file("rhs", "The right-hand sides, as a vector or matrix in either format"),
      {"nrhs", "COUNT", "1", "How many right-hand sides to make, without --rhs"},
      output_file("output", "Write the solution, in either format"),
      output_file("inverse", "Write the inverse of the matrix, in either format"),
      output_file("save-factor", "Write the factors as .h5, for later runs"),
      input_file("factor", "Factors that were saved, in place of factoring"),
      option_for(scalar_setting, false),
      option_for(precision_setting),
      option_for(refine_setting),
      {"condition", "", "",
       "Estimate the reciprocal condition number, as is always done for a file"},
      option_for(block_setting, "SIZE"),
      {"grid", "PxQ", "", "The process grid (default: from the cost formula)"},
      option_for(pipeline_setting),
      option_for(panel_setting),
      option_for(kernels_setting),
      {"gemm3m", "", "", "Form complex products from three real ones, for a little accuracy"},
      option_for(broadcast_setting),
      output_file("timeline", "Write each rank's phases as a trace for Perfetto")};
  if (kind == Factorization::lu) options.push_back(option_for(pivoting_setting));
  else options.push_back(option_for(lower_setting, ""));
  if (kind == Factorization::ldlt) options.push_back(option_for(symmetry_setting));
  return options;
}

/// A saved factor tells the order, and without the matrix no right-hand side can be made.
void settle_saved_sizes(const Options& options, DenseRun& run) {
  options.exclude("n", "factor");
  const io::FactorSummary& saved = run.factor_file->summary();
  const std::string shape = run.factor_file->path() + " holds the factors of a matrix of " +
                            std::to_string(saved.rows) + " x " + std::to_string(saved.columns);
  require(saved.rows == saved.columns, shape + ", which is not square");
  if (run.matrix_file != nullptr) {
    require(run.job.n == saved.rows,
            shape + ", and " + run.matrix_file->path() + " has " + run.matrix_file->shape_text());
  } else if (run.rhs_file == nullptr) {
    for (const char* name : {"output", "nrhs"}) {
      if (options.given(name)) options.refuse(name, "with --factor it needs --rhs or --matrix");
    }
    run.right_hand_sides = 0;
  }
  run.job.n = saved.rows;
}

void settle_sizes(const Options& options, DenseRun& run) {
  options.exclude("n", "matrix");
  run.job.n = options.integer("n", 0, INT32_MAX);
  run.right_hand_sides = options.integer("nrhs", 0, INT32_MAX);
  if (run.inverse_output && !run.output && !options.given("nrhs")) run.right_hand_sides = 0;
  if (run.matrix_file != nullptr) run.job.n = run.matrix_file->order();
  if (run.factor_file != nullptr) settle_saved_sizes(options, run);
  if (const io::MatrixFile* file = run.rhs_file) {
    const Index columns = file->right_hand_sides(run.job.n);
    if (options.given("nrhs") && run.right_hand_sides != columns) {
      options.refuse("nrhs", file->path() + " has " + file->shape_text());
    }
    run.right_hand_sides = columns;
  }
}

/// Unless the user names one, the narrowest type that holds what the files do, as in NumPy. A saved
/// factor keeps its precision.
void settle_scalar(const Options& options, const DenseFiles& files, DenseRun& run) {
  DenseJob& job = run.job;
  job.complex = files.holds_complex() || (files.factor && files.factor->summary().complex);
  job.single = files.factor ? files.factor->summary().single : files.holds_single();
  if (options.given("scalar")) {
    const auto [complex, single] = options.choice(scalar_setting);
    if (job.complex && !complex) options.refuse("scalar", "a file holds complex numbers");
    job.complex = complex;
    job.single = single;
  }
  run.mixed = options.choice(precision_setting);
  for (const std::string name : {"factor", "save-factor", "inverse"}) {
    if (run.mixed && options.given(name))
      options.refuse(name,
                     "this needs a factor in full precision, and --precision=mixed makes none");
  }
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
  run.plan.pipeline = options.choice(pipeline_setting);
  run.plan.panel = options.choice(panel_setting);
  if (run.plan.panel == PanelStrategy::whole && world.size() > 1) {
    options.refuse("panel", "the whole matrix can be one panel only on one rank");
  }
  run.plan.kernels = options.choice(kernels_setting);
  if (run.plan.kernels == Kernels::vendor &&
      vendor_libraries(is_device<DefaultExecution>).blas.empty()) {
    options.refuse("kernels", "this build found no vendor's library");
  }
  if (run.job.kind == Factorization::lu) run.options.pivoting = options.choice(pivoting_setting);
  run.options.gemm3m = options.flag("gemm3m");
  run.options.route = options.choice(broadcast_setting);
  complete_run(world, world.size(), run);
}

/// A run that has room for one matrix, and not for a second, goes on without what needs that.
void settle_memory(const Options& options, const ProcessGrid& grid, DenseRun& run) {
  const Communicator& world = grid.all();
  const std::optional<bool> asked = options.choice(refine_setting);
  if (run.mixed && asked == false) options.refuse("refine", "mixed precision always refines");
  run.refines = run.mixed || asked.value_or(run.matrix_file != nullptr);
  const bool saved = run.factor_file != nullptr;
  if (saved && run.refines != run.has_matrix())
    options.refuse("refine", "a saved factor is refined if --matrix is given, and not otherwise");
  const auto need = [&](const DenseRun& of) {
    return memory_need(of, grid.my_row(), grid.my_column());
  };
  if (!run.refines || saved || (asked == true && !run.mixed))
    return require_memory(world, need(run));
  if (has_memory_for(world, need(run))) return;
  DenseRun lean = run;
  lean.refines = run.mixed;
  lean.may_fall_back = false;
  if (!has_memory_for(world, need(lean))) require_memory(world, need(run.mixed ? run : lean));
  warn(world,
       run.mixed
           ? "there is no room for a double-precision factor, so the run will stop if it needs one"
           : "there is no room for a copy of the matrix, so the answer is not refined and has no "
             "error bounds");
  run = lean;
}

void settle_gemm3m(const Communicator& world, DenseRun& run) {
  run.options.gemm3m = run.plan.kernels != Kernels::portable &&
                       with_scalar({run.job.complex, run.job.single || run.mixed}, [](auto scalar) {
                         return has_gemm3m<decltype(scalar)>(DefaultExecution());
                       });
  if (run.options.gemm3m) return;
  warn(world, run.job.complex ? "--gemm3m does nothing, since these kernels have no such product"
                              : "--gemm3m does nothing for a real matrix");
}

/// A saved factor has its symmetry, and a generated matrix is Hermitian unless the user says.
void settle_symmetry(const Options& options, DenseRun& run) {
  options.exclude(symmetry_setting.name, "factor");
  const std::optional<Factorization> given =
      run.factor_file ? run.factor_file->summary().kind : options.choice(symmetry_setting);
  run.job.kind = given.value_or(Factorization::ldlh);
  run.finds_symmetry = !given && run.matrix_file != nullptr;
}

Status run_dense(Factorization kind, const Communicator& world, const Options& options) {
  DenseFiles files(world, options, kind);
  DenseRun run;
  run.job.kind = kind;
  files.lend_to(run);
  if (files.matrix && kind != Factorization::lu) run.lower = options.flag(lower_setting.name);
  if (kind == Factorization::ldlt) settle_symmetry(options, run);
  run.estimate_condition =
      options.flag("condition") || files.matrix || files.factor || files.inverse;
  settle_sizes(options, run);
  settle_scalar(options, files, run);
  settle_plan(world, options, run);
  const ProcessGrid grid(world, run.plan.grid);
  settle_memory(options, grid, run);
  warn_of_slow_gemm(world, run.job);
  if (run.options.gemm3m) settle_gemm3m(world, run);

  Timeline timeline;
  if (files.trace || options.flag("json")) run.options.timeline = &timeline;
  const DenseOutcome outcome = [&] {
    ProgressLine progress(world, options, "factoring");
    run.options.progress = progress.callback();
    return solve_dense(grid, run);
  }();
  if (files.trace) io::write_trace(*files.trace, timeline, outcome.start);
  warn(world, files.warnings());
  print_warnings(world, run, outcome);
  dense_report(world, options, run, outcome).print(world, options);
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

Subcommand ldlt_subcommand() {
  return {"ldlt", "Solve a dense symmetric or Hermitian system that need not be definite",
          dense_options(Factorization::ldlt),
          [](const Communicator& world, const Options& options) {
            return run_dense(Factorization::ldlt, world, options);
          }};
}

}  // namespace lytikos::drivers
