#pragma once

#include <cstdint>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos::bindings {

/// An array in host memory, of any shape and type.
struct StridedBytes {
  const void* data;
  Index entry_bytes;
  std::vector<Index> shape;
  /// In bytes, of either sign.
  std::vector<Index> steps;
};

/// Returns a checksum of all entries and their places. It does not depend on how they lie in
/// memory.
std::uint64_t checksum_of(const StridedBytes& array);

}  // namespace lytikos::bindings
