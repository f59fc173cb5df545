#include "drivers/frame/machine_option.hpp"

#include <lytikos/io/parameter_file.hpp>
#include <lytikos/io/text_file.hpp>

namespace lytikos::drivers {

MachineFile machine_file_for(const Communicator& comm, const Options& options) {
  const auto read = [&](const std::string& path) {
    return parse_machine_file(path, io::parse_parameters(io::read_text_file(comm, path)));
  };
  if (options.given("machine")) return read(options.text("machine"));
  const std::string path = machine_file_in_environment(comm);
  try {
    return path.empty() ? MachineFile{} : read(path);
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(std::string("LYTIKOS_MACHINE: ") + error.what());
  }
}

}  // namespace lytikos::drivers
