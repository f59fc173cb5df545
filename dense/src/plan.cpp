// Who decides what: the user first, then the machine file, then the vendor and the cost formula.
#include <array>

#include <lytikos/core/compat/device.hpp>

#include "dense/src/factorization.hpp"
#include "dense/src/vendor/found.hpp"

namespace lytikos {
namespace {

bool is_open(PanelStrategy panel) {
  return panel == PanelStrategy::automatic || panel == PanelStrategy::device;
}

double free_memory(bool device) {
  return device ? free_device_memory().value_or(0) : free_host_memory();
}

/// The matrix, a backup of it, and a vendor's workspace as large again.
bool has_room_for_whole(const DenseJob& job, bool device) {
  return 3.3 * double(job.n) * double(job.n) * job.scalar_bytes() < free_memory(device);
}

/// GETRF takes a backup and a workspace as large as the panel with all its rows, and a rank that
/// gathers it takes twice that. On a tall matrix that can be far more than the rank's own part.
/// Collective.
bool has_room_to_gather(const Distribution& layout, const DenseJob& job, bool device) {
  const double bytes = (layout.grid().rows() > 1 ? 4.4 : 2.2) * double(layout.rows().size) *
                       double(smaller(layout.rows().block, job.n)) * job.scalar_bytes();
  return bytes < 1e8 || !layout.grid().all().any(bytes > free_memory(device));
}

/// What was quickest on a far smaller matrix says nothing about this one.
DenseTuning tuning_for(const DenseJob& job, const Tuning& tuning) {
  const DenseTuning& tuned = tuning.*traits_of(job.kind).tuning;
  return tuned.order > 0 && job.n > 8 * tuned.order ? DenseTuning{} : tuned;
}

/// The best block grows with the matrix, so one that was tuned on another order is only a bound.
Index block_between(const DenseTuning& tuned, Index n, Index by_formula) {
  if (tuned.order > 2 * n) return smaller(tuned.block, by_formula);
  return tuned.order > 0 && 2 * tuned.order < n ? larger(tuned.block, by_formula) : tuned.block;
}

/// A panel on the host goes by columns, so some ranks may have it there while the others do not.
PanelStrategy agree_on_panel(const Communicator& comm, PanelStrategy own, bool& devices) {
  std::array<Index, 7> wishes{};
  wishes.back() = devices;
  wishes.at(static_cast<std::size_t>(own)) = 1;
  comm.all_reduce(Reduction::max, wishes.data(), wishes.size());
  devices = wishes.back() != 0;
  const auto wished = [&](PanelStrategy panel) { return wishes[std::size_t(panel)] != 0; };
  const bool columns = wished(PanelStrategy::columns) || wished(PanelStrategy::host);
  require(!wished(PanelStrategy::whole) || comm.size() == 1,
          "the whole matrix can be one panel only on one rank");
  require(!(columns && wished(PanelStrategy::gathered)),
          "the panel strategy must be the same on every rank");
  if (!is_open(own)) return own;
  if (columns) return PanelStrategy::columns;
  if (wished(PanelStrategy::gathered)) return PanelStrategy::gathered;
  return wished(PanelStrategy::device) ? PanelStrategy::device : own;
}

}  // namespace

DensePlan plan_for(const Communicator& comm, bool device, const DenseJob& job, int ranks,
                   DensePlan given) {
  const DenseTuning tuned = tuning_for(job, tuning_of(comm, device));
  const Vendor vendor = found_vendor(device && is_device<DefaultExecution>);
  if (given.kernels == Kernels::automatic && vendor) given.kernels = tuned.kernels;
  if (given.panel == PanelStrategy::automatic) {
    const bool by_default = vendor.factors_whole && given.kernels != Kernels::portable;
    given.panel = tuned.panel;
    if (given.panel == PanelStrategy::automatic && by_default) given.panel = PanelStrategy::whole;
    // A vendor's factorization follows no schedule, and has no matrix units.
    if (given.panel == PanelStrategy::whole &&
        (ranks > 1 || traits_of(job.kind).has_block_diagonal() ||
         given.pipeline != Pipeline::automatic || job.matrix_units ||
         !has_room_for_whole(job, device))) {
      given.panel = PanelStrategy::device;
    }
  }
  if (given.pipeline == Pipeline::automatic) given.pipeline = tuned.pipeline;

  const Machine machine = machine_of(comm, device);
  DensePlan plan = complete_plan(machine, job, ranks, given);
  if (given.block == 0 && tuned.block > 0) {
    given.block = block_between(tuned, job.n, plan.block);
    plan = complete_plan(machine, job, ranks, given);
  }
  if (is_open(given.panel) && given.kernels == Kernels::vendor && plan.grid.rows == 1) {
    plan.panel = PanelStrategy::gathered;  // which alone calls GETRF
  }
  return plan;
}

FactorPlan plan_factorization(const Distribution& layout, const DenseJob& job,
                              const FactorOptions& options, bool device, bool device_shape) {
  const Communicator& comm = layout.grid().all();
  comm.require_same("the factorization and its options", job.kind, options.pipeline, options.route,
                    options.pivoting, options.kernels, layout.rows().size, layout.columns().size);
  require(layout.has_square_blocks(), "a matrix to factor needs square blocks");
  require(options.kernels != Kernels::vendor || !comm.any(!found_vendor(device)),
          "the vendor's kernels were asked for, and this build found no vendor's library");
  bool devices = device_shape;
  const PanelStrategy panel = agree_on_panel(comm, options.panel, devices);
  DensePlan given{layout.grid().shape(), layout.rows().block, options.pipeline, panel,
                  options.kernels};
  FactorPlan plan{plan_for(comm, devices, job, comm.size(), given), devices};
  if (is_open(panel) && plan.panel == PanelStrategy::whole &&
      layout.rows().size != layout.columns().size) {
    given.panel = PanelStrategy::device;
    plan = {plan_for(comm, devices, job, comm.size(), given), devices};
  }
  if (is_open(panel) && plan.panel == PanelStrategy::gathered && job.kind == Factorization::lu &&
      !has_room_to_gather(layout, job, device)) {
    plan.panel = PanelStrategy::columns;
  }
  if (plan.panel == PanelStrategy::whole) plan.block = larger<Index>(job.n, 1);
  return plan;
}

}  // namespace lytikos
