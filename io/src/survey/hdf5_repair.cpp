#include "io/src/survey/hdf5_repair.hpp"

#include <filesystem>
#include <fstream>

#include "io/src/disk_file.hpp"
#include "io/src/survey/field_store.hpp"

namespace lytikos::io {
namespace {

/// The list is text: this line, then a line with each group's address, and then "end".
const std::string groups_heading = "lytikos groups 1";

/// Returns nothing for a list that was cut off, since the index had then not been touched.
std::vector<hobj_ref_t> read_groups(const std::string& path) {
  std::ifstream file(path);
  std::string heading, last;
  std::getline(file, heading);
  std::vector<hobj_ref_t> groups;
  for (hobj_ref_t address = 0; file >> address;) groups.push_back(address);
  file.clear();
  return heading == groups_heading && file >> last && last == "end" ? groups
                                                                    : std::vector<hobj_ref_t>();
}

}  // namespace

void Hdf5Repair::remember(hid_t file) {
  const std::string group = hdf5_group(static_cast<Index>(groups_.size()));
  require(H5Rcreate(&groups_.emplace_back(), file, group.c_str(), H5R_OBJECT, -1) >= 0,
          path_ + " lacks " + group + ", which its journal lists");
}

void Hdf5Repair::guard(const std::function<void()>& change) const {
  std::string list = groups_heading + '\n';
  for (const hobj_ref_t address : groups_) list += std::to_string(address) + '\n';
  const DiskFile file(list_path(), name_, DiskFile::Mode::emptied);
  file.write(0, list + "end\n");
  file.sync();
  change();
  DiskFile(path_, name_, DiskFile::Mode::existing).sync();
  std::filesystem::remove(list_path());
}

/// The copy is whole once the list is gone, so a kill during the repair loses nothing either.
void Hdf5Repair::mend(Index solves, const std::function<hid_t(const std::string&)>& create) const {
  std::vector<hobj_ref_t> groups = read_groups(list_path());
  if (solves == 0 || std::filesystem::exists(list_path())) std::filesystem::remove(copy_path());
  if (solves > 0 && static_cast<Index>(groups.size()) >= solves) {
    groups.resize(solves);
    const Hdf5Handle copy(create(copy_path()), H5Fclose);
    DiskFile(copy_path(), name_, DiskFile::Mode::existing)
        .reserve(0, static_cast<Index>(std::filesystem::file_size(path_)) + 65536);
    copy_groups(groups, copy);
  }
  const bool has_copy = std::filesystem::exists(copy_path());
  if (has_copy) DiskFile(copy_path(), name_, DiskFile::Mode::existing).sync();
  std::filesystem::remove(list_path());
  if (has_copy) std::filesystem::rename(copy_path(), path_);
}

void Hdf5Repair::copy_groups(const std::vector<hobj_ref_t>& groups, hid_t to) const {
  const Hdf5Handle access(file_access(), H5Pclose);
  const Hdf5Handle spoilt(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access), H5Fclose);
  for (std::size_t solve = 0; solve < groups.size(); ++solve) {
    const Hdf5Handle group(H5Rdereference2(spoilt, H5P_DEFAULT, H5R_OBJECT, &groups[solve]),
                           H5Oclose);
    const std::string name = hdf5_group(static_cast<Index>(solve));
    require(H5Ocopy(group, ".", to, name.c_str(), H5P_DEFAULT, H5P_DEFAULT) >= 0,
            "HDF5 could not recover " + name + " of " + path_);
  }
  require(H5Fflush(to, H5F_SCOPE_LOCAL) >= 0, "HDF5 could not write " + name_);
}

}  // namespace lytikos::io
