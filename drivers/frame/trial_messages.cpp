#include "drivers/frame/trial_messages.hpp"

#include <algorithm>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/memory.hpp>

#include "drivers/frame/crash_guard.hpp"
#include "drivers/frame/program.hpp"

namespace lytikos::drivers {

bool trial_messages_arrive(const Communicator& comm) {
  using Exec = DefaultExecution;
  const Exec exec;
  const int ranks = comm.size(), next = (comm.rank() + 1) % ranks;
  const int previous = (comm.rank() + ranks - 1) % ranks;
  Transport<Exec> transport(comm);
  bool right = true;
  // MPI copies short messages, and maps the memory of long ones.
  for (const Index length : {Index{4}, Index{1} << 19}) {
    std::vector<double> values(length);
    const auto is_ramp = [&](const Array<double, Exec>& array, double first, double step) {
      download(exec, values.data(), array.data(), length);
      for (Index i = 0; i < length; ++i) values[i] -= first + step * double(i);
      return std::all_of(values.begin(), values.end(), [](double error) { return error == 0; });
    };
    Array<double, Exec> sent, received;
    comm.collectively([&] {
      received = copy_to("lytikos::trial", exec, values.data(), length);
      for (Index i = 0; i < length; ++i) values[i] = comm.rank() + 1 + double(i);
      sent = copy_to("lytikos::trial", exec, values.data(), length);
    });
    Transfer transfer = transport.receive(exec, comm, received, previous);
    transfer += transport.send(exec, comm, sent, next);
    transfer.wait();
    transport.sum(exec, comm, sent);
    right = right && is_ramp(received, previous + 1, 1) &&
            is_ramp(sent, 0.5 * ranks * (ranks + 1), ranks);
  }
  return !comm.any(!right);
}

Communicator with_working_transport(const std::string& program, TransportOptions options) {
  Communicator world(MPI_COMM_WORLD, options);
  const PathChoice& choice = world.path(true);
  if (!is_device<DefaultExecution> || world.size() == 1 || choice.path == Path::staged)
    return world;
  const std::string fault = "a trial of device memory (" + choice.reason + ")";
  const std::string remedy = "; --transport=staged avoids it";
  {
    const CrashGuard guard({program + ": MPI crashed in " + fault + remedy + "\n", "", 2});
    if (trial_messages_arrive(world)) return world;
  }
  require(options.path == Path::automatic, "MPI garbled " + fault + remedy);
  warn(world, "MPI garbled " + fault + ", so messages are staged");
  options.path = Path::staged;
  return {MPI_COMM_WORLD, options};
}

}  // namespace lytikos::drivers
