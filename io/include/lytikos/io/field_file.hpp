#pragma once

#include <functional>
#include <optional>

#include <lytikos/io/output_file.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos::io {

/// One rank's planes of the field of one solve, on the host and in C order.
struct FieldSlab {
  Index solve;
  Range planes;
  /// Pairs of float or of double.
  const void* values;
  bool single;

  std::complex<double> operator[](Index at) const {
    if (single) return static_cast<const std::complex<float>*>(values)[at];
    return static_cast<const std::complex<double>*>(values)[at];
  }
};

/// Every rank calls it once for each solve.
using FieldSink = std::function<void(const FieldSlab&)>;

struct FieldLayout {
  const Medium& medium;
  Index solves;
  bool single;
};

/// Fields as .npy, or as .h5 with an .xdmf file beside it. All calls are collective.
class FieldFile {
 public:
  /// Refuses a path that cannot be written.
  FieldFile(const Communicator& world, const std::string& path);

  /// The fields go to disk as `produce` hands them over, so no rank holds more than one slab.
  void write(const FieldLayout& layout, const std::function<void(const FieldSink&)>& produce) const;

 private:
  OutputFile data_;
  std::optional<OutputFile> description_;
};

}  // namespace lytikos::io
