#include "drivers/frame/machine_option.hpp"

#include <filesystem>

#include <lytikos/comm/settings.hpp>
#include <lytikos/io/machine_file.hpp>

namespace lytikos::drivers {
namespace {

/// A bare name that is no file here stands for one that is installed with the program.
std::string path_of_machine(const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  if (fs::exists(name, unknown) || fs::path(name).has_parent_path()) return name;
  const fs::path folder =
      fs::read_symlink("/proc/self/exe", unknown).parent_path() / LYTIKOS_MACHINES;
  std::vector<std::string> installed;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unknown)) {
    if (file.path().stem() == name || file.path().filename() == name)
      return file.path().lexically_normal();
    installed.push_back(file.path().stem());
  }
  const std::string hint = suggestion(name, installed);
  require(hint.empty(), "there is no machine file " + name + hint);
  return name;
}

MachineFile read_named_machine(const Communicator& comm, std::string name) {
  comm.collectively([&] {
    if (comm.rank() == 0) name = path_of_machine(name);
  });
  comm.broadcast(name, 0);
  return io::read_machine_list(comm, name);
}

}  // namespace

MachineFile machine_file_for(const Communicator& comm, const Options& options) {
  if (options.given(machine_setting.name))
    return read_named_machine(comm, options.text(machine_setting.name));
  const std::string name = machine_file_in_environment(comm);
  try {
    return name.empty() ? MachineFile{} : read_named_machine(comm, name);
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(std::string("LYTIKOS_MACHINE: ") + error.what());
  }
}

}  // namespace lytikos::drivers
