#include <lytikos/io/parameter_file.hpp>
#include <lytikos/io/text_file.hpp>
#include <lytikos/io/topology_file.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

int to_count(const std::string& text) {
  const std::optional<Index> count = to_integer(text);
  require(count && *count >= 0 && *count <= INT32_MAX, "expected a whole number of zero or more");
  return static_cast<int>(*count);
}

double to_figure(const std::string& text) {
  const std::optional<double> figure = to_real(text);
  require(figure.has_value(), "expected a number");
  return *figure;
}

void set_entry(Topology::Part& part, std::vector<int>& ranks, const std::string& name,
               const std::string& text) {
  if (name == "bandwidth") {
    part.link.bandwidth = to_figure(text);
  } else if (name == "latency") {
    part.link.latency = to_figure(text);
  } else if (name == "lanes") {
    part.lanes = to_count(text);
  } else if (name == "limit") {
    part.limit = to_count(text);
  } else if (name == "stores") {
    require(text == "true" || text == "false", "expected true or false");
    part.stores = text == "true";
  } else {
    require(name == "ranks", "expected ranks, bandwidth, latency, lanes, limit, stores or a list");
    for (const std::string& rank : split(text, ',')) ranks.push_back(to_count(rank));
  }
}

/// A part's link, and those of its ranks, have its parent's figures unless it gives its own.
void add_part(Topology& topology, const ParameterTree& list, const std::string& name, int parent) {
  Topology::Part part{name, parent};
  if (parent >= 0) part.link = topology.parts[parent].link;
  std::vector<int> ranks;
  for (const auto& [entry, value] : list.values) {
    const std::string& text = value.meant;
    try {
      set_entry(part, ranks, entry, text);
    } catch (const InvalidArgument& error) {
      std::string message = "'" + name;
      throw InvalidArgument(message.append("', " + entry).append(": " + text).append(": ") +
                            error.what());
    }
  }
  require(!ranks.empty() || !list.lists.empty(), "'" + name + "' holds no ranks and no other part");
  const auto index = static_cast<int>(topology.parts.size());
  topology.parts.push_back(part);
  for (const int rank : ranks) topology.parts.push_back({name, index, rank, part.link});
  for (const ParameterTree& child : list.lists) {
    add_part(topology, child, parent < 0 ? child.name : name + "/" + child.name, index);
  }
}

}  // namespace

Topology read_topology(const Communicator& comm, const std::string& path) {
  const ParameterTree tree = parse_parameter_tree(read_text_file(comm, path));
  Topology topology;
  try {
    add_part(topology, tree, tree.name, -1);
    topology.check();
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(path + ": " + error.what());
  }
  return topology;
}

}  // namespace lytikos::io
