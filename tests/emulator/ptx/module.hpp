// The device code of one source file, as loaded on one device.
#pragma once

#include <unordered_map>
#include <vector>

#include "tests/emulator/memory.hpp"
#include "tests/emulator/ptx/fat_binary.hpp"
#include "tests/emulator/ptx/lexer.hpp"

namespace lytikos::emulator {

template <class Value>
using ByName = std::unordered_map<std::string_view, Value>;

struct Function {
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  /// The text after the opening brace.
  const char* body = nullptr;
  /// The bound that __launch_bounds__ gave.
  std::uint32_t most_threads = 1024;
};

class Module {
 public:
  /// Finds the functions, and allocates and fills the global and constant variables.
  Module(DeviceCode device_code, int device);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const DeviceCode code;
  ByName<Function> functions;
  ByName<Address> globals;
  ByName<Variable> shared_variables;

 private:
  void read_function(Lexer& lexer);
  void read_global(Lexer& lexer, int device);
};

}  // namespace lytikos::emulator
