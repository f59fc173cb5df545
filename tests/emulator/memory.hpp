// The memory that kernels can reach. The host cannot read a device's addresses: they are reserved
// and unmapped, and their bytes lie elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace lytikos::emulator {

using Address = std::uint64_t;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

struct Allocation {
  enum class Kind { device, pinned, managed };

  Address begin = 0;
  Address end = 0;
  std::byte* bytes = nullptr;
  Kind kind = Kind::device;
  int device = 0;

  bool holds(Address address, std::size_t size) const {
    return address >= begin && address <= end && size <= end - address;
  }
  bool is_visible_to(int reader) const { return kind != Kind::device || device == reader; }
  std::byte* at(Address address) const { return bytes + (address - begin); }
};

class Memory {
 public:
  Memory();

  /// Returns null if there is no room. Every byte is 0xFF, so that an unset number is NaN.
  const Allocation* allocate(std::size_t size, Allocation::Kind kind, int device);
  /// Returns false if no allocation begins at `address`.
  bool release(Address address);

  /// Returns null for ordinary host memory, and for freed memory.
  const Allocation* find(Address address) const;
  /// Whether the address lies among those kept for devices, allocated or not.
  bool is_device_address(Address address) const;
  /// Where the host finds the bytes at `pointer`, which may be any kind of memory. It stops the
  /// program if they pass the end of an allocation.
  std::byte* bytes_at(const void* pointer, std::size_t size) const;

  std::uint64_t free_bytes(int device);

 private:
  std::map<Address, Allocation> allocations_;
  std::map<int, std::uint64_t> used_bytes_;
  Address first_device_address_;
  Address next_device_address_;
};

Memory& memory();

}  // namespace lytikos::emulator
