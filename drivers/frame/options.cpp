#include "drivers/frame/options.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <locale>
#include <sstream>

#include <Teuchos_CommandLineProcessor.hpp>

#include <lytikos/io/parameter_file.hpp>
#include <lytikos/io/text_file.hpp>

#include "io/src/text/numbers.hpp"

namespace lytikos::drivers {
namespace {

std::string bounds_text(Index least, Index most) {
  if (most == Options::unbounded) return "of at least " + std::to_string(least);
  return "from " + std::to_string(least) + " to " + std::to_string(most);
}

std::string spelling(const Option& option) {
  return "--" + option.name + (option.shape.empty() ? "" : "=" + option.shape);
}

bool are_one_file(const std::string& first, const std::string& second) {
  std::error_code unknown;
  const auto resolved = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::path(".") / path, unknown);
  };
  return resolved(first) == resolved(second) && !unknown;
}

}  // namespace

Options::Options(const Communicator& comm, const std::vector<Option>& known,
                 const std::vector<std::string>& arguments) {
  for (const Option& option : known) settings_[option.name].text = option.otherwise;
  comm.collectively([&] {
    for (const std::string& argument : arguments) read_argument(known, argument);
  });
  if (given("parameters")) read_file(comm, file("parameters", {".xml", ".yaml", ".yml"}));
}

void Options::read_argument(const std::vector<Option>& known, const std::string& argument) {
  require(argument.rfind("--", 0) == 0,
          "unexpected '" + argument + "': options are written --name=value");
  // Teuchos would act on options of its own, and cannot tell which argument it refused.
  const std::string name = argument.substr(2, argument.find('=') - 2);
  const auto option = std::find_if(known.begin(), known.end(),
                                   [&](const Option& each) { return each.name == name; });
  require(option != known.end(), "unknown option --" + name + "; --help lists the options");

  Setting& setting = settings_[name] = {"", true, ""};
  Teuchos::CommandLineProcessor processor;
  processor.setOption(name.c_str(), &setting.text);
  std::string program, word = argument;
  std::array words{program.data(), word.data()};
  processor.parse(static_cast<int>(words.size()), words.data(), nullptr);
  if (!setting.text.empty()) return;
  require(option->shape.empty(), "--" + name + " needs a value, as in " + spelling(*option));
  setting.text = "true";
}

void Options::read_file(const Communicator& comm, const std::string& path) {
  for (const auto& [name, value] : io::parse_parameters(io::read_text_file(comm, path))) {
    const auto setting = settings_.find(name);
    if (setting == settings_.end() || name == "parameters") {
      throw InvalidArgument(std::string(path).append(": unknown parameter '").append(name) + "'");
    }
    if (!setting->second.given) setting->second = {value, true, path};
  }
}

bool Options::given(const std::string& name) const { return settings_.at(name).given; }

const std::string& Options::text(const std::string& name) const { return settings_.at(name).text; }

bool Options::flag(const std::string& name) const {
  return given(name) && choice<bool>(name, {{"true", true}, {"false", false}});
}

Index Options::integer(const std::string& name, Index least, Index most) const {
  const auto number = io::to_integer(text(name));
  if (number && least <= *number && *number <= most) return *number;
  refuse(name, "expected a whole number " + bounds_text(least, most) + ", in digits");
}

double Options::real(const std::string& name) const {
  if (const auto number = io::to_real(text(name))) return *number;
  refuse(name, "expected a finite number");
}

double Options::positive(const std::string& name) const {
  if (real(name) <= 0) refuse(name, "expected a positive number");
  return real(name);
}

std::vector<Index> Options::integers(const std::string& name, char separator, Index least,
                                     Index most) const {
  std::vector<Index> numbers;
  for (const std::string& word : io::split(text(name), separator)) {
    const auto number = io::to_integer(word);
    if (number && least <= *number && *number <= most) {
      numbers.push_back(*number);
    } else {
      refuse(name, "expected whole numbers " + bounds_text(least, most) + ", with '" + separator +
                       "' between them");
    }
  }
  return numbers;
}

std::vector<double> Options::reals(const std::string& name) const {
  std::vector<double> numbers;
  for (const std::string& word : io::split(text(name), ',')) {
    if (const auto number = io::to_real(word)) numbers.push_back(*number);
    else refuse(name, "expected finite numbers, with commas between them");
  }
  return numbers;
}

const std::string& Options::file(const std::string& name,
                                 const std::vector<std::string>& extensions) const {
  if (std::count(extensions.begin(), extensions.end(), io::extension_of(text(name))) == 0) {
    refuse(name, "expected a file whose name ends in " + either(extensions));
  }
  return text(name);
}

void Options::refuse(const std::string& name, const std::string& complaint) const {
  const Setting& setting = settings_.at(name);
  throw InvalidArgument((setting.file.empty() ? "--" : setting.file + ": ") + name + "=" +
                        setting.text + ": " + complaint);
}

void Options::exclude(const std::string& name, const std::string& other) const {
  if (given(name) && given(other)) refuse(name, "cannot be combined with --" + other);
}

std::string Options::either(const std::vector<std::string>& words) {
  std::string list = words.front();
  for (std::size_t i = 1; i < words.size(); ++i) {
    list.append(i + 1 < words.size() ? ", " : " or ").append(words[i]);
  }
  return list;
}

void Options::keep_apart(const Communicator& comm, std::vector<std::string> inputs,
                         const std::vector<std::string>& outputs) const {
  inputs.emplace_back("parameters");
  comm.collectively([&] {
    for (const std::string& output : outputs) {
      for (const std::string& other : inputs) {
        if (given(output) && given(other) && are_one_file(text(output), text(other))) {
          refuse(output, "--" + other + " names the same file");
        }
      }
      inputs.push_back(output);
    }
  });
}

std::string describe(const std::vector<Option>& options) {
  constexpr std::size_t width = 26;
  std::ostringstream lines;
  for (const Option& option : options) {
    lines << "  " << std::left << std::setw(width) << spelling(option);
    if (spelling(option).size() >= width) lines << '\n' << std::string(2 + width, ' ');
    lines << option.help;
    if (!option.otherwise.empty()) lines << " (default " << option.otherwise << ')';
    lines << '\n';
  }
  return lines.str();
}

}  // namespace lytikos::drivers
