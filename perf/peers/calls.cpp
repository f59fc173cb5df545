// The calls of perf/benchmarks/calls.py, made from C++ on the same problems.
#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/lu.hpp>
#include <lytikos/dense/norms.hpp>
#include <lytikos/sparse/survey.hpp>

#include "drivers/dense/generated.hpp"
#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"

using namespace lytikos;
using namespace lytikos::drivers;

namespace {

/// It returns whether the answer is right.
using Call = std::function<bool()>;

/// A copy keeps the matrix. The solution is the first column of the identity.
Call lu_call(const Communicator& world, Index n) {
  const auto a = std::make_shared<DenseMatrix<double>>(ProcessGrid(world), n, n);
  a->fill(RandomEntries<double>{n});
  return [a] {
    const DefaultExecution exec;
    DenseMatrix<double> copy(a->distribution(), Uninitialized{}),
        x(a->distribution().with_columns(1));
    Kokkos::deep_copy(copy.local(), a->local());
    copy_elements<DefaultExecution, DefaultExecution>(exec, x.tile().data, a->tile().data,
                                                      x.tile().rows);
    lu(exec, std::move(copy)).solve(exec, x);
    return std::abs(norm(exec, x, Norm::one) - 1) < 1e-8;
  };
}

/// A point source above a dipping bed, at ten points per wavelength.
Call wave_call(const Communicator& world, Index n) {
  const auto speeds = std::make_shared<std::vector<double>>(n * n * n);
  for (Index at = 0; at < n * n * n; ++at)
    (*speeds)[at] = 4 * (at % n) > 2 * n + at / n / n ? 2 : 1;
  return [=] {
    Medium shape;
    shape.nodes = {n, n, n};
    shape.spacing = {0.1, 0.1, 0.1};
    WaveModel model(world, shape, [&](Range planes) {
      return Material{
          planes, {{speeds->begin() + planes.begin * n * n, speeds->begin() + planes.end * n * n}}};
    });
    const DefaultExecution exec;
    SurveySolver<Kokkos::complex<double>> solver(exec, model,
                                                 {{{1, {{Point{0.5, 0.5, 0.5}}}}}, {}});
    return solver
               .run(
                   exec, [](const auto&) {}, 0, 1)
               .status == Status::ok;
  };
}

Subcommand timing(const std::string& name, Call (*prepare)(const Communicator&, Index)) {
  return {name,
          "Time one call, after a small one",
          {{"n", "N", "64", "The size of the problem"}},
          [=](const Communicator& world, const Options& options) {
            require(world.size() == 1, "it runs on one rank");
            prepare(world, 8)();
            const Call call = prepare(world, options.integer("n", 8, INT32_MAX));
            const double before = peak_host_memory(world), start = wall_time();
            const Status status = call() ? Status::ok : Status::inaccurate;
            Report report;
            report.add("status", status)
                .add("seconds", wall_time() - start)
                .add("added_bytes", peak_host_memory(world) - before);
            report.print(world, options);
            return status;
          }};
}

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc, argv, "peer-calls",
                     {timing("lu", lu_call), timing("helmholtz", wave_call)});
}
