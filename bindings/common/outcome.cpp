#include "bindings/common/outcome.hpp"

#include <algorithm>

#include <lytikos/core/message.hpp>

namespace lytikos::bindings {

void pass_on(Status status, const std::string& cause, const Warnings& given, Warnings& warnings,
             Index column) {
  if (status != Status::ok) throw Failed(status, cause, column);
  warnings.insert(warnings.end(), given.begin(), given.end());
}

std::string with_keywords(const std::string& message) {
  return spell_settings(message, [](std::string name, const std::string& value) {
    std::replace(name.begin(), name.end(), '-', '_');
    return value.empty() ? name : name + "=" + value;
  });
}

}  // namespace lytikos::bindings
