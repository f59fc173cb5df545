// Every function of the real libraries is defined, so that any program loads. Those that no other
// file defines stop the program when they are called.
#include "tests/emulator/stop.hpp"

#define FUNCTION(name) \
  extern "C" [[gnu::weak]] void name() { lytikos::emulator::stop("an unknown call: " #name); }

// The build lists them from the CUDA toolkit.
#include "cuda_functions.inc"
