// A kernel, decoded for the interpreter. Each instruction acts on a whole warp.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/emulator/ptx/module.hpp"

namespace lytikos::emulator {

constexpr int warp_size = 32;

/// One bit for each lane of a warp.
using Mask = std::uint32_t;
constexpr Mask all_lanes = ~Mask{0};

template <class Body>
[[gnu::always_inline]] inline void for_each_lane(Mask mask, const Body& body) {
  for (; mask != 0; mask &= mask - 1) body(std::countr_zero(mask));
}

/// One register of a warp. A narrower type uses the low bits of each lane, and ignores the others.
struct alignas(64) Lanes : std::array<std::uint64_t, warp_size> {};

/// Names a register of the warp, or a constant. The first register takes results that nothing
/// reads.
struct Operand {
  std::uint32_t index = 0;
  bool is_constant = false;
};

/// A state space of PTX. Its value is the window through which generic addresses reach it. Global
/// and constant variables have ordinary addresses.
enum class Space : Address {
  generic = 0,
  shared = Address{1} << 48,
  local = Address{2} << 48,
  parameter = Address{3} << 48,
};
constexpr Address window_of(Space space) { return static_cast<Address>(space); }
constexpr Space space_of(Address address) { return static_cast<Space>(address >> 48 << 48); }

struct Warp;
struct Instruction;
using Action = void (*)(Warp& warp, const Instruction& instruction, Mask active);

enum class Control : std::uint8_t {
  /// The action runs, and the next instruction follows.
  next,
  branch,
  /// The first operand chooses among the targets.
  indexed_branch,
  exit,
  block_barrier,
  /// The lanes wait for all that `members` names, and then the action runs once for all of them.
  warp_collective,
};

struct Instruction {
  Action action = nullptr;
  Control control = Control::next;
  bool is_guarded = false;
  bool guard_is_negated = false;
  /// Whether the predicate among the operands has a `!`.
  bool operand_is_negated = false;
  Operand guard;
  /// In the order of the text, without the address.
  std::array<Operand, 5> operands;
  Operand members;
  /// A choice that the action understands, such as the comparison of a `setp`.
  int variant = 0;

  Operand address;
  std::int64_t offset = 0;
  Space space = Space::generic;

  /// Where `action` only sets a rounding mode, this does the arithmetic.
  Action rounded_action = nullptr;
  int rounding_mode = 0;

  std::vector<std::uint32_t> targets;
  const char* text = "";
};

/// A register such as %tid.x, which the launch fills.
struct SpecialRegister {
  enum class Kind { thread, threads, block, blocks, lane, lanes_below, warp, dynamic_bytes };

  Kind kind;
  int axis;
  Operand operand;
};

struct Kernel {
  struct Parameter {
    std::uint32_t offset;
    std::uint32_t bytes;
  };

  /// Demangled.
  std::string name;
  Resources resources;
  std::uint32_t most_threads = 0;

  std::vector<Instruction> code;
  std::vector<Lanes> constants;
  std::vector<SpecialRegister> special_registers;
  std::uint32_t register_count = 1;

  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint32_t local_bytes = 0;
  /// The launch's dynamic shared memory follows these bytes.
  std::uint32_t static_shared_bytes = 0;
};

/// Decodes the kernel of that mangled name, with every call inlined. An instruction that is not
/// known stops the program when a thread reaches it.
Kernel decode_kernel(const Module& module, const std::string& name);

}  // namespace lytikos::emulator
