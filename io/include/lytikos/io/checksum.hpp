#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace lytikos::io {

/// A 64-bit FNV-1a hash that tells files and models apart. Saved files contain such hashes, so the
/// algorithm must never change.
struct Checksum {
  /// The hash of all data that was added so far.
  std::uint64_t value = 0xCBF29CE484222325U;

  /// Adds the `bytes` bytes at `data` to the hash, one at a time.
  Checksum& add(const void* data, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i) {
      value = (value ^ static_cast<const unsigned char*>(data)[i]) * 0x100000001B3U;
    }
    return *this;
  }
  /// Adds the `bytes` bytes at `data` four at a time, which is faster for long data. The hash
  /// differs from that of `add`, and up to three trailing bytes are ignored.
  Checksum& add_words(const void* data, std::size_t bytes) {
    for (std::size_t i = 0; i + 4 <= bytes; i += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, static_cast<const char*>(data) + i, 4);
      value = (value ^ word) * 0x100000001B3U;
    }
    return *this;
  }
  /// Adds the bytes of `plain` to the hash. Its type must have no padding.
  template <class Plain>
  Checksum& add(const Plain& plain) {
    return add(&plain, sizeof plain);
  }
};

}  // namespace lytikos::io
