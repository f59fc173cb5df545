#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/status.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

struct Subcommand {
  std::string name;
  std::string summary;
  /// Besides --json, --transport and --parameters, which all have.
  std::vector<Option> options;
  /// Runs on every rank, with MPI and Kokkos started. The exit status is 0 for `ok`, 1 for any
  /// other outcome, and 2 if it throws, which it should do on all ranks alike.
  std::function<Status(const Communicator& world, const Options& options)> run;
  /// Whether it has --machine, and `world` carries that file or the one of LYTIKOS_MACHINE.
  bool takes_machine = true;
  /// Whether `world` comes with its transport tried.
  bool needs_working_transport = true;
};

/// All of main: starts MPI, gives this rank its device and threads, starts Kokkos, and runs the
/// subcommand that the arguments name. Returns the exit status.
int run_program(int argc, char** argv, const std::string& program,
                const std::vector<Subcommand>& subcommands);

/// A barrier that leaves the core to others. Returns whether all came within `seconds`.
bool sleep_until_all_come(MPI_Comm comm, double seconds = HUGE_VAL);

/// Prints a warning on rank 0, with the settings that it names spelt as flags. It passes over a
/// warning that is empty or has been given.
void warn(const Communicator& world, const std::string& message);
void warn(const Communicator& world, const Warnings& warnings);

}  // namespace lytikos::drivers
