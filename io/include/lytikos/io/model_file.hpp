#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <lytikos/sparse/material.hpp>

namespace lytikos::io {

/// The facts about a model file that the file itself does not give, and that the user states.
struct StatedLayout {
  /// The shape (nx, ny, nz) or (nx, nz). Raw floats need it, and so does a SEG-Y file whose inline
  /// and crossline numbers do not form a grid.
  std::vector<Index> shape = {};
  /// Whether x varies fastest in a raw file. Otherwise z does.
  bool fortran_order = false;
  /// Whether a raw file is big-endian.
  bool big_endian = false;
  /// The byte positions of the inline and the crossline number in SEG-Y's trace headers, counted
  /// from 1.
  std::array<int, 2> line_bytes = {189, 193};
  /// If set, overrides the sample format in SEG-Y's header: true means IBM floats, and false IEEE
  /// floats.
  std::optional<bool> ibm_floats = {};
  /// Whether the values are wave speeds. Their usual range then helps to detect a SEG-Y header that
  /// gives the wrong sample format.
  bool holds_speeds = false;
};

/// An open file with one array of a model, from which each rank reads the planes that it needs.
class ModelFile {
 public:
  virtual ~ModelFile() = default;

  /// Returns the array's shape, (nx, ny, nz) or (nx, nz).
  virtual const std::vector<Index>& shape() const = 0;
  virtual bool holds_complex() const { return false; }
  /// Returns the planes of constant x with the indices `planes`, with z varying fastest. The call
  /// is not collective and throws on this rank alone, so run it inside
  /// `Communicator::collectively`.
  virtual ModelArray read(Range planes) = 0;
  /// Returns a warning if the stated layout looks wrong, and an empty string otherwise.
  virtual std::string warning() const { return {}; }
};

/// The formats of model files: NumPy, SEG-Y, and raw `float32` values.
enum class ModelFormat { npy, segy, raw };

/// Returns the format that the extension of `path` implies: NumPy for `.npy`, SEG-Y for `.sgy` or
/// `.segy`, and raw `float32` for any other.
ModelFormat model_format(const std::string& path);

/// Opens a model file in the format that `model_format` gives. Throws `InvalidArgument` if the file
/// cannot be read, does not have two or three axes, or contradicts `stated`. The call is
/// collective.
std::unique_ptr<ModelFile> open_model(const Communicator& comm, const std::string& path,
                                      const StatedLayout& stated = {});

}  // namespace lytikos::io
