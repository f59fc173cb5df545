#include "drivers/frame/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <lytikos/core/error.hpp>

namespace lytikos::drivers {
namespace {

[[noreturn]] void refuse_extra(const std::vector<Option>& known, const std::string& word) {
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Option& option : known) names.push_back(option.name);
  const std::string flag = word.substr(0, word.find('='));
  const std::string hint =
      suggestion(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())), names, "--");
  require(word.rfind("--", 0) == 0,
          "unexpected '" + word + "': options are written --name=value" + hint);
  throw InvalidArgument("unknown option " + flag +
                        (hint.empty() ? "; --help lists the options" : hint));
}

/// A value may stand in double quotes that no shell has taken off.
std::string unquoted(const std::string& value) {
  const bool quoted = value.size() > 1 && value.front() == '"' && value.back() == '"';
  return quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

std::map<std::string, std::vector<std::string>> parse_command_line(
    const std::vector<Option>& known, const std::vector<std::string>& arguments) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : known) {
    const std::string flag = "--" + option.name;
    (option.shape.empty() ? parser.add_flag(flag) : parser.add_option(flag))->take_all();
    // CLI11 would take whatever comes next for the value, even another option.
    for (auto word = arguments.begin(); !option.shape.empty() && word != arguments.end(); ++word) {
      const bool ends_here = word + 1 == arguments.end() || word[1].rfind("--", 0) == 0;
      require(*word != flag + "=" && !(*word == flag && ends_here),
              flag + " needs a value, as in " + option.spelling());
    }
  }
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(error.what());
  }
  if (!parser.remaining().empty()) refuse_extra(known, parser.remaining().front());
  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : known) {
    for (const std::string& value : parser.get_option("--" + option.name)->results()) {
      given[option.name].push_back(unquoted(value));
    }
  }
  return given;
}

}  // namespace lytikos::drivers
