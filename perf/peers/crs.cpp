// Our own Krylov methods on one Helmholtz problem, stored as a stencil or in compressed rows.
#include <lytikos/sparse/matrix.hpp>

#include "perf/peers/helmholtz_system.hpp"

namespace lytikos::perf {
namespace {

/// The bytes of all views that were made, and not freed, since counting began.
double live_bytes = 0;

void count_views() {
  using Kokkos::Tools::SpaceHandle;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](SpaceHandle, const char*, const void*, std::uint64_t bytes) { live_bytes += bytes; });
  Kokkos::Tools::Experimental::set_deallocate_data_callback(
      [](SpaceHandle, const char*, const void*, std::uint64_t bytes) { live_bytes -= bytes; });
}

std::unique_ptr<DistributedOperator<Complex>> make_operator(const drivers::Options& options,
                                                            const HelmholtzSystem& system) {
  const DefaultExecution exec;
  const Slabs& slabs = system.slabs();
  if (options.choice<bool>("format", {{"regular", true}, {"crs", false}})) {
    const ModelProblem problem = problem_of(options, slabs);
    return std::make_unique<HelmholtzOperator<Complex>>(exec, slabs, problem.medium,
                                                        problem.frequency);
  }
  std::vector<MatrixEntry<Complex>> entries;
  entries.reserve(7 * slabs.local_size());
  for (Index row = system.rows().begin; row < system.rows().end; ++row) {
    system.for_each_in_row(row, [&](Index column, Complex value) {
      entries.push_back({row, column, value});
    });
  }
  return std::make_unique<SparseMatrix<Complex>>(exec, slabs.comm(), slabs.local_size(),
                                                 std::move(entries));
}

Status solve_in_format(const Communicator& world, const drivers::Options& options) {
  const DefaultExecution exec;
  const HelmholtzSystem system(world, options);
  count_views();
  const auto A = make_operator(options, system);
  const double operator_bytes = world.sum(live_bytes);
  const auto b = copy_to<Complex>("b", exec, system.b.data(), system.b.size());
  const Array<Complex, DefaultExecution> x("x", b.size());
  const auto method = options.choice<Krylov>("method", {{"bicg", bicg}, {"cocg", cocg}});
  const KrylovReport report =
      method(exec, *A, b, x, {options.real("tolerance"), options.integer("max-iterations", 1)});
  return report_solve(world, options, report.iterations, report.seconds, report.residual,
                      drivers::Report().add("operator_bytes", operator_bytes));
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  using namespace lytikos::perf;
  auto options = helmholtz_peer_options();
  options.push_back({"format", "regular|crs", "crs", "How the operator is stored"});
  return lytikos::drivers::run_program(
      argc, argv, "peer-crs", {{"helmholtz", "Solve a built-in model", options, solve_in_format}});
}
