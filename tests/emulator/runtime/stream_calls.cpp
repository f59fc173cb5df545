// The runtime's calls on streams and events.
#include <chrono>
#include <memory>

#include "tests/emulator/runtime/state.hpp"
#include "tests/emulator/runtime/stream.hpp"
#include "tests/emulator/settings.hpp"

using namespace lytikos::emulator;

struct CUevent_st {
  using Clock = std::chrono::steady_clock;

  bool is_timed;
  Stream::Mark mark{};
  std::shared_ptr<Clock::time_point> time{};
};

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  const auto held = lock();
  *stream = Stream::create(device_in_use(), (flags & cudaStreamNonBlocking) == 0).handle();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }

cudaError_t cudaDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  *lowest = 0;
  *highest = -5;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto held = lock();
  Stream::wait_for(Stream::of(stream).mark());
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const auto held = lock();
  Stream::wait_for_device(device_in_use());
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  *event = new CUevent_st{(flags & cudaEventDisableTiming) == 0};
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  const auto held = lock();
  Stream& stream = Stream::of(handle);
  if (event->is_timed) {
    event->time = std::make_shared<CUevent_st::Clock::time_point>();
    stream.submit([time = event->time] { *time = CUevent_st::Clock::now(); });
  }
  event->mark = stream.mark();
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const auto held = lock();
  Stream::wait_for(event->mark);
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const auto held = lock();
  if (!start->time || !end->time) return fail(cudaErrorInvalidResourceHandle);
  if (!start->mark.is_reached() || !end->mark.is_reached()) return fail(cudaErrorNotReady);
  *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto held = lock();
  Stream::of(stream).follow(event->mark);
  return cudaSuccess;
}

// Work that was queued earlier finishes first, so that it is counted where it was queued.
void lytikos_emulator_count_into(Counts* target) {
  const auto held = lock();
  counts = nullptr;
  for (int device = 0; device < device_count(); ++device) Stream::wait_for_device(device);
  counts = target;
}
}
