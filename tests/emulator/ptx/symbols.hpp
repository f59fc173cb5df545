// Gives each name and number in a kernel's text its operand.
#pragma once

#include <optional>

#include "tests/emulator/ptx/kernel.hpp"

namespace lytikos::emulator {

/// The names that one function can see. The innermost pair of braces comes last.
using Scopes = std::vector<ByName<Operand>>;

class Symbols {
 public:
  Symbols(const Module& module, Kernel& kernel);

  Operand constant(std::uint64_t value);
  Operand new_register() { return {kernel_.register_count++}; }

  // Each of these makes room for a variable, and returns its address.
  Operand parameter(const Variable& variable);
  Operand local(const Variable& variable);
  Operand shared(const Variable& variable);

  /// Returns nothing for a name that the emulator does not know, such as a function's.
  std::optional<Operand> find(Scopes& scopes, std::string_view name);

  /// Settles the sizes of local and shared memory, once every variable is known.
  void finish();

 private:
  std::optional<Operand> special_register(std::string_view name);

  const Module& module_;
  Kernel& kernel_;
  std::unordered_map<std::uint64_t, Operand> constants_;
  ByName<Operand> shared_;
  ByName<Operand> special_;
};

}  // namespace lytikos::emulator
