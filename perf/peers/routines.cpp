// One call of a ScaLAPACK routine, or many small ones, for a run with and without the adapter.
#include <array>
#include <numeric>

#include <dlfcn.h>

#include <lytikos/core/compat/device.hpp>

#include "drivers/dense/generated.hpp"
#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"

extern "C" {
int Csys2blacs_handle(MPI_Comm comm);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridexit(int context);
}

namespace lytikos::perf {
namespace {

/// Passes the address of each argument, and the lengths of up to four letters.
template <class... Arguments>
void call(const std::string& name, const Arguments&... arguments) {
  using Length = std::size_t;
  void* const routine = dlsym(RTLD_DEFAULT, ("pd" + name + "_").c_str());
  reinterpret_cast<void (*)(const Arguments*..., Length, Length, Length, Length)>(routine)(
      &arguments..., 1, 1, 1, 1);
}

Status time_routine(const Communicator& world, const drivers::Options& options) {
  const int n = static_cast<int>(options.integer("n", 1)),
            block = static_cast<int>(options.integer("block", 1));
  const std::string name = options.text("routine");
  const char part = options.choice<char>("triangle", {{"lower", 'L'}, {"upper", 'U'}});
  const ProcessGrid grid(world);
  int context = Csys2blacs_handle(world.native()), info = 0;
  Cblacs_gridinit(&context, "Row", grid.rows(), grid.columns());
  const auto make = [&] { return MatrixOn<double, HostExecution>(grid, n, n, {block}); };
  auto A = make(), B = make(), C = make();
  const std::array d{1, context, n, n, block, block, 0, 0, static_cast<int>(A.tile().stride)};
  const double &a = *A.tile().data, &b = *B.tile().data, &c = *C.tile().data;
  std::vector<int> pivots(n + block);
  std::iota(pivots.begin(), pivots.end(), 0);
  for (int& pivot : pivots) pivot = static_cast<int>(A.distribution().rows().global(pivot)) + 1;
  const std::map<std::string, std::function<void()>> calls{
      {"getrf", [&] { call(name, n, n, a, 1, 1, d, pivots[0], info); }},
      {"getrs", [&] { call(name, 'N', n, n, a, 1, 1, d, pivots[0], b, 1, 1, d, info); }},
      {"potrf", [&] { call(name, part, n, a, 1, 1, d, info); }},
      {"potri", [&] { call(name, part, n, a, 1, 1, d, info); }},
      {"trtri", [&] { call(name, part, 'N', n, a, 1, 1, d, info); }},
      {"gemm",
       [&] { call(name, 'N', 'N', n, n, n, 1.0, a, 1, 1, d, b, 1, 1, d, 0.0, c, 1, 1, d); }},
      {"syrk", [&] { call(name, part, 'N', n, n, 1.0, a, 1, 1, d, 0.0, c, 1, 1, d); }},
      {"trmm", [&] { call(name, 'L', part, 'N', 'N', n, n, 1.0, a, 1, 1, d, b, 1, 1, d); }},
      {"trsm", [&] { call(name, 'L', part, 'N', 'N', n, n, 1.0, a, 1, 1, d, b, 1, 1, d); }}};
  require(calls.count(name) != 0, "there is no routine " + name);

  double least = infinity;
  for (double spent = 0, count = 0; count < 2 || spent < 0.1; ++count) {
    for (auto* matrix : {&A, &B}) matrix->fill(drivers::PositiveDefiniteEntries<double>(n));
    world.barrier();
    const double start = wall_time();
    calls.at(name)();
    const double seconds = world.max(wall_time() - start);
    spent += seconds;
    least = smaller(least, seconds);
  }
  Cblacs_gridexit(context);
  const Status status = info == 0 ? Status::ok : Status::singular;
  drivers::Report().add("status", status).add("seconds", least).print(world, options);
  return status;
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  return lytikos::drivers::run_program(argc, argv, "peer-routines",
                                       {{"time",
                                         "Give the least time of a routine",
                                         {{"routine", "NAME", "potrf", "Without its prefix pd"},
                                          {"n", "N", "128", "All its sizes"},
                                          {"block", "B", "32", "Of the matrices"},
                                          {"triangle", "lower|upper", "lower", "That it works on"}},
                                         lytikos::perf::time_routine}});
}
