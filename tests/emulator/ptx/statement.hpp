// An instruction as written, and the functions that choose its action.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "tests/emulator/ptx/kernel.hpp"

namespace lytikos::emulator {

/// For `ld.global.v2.f64 {%fd1, %fd2}, [%rd1+16]`, the opcode is "ld", the modifiers are "global"
/// and "v2", the type is "f64", and the widths are 2.
struct Statement {
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  /// A conversion has two: the result's, and then the source's.
  std::vector<std::string_view> types;
  /// The number of operands in each argument but the address.
  std::vector<int> widths;

  std::string_view type() const { return types.empty() ? "" : types.back(); }
  bool has(std::string_view modifier) const {
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
  }
  /// The position of the first choice that is among the modifiers, or -1.
  int which(std::initializer_list<std::string_view> choices) const {
    const auto* found =
        std::find_if(choices.begin(), choices.end(), [&](auto choice) { return has(choice); });
    return found == choices.end() ? -1 : static_cast<int>(found - choices.begin());
  }
};

/// Calls `choose` with a zero of the C++ type for a type of PTX. Returns null for an unknown type.
template <class Choose>
Action for_type(std::string_view type, const Choose& choose) {
  if (type == "f64") return choose(double{});
  if (type == "f32") return choose(float{});
  if (type == "s64") return choose(std::int64_t{});
  if (type == "s32") return choose(std::int32_t{});
  if (type == "s16") return choose(std::int16_t{});
  if (type == "s8") return choose(std::int8_t{});
  if (type == "u64" || type == "b64") return choose(std::uint64_t{});
  if (type == "u32" || type == "b32") return choose(std::uint32_t{});
  if (type == "u16" || type == "b16") return choose(std::uint16_t{});
  if (type == "u8" || type == "b8") return choose(std::uint8_t{});
  return nullptr;
}

// Each returns the action of a statement, or null if the statement is not of its family. It may
// also set the instruction's control and variant, and reorder its operands.
Action arithmetic_action(const Statement& statement, Instruction& instruction);
Action bit_action(const Statement& statement, Instruction& instruction);
Action conversion_action(const Statement& statement, Instruction& instruction);
Action memory_action(const Statement& statement, Instruction& instruction);
Action collective_action(const Statement& statement, Instruction& instruction);

/// The action of a call to a function of CUDA's own, such as vprintf, or null.
Action builtin_action(std::string_view function);

}  // namespace lytikos::emulator
