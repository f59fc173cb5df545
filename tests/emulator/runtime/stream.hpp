// Streams are lazy. Work runs only when the program is entitled to see its results, so a missing
// fence always gives stale data.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include <cuda_runtime_api.h>

namespace lytikos::emulator {

class Stream {
 public:
  /// The end of the work that a stream had been given at some moment.
  struct Mark {
    Stream* stream = nullptr;
    std::uint64_t position = 0;

    bool is_reached() const { return stream == nullptr || stream->finished_ >= position; }
    /// Runs that work, and all work that it depends on.
    void reach() const;
  };

  /// A blocking stream is ordered with its device's null stream. A stream lives for ever.
  static Stream& create(int device, bool is_blocking);
  /// The null handle names the null stream of the calling thread's current device.
  static Stream& of(cudaStream_t handle);

  cudaStream_t handle() { return reinterpret_cast<cudaStream_t>(this); }
  int device() const { return device_; }

  void submit(std::function<void()> work);
  /// Makes later work of this stream depend on the mark.
  void follow(Mark mark);
  /// A mark that also covers the work which this stream's next work would wait for.
  Mark mark();

  /// Each of these makes the host wait, which is counted if any work is unfinished.
  static void wait_for(Mark mark);
  static void wait_for_device(int device);

 private:
  Stream(int device, bool is_blocking) : device_(device), is_blocking_(is_blocking) {}

  Mark end() { return {this, finished_ + work_.size()}; }
  void follow_implied_streams();

  int device_;
  bool is_blocking_;
  std::deque<std::function<void()>> work_;
  std::uint64_t finished_ = 0;
};

}  // namespace lytikos::emulator
