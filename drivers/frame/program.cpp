#include "drivers/frame/program.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>
#include <thread>

#include <lytikos/comm/settings.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/message.hpp>

#include "comm/adapters/startup/start_kokkos.hpp"
#include "comm/internal/cores.hpp"
#include "comm/internal/gpu_awareness.hpp"
#include "drivers/frame/machine_option.hpp"
#include "drivers/frame/trial_messages.hpp"

namespace lytikos::drivers {
namespace {

using Words = std::vector<std::string>;

constexpr int bad_input = 2;

std::string with_flags(const std::string& message) {
  return spell_settings(message, [](const std::string& name, const std::string& value) {
    return "--" + name + (value.empty() ? "" : "=" + value);
  });
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

std::vector<Option> with_common_options(const Subcommand& subcommand) {
  std::vector<Option> options = subcommand.options;
  if (subcommand.takes_machine)
    options.push_back(input_file(machine_setting.name, machine_setting.help));
  options.insert(
      options.end(),
      {{"json", "", "", "Print one JSON object, and nothing else, on standard output"},
       option_for(transport_setting),
       input_file("parameters", "Take options from a Teuchos XML or YAML list; flags win")});
  return options;
}

std::string overview(const std::string& program, const std::vector<Subcommand>& subcommands) {
  std::ostringstream text;
  text << "Usage: [mpirun -np RANKS] " << program << " SUBCOMMAND [--name=value ...]\n\n";
  for (const Subcommand& subcommand : subcommands) {
    text << "  " << std::left << std::setw(12) << subcommand.name << subcommand.summary << '\n';
  }
  text << "\nEach subcommand has --help.\n"
          "Exit status: 0 solved and checked, 1 another numerical outcome, 2 bad input.\n";
  return text.str();
}

const Subcommand& subcommand_named(const std::string& name,
                                   const std::vector<Subcommand>& subcommands) {
  Words names;
  for (const Subcommand& subcommand : subcommands) {
    if (subcommand.name == name) return subcommand;
    names.push_back(subcommand.name);
  }
  const std::string hint = suggestion(name, names);
  throw InvalidArgument("unknown subcommand '" + name + "'" +
                        (hint.empty() ? "; --help lists them" : hint));
}

Status dispatch(const std::string& program, const std::vector<Subcommand>& subcommands,
                const Words& arguments) {
  TransportOptions transport;
  transport.machine = std::make_shared<MachineFile>();
  const Communicator plain(MPI_COMM_WORLD, transport);
  const auto answer = [&](const std::string& text) {
    if (plain.rank() == 0) std::cout << text;
    return Status::ok;
  };
  require(!arguments.empty(), "name a subcommand; --help lists them");
  const bool wants_help =
      arguments.front() == "help" || std::any_of(arguments.begin(), arguments.end(), asks_for_help);
  const bool help_first = arguments.front() == "help" || asks_for_help(arguments.front());
  if (help_first && (arguments.size() == 1 || arguments[1].rfind('-', 0) == 0))
    return answer(overview(program, subcommands));
  const std::string& name = arguments[help_first ? 1 : 0];
  if (name == "--version") return answer(program + " " LYTIKOS_VERSION "\n");
  const Subcommand* const subcommand = &subcommand_named(name, subcommands);

  const std::vector<Option> known = with_common_options(*subcommand);
  if (wants_help) {
    return answer("Usage: " + program + " " + name + " [--name=value ...]\n" + subcommand->summary +
                  ".\n\n" + describe(known));
  }
  Words own, for_kokkos{program};
  std::partition_copy(arguments.begin() + 1, arguments.end(), std::back_inserter(for_kokkos),
                      std::back_inserter(own),
                      [](const std::string& word) { return word.rfind("--kokkos-", 0) == 0; });
  const Options options(plain, known, own);
  options.flag("json");  // a bad value is refused before the work, not after
  transport.path = options.choice(transport_setting);
  if (subcommand->takes_machine) {
    transport.machine = std::make_shared<MachineFile>(machine_file_for(plain, options));
    if (!transport.machine->suits(is_device<DefaultExecution>)) {
      warn(plain, transport.machine->path + " is for " +
                      (is_device<DefaultExecution> ? "CPUs" : "GPUs") + ", and this build is not");
    }
  }
  limit_threads(share_of_cores(plain));
  for (const std::string& flag : start_kokkos(plain, for_kokkos)) {
    if (std::count(arguments.begin(), arguments.end(), flag) > 0)
      warn(plain, "this Kokkos does not know " + flag + ", so it has no effect");
  }
  return subcommand->run(subcommand->needs_working_transport
                             ? with_working_transport(program, transport)
                             : Communicator(MPI_COMM_WORLD, transport),
                         options);
}

}  // namespace

int run_program(int argc, char** argv, const std::string& program,
                const std::vector<Subcommand>& subcommands) {
  int provided = 0, rank = 0, exit_status = bad_input;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like a full disk
  withdraw_hopeless_gpu_support();
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    const Status status = dispatch(program, subcommands, {argv + 1, argv + argc});
    exit_status = status == Status::ok ? 0 : 1;
  } catch (const std::exception& error) {
    // Nothing else uses MPI_COMM_WORLD itself, so this cannot meet a call that others are stuck in.
    const bool together = sleep_until_all_come(MPI_COMM_WORLD, 20);
    if (rank == 0 || !together) std::cerr << program + ": " + with_flags(error.what()) + "\n";
    if (!together) MPI_Abort(MPI_COMM_WORLD, bad_input);
  }
  if (!std::cout.flush()) {
    std::cerr << program + ": cannot write to standard output\n";
    exit_status = bad_input;
  }
  if (Kokkos::is_initialized()) Kokkos::finalize();
  MPI_Finalize();
  return exit_status;
}

bool sleep_until_all_come(MPI_Comm comm, double seconds) {
  const double deadline = wall_time() + seconds;
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm, &barrier);
  int done = 0;
  while (MPI_Test(&barrier, &done, MPI_STATUS_IGNORE), done == 0 && wall_time() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return done != 0;
}

void warn(const Communicator& world, const std::string& message) {
  static std::set<std::string> given;
  if (world.rank() == 0 && !message.empty() && given.insert(message).second)
    std::cerr << "warning: " + with_flags(message) + "\n";
}

void warn(const Communicator& world, const Warnings& warnings) {
  for (const std::string& warning : warnings) warn(world, warning);
}

}  // namespace lytikos::drivers
