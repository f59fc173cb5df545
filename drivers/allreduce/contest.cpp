#include "drivers/allreduce/contest.hpp"

#include <algorithm>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/comm/transport.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/core/scalar.hpp>

#include "drivers/frame/interleaved_timing.hpp"

namespace lytikos::drivers {
namespace {

using Summands = Array<double, DefaultExecution>;

KOKKOS_INLINE_FUNCTION double summand(Index i, double weight) {
  return weight * double(1 + i % 251);
}

void set_summands(const Summands& values, double weight) {
  for_each_index(
      "lytikos::summands", DefaultExecution(), static_cast<Index>(values.size()),
      KOKKOS_LAMBDA(Index i) { values(i) = summand(i, weight); });
}

double error_in(const Summands& values, double weight) {
  double worst = 0;
  Kokkos::parallel_reduce(
      "lytikos::check_sum", Indices<DefaultExecution>(0, static_cast<Index>(values.size())),
      KOKKOS_LAMBDA(Index i, double& most) {
        most = larger(most, nan_as_infinity(math::fabs(values(i) - summand(i, weight))));
      },
      Kokkos::Max<double>(worst));
  return larger(worst, 0.0);
}

}  // namespace

SumContest contest_sums(const Communicator& comm, Index count) {
  using Exec = DefaultExecution;
  using Host = StagingMemory<Exec>;
  const Exec exec;
  require_memory(comm, MemoryNeed::in<Exec>(2.0 * sizeof(double) * double(count)));
  Summands values;
  Array<double, Host> on_host;
  comm.collectively([&] {
    values = allocate<double, Exec>("lytikos::summands", count);
    on_host = allocate<double, Host>("lytikos::summands", is_device<Exec> ? count : 0);
  });
  Transport<Exec> transport(comm);
  const auto ours = [&] { transport.sum(exec, comm, values); };
  const auto theirs = [&] {
    if (!is_device<Exec>) return comm.sum(values.data(), count);
    download(exec, on_host.data(), values.data(), count);
    comm.sum(on_host.data(), count);
    upload(exec, values.data(), on_host.data(), count);
  };

  set_summands(values, comm.rank() + 1);
  ours();
  const double error = comm.max(error_in(values, comm.size() * (comm.size() + 1) / 2.0));
  set_summands(values, 0);  // which stay finite however often they are summed
  const std::vector<double> seconds = time_interleaved(comm, {ours, theirs}, 1);
  return {error, seconds[0], seconds[1]};
}

}  // namespace lytikos::drivers
