// The runtime's calls that allocate, copy and fill. Each waits only where CUDA promises to.
#include <cstring>
#include <vector>

#include "tests/emulator/memory.hpp"
#include "tests/emulator/runtime/state.hpp"
#include "tests/emulator/runtime/stream.hpp"
#include "tests/emulator/settings.hpp"

using namespace lytikos::emulator;

namespace {

using Kind = Allocation::Kind;

cudaError_t allocate(void** pointer, std::size_t size, Kind kind) {
  const auto held = lock();
  *pointer = nullptr;
  if (size == 0) return cudaSuccess;
  const Allocation* allocation = memory().allocate(size, kind, device_in_use());
  if (allocation == nullptr) return fail(cudaErrorMemoryAllocation);
  *pointer = pointer_to(allocation->begin);
  return cudaSuccess;
}

bool is_on_device(const void* pointer) { return memory().is_device_address(address_of(pointer)); }
bool is_pageable(const void* pointer) {
  return !is_on_device(pointer) && memory().find(address_of(pointer)) == nullptr;
}

cudaError_t copy(void* to, const void* from, std::size_t size, Stream& stream, bool is_async) {
  if (size == 0) return cudaSuccess;
  if (is_pageable(from) && is_on_device(to)) {
    // The runtime stages the bytes and returns. They may reach the device much later.
    if (!is_async) Stream::wait_for(stream.mark());
    const auto* first = static_cast<const std::byte*>(from);
    stream.submit([to, staged = std::vector(first, first + size)] {
      std::memcpy(memory().bytes_at(to, staged.size()), staged.data(), staged.size());
    });
    return cudaSuccess;
  }
  stream.submit(
      [=] { std::memmove(memory().bytes_at(to, size), memory().bytes_at(from, size), size); });
  const int ends_on_device = int{is_on_device(to)} + int{is_on_device(from)};
  if (is_pageable(to) || ends_on_device == 0 || (!is_async && ends_on_device == 1))
    Stream::wait_for(stream.mark());
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate(pointer, size, Kind::device);
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t) {
  return cudaMalloc(pointer, size);
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned /*flags*/) {
  return allocate(pointer, size, Kind::pinned);
}

cudaError_t cudaMallocHost(void** pointer, size_t size) { return cudaHostAlloc(pointer, size, 0); }

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned /*flags*/) {
  return allocate(pointer, size, Kind::managed);
}

cudaError_t cudaFree(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  const auto held = lock();
  const Allocation* allocation = memory().find(address_of(pointer));
  if (allocation != nullptr) Stream::wait_for_device(allocation->device);
  if (memory().release(address_of(pointer))) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "the program frees memory that is not allocated");
}

cudaError_t cudaFreeHost(void* pointer) { return cudaFree(pointer); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const auto held = lock();
  Stream::of(stream).submit([=] { memory().release(address_of(pointer)); });
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const auto held = lock();
  *free = memory().free_bytes(device_in_use());
  *total = device_bytes();
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const auto held = lock();
  *attributes = {};
  if (const Allocation* allocation = memory().find(address_of(pointer))) {
    attributes->device = allocation->device;
    attributes->type = allocation->kind == Kind::device   ? cudaMemoryTypeDevice
                       : allocation->kind == Kind::pinned ? cudaMemoryTypeHost
                                                          : cudaMemoryTypeManaged;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind) {
  const auto held = lock();
  return copy(to, from, size, Stream::of(nullptr), false);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind,
                            cudaStream_t stream) {
  const auto held = lock();
  return copy(to, from, size, Stream::of(stream), true);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  const auto held = lock();
  if (size == 0) return cudaSuccess;
  if (is_pageable(to)) return fail(cudaErrorInvalidValue, "cudaMemset was given host memory");
  Stream::of(stream).submit([=] { std::memset(memory().bytes_at(to, size), value, size); });
  return cudaSuccess;
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return cudaMemsetAsync(to, value, size, nullptr);
}
}
