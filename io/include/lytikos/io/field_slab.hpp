#pragma once

#include <lytikos/sparse/medium.hpp>

namespace lytikos::io {

/// One rank's planes of a field, on the host and in C order, as Wavefield::on_model gives them.
struct FieldSlab {
  Range planes;
  /// Pairs of float or of double.
  const void* values = nullptr;
  bool single = false;

  std::complex<double> operator[](Index at) const {
    if (single) return static_cast<const std::complex<float>*>(values)[at];
    return static_cast<const std::complex<double>*>(values)[at];
  }
};

}  // namespace lytikos::io
