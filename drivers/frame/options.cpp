#include "drivers/frame/options.hpp"

#include <algorithm>
#include <filesystem>

#include "drivers/frame/command_line.hpp"
#include "drivers/frame/program.hpp"
#include "io/internal/numbers.hpp"

namespace lytikos::drivers {
namespace {

std::string bounds_text(Index least, Index most) {
  if (most == Options::unbounded) return "of at least " + std::to_string(least);
  return "from " + std::to_string(least) + " to " + std::to_string(most);
}

bool are_one_file(const std::string& first, const std::string& second) {
  std::error_code unknown;
  const auto resolved = [&](std::filesystem::path path) {
    // A link may lead to a file that is yet to be written.
    for (int links = 0; links < 40 && is_symlink(path, unknown); ++links)
      path = path.parent_path() / read_symlink(path);
    return std::filesystem::weakly_canonical(std::filesystem::path(".") / path, unknown);
  };
  return !first.empty() && !second.empty() && resolved(first) == resolved(second) && !unknown;
}

}  // namespace

Options::Options(const Communicator& comm, const std::vector<Option>& known,
                 const std::vector<std::string>& arguments) {
  for (const Option& option : known)
    entries_[option.name] = {option.role, {{option.otherwise, option.otherwise}}};
  read_arguments(comm, known, arguments);
  if (given("parameters")) read_file(comm, file("parameters", {".xml", ".yaml", ".yml"}));
  comm.collectively([&] {
    for (const Option& option : known) {
      const std::string other =
          option.role == Option::Role::output ? option_naming(text(option.name), option.name) : "";
      if (!other.empty()) refuse(option.name, "--" + other + " names the same file");
    }
  });
}

void Options::read_arguments(const Communicator& comm, const std::vector<Option>& known,
                             const std::vector<std::string>& arguments) {
  std::map<std::string, std::vector<std::string>> given;
  comm.collectively([&] { given = parse_command_line(known, arguments); });
  for (const auto& [name, texts] : given) {
    Entry& entry = entries_.at(name);
    entry = {entry.role, {}, true};
    for (const std::string& text : texts) {
      entry.values.push_back({text, text});
      if (text == texts.back() || entry.role == Option::Role::repeated) continue;
      const std::string flag = "--" + name + "=";
      warn(comm, std::string(flag)
                     .append(text)
                     .append(" is overruled by the later ")
                     .append(flag)
                     .append(texts.back()));
    }
  }
}

void Options::read_file(const Communicator& comm, const std::string& path) {
  std::vector<std::string> names;
  for (const auto& entry : entries_) {
    if (entry.first != "parameters") names.push_back(entry.first);
  }
  for (const auto& [name, value] : io::parse_parameters(io::read_text_file(comm, path))) {
    if (std::count(names.begin(), names.end(), name) == 0) {
      throw InvalidArgument(std::string(path).append(": unknown parameter '").append(name) + "'" +
                            suggestion(name, names));
    }
    Entry& entry = entries_.at(name);
    if (entry.given) continue;
    entry = {entry.role, {value}, true, path};
    if (value.written.empty()) refuse(name, "it needs a value");
  }
}

bool Options::given(const std::string& name) const { return entries_.at(name).given; }

const std::string& Options::text(const std::string& name) const {
  return entries_.at(name).values.back().written;
}

const std::string& Options::meant(const std::string& name) const {
  return entries_.at(name).values.back().meant;
}

bool Options::flag(const std::string& name) const {
  if (given(name) && (meant(name) == "on" || meant(name) == "off")) return meant(name) == "on";
  return given(name) && choice<bool>(name, {{"true", true}, {"false", false}});
}

Index Options::integer(const std::string& name, Index least, Index most) const {
  const auto number = io::to_integer(meant(name));
  if (number && least <= *number && *number <= most) return *number;
  refuse(name, "expected a whole number " + bounds_text(least, most) + ", in digits");
}

double Options::real(const std::string& name) const {
  if (const auto number = io::to_real(meant(name))) return *number;
  refuse(name, "expected a finite number");
}

double Options::positive(const std::string& name) const {
  if (real(name) <= 0) refuse(name, "expected a positive number");
  return real(name);
}

std::vector<Index> Options::integers(const std::string& name, char separator, Index least,
                                     Index most) const {
  std::vector<Index> numbers;
  for (const std::string& word : io::split(meant(name), separator)) {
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
  return lists_of_reals(name).back();
}

std::vector<std::vector<double>> Options::lists_of_reals(const std::string& name) const {
  const Entry& entry = entries_.at(name);
  std::vector<std::vector<double>> lists;
  for (const io::ParameterValue& value : entry.values) {
    if (entry.role != Option::Role::repeated && &value != &entry.values.back()) continue;
    std::vector<double>& numbers = lists.emplace_back();
    for (const std::string& word : io::split(value.meant, ',')) {
      if (const auto number = io::to_real(word)) numbers.push_back(*number);
      else refuse_value(name, value.written, "expected finite numbers, with commas between them");
    }
  }
  return lists;
}

const std::string& Options::file(const std::string& name,
                                 const std::vector<std::string>& extensions) const {
  if (std::count(extensions.begin(), extensions.end(), io::extension_of(text(name))) == 0) {
    refuse(name, "expected a file whose name ends in " + either(extensions));
  }
  return text(name);
}

void Options::refuse(const std::string& name, const std::string& complaint) const {
  refuse_value(name, text(name), complaint);
}

void Options::refuse_value(const std::string& name, const std::string& value,
                           const std::string& complaint) const {
  const std::string& file = entries_.at(name).file;
  throw InvalidArgument((file.empty() ? "--" : file + ": ") + name + "=" + value + ": " +
                        complaint);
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

std::string Options::option_naming(const std::string& path, const std::string& except) const {
  for (const auto& [name, entry] : entries_) {
    const bool is_file = entry.role == Option::Role::input || entry.role == Option::Role::output;
    if (is_file && name != except && are_one_file(text(name), path)) return name;
  }
  return {};
}

void Options::keep_apart(const Communicator& comm, const std::vector<std::string>& written,
                         const std::string& why) const {
  comm.collectively([&] {
    for (const std::string& path : written) {
      const std::string other = option_naming(path);
      if (!other.empty()) refuse(other, why + " the same file");
    }
  });
}

}  // namespace lytikos::drivers
