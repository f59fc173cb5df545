// A small system on one rank, over and over, by Lytikos or by LAPACK: the median time of its
// factorization, and that of its solve.
#include <algorithm>
#include <optional>

#include <lytikos/dense/factor.hpp>

#include "perf/peers/dense_contest.hpp"
#include "perf/peers/lapack.hpp"

using namespace lytikos;
using namespace lytikos::drivers;

namespace {

using Matrix = MatrixOn<double, HostExecution>;

double median_seconds(const Work& prepare, const Work& work) {
  std::vector<double> times;
  for (const double end = wall_time() + 0.3; wall_time() < end || times.size() < 5;) {
    prepare();
    const double start = wall_time();
    work();
    times.push_back(wall_time() - start);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

Status time_small(Factorization kind, const Communicator& world, const Options& options) {
  require(world.size() == 1, "it runs on one rank");
  const HostExecution exec;
  const int n = static_cast<int>(options.integer("n", 1, INT32_MAX)), one = 1;
  const char* triangle =
      options.choice<const char*>("by", {{"lytikos", ""}, {"lapack", "L"}, {"lapack-upper", "U"}});
  const ProcessGrid grid(world);
  Matrix a(grid, n, n), x(grid, n, 1), b(grid, n, 1);
  const int stride = static_cast<int>(a.tile().stride);
  double *const entries = a.tile().data, *const unknowns = x.tile().data;
  std::optional<Factor<double, HostExecution>> factor;
  std::vector<int> pivots(n);
  int info = 0;  // a failure shows in the residual

  Work factorize = [&] { factor = Factor<double, HostExecution>::of(exec, kind, a.view()); };
  Work solve = [&] { factor->solve(exec, x); };
  if (*triangle != '\0' && kind == Factorization::lu) {
    factorize = [&] { dgetrf_(&n, &n, entries, &stride, pivots.data(), &info); };
    solve = [&] {
      dgetrs_("N", &n, &one, entries, &stride, pivots.data(), unknowns, &n, &info, 1);
    };
  } else if (*triangle != '\0') {
    factorize = [&] { dpotrf_(triangle, &n, entries, &stride, &info, 1); };
    solve = [&] { dpotrs_(triangle, &n, &one, entries, &stride, unknowns, &n, &info, 1); };
  }
  const Work set_a = [&] { generate<double>(exec, kind, a); };
  const double factor_seconds = median_seconds(set_a, factorize);
  const double solve_seconds =
      median_seconds([&] { x.fill(exec, RandomEntries<double>{n}); }, solve);

  set_a();
  b.fill(exec, RandomEntries<double>{n});
  const Status status = judge(scaled_residual<double>(exec, kind, a, x, b));
  Report report;
  report.add("status", status)
      .add("factor_seconds", factor_seconds)
      .add("solve_seconds", solve_seconds);
  report.print(world, options);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  const auto subcommand = [](Factorization kind) {
    return Subcommand{traits_of(kind).name,
                      "Factor, and solve for one column",
                      {{"n", "N", "120", "The order of the matrix"},
                       {"by", "lytikos|lapack|lapack-upper", "lytikos", "Who does it"}},
                      [=](const Communicator& world, const Options& options) {
                        return time_small(kind, world, options);
                      }};
  };
  return run_program(argc, argv, "peer-small",
                     {subcommand(Factorization::lu), subcommand(Factorization::cholesky)});
}
