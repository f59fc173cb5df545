#include "tests/emulator/runtime/registry.hpp"

#include "tests/emulator/runtime/state.hpp"

namespace lytikos::emulator {
namespace {

struct FatBinary {
  const void* wrapper;
  std::map<int, Module> modules{};

  const Module& on(int device) {
    if (!modules.contains(device)) modules.try_emplace(device, unpack_fat_binary(wrapper), device);
    return modules.at(device);
  }
};

struct Symbol {
  FatBinary* binary;
  const char* name;
  std::map<int, LoadedKernel> kernels{};
};

std::map<const void*, Symbol>& symbols() {
  static auto* const all = new std::map<const void*, Symbol>;
  return *all;
}

void register_symbol(void** handle, const void* on_host, const char* name) {
  const auto held = lock();
  symbols().try_emplace(on_host, Symbol{reinterpret_cast<FatBinary*>(handle), name});
}

Symbol& symbol_at(const void* on_host) {
  const auto found = symbols().find(on_host);
  if (found == symbols().end())
    stop("the program uses a kernel or variable that it never registered");
  return found->second;
}

}  // namespace

LoadedKernel& kernel_at(const void* host_function, int device) {
  Symbol& symbol = symbol_at(host_function);
  if (!symbol.kernels.contains(device))
    symbol.kernels[device] = {decode_kernel(symbol.binary->on(device), symbol.name)};
  return symbol.kernels[device];
}

Address variable_at(const void* host_variable, int device) {
  const Symbol& symbol = symbol_at(host_variable);
  return symbol.binary->on(device).globals.at(symbol.name);
}

// nvcc writes the calls of these functions into each source file's start-up code.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  compute_capability = capability_of_fat_binary(wrapper);
  return reinterpret_cast<void**>(new FatBinary{wrapper});
}

void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void** handle, const char* on_host, char*, const char* name, int, void*,
                            void*, void*, void*, int*) {
  register_symbol(handle, on_host, name);
}

void __cudaRegisterVar(void** handle, char* on_host, char*, const char* name, int, std::size_t, int,
                       int) {
  register_symbol(handle, on_host, name);
}
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace lytikos::emulator
