// The state of a running kernel.
#pragma once

#include <type_traits>

#include "tests/emulator/ptx/launch.hpp"
#include "tests/emulator/ptx/shared_memory.hpp"

namespace lytikos::emulator {

/// The block that is running. Blocks run one after another.
struct Block {
  const Launch& launch;
  SharedMemory shared;
  Triple index{};
  /// The allocations that the launch has touched.
  std::vector<Allocation> touched{};
  /// The threads that wait at the barrier, and those of them whose predicate is true.
  std::uint32_t threads_at_barrier = 0;
  std::uint32_t votes_at_barrier = 0;
};

struct Warp {
  Block* block = nullptr;
  int index = 0;
  /// The registers, and then the constants.
  std::array<Lanes*, 2> banks{};
  std::byte* local_memory = nullptr;

  std::array<std::uint32_t, warp_size> counters{};
  Mask alive = 0;
  Mask at_barrier = 0;
  Mask at_collective = 0;
  Mask carry = 0;

  Lanes& operator[](Operand operand) const { return banks[operand.is_constant][operand.index]; }
  const Kernel& kernel() const { return block->launch.kernel; }
  /// The instruction at which a lane waits. Lanes can meet in a collective from different ones.
  const Instruction& waiting_at(int lane) const { return kernel().code[counters[lane]]; }

  /// Stops the program, and names the thread, the instruction and the kernel.
  [[noreturn]] void fault(const Instruction& instruction, int lane, const std::string& cause) const;
};

template <class T>
T value_of(std::uint64_t bits) {
  if constexpr (std::is_same_v<T, double>) return std::bit_cast<double>(bits);
  else if constexpr (std::is_same_v<T, float>) return std::bit_cast<T>(std::uint32_t(bits));
  else return static_cast<T>(bits);
}

template <class T>
std::uint64_t bits_of(T value) {
  if constexpr (std::is_same_v<T, double>) return std::bit_cast<std::uint64_t>(value);
  else if constexpr (std::is_same_v<T, float>) return std::bit_cast<std::uint32_t>(value);
  else return static_cast<std::uint64_t>(value);
}

}  // namespace lytikos::emulator
