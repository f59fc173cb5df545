#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <regex>
#include <sstream>
#include <utility>

#include <lytikos/comm/machine_file.hpp>
#include <lytikos/core/yaml.hpp>

namespace lytikos {
namespace {

/// Format 1 has the figures, and format 2 the tuned settings too.
constexpr int newest_machine_format = 2;

/// Calls visit(name, figure, whether the file must give it) for each figure, in the file's order.
template <class File, class Visit>
void for_each_figure(File& file, const Visit& visit) {
  auto& cluster = *file.cluster;
  auto& processor = cluster.machine.processor;
  visit("device", processor.asynchronous, true);
  visit("gemm-rate", processor.gemm_rate, true);
  visit("half-rate-width", processor.half_rate_width, false);
  visit("memory-bandwidth", processor.memory_bandwidth, true);
  visit("multigrid-efficiency", file.multigrid_efficiency, false);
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

/// Calls visit(name, setting, its default) for each tuned setting.
template <class Settings, class Visit>
void for_each_setting(Settings& tuning, const Visit& visit) {
  const Tuning untuned;
  const auto dense = [&](const std::string& solver, auto& own) {
    visit(solver + "-order", own.order, untuned.lu.order);
    visit(solver + "-block", own.block, untuned.lu.block);
    visit(solver + "-pipeline", own.pipeline, untuned.lu.pipeline);
    visit(solver + "-panel", own.panel, untuned.lu.panel);
    visit(solver + "-kernels", own.kernels, untuned.lu.kernels);
  };
  dense("lu", tuning.lu);
  dense("cholesky", tuning.cholesky);
  visit("stencil-threads", tuning.stencil.threads, untuned.stencil.threads);
  visit("stencil-planes", tuning.stencil.planes, untuned.stencil.planes);
  visit("multigrid-grain", tuning.multigrid_grain, untuned.multigrid_grain);
}

const ChoiceSetting<Pipeline>& words_for(Pipeline) { return pipeline_setting; }
const ChoiceSetting<PanelStrategy>& words_for(PanelStrategy) { return panel_setting; }
const ChoiceSetting<Kernels>& words_for(Kernels) { return kernels_setting; }
ChoiceSetting<bool> words_for(bool) { return {{}, {{"true", true}, {"false", false}}}; }

template <class Value>
constexpr bool is_word = std::is_enum_v<Value> || std::is_same_v<Value, bool>;

/// Returns what it expected, or nothing if the text was that.
template <class Value>
std::string parse_entry(const std::string& text, Value& value) {
  if constexpr (is_word<Value>) {
    std::string words;
    const auto& setting = words_for(value);
    for (const auto& [word, meaning] : setting.choices) {
      value = meaning;
      if (word == text) return {};
      words += (words.empty() ? "" : " or ") + word;
    }
    return words;
  } else {
    std::istringstream stream(std::regex_replace(text, std::regex("[dD]"), "e"));
    stream.imbue(std::locale::classic());
    const bool positive = stream >> value && stream.eof() && value > 0;
    if (std::is_floating_point_v<Value>) return positive ? "" : "a positive number";
    return positive && value <= Value(INT32_MAX) ? "" : "a positive whole number";
  }
}

template <class Value>
std::string entry_line(const std::string& name, const Value& value) {
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line.precision(4);
  line << "  " << name << ": " << std::scientific;
  if constexpr (is_word<Value>) line << words_for(value).word_for(value);
  else line << value;
  return line.str() + "\n";
}

/// Returns the values of a machine file by their names. The file is flat, so it may indent them in
/// any way, under a heading or not.
std::map<std::string, std::string> yaml_entries(const std::string& text) {
  require(text.find('\0') == std::string::npos, "expected UTF-8 text");
  const std::string lines = std::regex_replace(text, std::regex("\r\n?"), "\n");
  const std::regex indentation("(^|\n)(\xEF\xBB\xBF)?[ \t]{0,99}");
  std::map<std::string, std::string> entries;
  for (const YamlEntry& entry : parse_yaml(std::regex_replace(lines, indentation, "$1")).entries) {
    const bool is_heading = entries.empty() && entry.is_list && entry.entries.empty();
    if (is_heading) continue;
    const std::string place = "line " + std::to_string(entry.line) + ": '" + entry.name + "' ";
    require(entry.values.size() == 1, place + "needs one value");
    const std::string& value = entry.values.front().text;
    const std::string meant = value == "True" ? "true" : value == "False" ? "false" : value;
    require(entries.emplace(entry.name, meant).second, place + "is given twice");
  }
  return entries;
}

}  // namespace

std::string MachineFile::yaml() const {
  std::string figures, settings;
  if (cluster) {
    for_each_figure(*this, [&](const std::string& name, const auto& figure, bool) {
      if (figure + 0.0 < HUGE_VAL) figures += entry_line(name, figure);
    });
  }
  for_each_setting(tuning, [&](const std::string& name, const auto& setting, const auto& untuned) {
    if (setting != untuned) settings += entry_line(name, setting);
  });
  const int format = settings.empty() ? 1 : newest_machine_format;
  return "machine:\n" + entry_line("format", format) + figures + settings;
}

MachineFile parse_machine_file(const std::string& path,
                               std::map<std::string, std::string> entries) {
  const auto take = [&](const std::string& name, auto& value) {
    const auto entry = entries.extract(name);
    if (!entry) return false;
    const std::string expected = parse_entry(entry.mapped(), value);
    require(expected.empty(),
            path + ": " + name + ": " + entry.mapped() + ": expected " + expected);
    return true;
  };
  int format = 1;
  take("format", format);
  require(format <= newest_machine_format, path + ": format: " + std::to_string(format) +
                                               ": this version reads formats up to " +
                                               std::to_string(newest_machine_format));

  const auto device = entries.find("device");
  const Machine typical = typical_machine(device != entries.end() && device->second == "true");
  MachineFile file{Cluster{typical, 1, 0, HUGE_VAL, typical.network}, 1, {}, path};
  std::string missing;
  for_each_figure(file, [&](const std::string& name, auto& figure, bool needed) {
    if (!take(name, figure) && needed && missing.empty()) missing = name;
  });
  for_each_setting(file.tuning, [&](const std::string& name, auto& setting, const auto&) {
    take(name, setting);
  });
  if (!entries.empty()) {
    throw InvalidArgument(path + ": '" + entries.begin()->first + "' is no figure of a machine");
  }
  require(missing.empty(), path + ": '" + missing + "' is missing");
  const int threads = file.tuning.stencil.threads;
  require(StencilShape::most_threads % threads == 0,
          path + ": stencil-threads: " + std::to_string(threads) +
              ": expected a power of two up to " + std::to_string(StencilShape::most_threads));
  return file;
}

MachineFile read_machine_file(const Communicator& comm, const std::string& path) {
  constexpr std::streamsize longest = 1 << 20;
  std::string text;
  comm.collectively([&] {
    if (comm.rank() != 0) return;
    text.resize(longest);
    std::ifstream file(path, std::ios::binary);
    text.resize(file.read(text.data(), longest).gcount());
    const std::string cause = file ? "it is too long" : std::strerror(errno);
    require(file.eof() && !file.bad(), "cannot read the machine file " + path + ": " + cause);
  });
  comm.broadcast(text, 0);
  std::map<std::string, std::string> entries;
  try {
    entries = yaml_entries(text);
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(path + ": " + error.what());
  }
  return parse_machine_file(path, std::move(entries));
}

std::string machine_file_in_environment(const Communicator& comm) {
  const char* variable = std::getenv("LYTIKOS_MACHINE");
  std::string path = variable != nullptr ? variable : "";
  comm.broadcast(path, 0);
  return path;
}

}  // namespace lytikos
