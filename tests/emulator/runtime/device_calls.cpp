// The runtime's calls that describe and choose devices, and those that tell of errors.
#include <cstring>
#include <utility>
#include <vector>

#include <cuda.h>

#include "tests/emulator/memory.hpp"
#include "tests/emulator/runtime/state.hpp"
#include "tests/emulator/runtime/stream.hpp"
#include "tests/emulator/settings.hpp"

using namespace lytikos::emulator;

namespace {

/// Programs size their launches to fill the device, so a small one keeps the emulator quick.
constexpr int multiprocessors = 2;

bool exists(int device) { return device >= 0 && device < device_count(); }

/// Each device has one context, whose handle is the device's number plus one.
CUcontext context_of(int device) { return static_cast<CUcontext>(pointer_to(device + 1)); }

thread_local std::vector<HostThread> pushed_contexts;

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  *count = device_count();
  return *count > 0 ? cudaSuccess : fail(cudaErrorNoDevice);
}

cudaError_t cudaGetDevice(int* device) {
  *device = this_thread.device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (!exists(device)) return fail(cudaErrorInvalidDevice);
  this_thread.device = device;
  this_thread.has_context = true;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!exists(device)) return fail(cudaErrorInvalidDevice);
  cudaDeviceProp& card = *properties = {};
  std::strcpy(card.name, "Emulated GPU");
  card.major = compute_capability / 10;
  card.minor = compute_capability % 10;
  card.totalGlobalMem = device_bytes();
  card.totalConstMem = 64 << 10;
  card.l2CacheSize = 50 << 20;
  card.sharedMemPerBlock = default_shared_bytes;
  card.sharedMemPerBlockOptin = most_shared_bytes;
  card.reservedSharedMemPerBlock = 1 << 10;
  card.sharedMemPerMultiprocessor = most_shared_bytes + card.reservedSharedMemPerBlock;
  card.regsPerBlock = card.regsPerMultiprocessor = registers_per_block;
  card.warpSize = 32;
  card.maxThreadsPerBlock = card.maxThreadsDim[0] = card.maxThreadsDim[1] = threads_per_block;
  card.maxThreadsDim[2] = 64;
  card.maxGridSize[0] = 0x7FFFFFFF;
  card.maxGridSize[1] = card.maxGridSize[2] = 0xFFFF;
  card.multiProcessorCount = multiprocessors;
  card.maxThreadsPerMultiProcessor = 2048;
  card.maxBlocksPerMultiProcessor = 32;
  card.unifiedAddressing = card.managedMemory = card.concurrentManagedAccess = 1;
  card.concurrentKernels = card.canMapHostMemory = 1;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (attribute != cudaDevAttrConcurrentManagedAccess)
    stop("an unknown attribute in cudaDeviceGetAttribute: " + std::to_string(attribute));
  *value = 1;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  std::snprintf(text, length, "0000:%02X:00.0", 0xE0 + device);
  return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }

cudaError_t cudaPeekAtLastError() { return this_thread.last_error; }
cudaError_t cudaGetLastError() { return std::exchange(this_thread.last_error, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
  thread_local std::string name;
  return (name = "CUDA error " + std::to_string(error)).c_str();
}
const char* cudaGetErrorString(cudaError_t error) { return cudaGetErrorName(error); }

// These few are calls of the driver.

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = this_thread.has_context ? context_of(this_thread.device) : nullptr;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  *device = this_thread.device;
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  const auto held = lock();
  *context = context_of(Stream::of(stream).device());
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  pushed_contexts.push_back(this_thread);
  this_thread = {static_cast<int>(address_of(context) - 1), true};
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  if (context != nullptr) cuCtxGetCurrent(context);
  this_thread = pushed_contexts.back();
  pushed_contexts.pop_back();
  return CUDA_SUCCESS;
}
}
