#pragma once

#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/status.hpp>
#include <lytikos/dense/factor.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// A figure that a table shows as "1.5 GiB", and JSON as a number.
struct Bytes {
  double count;
};

/// Named results in order, for people as a table or for programs as a JSON object.
class Report {
 public:
  struct Nested {
    std::vector<Report> one;
  };
  using Value = std::variant<bool, Index, double, Bytes, std::string, std::vector<double>,
                             std::vector<Index>, std::vector<Report>, Nested>;

  /// `key` is JSON's; the table shows it with blanks for underscores. JSON has null for a number
  /// that is not finite.
  template <class Given>
  Report& add(const std::string& key, const Given& value) {
    if constexpr (std::is_same_v<Given, Status>) {
      return add(key, to_string(value));
    } else if constexpr (std::is_same_v<Given, Inertia>) {
      return append(key, std::vector<Index>{value.negative, value.zero, value.positive});
    } else if constexpr (std::is_same_v<Given, Report>) {
      return add(key, Nested{{value}});
    } else if constexpr (std::is_convertible_v<Given, std::string>) {
      return append(key, std::string(value));
    } else if constexpr (std::is_integral_v<Given> && !std::is_same_v<Given, bool>) {
      return append(key, static_cast<Index>(value));
    } else {
      return append(key, value);
    }
  }

  template <class Chosen>
  Report& add(const ChoiceSetting<Chosen>& setting, const Chosen& value) {
    return add(setting.name, setting.word_for(value));
  }

  Report& add_all(const Report& other);

  /// On rank 0's standard output, in the form that --json chooses.
  void print(const Communicator& world, const Options& options) const;

  std::string json() const;
  std::string table() const;

 private:
  struct ToJson;
  struct ToText;

  Report& append(const std::string& key, Value value);

  std::vector<std::string> keys_;
  std::vector<Value> values_;
};

}  // namespace lytikos::drivers
