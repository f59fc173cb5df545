// The host's SIMD registers, as the vector types of GCC and Clang.
#pragma once

namespace lytikos {

/// Whether SIMD vector types can be used. nvcc refuses them while it compiles for the device, even
/// in code that only the host runs.
#ifdef __CUDA_ARCH__
constexpr bool has_lanes = false;
#else
constexpr bool has_lanes = true;
#endif

/// The size in bytes of the host's SIMD registers that the library uses.
#ifdef __AVX__
constexpr int register_bytes = 32;
#else
constexpr int register_bytes = 16;
#endif

/// Defines `Lanes`, the vector type that fills one SIMD register with `float` or `double` values.
template <class Part>
struct Register;
template <>
struct Register<float> {
  using Lanes = float __attribute__((vector_size(register_bytes)));
};
template <>
struct Register<double> {
  using Lanes = double __attribute__((vector_size(register_bytes)));
};

}  // namespace lytikos
