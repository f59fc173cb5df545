#include "tests/emulator/ptx/module.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {
namespace {

std::vector<Variable> read_list(Lexer& lexer) {
  std::vector<Variable> list;
  if (!lexer.accept('(')) return list;
  for (; !lexer.accept(')'); lexer.accept(',')) list.push_back(read_variable(lexer));
  return list;
}

}  // namespace

Module::Module(DeviceCode device_code, int device) : code(std::move(device_code)) {
  Lexer lexer(code.ptx.c_str());
  for (std::string_view word = lexer.next(); !word.empty(); word = lexer.next()) {
    if (word == ".entry" || word == ".func") read_function(lexer);
    if (word == ".global" || word == ".const") read_global(lexer, device);
    if (word != ".shared") continue;
    const Variable variable = read_variable(lexer);
    shared_variables[variable.name] = variable;
  }
}

void Module::read_function(Lexer& lexer) {
  Function function;
  function.results = read_list(lexer);
  const std::string_view name = lexer.next();
  function.parameters = read_list(lexer);
  while (!lexer.accept('{')) {
    const std::string_view word = lexer.next();
    if (word == ";") return;
    if (word != ".maxntid") continue;
    function.most_threads = lexer.number();
    while (lexer.accept(',')) function.most_threads *= lexer.number();
  }
  function.body = lexer.position();
  lexer.skip_block();
  functions[name] = function;
}

void Module::read_global(Lexer& lexer, int device) {
  const Variable variable = read_variable(lexer);
  const Allocation* allocation =
      memory().allocate(std::max(variable.bytes, 1U), Allocation::Kind::device, device);
  if (allocation == nullptr) stop("the device has no room for a module's variables");
  globals[variable.name] = allocation->begin;
  std::memset(allocation->bytes, 0, variable.bytes);

  // The initial values are numbers, and addresses as in generic(name). Functions have no address.
  for (std::byte* element = allocation->bytes; !lexer.accept(';');) {
    std::uint64_t value = 0;
    if (lexer.peek() == '-' || std::isdigit(lexer.peek()) != 0) {
      value = lexer.number();
    } else {
      const std::string_view word = lexer.next();
      if (word == "generic" || std::strchr("={}(),", word[0]) != nullptr) continue;
      if (globals.contains(word)) value = globals[word];
      if (lexer.accept(')') && lexer.accept('+')) value += lexer.number();
    }
    std::memcpy(element, &value, variable.element_bytes);
    element += variable.element_bytes;
  }
}

}  // namespace lytikos::emulator
