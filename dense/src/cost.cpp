#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <lytikos/dense/cost.hpp>
#include <lytikos/dense/factor_traits.hpp>

#include "dense/src/pipeline/schedules.hpp"

namespace lytikos {
namespace {

/// The seconds that each part of one step takes on the rank that has most to do.
struct StepCosts {
  double panel;      // on the process column that owns it
  double broadcast;  // until the owner of the next panel has it
  double spread;     // until the last process column has it
  double rows;       // the exchange of rows and their triangular solve
  double next;       // the update of the next panel's columns
  double update;     // all of it
};

StepCosts step_costs(const Machine& machine, const DenseJob& job, const DensePlan& plan,
                     double left) {
  const Processor& processor = machine.processor;
  const FactorTraits& traits = traits_of(job.kind);
  const double width = std::min(static_cast<double>(plan.block), left), bytes = job.scalar_bytes();
  // Among several ranks the fullest has about half a block more than its share.
  const auto share = [&](int ranks) { return left / ranks + width / 2 * (1 - 1.0 / ranks); };
  const double rows = share(plan.grid.rows), columns = share(plan.grid.columns);
  const auto gemm_seconds = [&](double products, double inner) {
    return products * (job.complex ? 8 : 2) / (job.single ? 2 : 1) / processor.gemm_rate_at(inner);
  };
  // A recursive panel or triangular solve runs at the rate of GEMMs a fraction as wide.
  const auto recursion_seconds = [&](double length) {
    return gemm_seconds(length * width * width / 2, width / 12) +
           width / 16 * processor.launch_latency;
  };
  const auto message_seconds = [&](int ranks, double length) {
    return ranks > 1 ? machine.message_seconds(length * width * bytes) : 0;
  };

  StepCosts costs{recursion_seconds(rows),
                  message_seconds(plan.grid.columns, rows),
                  machine.broadcast_seconds(plan.grid.columns, rows * width * bytes),
                  machine.broadcast_seconds(plan.grid.rows, columns * width * bytes) +
                      2 * processor.launch_latency,
                  gemm_seconds(rows * width * width, width),
                  gemm_seconds(rows * columns * width, width) / (traits.reads_lower() ? 2 : 1)};
  if (traits.pivots) {
    const double staging = processor.asynchronous ? 2 * machine.bus.latency : 0;
    const double pivot_search = machine.reduction_seconds(plan.grid.rows, width * bytes) + staging;
    costs.panel += width * processor.launch_latency;
    if (plan.panel == PanelStrategy::gathered) {
      // One rank does the work of all, and takes their parts in and out.
      costs.panel += recursion_seconds(left) - recursion_seconds(left / plan.grid.rows) +
                     2 * (plan.grid.rows - 1) * message_seconds(plan.grid.rows, rows);
    } else if (plan.grid.rows > 1) {
      costs.panel += width * pivot_search;
    }
    // Each swapped entry brings a cache line along.
    costs.rows += recursion_seconds(columns) + message_seconds(plan.grid.rows, columns) +
                  64 * width * columns / processor.memory_bandwidth;
  } else {
    // One rank factors the diagonal block while the rest of its column waits.
    costs.panel += recursion_seconds(width / 3) +
                   machine.broadcast_seconds(plan.grid.rows, width * width * bytes);
  }
  // Ranks that must meet in every step wait for whichever was slowest in it.
  if (plan.grid.rows > 1 || (plan.grid.columns > 1 && plan.pipeline == Pipeline::none)) {
    costs.update *= 1.02;
  }
  return costs;
}

double step_seconds(const Machine& machine, const DensePlan& plan, const StepCosts& costs) {
  const auto [panel, broadcast, spread, rows, next, update] = costs;
  if (plan.pipeline == Pipeline::none) return panel + spread + rows + update;
  const double critical = next + panel + broadcast;
  const double more_calls = plan.pipeline == Pipeline::lookahead ? 1 : 3;
  if (!machine.processor.asynchronous) {
    // The host does everything in turn, but no longer waits for other columns' panels. Each
    // further GEMM call packs the panel anew.
    const double packing = next * machine.processor.half_rate_width / (2.0 * double(plan.block));
    return rows + std::max(update + panel / plan.grid.columns + broadcast, critical) +
           more_calls * packing;
  }
  const double launches = more_calls * machine.processor.launch_latency;
  if (plan.pipeline == Pipeline::lookahead) return rows + std::max(update, critical) + launches;
  if (plan.pipeline == Pipeline::chunked) {
    const double first = chunk_ends.front();
    return first * rows + std::max(update, (1 - first) * rows + critical) + launches;
  }
  const double right = 1 - split_end;
  return std::max(right * update, split_end * rows) +
         std::max(split_end * update, critical + right * rows) + launches;
}

std::vector<GridShape> shapes_to_try(int ranks, GridShape given) {
  if (given.rows != 0 || given.columns != 0) return {given};
  std::vector<GridShape> shapes;
  for (int rows = 1; rows <= ranks; ++rows) {
    if (ranks % rows == 0) shapes.push_back({rows, ranks / rows});
  }
  return shapes;
}

}  // namespace

double DenseJob::flops(Index right_hand_sides) const {
  const auto order = static_cast<double>(n);
  const double factor = traits_of(kind).cubic * order + traits_of(kind).quadratic;
  return (complex ? 4 : 1) * order * order * (factor + 2 * static_cast<double>(right_hand_sides));
}

double predict_seconds(const Machine& machine, const DenseJob& job, const DensePlan& plan) {
  // The steps shrink smoothly, so a sample stands for all.
  const Index steps = divide_up(job.n, plan.block), samples = std::min<Index>(steps, 32);
  double seconds = 0;
  for (Index sample = 0; sample < samples; ++sample) {
    const double left = double(job.n) * (double(sample) + 0.5) / double(samples);
    seconds += step_seconds(machine, plan, step_costs(machine, job, plan, left)) * double(steps) /
               double(samples);
  }
  return seconds;
}

DensePlan complete_plan(const Machine& machine, const DenseJob& job, int ranks,
                        const DensePlan& given) {
  std::vector<Index> blocks{32, 64, 96, 128, 192, 256, 384, 512, 768, 1024};
  if (!machine.processor.asynchronous) blocks.resize(6);  // a CPU's BLAS blocks no deeper
  if (given.block != 0) blocks = {given.block};
  std::vector pipelines{Pipeline::none, Pipeline::lookahead, Pipeline::chunked, Pipeline::split};
  if (given.pipeline != Pipeline::automatic) pipelines = {given.pipeline};

  std::vector panels{PanelStrategy::gathered, PanelStrategy::columns};
  if (!machine.processor.asynchronous) panels = {PanelStrategy::columns};
  if (given.panel != PanelStrategy::automatic && given.panel != PanelStrategy::device) {
    panels = {given.panel};
  }

  DensePlan best = given;
  double least = std::numeric_limits<double>::infinity();
  for (const GridShape grid : shapes_to_try(ranks, given.grid)) {
    for (const Index block : blocks) {
      for (const Pipeline pipeline : pipelines) {
        for (const PanelStrategy panel : panels) {
          const DensePlan plan{grid, block, pipeline, panel, given.kernels};
          const double seconds = predict_seconds(machine, job, plan);
          if (seconds >= least) continue;
          least = seconds;
          best = plan;
        }
      }
    }
  }
  return best;
}

double workspace_bytes(const DenseJob& job, const DensePlan& plan) {
  const auto n = static_cast<double>(job.n), width = std::min(n, static_cast<double>(plan.block));
  const double rows = n / plan.grid.rows + width, columns = n / plan.grid.columns + width;
  // Three buffers for a window, twice on a device, and the whole columns of its partners.
  if (traits_of(job.kind).has_block_diagonal())
    return (5 * rows + 2 * columns + 2 * n) * std::min(n, 256.0) * job.scalar_bytes();
  const bool getrf = traits_of(job.kind).pivots;
  // GETRF takes a backup of its panel, and a vendor's workspace may be as large.
  if (plan.panel == PanelStrategy::whole) return (getrf ? 2 * n : width) * n * job.scalar_bytes();
  // Two panels; the block row of U and the rows on their way.
  double lines = 2.5 * rows + 2 * columns;
  if (getrf && plan.panel == PanelStrategy::gathered) lines += (plan.grid.rows > 1 ? 4 : 2) * n;
  return lines * width * job.scalar_bytes();
}

}  // namespace lytikos
