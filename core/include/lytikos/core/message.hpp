// The wording of errors and warnings. A message names a setting in one fixed form, which each front
// end replaces by its own spelling.
#pragma once

#include <functional>
#include <sstream>
#include <string>

namespace lytikos {

/// Joins text and numbers.
template <class... Parts>
std::string sentence(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Returns a figure with two significant digits.
std::string two_digits(double figure);

/// Names settings within a message. For "stencil=27 ppw=6" it returns
/// "the setting `stencil=27 ppw=6`". The names are those of Setting::name.
std::string the_setting(const std::string& assignments);

/// Spells one setting as a front end does. `value` is empty where the message gives none.
using Spelling = std::function<std::string(const std::string& name, const std::string& value)>;

/// Returns `message` with each setting that it names in a front end's spelling.
std::string spell_settings(const std::string& message, const Spelling& spelling);

}  // namespace lytikos
