// What the emulator counts for a test. The counts do not depend on the machine.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace lytikos::emulator {

struct KernelCounts {
  std::int64_t launches = 0;
  /// What ptxas gave each thread. Spilled registers lie on the stack.
  int registers = 0;
  int stack_bytes = 0;
  /// The 32-byte sectors of global memory that loads touched, summed over each load of each warp.
  std::int64_t sectors = 0;
  /// The same sum if each load's distinct bytes had been contiguous and aligned.
  std::int64_t least_sectors = 0;
};

struct Counts {
  /// By demangled name.
  std::map<std::string, KernelCounts> kernels;
  /// The streams on which kernels were launched.
  std::set<const void*> streams;
  /// Calls of cuBLAS and cuSOLVER, by routine, such as "gemm".
  std::map<std::string, std::int64_t> vendor_calls;
  /// The calls in which the host waited for work that a device had not finished.
  std::int64_t host_waits = 0;
};

}  // namespace lytikos::emulator

/// Makes the emulator add to `counts` from now on, or stop counting if that is null. The address of
/// this function is null in a program that does not run on the emulator.
extern "C" [[gnu::weak]] void lytikos_emulator_count_into(lytikos::emulator::Counts* counts);
