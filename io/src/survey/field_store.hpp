#pragma once

#include <array>

#include <lytikos/io/survey_files.hpp>

namespace lytikos::io {

/// A file of fields that other programs can open between any two solves. All calls are collective.
class FieldStore {
 public:
  virtual ~FieldStore() = default;

  /// Leaves the first `solves` fields in it, and refuses if it has fewer. With none it starts anew.
  virtual void keep(Index solves) = 0;
  /// Adds the next one, and waits until the disk has it.
  virtual void add(Index solve, const Shot& shot, const FieldSlab& slab) = 0;
};

/// What a store is made from. The layout must outlive it.
struct FieldPlace {
  Communicator comm;
  std::string path;
  /// For messages.
  std::string name;
  const SurveyLayout& layout;
};

/// Its shape is (solves, nx, ny, nz), without the first axis for one solve, and without y in 2D.
std::unique_ptr<FieldStore> make_npy_store(const FieldPlace& place);

constexpr bool has_hdf5 = LYTIKOS_HAS_HDF5;
inline std::string hdf5_group(Index solve) { return "solve_" + std::to_string(solve); }
inline constexpr std::array hdf5_parts{"real", "imag"};

/// Each solve's group has a dataset for each part. Their shape is (nz, ny, nx), since viewers take
/// the last axis for x. It exists only with has_hdf5.
std::unique_ptr<FieldStore> make_hdf5_store(const FieldPlace& place);

}  // namespace lytikos::io
