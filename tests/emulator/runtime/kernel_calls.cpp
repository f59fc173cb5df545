// The runtime's calls that launch and describe kernels, and those that set their variables.
#include <algorithm>
#include <cstring>

#include "tests/emulator/ptx/launch.hpp"
#include "tests/emulator/runtime/registry.hpp"
#include "tests/emulator/runtime/state.hpp"
#include "tests/emulator/runtime/stream.hpp"

using namespace lytikos::emulator;

namespace {

/// What stood between <<< and >>>.
struct Configuration {
  dim3 blocks, threads;
  std::size_t shared_bytes;
  cudaStream_t stream;
};
thread_local std::vector<Configuration> configurations;

/// A thread's registers come in eights, and each quarter of a multiprocessor holds whole warps.
int most_threads(const Kernel& kernel) {
  const int registers_per_warp = (kernel.resources.registers + 7) / 8 * 8 * warp_size;
  const int warps = registers_per_block / 4 / registers_per_warp * 4;
  return std::min({threads_per_block, warps * warp_size, static_cast<int>(kernel.most_threads)});
}

int most_dynamic_bytes(const LoadedKernel& loaded) {
  return loaded.most_dynamic_bytes.value_or(default_shared_bytes -
                                            loaded.kernel.static_shared_bytes);
}

cudaError_t check_launch(const LoadedKernel& loaded, const Configuration& launch) {
  const auto refuse = [&](cudaError_t error, const std::string& cause) {
    return fail(error, "a launch with " + cause + "\n  of " + loaded.kernel.name);
  };
  const dim3 blocks = launch.blocks;
  const std::int64_t threads = std::int64_t{launch.threads.x} * launch.threads.y * launch.threads.z;
  if (threads == 0 || launch.threads.z > 64 || std::min({blocks.x, blocks.y, blocks.z}) == 0 ||
      blocks.x > 0x7FFFFFFF || std::max(blocks.y, blocks.z) > 0xFFFF)
    return refuse(cudaErrorInvalidConfiguration, "an impossible shape");
  if (threads > most_threads(loaded.kernel)) {
    return refuse(cudaErrorLaunchOutOfResources,
                  "too many threads: " + std::to_string(threads) + ", of " +
                      std::to_string(loaded.kernel.resources.registers) + " registers each");
  }
  if (launch.shared_bytes > static_cast<std::size_t>(most_dynamic_bytes(loaded)))
    return refuse(cudaErrorInvalidValue, "too much shared memory");
  if (Stream::of(launch.stream).device() != device_in_use())
    return refuse(cudaErrorInvalidResourceHandle, "a stream of another device");
  return cudaSuccess;
}

KernelCounts* count_launch(const Kernel& kernel, cudaStream_t stream) {
  if (counts == nullptr) return nullptr;
  counts->streams.insert(stream);
  KernelCounts& own = counts->kernels[kernel.name];
  ++own.launches;
  own.registers = kernel.resources.registers;
  own.stack_bytes = kernel.resources.stack_bytes;
  return &own;
}

void* variable_on_device(const void* host_variable, std::size_t offset) {
  const auto held = lock();
  return pointer_to(variable_at(host_variable, device_in_use()) + offset);
}

}  // namespace

extern "C" {

cudaError_t cudaLaunchKernel(const void* function, dim3 blocks, dim3 threads, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  const auto held = lock();
  const LoadedKernel& loaded = kernel_at(function, device_in_use());
  const cudaError_t error = check_launch(loaded, {blocks, threads, shared_bytes, stream});
  if (error != cudaSuccess) return error;
  const Kernel& kernel = loaded.kernel;
  Launch launch{kernel,
                device_in_use(),
                {blocks.x, blocks.y, blocks.z},
                {threads.x, threads.y, threads.z},
                shared_bytes,
                std::vector<std::byte>(kernel.parameter_bytes),
                count_launch(kernel, stream)};
  for (const Kernel::Parameter& parameter : kernel.parameters)
    std::memcpy(&launch.parameters[parameter.offset], *arguments++, parameter.bytes);
  Stream::of(stream).submit([launch = std::move(launch)] { run(launch); });
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  const auto held = lock();
  const LoadedKernel& loaded = kernel_at(function, device_in_use());
  *attributes = {};
  attributes->numRegs = loaded.kernel.resources.registers;
  attributes->localSizeBytes = loaded.kernel.resources.stack_bytes;
  attributes->sharedSizeBytes = loaded.kernel.static_shared_bytes;
  attributes->maxThreadsPerBlock = most_threads(loaded.kernel);
  attributes->maxDynamicSharedSizeBytes = most_dynamic_bytes(loaded);
  attributes->ptxVersion = attributes->binaryVersion = compute_capability;
  attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value > most_shared_bytes) return fail(cudaErrorInvalidValue);
  const auto held = lock();
  kernel_at(function, device_in_use()).most_dynamic_bytes = value;
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) { return cudaSuccess; }

cudaError_t cudaMemcpyToSymbol(const void* variable, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return cudaMemcpy(variable_on_device(variable, offset), from, size, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* variable, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(variable_on_device(variable, offset), from, size, kind, stream);
}

// nvcc turns <<<…>>> into calls of these functions.
// NOLINTBEGIN(bugprone-reserved-identifier)

unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations.push_back({blocks, threads, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* blocks, dim3* threads, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  const Configuration last = configurations.back();
  configurations.pop_back();
  *blocks = last.blocks;
  *threads = last.threads;
  *shared_bytes = last.shared_bytes;
  *stream = last.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, blocks, threads, arguments, shared_bytes, stream);
}

// NOLINTEND(bugprone-reserved-identifier)
}
