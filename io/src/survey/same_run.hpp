// Whether stored work is that of the run which finds it.
#pragma once

#include <map>
#include <vector>

#include <lytikos/core/error.hpp>
#include <lytikos/core/message.hpp>

namespace lytikos::io {

/// Throws InvalidArgument at the first of `settings` that was saved with another text. A setting
/// that was not saved is newer than the file, and is not compared. One that is now "auto" may take
/// any value, and so the saved one.
inline void require_same_run(const std::map<std::string, std::string>& saved,
                             const std::vector<std::pair<std::string, std::string>>& settings) {
  for (const auto& [name, text] : settings) {
    const auto found = saved.find(name);
    if (found != saved.end() && found->second != text && text != "auto")
      throw InvalidArgument(sentence("the run that wrote it differs in its ", name));
  }
}

/// Refuses the stored work at `path`, which stays as it is.
[[noreturn]] inline void refuse_to_resume(const std::string& path, const std::string& reason) {
  throw InvalidArgument("cannot resume from " + path + ": " + reason + "; " +
                        the_setting("overwrite") + " discards it and starts anew");
}

}  // namespace lytikos::io
