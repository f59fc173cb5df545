// Puts the test doubles of cuBLAS and cuSOLVER on the emulator's streams and memory.
#include "tests/emulator/memory.hpp"
#include "tests/emulator/runtime/state.hpp"
#include "tests/emulator/runtime/stream.hpp"
#include "tests/vendor/double.hpp"

namespace lytikos::doubles {

using namespace emulator;

namespace {

/// The device of the routine that is running.
int working_device = 0;

}  // namespace

void reject(const std::string& cause) { stop("a wrong call of cuBLAS or cuSOLVER: " + cause); }

void submit(const Call& call, const std::function<void()>& work) {
  const auto held = lock();
  if (counts != nullptr) ++counts->vendor_calls[call.routine];
  Stream& stream = Stream::of(static_cast<cudaStream_t>(call.stream));
  if (stream.device() != device_in_use()) reject("its stream is not on the current device");
  stream.submit([work, device = stream.device()] {
    working_device = device;
    work();
  });
}

void* reach(const void* data, std::size_t bytes) {
  const Allocation* allocation = memory().find(address_of(data));
  if (allocation == nullptr) reject("an array is host memory, or is freed");
  if (!allocation->is_visible_to(working_device)) reject("an array is on another device");
  return memory().bytes_at(data, bytes);
}

}  // namespace lytikos::doubles
