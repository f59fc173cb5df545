#include <algorithm>

#include <lytikos/dense/block_cyclic.hpp>
#include <lytikos/dense/cost.hpp>
#include <lytikos/io/output_file.hpp>
#include <lytikos/sparse/cost.hpp>
#include <lytikos/sparse/settings.hpp>

#include "drivers/dense/choices.hpp"
#include "drivers/frame/machine_option.hpp"
#include "drivers/helmholtz/choices.hpp"
#include "drivers/plan/calibration.hpp"
#include "drivers/plan/forecast.hpp"
#include "drivers/plan/two_grid.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

constexpr Index largest_dense = 100'000'000, largest_grid = 100'000;

/// The factorization, or none for Helmholtz.
const ChoiceSetting<std::optional<Factorization>> solver_setting{
    {"solver", "", "What to plan"},
    {{"lu", Factorization::lu},
     {"cholesky", Factorization::cholesky},
     {"helmholtz", std::nullopt}}};

void refuse_given(const Options& options, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (options.given(name))
      options.refuse(name, "it is not for --solver=" + options.text("solver"));
  }
}

/// As below, `figures` are read when the formula is used.
CostFormula dense_formula(Factorization kind, const Options& options, const MachineFile& figures) {
  refuse_given(options, {"method", "preconditioner", "iterations", "shots"});
  const ScalarKind scalar = options.given("scalar") ? options.choice(scalar_setting) : ScalarKind{};
  DensePlan given;
  if (options.given("block")) given.block = options.integer("block", 1, INT32_MAX);
  given.pipeline = options.choice(pipeline_setting);
  return [=, &figures](const Machine& machine, Index n, int ranks) -> Forecast {
    const DenseJob job{kind, n, scalar.first, scalar.second};
    DensePlan plan = complete_plan(machine, job, ranks, given);
    const auto bytes = [&] {
      const auto fullest = [&](int parts) {
        return double(BlockCyclic{n, plan.block, parts}.local_size());
      };
      return fullest(plan.grid.rows) * fullest(plan.grid.columns) * job.scalar_bytes() +
             workspace_bytes(job, plan);
    };
    if (bytes() > figures.cluster->memory_of_one_among(ranks)) plan.panel = PanelStrategy::columns;
    const auto seconds_on = [=](const Machine& other) { return predict_seconds(other, job, plan); };
    const double seconds = seconds_on(machine), rate = job.flops() / seconds;
    const double limit = ranks * machine.processor.gemm_rate * (job.single ? 2 : 1);
    return {seconds, bytes(), seconds_on, [=](Report& report) {
              report.add("gflops", 1e-9 * rate)
                  .add("share_of_gemm", rate / limit)
                  .add("grid", name_of_grid(plan.grid))
                  .add("block", plan.block)
                  .add(pipeline_setting, plan.pipeline);
            }};
  };
}

const ChoiceSetting<Preconditioning> planned_preconditioner{
    {"preconditioner", "", "auto is multigrid"},
    {{"auto", Preconditioning::multigrid},
     {"none", Preconditioning::none},
     {"multigrid", Preconditioning::multigrid},
     {"two-grid", Preconditioning::two_grid}}};

/// `figures` are read when the formula is used, so that options are refused before calibration.
CostFormula helmholtz_formula(const Options& options, const MachineFile& figures) {
  refuse_given(options, {"block", "pipeline"});
  HelmholtzJob kind;
  kind.method = options.choice(method_setting);
  kind.multigrid = options.choice(planned_preconditioner) == Preconditioning::multigrid;
  kind.single = options.given("scalar") && options.choice(wave_scalar_setting);
  if (options.choice(planned_preconditioner) == Preconditioning::two_grid) {
    for (const char* name : {"method", "iterations"}) {
      if (options.given(name)) options.refuse(name, "it is not for --preconditioner=two-grid");
    }
    return two_grid_formula(options.integer("shots", 1, INT32_MAX), kind.single, figures.cluster);
  }
  if (options.given("shots")) options.refuse("shots", "it goes with --preconditioner=two-grid");
  const Index given_iterations = options.given("iterations") ? options.integer("iterations", 1) : 0;
  return [=, &figures](const Machine& machine, Index n, int ranks) -> Forecast {
    HelmholtzJob job = kind;
    job.grid = {n, n, n};
    const Index planes = divide_up(n, ranks);
    const Index iterations = given_iterations > 0 ? given_iterations : job.typical_iterations();
    const auto seconds_on = [=, efficiency = figures.multigrid_efficiency](const Machine& other) {
      return double(iterations) *
             job.step_seconds(other, planes, int(smaller<Index>(ranks, n)), efficiency);
    };
    const double seconds = seconds_on(machine);
    return {seconds, job.stored_bytes(double(planes), machine.processor.asynchronous), seconds_on,
            [=](Report& report) {
              report.add("iterations", iterations)
                  .add("seconds_per_iteration", seconds / double(iterations));
            }};
  };
}

Status run_plan(const Communicator& world, const Options& options) {
  const auto kind = options.choice(solver_setting);
  const bool is_two_grid = options.choice(planned_preconditioner) == Preconditioning::two_grid;
  const Index largest = kind ? largest_dense : is_two_grid ? largest_two_grid : largest_grid;
  const Index n = options.given("n") ? options.integer("n", 1, largest) : kind ? 16000 : 256;
  const std::vector<Index> counts = options.integers("ranks", ',', 1, 10'000'000);
  MachineFile figures;
  const CostFormula formula =
      kind ? dense_formula(*kind, options, figures) : helmholtz_formula(options, figures);
  options.exclude("machine", "save-machine");
  std::optional<io::OutputFile> saved;
  if (options.given("save-machine"))
    saved.emplace(world, options.file("save-machine", {".yaml", ".yml"}));
  if (!saved) figures = machine_file_for(world, options);
  if (!figures.cluster) figures = calibrate(world);
  if (saved) saved->write_text(figures.yaml());

  const Cluster& cluster = *figures.cluster;
  const double alone = formula(cluster.for_ranks(1), n, 1).seconds;
  std::vector<Report> predictions;
  for (const Index count : counts) {
    const auto ranks = static_cast<int>(count);
    const Machine machine = cluster.for_ranks(ranks);
    const Forecast forecast = formula(machine, n, ranks);
    const bool fits = forecast.bytes <= cluster.memory_of_one_among(ranks);
    Report& line = predictions.emplace_back();
    line.add("ranks", ranks)
        .add("seconds", forecast.seconds)
        .add("efficiency", alone / (ranks * forecast.seconds))
        .add("bytes_per_rank", Bytes{forecast.bytes})
        .add("fits", fits)
        .add("limit", fits ? limiting_resource(machine, forecast) : "memory-size");
    forecast.describe(line);
    if (ranks == 1) continue;
    Index fewer = 1;
    for (const Index other : counts) fewer = other < count ? larger(fewer, other) : fewer;
    const auto size = size_that_pays(cluster, formula, int(fewer), ranks, largest);
    line.add("compared_with", fewer);
    if (size) line.add("pays_from_n", *size);
    else line.add("pays_from_n", double(NAN));
  }
  Report()
      .add("status", Status::ok)
      .add(solver_setting, kind)
      .add("n", n)
      .add("machine", figures.path.empty() ? "calibrated" : figures.path)
      .add("predictions", predictions)
      .print(world, options);
  return Status::ok;
}

}  // namespace

Subcommand plan_subcommand() {
  return {
      "plan",
      "Predict a solver's time and memory, and whether more ranks pay",
      {option_for(solver_setting),
       {"n", "N", "", "The matrix's order (default: 16000), or the side of the grid (256)"},
       {"ranks", "R0,R1,...", "1,2,4", "The numbers of ranks"},
       input_file("machine", "The machine's figures (default: $LYTIKOS_MACHINE, or measured now)"),
       output_file("save-machine", "Write the measured figures, as .yaml"),
       option_for(scalar_setting, false),
       option_for(block_setting, "SIZE"),
       option_for(pipeline_setting),
       option_for(method_setting),
       option_for(planned_preconditioner),
       {"shots", "COUNT", "1", "Two-grid: the shots that share a factor"},
       {"iterations", "COUNT", "", "Helmholtz: the steps (default: as for a uniform medium)"}},
      run_plan,
      false};
}

}  // namespace lytikos::drivers
