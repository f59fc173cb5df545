// The wording of errors and warnings. A message names a setting in one fixed form, which each front
// end replaces by its own spelling.
#pragma once

#include <functional>
#include <sstream>
#include <string>

namespace lytikos {

/// Returns the text and numbers in `parts` joined into one string, as a stream prints them.
template <class... Parts>
std::string sentence(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Returns `figure` as text with two significant digits.
std::string two_digits(double figure);

/// Returns the phrase by which a message names settings, so that `spell_settings` can find them.
/// `assignments` lists them with blanks between, as in "stencil=27 ppw=6", and uses the names in
/// `Setting::name`. The phrase is "the setting", followed by the list in backticks.
std::string the_setting(const std::string& assignments);

/// A function that returns one setting as a front end spells it, such as `--ppw=6`. `value` is
/// empty if the message gives none.
using Spelling = std::function<std::string(const std::string& name, const std::string& value)>;

/// Returns `message` with every phrase from `the_setting` replaced by its settings as `spelling`
/// writes them.
std::string spell_settings(const std::string& message, const Spelling& spelling);

}  // namespace lytikos
