#include "drivers/installation.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

Status run_info(const Communicator& world, const Options& options) {
  Report report;
  describe_installation(world, report.add("status", Status::ok));
  report.print(world, options);
  return Status::ok;
}

}  // namespace

Subcommand info_subcommand() {
  Subcommand info{"info",
                  "Show the versions, libraries, transport, and each rank's cores and device",
                  {},
                  run_info};
  info.needs_working_transport = false;
  return info;
}

}  // namespace lytikos::drivers
