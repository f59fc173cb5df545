#include <lytikos/io/machine_file.hpp>
#include <lytikos/io/parameter_file.hpp>

namespace lytikos::io {

MachineFile read_machine_list(const Communicator& comm, const std::string& path) {
  std::map<std::string, std::string> entries;
  for (const auto& [name, value] : parse_parameters(read_text_file(comm, path)))
    entries[name] = value.meant;
  return parse_machine_file(path, entries);
}

}  // namespace lytikos::io
