#include <cmath>
#include <sstream>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "io/src/text/list_formats.hpp"
#include "io/src/text/numbers.hpp"

namespace lytikos::io {
namespace {

/// Teuchos' own YAML also takes tabs for indentation and no blank after a name's colon. It knows no
/// null, no reserved characters and no second document.
std::string in_standard_yaml(std::string line) {
  if (line.rfind("%YAML", 0) == 0 || line == "---" || line == "...") return {};
  const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
  line.replace(0, first, first, ' ');
  const std::size_t colon = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz-\"' ", first);
  if (colon == std::string::npos || line[colon] != ':' || line[first] == '-') return line;
  const std::string value = trimmed(line.substr(colon + 1, line.find(" #", colon) - colon - 1));
  const bool plain_text =
      lower_case(value) == "null" || value == "~" || value.find_first_of("@`") == 0;
  return plain_text ? line.erase(colon + 1).append(" '" + value + "'")
                    : line.insert(colon + 1, " ");
}

/// As Teuchos reads it, for which a # starts a comment even without a blank before it.
std::string meaning_of(const YAML::Node& scalar) {
  const bool quoted = scalar.Tag() == "!";
  std::string text = quoted ? without_braces(scalar.Scalar())
                            : trimmed(scalar.Scalar().substr(0, scalar.Scalar().find('#')));
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes") return "true";
  if (word == "false" || word == "no") return "false";
  const double number = to_real(text).value_or(0.5);
  const bool whole = !quoted && number == std::floor(number) && std::abs(number) < 0x1p53;
  return whole ? std::to_string(static_cast<Index>(number)) : text;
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

/// Not YAML::LoadAll, which finds empty documents without end at a stray comma.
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

class YamlReader {
 public:
  ParameterTree list_of(const std::string& name, const YAML::Node& map, int depth) {
    if (depth > ParameterTree::deepest) refuse_nesting();
    ParameterTree tree{name};
    for (const auto& entry : map) {
      count_entry();
      require(entry.first.IsScalar(), place_of(entry.first) + "a name must be plain text");
      const std::string& key = entry.first.Scalar();
      if (entry.second.IsMap() || entry.second.IsNull())
        tree.lists.push_back(list_of(key, entry.second, depth + 1));
      else add_parameter(tree, key, value_of(entry.second));
    }
    return tree;
  }

 private:
  static std::string place_of(const YAML::Node& node) {
    return "line " + std::to_string(node.Mark().line + 1) + ": ";
  }

  /// Aliases let a short file stand for any number.
  void count_entry() { require(++entries_ <= 10'000'000, "it has more than ten million entries"); }

  ParameterValue value_of(const YAML::Node& node) {
    if (node.IsScalar()) return {node.Scalar(), meaning_of(node)};
    ParameterValue array;
    for (const YAML::Node& member : node) {
      count_entry();
      require(member.IsScalar(), place_of(node) + "an array holds plain values, and no lists");
      const char* const comma = array.written.empty() ? "" : ",";
      array.written.append(comma).append(member.Scalar());
      array.meant.append(comma).append(meaning_of(member));
    }
    return array;
  }

  Index entries_ = 0;
};

}  // namespace

ParameterTree parse_yaml_list(const std::string& text) {
  try {
    std::string standard;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
      standard.append(in_standard_yaml(line)).append("\n");
    const YAML::Node list = only_document(standard);
    require(list.IsMap(), "expected one list, of lines 'name: value'");
    // The list's name, as a first line, may be left out.
    if (list.size() != 1 || !list.begin()->second.IsMap())
      return YamlReader().list_of("list", list, 1);
    return YamlReader().list_of(list.begin()->first.Scalar(), list.begin()->second, 1);
  } catch (const YAML::DeepRecursion&) {
    refuse_nesting();
  } catch (const YAML::Exception& error) {
    throw InvalidArgument("line " + std::to_string(error.mark.line + 1) + ": " + error.msg);
  }
}

}  // namespace lytikos::io
