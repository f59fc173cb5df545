// The words of PTX, and the declarations of its variables.
#pragma once

#include <cstdint>
#include <string_view>

namespace lytikos::emulator {

/// Reads words and single marks from a text that ends in a null character.
class Lexer {
 public:
  explicit Lexer(const char* text) : at_(text) {}

  /// Returns an empty word at the end of the text.
  std::string_view next();
  /// The first character of the next word.
  char peek();
  /// Passes the next word if that is `mark`.
  bool accept(char mark);
  /// Reads an integer, or the bits of a floating-point number, as in 0f3F800000.
  std::uint64_t number();

  void skip_past(char mark);
  /// Passes the brace that closes the one just read.
  void skip_block();

  /// Where the next word begins.
  const char* position() { return peek(), at_; }

 private:
  const char* at_;
};

/// Whether a word, without its dot, names a type, as "f64" and "pred" do.
bool is_type(std::string_view word);
std::uint32_t bytes_of_type(std::string_view type);

struct Variable {
  std::string_view name;
  std::uint32_t alignment = 0;
  std::uint32_t element_bytes = 0;
  /// Zero for an array whose length the launch gives.
  std::uint32_t bytes = 0;

  /// Puts the variable into a space of which `used` bytes are taken, and returns its offset.
  std::uint32_t place_after(std::uint32_t& used) const;
};

/// Reads a declaration such as `.align 8 .b8 name[64]`.
Variable read_variable(Lexer& lexer);

}  // namespace lytikos::emulator
