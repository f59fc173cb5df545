// Words and numbers from text. A word is one number from end to end, or it is none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos::io {

/// Digits with an optional sign.
std::optional<Index> to_integer(const std::string& word);

/// A finite decimal number, whose exponent may be Fortran's, as in 1.0D+00.
std::optional<double> to_real(std::string word);

/// The same, or a number as Fortran writes it with an exponent of three digits, as in 1.0-100.
std::optional<double> to_fortran_real(const std::string& word);

/// Without the blanks around it.
std::string trimmed(std::string text);

/// Without those in which Teuchos writes an array.
std::string without_braces(const std::string& text);

/// What lies between the separators, without the blanks around it.
std::vector<std::string> split(const std::string& text, char separator);

/// What lies between runs of blanks.
std::vector<std::string> words_of(const std::string& text);

std::string lower_case(std::string text);

/// For a message, and cut short if it is long.
std::string in_quotes(const std::string& text);

}  // namespace lytikos::io
