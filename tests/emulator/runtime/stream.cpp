#include "tests/emulator/runtime/stream.hpp"

#include <map>
#include <vector>

#include "tests/emulator/runtime/state.hpp"

namespace lytikos::emulator {
namespace {

/// The first is the device's null stream.
std::vector<Stream*>& streams_of(int device) {
  static auto* const streams = new std::map<int, std::vector<Stream*>>;
  return (*streams)[device];
}

}  // namespace

void Stream::Mark::reach() const {
  while (!is_reached()) {
    stream->work_.front()();
    stream->work_.pop_front();
    ++stream->finished_;
  }
}

Stream& Stream::create(int device, bool is_blocking) {
  std::vector<Stream*>& streams = streams_of(device);
  if (streams.empty()) streams.push_back(new Stream(device, true));
  return *streams.emplace_back(new Stream(device, is_blocking));
}

Stream& Stream::of(cudaStream_t handle) {
  if (handle != nullptr && handle != cudaStreamLegacy) return *reinterpret_cast<Stream*>(handle);
  std::vector<Stream*>& streams = streams_of(device_in_use());
  if (streams.empty()) streams.push_back(new Stream(device_in_use(), true));
  return *streams.front();
}

void Stream::follow(Mark mark) {
  if (mark.stream != this && !mark.is_reached()) work_.emplace_back([mark] { mark.reach(); });
}

void Stream::follow_implied_streams() {
  if (!is_blocking_) return;
  const std::vector<Stream*>& streams = streams_of(device_);
  for (Stream* other : streams) {
    if (other->is_blocking_ && (this == streams.front() || other == streams.front()))
      follow(other->end());
  }
}

void Stream::submit(std::function<void()> work) {
  follow_implied_streams();
  work_.push_back(std::move(work));
}

Stream::Mark Stream::mark() {
  follow_implied_streams();
  return end();
}

void Stream::wait_for(Mark mark) {
  if (counts != nullptr && !mark.is_reached()) ++counts->host_waits;
  mark.reach();
}

void Stream::wait_for_device(int device) {
  bool waited = false;
  for (Stream* stream : streams_of(device)) {
    waited = waited || !stream->end().is_reached();
    stream->end().reach();
  }
  if (counts != nullptr && waited) ++counts->host_waits;
}

}  // namespace lytikos::emulator
