#include "drivers/plan/machine_file.hpp"

#include <cmath>
#include <sstream>

#include "drivers/files/input_file.hpp"
#include "drivers/frame/numbers.hpp"
#include "drivers/frame/parameter_file.hpp"

namespace lytikos::drivers {
namespace {

constexpr int machine_format = 1;

/// Calls visit(name, figure, whether the file must give it) for each entry, in the file's order.
template <class Figures, class Visit>
void for_each_figure(Figures& figures, const Visit& visit) {
  auto& cluster = figures.cluster;
  auto& processor = cluster.machine.processor;
  visit("device", processor.asynchronous, true);
  visit("gemm-rate", processor.gemm_rate, true);
  visit("half-rate-width", processor.half_rate_width, false);
  visit("memory-bandwidth", processor.memory_bandwidth, true);
  visit("multigrid-efficiency", figures.multigrid_efficiency, false);
  visit("launch-latency", processor.launch_latency, false);
  visit("ranks-per-node", cluster.ranks_per_node, true);
  visit("node-memory", cluster.node_memory, true);
  visit("node-bandwidth", cluster.node_bandwidth, false);
  visit("staged", cluster.machine.staged, false);
  visit("bus-latency", cluster.machine.bus.latency, false);
  visit("bus-bandwidth", cluster.machine.bus.bandwidth, false);
  visit("link-latency", cluster.machine.network.latency, false);
  visit("link-bandwidth", cluster.machine.network.bandwidth, false);
  visit("network-latency", cluster.between_nodes.latency, false);
  visit("network-bandwidth", cluster.between_nodes.bandwidth, false);
}

/// Each returns what it expected, or null if the text was that.
const char* parse(const std::string& text, bool& figure) {
  figure = text == "true";
  return figure || text == "false" ? nullptr : "true or false";
}
const char* parse(const std::string& text, int& figure) {
  const Index count = to_integer(text).value_or(0);
  figure = static_cast<int>(count);
  return count > 0 && count <= INT32_MAX ? nullptr : "a positive whole number";
}
const char* parse(const std::string& text, double& figure) {
  figure = to_real(text).value_or(0);
  return figure > 0 && std::isfinite(figure) ? nullptr : "a positive number";
}

}  // namespace

MachineFigures read_machine(const Communicator& comm, const std::string& path) {
  std::map<std::string, std::string> entries = parse_parameters(read_text_file(comm, path));
  if (const auto format = entries.extract("format")) {
    require(format.mapped() == std::to_string(machine_format),
            path + ": format: " + format.mapped() + ": this version reads format " +
                std::to_string(machine_format));
  }
  const auto device = entries.find("device");
  Machine typical = typical_machine(comm, device != entries.end() && device->second == "true");
  typical.staged = false;
  MachineFigures figures{{typical, 1, 0, HUGE_VAL, typical.network}};

  std::string missing;
  for_each_figure(figures, [&](const std::string& name, auto& figure, bool needed) {
    const auto entry = entries.extract(name);
    if (!entry && needed && missing.empty()) missing = name;
    if (const char* expected = entry ? parse(entry.mapped(), figure) : nullptr) {
      throw InvalidArgument(path + ": " + name + ": " + entry.mapped() + ": expected " + expected);
    }
  });
  if (!entries.empty()) {
    throw InvalidArgument(path + ": '" + entries.begin()->first + "' is no figure of a machine");
  }
  require(missing.empty(), path + ": '" + missing + "' is missing");
  return figures;
}

void write_machine(const OutputFile& file, const MachineFigures& figures) {
  std::ostringstream text;
  text.precision(4);
  text << std::boolalpha << std::scientific << "machine:\n  format: " << machine_format << '\n';
  for_each_figure(figures, [&](const std::string& name, const auto& figure, bool) {
    text << "  " << name << ": " << figure << '\n';
  });
  file.write_text(text.str());
}

}  // namespace lytikos::drivers
