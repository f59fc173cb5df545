#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace lytikos::io {

/// FNV-1a in 64 bits, which tells files and models apart. Stored files hold it, so it never
/// changes.
struct Checksum {
  std::uint64_t value = 0xCBF29CE484222325U;

  Checksum& add(const void* data, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i) {
      value = (value ^ static_cast<const unsigned char*>(data)[i]) * 0x100000001B3U;
    }
    return *this;
  }
  /// The same by words of four bytes, for long data.
  Checksum& add_words(const void* data, std::size_t bytes) {
    for (std::size_t i = 0; i + 4 <= bytes; i += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, static_cast<const char*>(data) + i, 4);
      value = (value ^ word) * 0x100000001B3U;
    }
    return *this;
  }
  /// For a value without padding.
  template <class Plain>
  Checksum& add(const Plain& plain) {
    return add(&plain, sizeof plain);
  }
};

}  // namespace lytikos::io
