#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <lytikos/sparse/material.hpp>

namespace lytikos::io {

/// What a file does not tell of itself.
struct StatedLayout {
  /// (nx, ny, nz) or (nx, nz). Raw floats need it. So does SEG-Y whose line numbers fill no grid.
  std::vector<Index> shape = {};
  /// Whether x, and not z, varies fastest in raw floats.
  bool fortran_order = false;
  bool big_endian = false;
  /// Where SEG-Y's trace headers have the inline and the crossline number, counted from 1.
  std::array<int, 2> line_bytes = {189, 193};
  /// Whether SEG-Y's samples are IBM floats or else IEEE floats, whatever its header says.
  std::optional<bool> ibm_floats = {};
  /// Whether the values are speeds, whose usual sizes show a header that is wrong.
  bool holds_speeds = false;
};

/// An array of a model, of which each rank reads the planes that it wants.
class ModelFile {
 public:
  virtual ~ModelFile() = default;

  /// (nx, ny, nz) or (nx, nz).
  virtual const std::vector<Index>& shape() const = 0;
  virtual bool holds_complex() const { return false; }
  /// Some planes of constant x. Not collective: run it in Communicator::collectively.
  virtual ModelArray read(Range planes) = 0;
  /// A warning that the stated layout looks wrong, or nothing.
  virtual std::string warning() const { return {}; }
};

enum class ModelFormat { npy, segy, raw };

/// By the extension: .npy, .sgy or .segy, and any other for raw float32.
ModelFormat model_format(const std::string& path);

/// Collective.
std::unique_ptr<ModelFile> open_model(const Communicator& comm, const std::string& path,
                                      const StatedLayout& stated = {});

}  // namespace lytikos::io
