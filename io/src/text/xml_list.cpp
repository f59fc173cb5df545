#include <Teuchos_StringInputSource.hpp>
#include <Teuchos_XMLObject.hpp>

#include "io/internal/numbers.hpp"
#include "io/src/text/list_formats.hpp"

namespace lytikos::io {
namespace {

/// Teuchos would build a tree of any depth, and overflow the stack as it takes that down.
void require_shallow_xml(const std::string& text) {
  int depth = 0;
  for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', at)) {
    if (text.compare(at, 4, "<!--") == 0) {
      at = text.find("-->", at);
      continue;
    }
    const char kind = text[at + 1];
    while ((at = text.find_first_of("\"'>", at + 1)) != std::string::npos && text[at] != '>') {
      if ((at = text.find(text[at], at + 1)) == std::string::npos) break;
    }
    if (at == std::string::npos) return;
    if (kind == '/') depth = larger(depth - 1, 0);
    else if (kind != '?' && text[at - 1] != '/') ++depth;
    if (depth > ParameterTree::deepest) refuse_nesting();
  }
}

/// Takes the values as they are written, since a ParameterList would read the int "1e5" as 1.
ParameterTree from_xml(const Teuchos::XMLObject& list) {
  require(!list.isEmpty() && list.getTag() == "ParameterList", "expected a <ParameterList>");
  ParameterTree tree{list.hasAttribute("name") ? list.getAttribute("name") : ""};
  for (int i = 0; i < list.numChildren(); ++i) {
    const Teuchos::XMLObject& entry = list.getChild(i);
    if (entry.getTag() == "Validators" && entry.numChildren() == 0) continue;
    if (entry.getTag() == "ParameterList") {
      tree.lists.push_back(from_xml(entry));
      continue;
    }
    require(
        entry.getTag() == "Parameter" && entry.hasAttribute("name") && entry.hasAttribute("value"),
        "expected <Parameter name=... value=.../>, and found this <" + entry.getTag() + ">");
    const std::string value = without_braces(entry.getAttribute("value"));
    add_parameter(tree, entry.getAttribute("name"), {value, value});
  }
  return tree;
}

/// Teuchos puts its own source file, a count and a C++ condition before the cause.
std::string cause_in(const std::string& message) {
  const std::size_t condition = message.rfind("Throw test that evaluated to true");
  const std::size_t begin = condition == std::string::npos ? 0 : message.find('\n', condition);
  std::string cause;
  for (const std::string& word : words_of(message.substr(std::min(begin, message.size())))) {
    cause.append(cause.empty() ? "" : " ").append(word);
  }
  return cause;
}

}  // namespace

ParameterTree parse_xml_list(const std::string& text) {
  require_shallow_xml(text);
  try {
    return from_xml(Teuchos::StringInputSource(text).getObject());
  } catch (const std::exception& error) {
    throw InvalidArgument(cause_in(error.what()));
  }
}

}  // namespace lytikos::io
