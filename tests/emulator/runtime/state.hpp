// What all calls of the CUDA runtime share.
#pragma once

#include <mutex>
#include <string>

#include <cuda_runtime_api.h>

#include "tests/emulator/counts.hpp"
#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {

/// Every call that touches memory, streams or kernels holds this lock.
inline std::unique_lock<std::recursive_mutex> lock() {
  static auto* const mutex = new std::recursive_mutex;
  return std::unique_lock(*mutex);
}

struct HostThread {
  int device = 0;
  /// A thread gets a context when it chooses a device, or first gives one work.
  bool has_context = false;
  cudaError_t last_error = cudaSuccess;
};
inline thread_local HostThread this_thread;

/// The calling thread's current device, which is about to get work.
inline int device_in_use() {
  this_thread.has_context = true;
  return this_thread.device;
}

/// Returns an error to the program, as the real runtime would.
inline cudaError_t fail(cudaError_t error, const std::string& cause = "") {
  if (!cause.empty()) warn(cause);
  return this_thread.last_error = error;
}

/// Null unless a test is counting.
inline Counts* counts = nullptr;

/// The emulated cards are those that the program was compiled for.
inline int compute_capability = 90;

// The limits are those of an H100.
constexpr int registers_per_block = 65536;
constexpr int threads_per_block = 1024;
constexpr int default_shared_bytes = 48 << 10;
constexpr int most_shared_bytes = 227 << 10;

}  // namespace lytikos::emulator
