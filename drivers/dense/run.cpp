#include "drivers/dense/run.hpp"

#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/dense/lu.hpp>

#include "drivers/dense/generated.hpp"
#include "drivers/dense/residual.hpp"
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

template <class Scalar>
class DenseSolve {
 public:
  DenseSolve(const ProcessGrid& grid, const DenseRun& run)
      : run_(run),
        comm_(grid.all()),
        a_(Distribution(grid, run.job.n, run.job.n, {run.plan.block}), Uninitialized{}),
        x_(a_.distribution().with_columns(run.right_hand_sides), Uninitialized{}) {
    run_.options.pipeline = run.plan.pipeline;
    run_.options.panel = run.plan.panel;
    run_.options.kernels = run.plan.kernels;
  }

  DenseOutcome carry_out() {
    outcome_.asymmetry = set_matrix(structure_for(run_.job.kind));
    set_right_hand_sides(x_);
    comm_.barrier();
    outcome_.start = wall_time();
    if (run_.refines || run_.matrix_file != nullptr) solve_with_care();
    else solve_generated();
    Status& status = outcome_.report.failure.status;
    if (status == Status::ok && run_.check) status = check();
    if (status == Status::ok && run_.output != nullptr) {
      const bool as_vector = run_.rhs_file ? run_.rhs_file->is_vector() : x_.columns() == 1;
      io::write_matrix(*run_.output, x_, as_vector);
    }
    return outcome_;
  }

 private:
  std::optional<io::Asymmetry> set_matrix(Structure required) {
    if (run_.matrix_file != nullptr) return io::read_matrix(*run_.matrix_file, a_, required);
    generate<Scalar>(exec_, run_.job.kind, a_);
    return std::nullopt;
  }

  void set_right_hand_sides(DenseMatrix<Scalar>& b) {
    if (run_.rhs_file != nullptr) return static_cast<void>(io::read_matrix(*run_.rhs_file, b));
    if (run_.random_rhs) return b.fill(RandomEntries<Scalar>{run_.job.n});
    b.fill(KnownSolution<Scalar>{});
    multiply<Scalar>(exec_, a_, b, b,
                     {1, 0, structure_for(run_.job.kind), Op::plain, run_.plan.kernels});
  }

  template <class Solver, class Solve>
  void time_and_inspect(Solver& solver, const Solve& solve) {
    const double factored = wall_time();
    outcome_.report.failure = solver.failure();
    if (solver) solve();
    const double solved = wall_time();
    outcome_.factor_seconds = comm_.max(factored - outcome_.start);
    outcome_.seconds = comm_.max(solved - outcome_.start);
    if (Timeline* timeline = run_.options.timeline) {
      timeline->push_back({"solve", Span::Track::bulk, 0, factored, solved});
    }
    if (run_.estimate_condition) outcome_.reciprocal_condition = solver.reciprocal_condition(exec_);
    outcome_.log_determinant = solver.log_determinant();
  }

  void solve_generated() {
    auto factor = run_.job.kind == Factorization::lu
                      ? lu<Scalar>(exec_, std::move(a_), run_.options)
                      : cholesky<Scalar>(exec_, std::move(a_), run_.options);
    time_and_inspect(factor, [&] { factor.solve(exec_, x_); });
    a_ = std::move(factor).release();
  }

  void solve_with_care() {
    using Solver = RefinedSolver<Scalar>;
    const RefinedOptions options{run_.options, run_.mixed, run_.may_fall_back,
                                 run_.bounds_errors()};
    Solver solver = run_.refines ? Solver(exec_, run_.job.kind, a_, options)
                                 : Solver(exec_, run_.job.kind, a_, InPlace{}, run_.options);
    // nvcc takes the assignment's own result for a discarded report.
    time_and_inspect(solver, [&] { static_cast<void>(outcome_.report = solver.solve(exec_, x_)); });
    outcome_.equilibrated = static_cast<bool>(solver.equilibration());
    if (run_.estimate_condition)
      outcome_.scaled_reciprocal_condition = solver.scaled_reciprocal_condition(exec_);
  }

  Status check() {
    if (!run_.refines) set_matrix(Structure::general);
    DenseMatrix<Scalar> b(x_.distribution(), Uninitialized{});
    set_right_hand_sides(b);
    outcome_.residual = scaled_residual<Scalar>(exec_, run_.job.kind, a_, x_, b, run_.plan.kernels);
    return judge(outcome_.residual);
  }

  DenseRun run_;
  Communicator comm_;
  DefaultExecution exec_;
  DenseMatrix<Scalar> a_;
  DenseMatrix<Scalar> x_;
  DenseOutcome outcome_;
};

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
  const double copies = !run.refines ? 1 : run.mixed && !run.may_fall_back ? 1.5 : 2;
  const DenseJob job = run.may_fall_back ? run.job : factored_job(run);
  return MemoryNeed::in<DefaultExecution>(copies * matrix + (run.refines ? 6 : 2) * solution +
                                          workspace_bytes(job, run.plan));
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
    static_cast<void>(Solve(grid, warm_up_for(run)).carry_out());
    return Solve(grid, run).carry_out();
  });
}

}  // namespace lytikos::drivers
