#include <lytikos/io/npy_header.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/survey/field_store.hpp"

namespace lytikos::io {
namespace {

/// The header counts the fields that are whole. NumPy ignores what lies beyond them.
class NpyStore final : public FieldStore {
 public:
  explicit NpyStore(FieldPlace place)
      : place_(std::move(place)),
        element_bytes_(place_.layout.single ? 8 : 16),
        start_(static_cast<Index>(preamble(place_.layout.solves, true).size())) {}

  void keep(Index solves) override {
    on_first_rank(place_.comm, [&] {
      const DiskFile file = open(solves == 0 ? DiskFile::Mode::emptied : DiskFile::Mode::existing);
      require(solves == 0 || file.size() >= offset(solves),
              place_.path + " is shorter than its journal says");
      announce(file, solves);
      file.truncate(offset(solves));
    });
  }

  void add(Index solve, const Shot&, const FieldSlab& slab) override {
    on_first_rank(place_.comm,
                  [&] { open().reserve(offset(solve), offset(solve + 1) - offset(solve)); });
    place_.comm.collectively([&] {
      if (slab.planes.empty()) return;
      const DiskFile file = open();
      file.write(offset(solve, slab.planes.begin), static_cast<const char*>(slab.values),
                 offset(solve, slab.planes.end) - offset(solve, slab.planes.begin));
      file.sync();
    });
    on_first_rank(place_.comm, [&] { announce(open(), solve + 1); });
  }

 private:
  DiskFile open(DiskFile::Mode mode = DiskFile::Mode::existing) const {
    return {place_.path, place_.name, mode};
  }

  Index offset(Index solve, Index plane = 0) const {
    const Extents& n = place_.layout.medium.nodes;
    return start_ + (solve * n[0] + plane) * n[1] * n[2] * element_bytes_;
  }

  std::string preamble(Index solves, bool with_first_axis, Index least_bytes = 0) const {
    const Medium& medium = place_.layout.medium;
    std::vector<Index> shape(with_first_axis ? 1 : 0, solves);
    for (int axis = 0; axis < 3; ++axis) {
      if (medium.has_axis(axis)) shape.push_back(medium.nodes[axis]);
    }
    return format_npy_preamble({'c', element_bytes_, false, false, shape}, least_bytes);
  }

  void announce(const DiskFile& file, Index solves) const {
    file.write(0, preamble(solves, place_.layout.solves > 1 || solves == 0, start_));
  }

  FieldPlace place_;
  Index element_bytes_;
  Index start_;
};

}  // namespace

std::unique_ptr<FieldStore> make_npy_store(const FieldPlace& place) {
  return std::make_unique<NpyStore>(place);
}

}  // namespace lytikos::io
