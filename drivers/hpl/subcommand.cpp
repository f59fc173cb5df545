#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <optional>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/text_file.hpp>

#include "drivers/dense/run.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/frame/report.hpp"
#include "drivers/hpl/listing.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

/// Where the input's "device out" sends the text.
class HplOutput {
 public:
  HplOutput(const Communicator& world, const Options& options, const HplInput& input) {
    if (input.output_device == HplInput::standard_error) {
      stream_ = &std::cerr;
    } else if (input.output_device != HplInput::standard_output) {
      options.keep_apart(world, {input.output_name}, "the listing would go to");
      file_.emplace(world, input.output_name);
    } else if (!options.flag("json")) {
      stream_ = &std::cout;
    }
    if (world.rank() != 0) stream_ = nullptr;
  }

  /// A file is replaced each time, so that a job that runs out of time keeps its results so far.
  void add(const std::string& text) {
    if (file_) file_->write_text(so_far_ += text);
    if (stream_ != nullptr) *stream_ << text << std::flush;
  }

 private:
  std::ostream* stream_ = nullptr;
  std::optional<io::OutputFile> file_;
  std::string so_far_;
};

DenseRun run_for_case(const Communicator& world, const HplInput& input, const HplCase& test) {
  DenseRun run;
  run.job = {Factorization::lu, test.n};
  run.plan = {test.grid, test.block, test.depth == 0 ? Pipeline::none : Pipeline::automatic};
  run.options.route = test.broadcast <= 1   ? PanelRoute::ring
                      : test.broadcast <= 3 ? PanelRoute::tree
                                            : PanelRoute::automatic;
  run.random_rhs = true;
  run.check = input.threshold > 0;
  complete_run(world, test.grid.rows * test.grid.columns, run);
  return run;
}

/// The largest N, in whole blocks, at which every rank stays within `share` of its free memory.
HplInput input_for_memory(const Communicator& world, const Options& options) {
  const double share = options.positive("memory");
  if (share > 1) options.refuse("memory", "expected a share of the free memory, at most 1");
  const double bytes = share * free_memory_per_rank(world);
  DenseRun run;
  run.job = {Factorization::lu,
             static_cast<Index>(std::sqrt(bytes * world.size() / sizeof(double)))};
  run.plan.panel = PanelStrategy::device;
  complete_run(world, world.size(), run);
  const auto fits = [&] {
    const MemoryNeed need = memory_need(run, 0, 0);
    return need.host + need.device <= bytes;
  };
  // In little memory, wide panels would crowd out the matrix.
  while (run.plan.block > 64 && workspace_bytes(run.job, run.plan) > bytes / 4) run.plan.block /= 2;
  run.job.n -= run.job.n % run.plan.block;
  while (run.job.n > 0 && !fits()) run.job.n -= run.plan.block;
  if (run.job.n == 0) options.refuse("memory", format_bytes(bytes) + " a rank hold no matrix");
  HplInput input;
  input.orders = {run.job.n};
  input.blocks = {run.plan.block};
  input.grids = {run.plan.grid};
  return input;
}

HplInput choose_input(const Communicator& world, const Options& options) {
  options.exclude("memory", "input");
  if (options.given("memory")) return input_for_memory(world, options);
  const std::string& path = options.text("input");
  std::error_code unreadable;
  const bool missing =
      world.min(world.rank() != 0 || std::filesystem::exists(path, unreadable)) == 0;
  require(!missing || options.given("input"),
          "there is no HPL.dat here: name one with --input, or let --memory=0.8 size the run");
  return read_hpl_input(io::read_text_file(world, path), world.size());
}

/// Refuses the sweep at once if any run of it is too large.
void require_memory_for_sweep(const Communicator& world, const HplInput& input) {
  DenseRun run;
  for (const GridShape grid : input.grids) {
    const int rank = world.rank();
    const bool by_rows = input.rank_order == RankOrder::by_rows;
    const int row = by_rows ? rank / grid.columns : rank % grid.rows;
    const int column = by_rows ? rank % grid.columns : rank / grid.rows;
    run.job = {Factorization::lu, *std::max_element(input.orders.begin(), input.orders.end())};
    for (const Index block : input.blocks) {
      run.plan = {grid, block};
      complete_run(world, grid.rows * grid.columns, run);
      require_memory(
          world, rank < grid.rows * grid.columns ? memory_need(run, row, column) : MemoryNeed{});
    }
  }
}

/// Seconds since 1970, for a wall_time.
double calendar_time(double wall) {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
             .count() -
         (wall_time() - wall);
}

struct HplFigures {
  double start;
  double seconds;
  double gflops;
  double residual;
  Status status;
};

HplFigures run_hpl_case(const Communicator& world, const Options& options, const HplInput& input,
                        const HplCase& test) {
  const bool takes_part = world.rank() < test.grid.rows * test.grid.columns;
  const Communicator team = world.split(takes_part ? 0 : 1, world.rank());
  DenseRun run = run_for_case(world, input, test);
  HplFigures figures{};
  std::exception_ptr failure;
  try {
    ProgressLine progress(world, options, "N = " + std::to_string(test.n));
    run.options.progress = progress.callback();
    if (takes_part) {
      const DenseOutcome outcome = solve_dense(ProcessGrid(team, test.grid, input.rank_order), run);
      const Failure& failed = outcome.report.failure;
      figures = {calendar_time(outcome.start), outcome.seconds,
                 1e-9 * run.job.flops() / outcome.seconds, outcome.residual,
                 failed.column < 0 && run.check ? judge(outcome.residual, input.threshold)
                                                : failed.status};
    }
  } catch (const Error&) {
    failure = std::current_exception();  // the whole team has it, and the spare ranks must hear
  }
  sleep_until_all_come(world.native());
  world.collectively([&] {
    if (failure) std::rethrow_exception(failure);
  });
  world.broadcast(&figures, sizeof figures, 0);
  return figures;
}

Status run_hpl(const Communicator& world, const Options& options) {
  const HplInput input = choose_input(world, options);
  require_memory_for_sweep(world, input);
  for (const std::string& warning : input.warnings) warn(world, warning);
  HplOutput output(world, options, input);
  warn_of_slow_gemm(world, {Factorization::lu, 0});
  output.add(hpl_opening(input));

  Status status = Status::ok;
  Index failures = 0;
  double seconds = 0, best_gflops = 0, worst_residual = 0;
  std::vector<Report> tests;
  for (Index number = 0; number < input.cases(); ++number) {
    const HplCase test = input.case_at(number);
    const HplFigures figures = run_hpl_case(world, options, input, test);
    const bool passed = figures.status == Status::ok;
    output.add(hpl_result(input, test, figures.start, figures.seconds, figures.gflops) +
               (input.threshold > 0 || !passed ? hpl_verdict(figures.residual, passed) : ""));
    if (passed) best_gflops = larger(best_gflops, figures.gflops);
    else if (failures++ == 0) status = figures.status;
    seconds += figures.seconds;
    worst_residual = larger(worst_residual, nan_as_infinity(figures.residual));
    tests.emplace_back()
        .add("status", figures.status)
        .add("code", hpl_code(input, test))
        .add("n", test.n)
        .add("block", test.block)
        .add("grid", name_of_grid(test.grid))
        .add("seconds", figures.seconds)
        .add("gflops", figures.gflops)
        .add("residual", figures.residual);
  }
  output.add(hpl_closing(input, failures));
  if (options.flag("json")) {
    Report report;
    report.add("status", status).add("seconds", seconds).add("gflops", best_gflops);
    report.add("residual", worst_residual).add("tests", tests).print(world, options);
  }
  return status;
}

}  // namespace

Subcommand hpl_subcommand() {
  return {"hpl",
          "Run the LINPACK benchmark, with the input and output of xhpl",
          {input_file("input", "The sweep to run", "HPL.dat"),
           {"memory", "SHARE", "", "Without a file: one run in this share of the free memory"}},
          run_hpl};
}

}  // namespace lytikos::drivers
