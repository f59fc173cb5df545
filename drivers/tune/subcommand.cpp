#include <algorithm>

#include <lytikos/io/output_file.hpp>
#include <lytikos/sparse/cost.hpp>

#include "drivers/plan/calibration.hpp"
#include "drivers/subcommands.hpp"
#include "drivers/tune/dense_search.hpp"

namespace lytikos::drivers {
namespace {

/// The launch shape in which a BiCG step is quickest on the slowest rank.
StencilShape tune_stencil(const Communicator& world, const Processor& processor,
                          const Deadline& deadline, std::vector<Report>& trials) {
  const Index side = processor.memory_bandwidth > 50e9 ? 256 : 64;
  const double each = deadline.seconds_left() / 20;
  StencilShape best;
  double best_bandwidth = 0, last_seconds = 0;
  const auto race = [&](const StencilShape& shape) {
    const double left = deadline.seconds_left();
    if (left < last_seconds) return;
    MachineFile candidate;
    candidate.tuning.stencil = shape;
    TransportOptions options = world.options();
    options.machine = std::make_shared<MachineFile>(candidate);
    const HelmholtzJob job{{side, side, side}, Method::bicg, false};
    const double bandwidth = world.all_reduce(
        Reduction::min,
        measure_bandwidth(DefaultExecution(), {world.native(), options}, job, side, each));
    trials.emplace_back()
        .add("threads", shape.threads)
        .add("planes", shape.planes)
        .add("bandwidth", bandwidth);
    last_seconds = left - deadline.seconds_left();
    if (winning_margin * bandwidth < best_bandwidth) return;
    best = shape;
    best_bandwidth = bandwidth;
  };
  race(best);
  for (const int threads : {128, 64}) race({threads, best.planes});
  for (const int planes : {16, 64, 8, 128}) race({best.threads, planes});
  return best;
}

Status run_tune(const Communicator& world, const Options& options) {
  const double seconds = options.positive("seconds");
  const io::OutputFile output(world, options.file("output", {".yaml", ".yml"}));
  const Deadline deadline(world, seconds);
  MachineFile machine = calibrate(world, std::clamp(seconds / 50, 0.02, 1.0));

  Report report, trials;
  report.add("status", Status::ok).add("output", output.path());
  if (is_device<DefaultExecution>) {
    std::vector<Report> tried;
    const StencilShape shape = machine.tuning.stencil =
        tune_stencil(world, machine.cluster->machine.processor, deadline.share(0.2), tried);
    report.add("stencil", Report().add("threads", shape.threads).add("planes", shape.planes));
    trials.add("stencil_trials", tried);
  }
  const auto tune = [&](const std::string& name, Factorization kind, double share) {
    Report best;
    std::vector<Report> tried;
    const DenseTuning tuned = tune_dense(world, kind, deadline.share(share), best, tried);
    report.add(name, best);
    trials.add(name + "_trials", tried);
    return tuned;
  };
  machine.tuning.lu = tune("lu", Factorization::lu, 0.55);
  machine.tuning.cholesky = tune("cholesky", Factorization::cholesky, 1);

  output.write_text(machine.yaml());
  report.add("seconds", seconds - deadline.seconds_left());
  if (options.flag("json")) report.add_all(trials);
  report.print(world, options);
  return Status::ok;
}

}  // namespace

Subcommand tune_subcommand() {
  Subcommand tune{"tune",
                  "Measure the quickest settings here, and write them as a machine file",
                  {output_file("output", "The machine file to write, as .yaml", "machine.yaml"),
                   {"seconds", "SECONDS", "60", "The time to take; more tunes on larger matrices"}},
                  run_tune};
  tune.takes_machine = false;
  return tune;
}

}  // namespace lytikos::drivers
