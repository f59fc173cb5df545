#include "tests/emulator/ptx/lexer.hpp"

#include <cctype>
#include <cstdlib>
#include <cstring>

namespace lytikos::emulator {
namespace {

bool is_letter(char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

}  // namespace

char Lexer::peek() {
  for (;;) {
    while (std::isspace(*at_) != 0) ++at_;
    if (at_[0] == '/' && at_[1] == '/') skip_past('\n');
    else if (at_[0] == '/' && at_[1] == '*') at_ = std::strstr(at_, "*/") + 2;
    else return *at_;
  }
}

std::string_view Lexer::next() {
  const char* const begin = position();
  if (is_letter(*at_)) {
    // A modifier may have parts, as .shared::cta does.
    while (is_letter(*at_) || (at_[0] == ':' && at_[1] == ':')) at_ += *at_ == ':' ? 2 : 1;
  } else if (*at_ != '\0' && *at_++ == '"') {
    skip_past('"');
  }
  return {begin, at_};
}

bool Lexer::accept(char mark) {
  if (peek() != mark) return false;
  ++at_;
  return true;
}

std::uint64_t Lexer::number() {
  if (accept('-')) return -number();
  const std::string_view word = next();
  const bool is_float = word.size() > 2 && word[0] == '0' && std::strchr("fFdD", word[1]);
  return is_float ? std::strtoull(&word[2], nullptr, 16) : std::strtoull(word.data(), nullptr, 0);
}

void Lexer::skip_past(char mark) {
  at_ = strchrnul(at_, mark);
  if (*at_ != '\0') ++at_;
}

void Lexer::skip_block() {
  for (int depth = 1; depth > 0; ++at_) {
    at_ += std::strcspn(at_, "{}");
    depth += *at_ == '{' ? 1 : -1;
  }
}

bool is_type(std::string_view word) {
  return word == "pred" ||
         (word.size() > 1 && std::strchr("subf", word[0]) != nullptr && std::isdigit(word[1]) != 0);
}

std::uint32_t bytes_of_type(std::string_view type) {
  return type == "pred" ? 1 : std::atoi(&type[1]) / 8;
}

std::uint32_t Variable::place_after(std::uint32_t& used) const {
  const std::uint32_t offset = (used + alignment - 1) / alignment * alignment;
  used = offset + bytes;
  return offset;
}

Variable read_variable(Lexer& lexer) {
  Variable variable;
  while (lexer.peek() == '.') {
    const std::string_view word = lexer.next().substr(1);
    if (is_type(word)) variable.element_bytes = bytes_of_type(word);
    if (word != "align") continue;
    // After the type, an alignment is that of what a pointer points to.
    const auto alignment = static_cast<std::uint32_t>(lexer.number());
    if (variable.element_bytes == 0) variable.alignment = alignment;
  }
  if (variable.alignment == 0) variable.alignment = variable.element_bytes;
  variable.name = lexer.next();
  variable.bytes = variable.element_bytes;
  while (lexer.accept('[')) {
    variable.bytes *= lexer.peek() == ']' ? 0 : lexer.number();
    lexer.accept(']');
  }
  return variable;
}

}  // namespace lytikos::emulator
