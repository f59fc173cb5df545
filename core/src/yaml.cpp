#include <algorithm>
#include <cstdint>
#include <sstream>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <lytikos/core/error.hpp>
#include <lytikos/core/yaml.hpp>

namespace lytikos {
namespace {

/// Respells a line of Teuchos' dialect, which released files use and yaml-cpp refuses. The dialect
/// takes tabs for indentation and no blank after a name's colon. It knows no null, no reserved
/// characters and no second document.
std::string in_standard_yaml(std::string line) {
  if (line.rfind("%YAML", 0) == 0 || line == "---" || line == "...") return {};
  const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
  line.replace(0, first, first, ' ');
  const std::size_t colon = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz-\"' ", first);
  if (colon == std::string::npos || line[colon] != ':' || line[first] == '-') return line;
  std::string value = line.substr(colon + 1, line.find(" #", colon) - colon - 1);
  value.erase(value.find_last_not_of(" \t") + 1).erase(0, value.find_first_not_of(" \t"));
  const bool plain_text = value == "null" || value == "Null" || value == "NULL" || value == "~" ||
                          value.find_first_of("@`") == 0;
  return plain_text ? line.erase(colon + 1).append(" '" + value + "'")
                    : line.insert(colon + 1, " ");
}

/// Follows the parser and keeps only where the last document began.
struct DocumentStart : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  void OnDocumentStart(Mark mark) override { line = mark.line + 1; }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int line = 0;
};

/// YAML::LoadAll cannot serve, because a stray comma makes it find empty documents without end.
YAML::Node only_document(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  DocumentStart start;
  require(parser.HandleNextDocument(start), "there is no parameter in it");
  if (parser.HandleNextDocument(start))
    throw InvalidArgument("line " + std::to_string(start.line) +
                          ": expected one list, of lines 'name: value'");
  return YAML::Load(text);
}

InvalidArgument too_deep() {
  return InvalidArgument("lists may be nested " + std::to_string(YamlEntry::deepest) +
                         " deep at most");
}

class YamlReader {
 public:
  YamlEntry entry_of(const std::string& name, int line, const YAML::Node& node, int depth) {
    YamlEntry entry{name, line, node.IsMap() || node.IsNull()};
    if (node.IsScalar()) {
      entry.values.push_back(scalar_of(node, line));
    } else if (node.IsSequence()) {
      for (const YAML::Node& member : node) entry.values.push_back(scalar_of(member, line));
    } else {
      if (depth > YamlEntry::deepest) throw too_deep();
      for (const auto& member : node) {
        const int at = member.first.Mark().line + 1;
        count_entry();
        require(member.first.IsScalar(), place(at) + "a name must be plain text");
        entry.entries.push_back(entry_of(member.first.Scalar(), at, member.second, depth + 1));
      }
    }
    return entry;
  }

 private:
  static std::string place(int line) { return "line " + std::to_string(line) + ": "; }

  /// Aliases let a short file stand for any number of entries.
  void count_entry() { require(++entries_ <= 10'000'000, "it has more than ten million entries"); }

  YamlScalar scalar_of(const YAML::Node& node, int line) {
    count_entry();
    require(node.IsScalar(), place(line) + "an array holds plain values, and no lists");
    return {node.Scalar(), node.Tag() == "!"};
  }

  std::int64_t entries_ = 0;
};

}  // namespace

YamlEntry parse_yaml(const std::string& text) {
  try {
    std::string standard;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
      standard.append(in_standard_yaml(line)).append("\n");
    const YAML::Node list = only_document(standard);
    require(list.IsMap(), "expected one list, of lines 'name: value'");
    if (list.size() != 1 || !list.begin()->second.IsMap())
      return YamlReader().entry_of("list", 1, list, 1);
    const YAML::Node heading = list.begin()->first;
    return YamlReader().entry_of(heading.Scalar(), heading.Mark().line + 1, list.begin()->second,
                                 1);
  } catch (const YAML::DeepRecursion&) {
    throw too_deep();
  } catch (const YAML::Exception& error) {
    throw InvalidArgument("line " + std::to_string(error.mark.line + 1) + ": " + error.msg);
  }
}

}  // namespace lytikos
