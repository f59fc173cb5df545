// The steps of one run: set the problem, factor, solve, invert, check and write.
#pragma once

#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/ldlt.hpp>

#include "drivers/dense/inverse_check.hpp"
#include "drivers/dense/run.hpp"

namespace lytikos::drivers {

template <class Scalar>
class DenseSolve {
  using Solver = RefinedSolver<Scalar>;

 public:
  DenseSolve(const ProcessGrid& grid, const DenseRun& run)
      : run_(run),
        comm_(grid.all()),
        layout_(grid, run.job.n, run.job.n, {run.plan.block}),
        x_(layout_.with_columns(run.right_hand_sides), Uninitialized{}) {
    run_.options.pipeline = run.plan.pipeline;
    run_.options.panel = run.plan.panel;
    run_.options.kernels = run.plan.kernels;
  }

  DenseOutcome carry_out() {
    if (run_.has_matrix()) {
      a_.emplace(layout_, Uninitialized{});
      set_matrix();
      if (run_.finds_symmetry)
        run_.job.kind = indefinite_factorization_for<Scalar>(exec_, *a_, run_.lower);
      if (run_.inverse_output) inverse_check_.emplace(exec_, run_.job.kind, *a_, run_.plan.kernels);
    }
    set_right_hand_sides(x_);
    comm_.barrier();
    outcome_.start = wall_time();
    const bool files =
        run_.matrix_file || run_.factor_file || run_.factor_output || run_.inverse_output;
    if (run_.refines || files) solve_with_care();
    else solve_generated();
    // Without refinement the solver can only suspect growth, and the residual decides.
    const bool suspected = status() == Status::inaccurate && !run_.refines;
    if ((status() == Status::ok || suspected) && run_.check && a_) status() = check();
    if (status() == Status::ok && run_.output != nullptr) {
      const bool as_vector = run_.rhs_file ? run_.rhs_file->is_vector() : x_.columns() == 1;
      io::write_matrix(*run_.output, x_, as_vector);
    }
    outcome_.only_inverse_failed = status() == Status::ok && inverse_failure_.status != Status::ok;
    if (outcome_.only_inverse_failed) outcome_.report.failure = inverse_failure_;
    return outcome_;
  }

 private:
  Status& status() { return outcome_.report.failure.status; }

  void set_matrix() {
    if (run_.matrix_file != nullptr) io::read_matrix(*run_.matrix_file, *a_);
    else generate<Scalar>(exec_, run_.job.kind, *a_);
  }

  void add_warnings(const Warnings& warnings) {
    outcome_.warnings.insert(outcome_.warnings.end(), warnings.begin(), warnings.end());
  }

  void set_right_hand_sides(DenseMatrix<Scalar>& b) {
    if (run_.rhs_file != nullptr) return static_cast<void>(io::read_matrix(*run_.rhs_file, b));
    if (run_.random_rhs || !a_) return b.fill(RandomEntries<Scalar>{run_.job.n});
    b.fill(KnownSolution<Scalar>{});
    multiply<Scalar>(exec_, *a_, b, b,
                     {1, 0, traits_of(run_.job.kind).structure, Op::plain, run_.plan.kernels});
  }

  template <class AnySolver, class Solve>
  void time_and_inspect(AnySolver& solver, const Solve& solve) {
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
    if (traits_of(run_.job.kind).has_block_diagonal()) outcome_.inertia = solver.inertia(exec_);
    outcome_.log_determinant = solver.log_determinant();
  }

  void solve_generated() {
    auto factor = Factor<Scalar>::of(exec_, run_.job.kind, a_->view(), run_.options);
    time_and_inspect(factor, [&] { factor.solve(exec_, x_); });
  }

  Solver make_solver() {
    const RefinedOptions options{run_.options, run_.mixed, run_.may_fall_back, run_.bounds_errors(),
                                 run_.lower};
    std::optional<ScaledFactor<Scalar>> saved;
    if (run_.factor_file != nullptr)
      saved.emplace(
          run_.factor_file->read_scaled<Scalar>(layout_.grid(), {run_.plan.block}, run_.options));
    if (!a_) return Solver(exec_, std::move(*saved));
    try {
      if (saved) return Solver(exec_, std::move(*saved), *a_, options);
      return run_.refines ? Solver(exec_, run_.job.kind, *a_, options)
                          : Solver(exec_, run_.job.kind, *a_, InPlace{run_.lower}, run_.options);
    } catch (const InvalidArgument& error) {
      if (run_.matrix_file == nullptr) throw;
      throw InvalidArgument((saved ? run_.factor_file->path() + " and " : "") +
                            run_.matrix_file->path() + ": " + error.what());
    }
  }

  void solve_with_care() {
    Solver solver = make_solver();
    // nvcc takes the assignment's own result for a discarded report.
    time_and_inspect(solver, [&] { static_cast<void>(outcome_.report = solver.solve(exec_, x_)); });
    add_warnings(outcome_.report.warnings);
    // A mixed solver would factor again for a determinant that is more than a by-product.
    if (outcome_.report && !run_.mixed && !run_.inverse_output &&
        (run_.right_hand_sides == 0 || outcome_.warnings.empty()))
      add_warnings(solver.determinant(exec_).warnings);
    outcome_.equilibrated = static_cast<bool>(solver.equilibration());
    if (run_.estimate_condition)
      outcome_.scaled_reciprocal_condition = solver.scaled_reciprocal_condition(exec_);
    if (solver && run_.factor_output) io::write_factor(*run_.factor_output, solver.factor(exec_));
    if (solver && run_.inverse_output) invert(std::move(solver));
  }

  void invert(Solver solver) {
    const double start = wall_time();
    const auto report = std::move(solver).inverse(exec_);
    outcome_.inverse_seconds = comm_.max(wall_time() - start);
    inverse_failure_ = report.failure;
    add_warnings(report.warnings);
    if (report && inverse_check_) {
      outcome_.inverse_residual = inverse_check_->residual(exec_, *report.inverse);
      inverse_failure_.status = judge(outcome_.inverse_residual);
    }
    if (inverse_failure_.status == Status::ok)
      io::write_matrix(*run_.inverse_output, *report.inverse, false);
  }

  Status check() {
    if (!run_.refines) set_matrix();
    DenseMatrix<Scalar> b(x_.distribution(), Uninitialized{});
    set_right_hand_sides(b);
    outcome_.residual =
        scaled_residual<Scalar>(exec_, run_.job.kind, *a_, x_, b, run_.plan.kernels);
    return judge(outcome_.residual);
  }

  DenseRun run_;
  Communicator comm_;
  DefaultExecution exec_;
  Distribution layout_;
  std::optional<DenseMatrix<Scalar>> a_;
  DenseMatrix<Scalar> x_;
  std::optional<InverseCheck<Scalar, DefaultExecution>> inverse_check_;
  Failure inverse_failure_;
  DenseOutcome outcome_;
};

}  // namespace lytikos::drivers
