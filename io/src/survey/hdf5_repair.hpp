// HDF5 changes its index of names by several writes, and a kill between them can spoil that index.
// The groups themselves never change once they are written. So while the index changes, the file
// PATH.groups lists where the groups lie. Whoever finds that list copies the groups into a sound
// file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <lytikos/core/index.hpp>

#include "io/src/hdf5.hpp"

namespace lytikos::io {

/// It belongs to the rank that calls HDF5.
class Hdf5Repair {
 public:
  /// Messages call the file `name`.
  Hdf5Repair(std::string path, std::string name) : path_(std::move(path)), name_(std::move(name)) {}

  /// Notes where the group of the next solve lies.
  void remember(hid_t file);
  /// Runs `change`, which alters the index and closes the file, under the cover of the list.
  void guard(const std::function<void()>& change) const;

  /// If a run was cut off within `guard`, replaces the file by one that has its first `solves`
  /// groups. `create` makes a file without groups at a given path, and returns it open.
  void mend(Index solves, const std::function<hid_t(const std::string&)>& create) const;

 private:
  void copy_groups(const std::vector<hobj_ref_t>& groups, hid_t to) const;
  std::string list_path() const { return path_ + ".groups"; }
  std::string copy_path() const { return path_ + ".mended"; }

  std::string path_, name_;
  std::vector<hobj_ref_t> groups_;
};

}  // namespace lytikos::io
