#pragma once

#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/io/parameter_file.hpp>

#include "drivers/frame/option.hpp"

namespace lytikos::drivers {

/// The options of one run, from the command line and from --parameters. They are kept as text and
/// converted strictly on request. A bad one throws InvalidArgument, with where it came from.
class Options {
 public:
  static constexpr Index unbounded = std::numeric_limits<Index>::max();

  /// Refuses an output that is also another option's file. Collective.
  Options(const Communicator& comm, const std::vector<Option>& known,
          const std::vector<std::string>& arguments);

  /// Whether the user gave it, in either place.
  bool given(const std::string& name) const;
  const std::string& text(const std::string& name) const;
  bool flag(const std::string& name) const;
  Index integer(const std::string& name, Index least, Index most = unbounded) const;
  double real(const std::string& name) const;
  double positive(const std::string& name) const;
  /// A list such as 2x3.
  std::vector<Index> integers(const std::string& name, char separator, Index least,
                              Index most = unbounded) const;
  /// A list such as 0.5,1,2.
  std::vector<double> reals(const std::string& name) const;
  /// One such list for each use of a repeated option.
  std::vector<std::vector<double>> lists_of_reals(const std::string& name) const;
  /// A file's name, which must have one of the extensions, given as ".npy".
  const std::string& file(const std::string& name,
                          const std::vector<std::string>& extensions) const;

  template <class Value>
  Value choice(const std::string& name, const Choices<Value>& choices) const {
    std::vector<std::string> names;
    for (const auto& [word, value] : choices) {
      if (word == meant(name)) return value;
      names.push_back(word);
    }
    refuse(name, "expected " + either(names));
  }
  template <class Value>
  Value choice(const ChoiceSetting<Value>& setting) const {
    return choice(setting.name, setting.choices);
  }

  /// Throws "--name=value: complaint".
  [[noreturn]] void refuse(const std::string& name, const std::string& complaint) const;
  /// Throws if the user gave both.
  void exclude(const std::string& name, const std::string& other) const;
  /// Throws if an option names one of `written`, about which the message says `why`. Collective.
  void keep_apart(const Communicator& comm, const std::vector<std::string>& written,
                  const std::string& why) const;

 private:
  struct Entry {
    Option::Role role;
    /// The last one counts, unless the option is repeated.
    std::vector<io::ParameterValue> values;
    bool given = false;
    /// The parameter file that it came from, if any.
    std::string file = {};
  };

  static std::string either(const std::vector<std::string>& words);
  [[noreturn]] void refuse_value(const std::string& name, const std::string& value,
                                 const std::string& complaint) const;
  const std::string& meant(const std::string& name) const;
  void read_arguments(const Communicator& comm, const std::vector<Option>& known,
                      const std::vector<std::string>& arguments);
  void read_file(const Communicator& comm, const std::string& path);
  /// The option that names this file, if any does but `except`.
  std::string option_naming(const std::string& path, const std::string& except = "") const;

  std::map<std::string, Entry> entries_;
};

}  // namespace lytikos::drivers
