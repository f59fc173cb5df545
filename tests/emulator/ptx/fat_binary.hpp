// The container that nvcc embeds for each source file. It holds PTX, which the emulator runs, and
// ptxas's machine code, from which the emulator takes only each kernel's resources.
#pragma once

#include <map>
#include <string>

namespace lytikos::emulator {

struct Resources {
  int registers = 0;
  int stack_bytes = 0;
};

struct DeviceCode {
  std::string ptx;
  /// By mangled name.
  std::map<std::string, Resources, std::less<>> resources;
};

/// `wrapper` is the argument of __cudaRegisterFatBinary.
DeviceCode unpack_fat_binary(const void* wrapper);

/// The highest compute capability that it was compiled for, such as 90.
int capability_of_fat_binary(const void* wrapper);

}  // namespace lytikos::emulator
