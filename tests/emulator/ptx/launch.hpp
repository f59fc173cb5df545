// Runs a kernel over a grid of blocks.
#pragma once

#include "tests/emulator/counts.hpp"
#include "tests/emulator/ptx/kernel.hpp"

namespace lytikos::emulator {

using Triple = std::array<std::uint32_t, 3>;

struct Launch {
  const Kernel& kernel;
  int device;
  Triple blocks;
  Triple threads;
  std::size_t dynamic_shared_bytes;
  std::vector<std::byte> parameters;
  /// Null unless a test is counting.
  KernelCounts* counts = nullptr;
};

/// Blocks run one after another. Within a block, each warp runs until it meets a barrier or ends.
void run(const Launch& launch);

}  // namespace lytikos::emulator
