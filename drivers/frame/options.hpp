#pragma once

#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/tuning.hpp>

namespace lytikos::drivers {

/// One --name=value that a subcommand takes.
struct Option {
  std::string name;
  /// What --help shows after the equals sign, such as "FILE". A switch has none.
  std::string shape;
  /// The value if the user gives none; may be empty.
  std::string otherwise;
  std::string help;
};

/// The options of one run, from the command line and from --parameters. They are kept as text and
/// converted strictly on request. A bad one throws InvalidArgument, with where it came from.
class Options {
 public:
  static constexpr Index unbounded = std::numeric_limits<Index>::max();

  /// Collective.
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
  /// A file's name, which must have one of the extensions, given as ".npy".
  const std::string& file(const std::string& name,
                          const std::vector<std::string>& extensions) const;

  template <class Value>
  Value choice(const std::string& name, const Choices<Value>& choices) const {
    std::vector<std::string> names;
    for (const auto& [word, value] : choices) {
      if (word == text(name)) return value;
      names.push_back(word);
    }
    refuse(name, "expected " + either(names));
  }

  /// Throws "--name=value: complaint".
  [[noreturn]] void refuse(const std::string& name, const std::string& complaint) const;
  /// Throws if the user gave both.
  void exclude(const std::string& name, const std::string& other) const;
  /// Throws if one of the options `outputs` names the file of another option. Collective.
  void keep_apart(const Communicator& comm, std::vector<std::string> inputs,
                  const std::vector<std::string>& outputs) const;

 private:
  struct Setting {
    std::string text;
    bool given = false;
    /// The parameter file that it came from, if any.
    std::string file;
  };

  static std::string either(const std::vector<std::string>& words);
  void read_argument(const std::vector<Option>& known, const std::string& argument);
  void read_file(const Communicator& comm, const std::string& path);

  std::map<std::string, Setting> settings_;
};

/// The lines that --help shows for them.
std::string describe(const std::vector<Option>& options);

}  // namespace lytikos::drivers
