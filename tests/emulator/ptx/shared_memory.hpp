// The shared memory of a block. It notices where two warps need a barrier between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lytikos::emulator {

class SharedMemory {
 public:
  explicit SharedMemory(std::size_t size) : bytes_(size), uses_((size + word - 1) / word) {}

  std::byte* data() { return bytes_.data(); }
  std::size_t size() const { return bytes_.size(); }

  void start_block() {
    std::fill(bytes_.begin(), bytes_.end(), std::byte{0xFF});
    pass_barrier();
  }
  void pass_barrier() { ++phase_; }

  /// Notes a load or a store. Returns whether, since the last barrier, one warp has stored into a
  /// word that another has loaded.
  bool races(std::size_t offset, std::size_t size, int warp, bool stores) {
    const std::uint32_t own = std::uint32_t{1} << warp;
    for (std::size_t n = offset / word; n < (offset + size + word - 1) / word; ++n) {
      Use& use = uses_[n];
      if (use.phase != phase_) use = {phase_};
      (stores ? use.writers : use.readers) |= own;
      if (((stores ? use.readers : use.writers) & ~own) != 0) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t word = 4;

  /// Which warps have used a word since the barrier that began the phase.
  struct Use {
    std::uint32_t phase = 0;
    std::uint32_t readers = 0;
    std::uint32_t writers = 0;
  };

  std::vector<std::byte> bytes_;
  std::vector<Use> uses_;
  std::uint32_t phase_ = 0;
};

}  // namespace lytikos::emulator
