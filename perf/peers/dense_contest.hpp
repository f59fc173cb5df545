// Gives a dense solver the problem that `lytikos lu` or `cholesky` generates, in the same storage,
// and times and checks it in the same way.
#pragma once

#include <functional>
#include <vector>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/cost.hpp>

#include "drivers/dense/generated.hpp"
#include "drivers/dense/residual.hpp"
#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"
#include "perf/peers/timing.hpp"

namespace lytikos::drivers {

/// A x = b, with b in `x` at first.
template <class Exec>
struct Contest {
  Factorization kind;
  const Options& options;
  MatrixOn<double, Exec> a;
  MatrixOn<double, Exec> x;

  /// Sets the matrix, and `b` to the right-hand side.
  void pose(MatrixOn<double, Exec>& b) {
    b.fill(Exec(), RandomEntries<double>{a.rows()});
    generate<double>(Exec(), kind, a);
  }

  /// Whether to time the inverse from the factors, in place, and not the factorization and solve.
  bool inverts() const { return options.flag("inverse"); }

  /// LAPACK's letter for the triangle that Cholesky works on. The matrix has both.
  const char* triangle() const {
    return options.choice<const char*>("triangle", {{"lower", "L"}, {"upper", "U"}});
  }
};

/// Does what need not be timed, and calls `time` on the factorization and solve.
template <class Exec>
using Contestant = void (*)(Contest<Exec>&, const std::function<void(const Work&)>& time);

template <class Exec>
Status hold_contest(Factorization kind, Contestant<Exec> contestant, const Communicator& world,
                    const Options& options) {
  const Exec exec;
  const DenseJob job{kind, options.integer("n", 1, INT32_MAX)};
  DensePlan plan;
  if (options.given("block")) plan.block = options.integer("block", 1, INT32_MAX);
  plan.grid.rows = static_cast<int>(options.integer("rows", 1, world.size()));
  plan.grid.columns = world.size() / plan.grid.rows;
  plan = complete_plan(typical_machine(world, is_device<Exec>), job, world.size(), plan);
  const ProcessGrid grid(world, plan.grid);

  double seconds = 0, residual = 0;
  // A device warms up at full size, since its library picks and loads kernels by size.
  for (const Index n : {is_device<Exec> ? job.n : smaller<Index>(job.n, 1024), job.n}) {
    using Matrix = MatrixOn<double, Exec>;
    Contest<Exec> contest{kind, options, Matrix(grid, n, n, {plan.block}),
                          Matrix(grid, n, 1, {plan.block})};
    contest.pose(contest.x);
    contestant(contest, [&](const Work& solve) {
      const std::vector tiles{contest.a.tile(), contest.x.tile()};
      seconds = seconds_of<double, Exec>(world, solve, options.flag("copies"), tiles, tiles);
    });
    if (contest.inverts()) {
      if (*contest.triangle() == 'U') contest.a = transpose(exec, contest.a);
      multiply<double>(exec, contest.a, contest.x, contest.x, {1, 0, traits_of(kind).structure});
    }
    Matrix b(contest.x.distribution());
    contest.pose(b);
    residual = scaled_residual<double>(exec, kind, contest.a, contest.x, b);
  }
  Report report;
  report.add("status", judge(residual)).add("n", job.n).add("seconds", seconds);
  const double flops = options.flag("inverse") ? 2 * job.flops(0) : job.flops();
  report.add("gflops", 1e-9 * flops / seconds).add("residual", residual);
  report.print(world, options);
  return judge(residual);
}

/// All of a peer's main.
template <class Exec>
int run_contestant(int argc, char** argv, const std::string& name, Contestant<Exec> contestant) {
  const std::vector<Option> known{
      {"n", "N", "4000", "The order of the matrix"},
      {"block", "SIZE", "", "The order of the blocks"},
      {"rows", "P", "1", "The rows of the process grid"},
      {"triangle", "lower|upper", "lower", "The triangle that Cholesky factors"},
      {"inverse", "", "", "Time the inverse from the factors"},
      {"copies", "", "", "Count the copies of matrix and vector from the host and back"}};
  const auto subcommand = [&](const std::string& word, Factorization kind) {
    return Subcommand{word, "Factor and solve", known,
                      [=](const Communicator& world, const Options& options) {
                        return hold_contest<Exec>(kind, contestant, world, options);
                      }};
  };
  return run_program(
      argc, argv, name,
      {subcommand("lu", Factorization::lu), subcommand("cholesky", Factorization::cholesky)});
}

}  // namespace lytikos::drivers
