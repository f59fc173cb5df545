#include "io/internal/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <sstream>

namespace lytikos::io {
namespace {

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace

std::optional<Index> to_integer(const std::string& word) {
  const char *begin = word.data(), *const end = begin + word.size();
  if (word.size() > 1 && word[0] == '+' && is_digit(word[1])) ++begin;
  Index number = 0;
  const auto [stop, error] = std::from_chars(begin, end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::optional<double> to_real(std::string word) {
  for (char& letter : word) {
    if (letter == 'd' || letter == 'D' || letter == 'E') letter = 'e';
    if (!is_digit(letter) && letter != 'e' && letter != '.' && letter != '+' && letter != '-') {
      return std::nullopt;
    }
  }
  char* stop = nullptr;
  const double number = std::strtod(word.c_str(), &stop);
  return !word.empty() && *stop == 0 && std::isfinite(number) ? std::optional(number)
                                                              : std::nullopt;
}

std::optional<double> to_fortran_real(const std::string& word) {
  if (const auto value = to_real(word)) return value;
  const std::size_t sign = word.find_last_of("+-");
  if (sign == std::string::npos || word.find('.') > sign || word.size() != sign + 4) return {};
  return to_real(std::string(word).insert(sign, "e"));
}

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::string without_braces(const std::string& text) {
  const bool braced = text.size() > 1 && text.front() == '{' && text.back() == '}';
  return braced ? text.substr(1, text.size() - 2) : text;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(trimmed(part));
  return parts;
}

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  for (auto begin = text.begin();
       (begin = std::find_if_not(begin, text.end(), is_blank)) != text.end();) {
    const auto end = std::find_if(begin, text.end(), is_blank);
    words.emplace_back(begin, end);
    begin = end;
  }
  return words;
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = std::tolower(letter, std::locale::classic());
  return text;
}

std::string in_quotes(const std::string& text) {
  constexpr std::size_t longest = 80;
  return "'" + (text.size() > longest ? text.substr(0, longest) + "..." : text) + "'";
}

}  // namespace lytikos::io
