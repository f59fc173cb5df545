// The one reader of YAML, for machine files, parameter files and topologies.
#pragma once

#include <string>
#include <vector>

namespace lytikos {

/// A plain value, as the file spells it.
struct YamlScalar {
  std::string text;
  /// Whether the file has it in quotation marks, which `text` leaves out.
  bool quoted = false;
};

/// A name in a YAML file, with the value, the array or the list that follows it.
struct YamlEntry {
  /// Lists may lie this deep within each other.
  static constexpr int deepest = 64;

  std::string name;
  /// The line of the name, counted from 1.
  int line = 0;
  /// Whether a list follows the name. A name that nothing follows has an empty list.
  bool is_list = false;
  /// The one value, or the members of the array.
  std::vector<YamlScalar> values = {};
  /// The entries of the list, in the file's order. A name may occur twice.
  std::vector<YamlEntry> entries = {};
};

/// Returns the one list that `text` holds. Its name is the file's heading, or "list" if the file
/// has no heading. The text may be standard YAML or Teuchos' dialect. A fault throws
/// InvalidArgument, whose message names the line.
YamlEntry parse_yaml(const std::string& text);

}  // namespace lytikos
