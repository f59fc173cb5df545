#pragma once

/// Keeps the compiler for a GPU from unrolling the next loop, which would take more registers.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define LYTIKOS_ROLLED _Pragma("unroll 1")
#else
#define LYTIKOS_ROLLED
#endif
