#include "drivers/dense/run.hpp"

#include <lytikos/dense/gemm.hpp>

#include "drivers/dense/solve.hpp"
#include "drivers/frame/program.hpp"

namespace lytikos::drivers {
namespace {

/// The job as its factorization sees it.
DenseJob factored_job(const DenseRun& run) {
  DenseJob job = run.job;
  job.single = job.single || run.mixed;
  job.matrix_units = run.mixed;
  return job;
}

/// A few steps of the same shape, so that the timed run finds MPI's connections made, the BLAS'
/// buffers allocated and a device's kernels loaded.
DenseRun warm_up_for(const DenseRun& run) {
  DenseRun small;
  small.job = run.job;
  small.job.n = smaller(
      run.job.n, is_device<DefaultExecution> ? 8192 : smaller<Index>(3 * run.plan.block, 1024));
  small.plan = run.plan;
  small.mixed = small.refines = run.mixed;
  small.options = run.options;
  small.options.progress = nullptr;
  small.options.timeline = nullptr;
  small.check = false;
  return small;
}

}  // namespace

void complete_run(const Communicator& comm, int ranks, DenseRun& run) {
  const auto plan = [&] {
    return plan_for(comm, is_device<DefaultExecution>, factored_job(run), ranks, run.plan);
  };
  // Who names a block size means it to be used.
  if (run.plan.block != 0 && run.plan.panel == PanelStrategy::automatic &&
      plan().panel == PanelStrategy::whole) {
    run.plan.panel = PanelStrategy::device;
  }
  const bool open =
      run.plan.panel == PanelStrategy::automatic || run.plan.panel == PanelStrategy::device;
  run.plan = plan();
  if (open && run.plan.panel == PanelStrategy::gathered) {  // By columns takes less room.
    const MemoryNeed need = memory_need(run, 0, 0);
    if (need.host + need.device > free_memory_per_rank(comm))
      run.plan.panel = PanelStrategy::columns;
  }
}

MemoryNeed memory_need(const DenseRun& run, int row, int column) {
  const auto share = [&](Index size, int ranks, int me) {
    return static_cast<double>(BlockCyclic{size, run.plan.block, ranks, me}.local_size());
  };
  const GridShape grid = run.plan.grid;
  const double column_bytes = share(run.job.n, grid.rows, row) * run.job.scalar_bytes();
  const double matrix = column_bytes * share(run.job.n, grid.columns, column);
  const double solution = column_bytes * share(run.right_hand_sides, grid.columns, column);
  // The narrow factor is freed before the wide one takes its place.
  double copies = !run.refines ? 1 : run.mixed && !run.may_fall_back ? 1.5 : 2;
  if (run.inverse_output != nullptr && traits_of(run.job.kind).has_block_diagonal()) ++copies;
  const DenseJob job = run.may_fall_back ? run.job : factored_job(run);
  return MemoryNeed::in<DefaultExecution>(copies * matrix + (run.refines ? 6 : 2) * solution +
                                          workspace_bytes(job, run.plan) *
                                              (run.inverse_output != nullptr ? 3 : 1));
}

void warn_of_slow_gemm(const Communicator& world, const DenseJob& job) {
  if (!vendor_libraries(is_device<DefaultExecution>).blas.empty()) return;
  const GemmPath path = with_scalar({job.complex, job.single}, [](auto scalar) {
    return trace_gemm<decltype(scalar)>(DefaultExecution());
  });
  if (!path.vendor.empty()) return;
  warn(world, path.vendor_available
                  ? "GEMM misses the vendor's BLAS that Kokkos Kernels has, and will be very slow"
                  : "this build has no vendor's BLAS, so GEMM will be very slow");
}

DenseOutcome solve_dense(const ProcessGrid& grid, const DenseRun& run) {
  return with_scalar({run.job.complex, run.job.single}, [&](auto scalar) {
    using Solve = DenseSolve<decltype(scalar)>;
    if (run.factor_file == nullptr) static_cast<void>(Solve(grid, warm_up_for(run)).carry_out());
    return Solve(grid, run).carry_out();
  });
}

}  // namespace lytikos::drivers
