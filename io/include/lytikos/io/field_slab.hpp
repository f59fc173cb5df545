#pragma once

#include <lytikos/sparse/medium.hpp>

namespace lytikos::io {

/// A view of one rank's planes of a complex wavefield, in host memory and in C order, as
/// `Wavefield::on_model` returns them.
struct FieldSlab {
  /// The global indices of this rank's planes of constant x.
  Range planes;
  /// The values, as pairs of a real and an imaginary part. The slab does not own them.
  const void* values = nullptr;
  /// Whether the parts are `float`. Otherwise they are `double`.
  bool single = false;

  /// Returns the value at the offset `at` in `values`, in double precision.
  std::complex<double> operator[](Index at) const {
    if (single) return static_cast<const std::complex<float>*>(values)[at];
    return static_cast<const std::complex<double>*>(values)[at];
  }
};

}  // namespace lytikos::io
