#include "tests/emulator/memory.hpp"

#include <csignal>
#include <cstring>

#include <sys/mman.h>

#include "tests/emulator/settings.hpp"
#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {
namespace {

/// No address is used twice, so a kernel that touches freed memory is always caught.
constexpr std::uint64_t device_addresses = std::uint64_t{1} << 43;
constexpr std::size_t alignment = 256;
constexpr std::size_t gap_between_allocations = 1 << 16;

std::size_t aligned(std::size_t size) { return (size + alignment - 1) / alignment * alignment; }

struct sigaction earlier_handler;

/// The faulting instruction runs again on return, and then meets the earlier handler.
void explain_segmentation_fault(int signal, siginfo_t* info, void*) {
  if (memory().is_device_address(address_of(info->si_addr))) stop("the host touched device memory");
  sigaction(signal, &earlier_handler, nullptr);
}

}  // namespace

Memory::Memory() {
  void* const reserved = mmap(nullptr, device_addresses, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) stop("could not reserve addresses for device memory");
  first_device_address_ = address_of(reserved);
  next_device_address_ = first_device_address_ + gap_between_allocations;

  struct sigaction handler {};
  handler.sa_sigaction = explain_segmentation_fault;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &handler, &earlier_handler);
}

const Allocation* Memory::allocate(std::size_t size, Allocation::Kind kind, int device) {
  const bool on_device = kind == Allocation::Kind::device;
  if (size > (on_device ? free_bytes(device) : device_bytes())) return nullptr;
  auto* const bytes = static_cast<std::byte*>(std::aligned_alloc(alignment, aligned(size)));
  if (bytes == nullptr) return nullptr;
  std::memset(bytes, 0xFF, size);
  const Address begin = on_device ? next_device_address_ : address_of(bytes);
  if (on_device) {
    next_device_address_ += aligned(size) + gap_between_allocations;
    used_bytes_[device] += size;
  }
  return &(allocations_[begin] = {begin, begin + size, bytes, kind, device});
}

bool Memory::release(Address address) {
  const auto node = allocations_.extract(address);
  if (!node) return false;
  const Allocation& old = node.mapped();
  if (old.kind == Allocation::Kind::device) used_bytes_[old.device] -= old.end - old.begin;
  std::free(old.bytes);
  return true;
}

const Allocation* Memory::find(Address address) const {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const Allocation& candidate = (--after)->second;
  return address < candidate.end ? &candidate : nullptr;
}

bool Memory::is_device_address(Address address) const {
  return address - first_device_address_ < device_addresses;
}

std::byte* Memory::bytes_at(const void* pointer, std::size_t size) const {
  const Address address = address_of(pointer);
  const Allocation* allocation = find(address);
  if (allocation != nullptr && allocation->holds(address, size)) return allocation->at(address);
  if (size > 0 && (allocation != nullptr || is_device_address(address)))
    stop("a call was given " + std::to_string(size) + " bytes that are freed or out of bounds");
  return static_cast<std::byte*>(pointer_to(address));
}

std::uint64_t Memory::free_bytes(int device) { return device_bytes() - used_bytes_[device]; }

// It is never destroyed, since programs free device memory in their own static destructors.
Memory& memory() {
  static auto* const instance = new Memory;
  return *instance;
}

}  // namespace lytikos::emulator
