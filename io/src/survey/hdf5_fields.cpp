// Rank 0 alone calls HDF5. That library cannot recover from a write that fails, so the space for
// each is taken before. A solve's group gets its name only when it is whole.
#include <cstring>
#include <optional>

#include "io/src/disk_file.hpp"
#include "io/src/survey/field_store.hpp"
#include "io/src/survey/hdf5_repair.hpp"

namespace lytikos::io {
namespace {

constexpr int hdf5_format_version = 1;

/// The slab's part, in the planes `depths` of constant z, as bytes in the order (z, y, x).
template <class Part>
std::string turned(const FieldSlab& slab, const Extents& n, int part, Range depths) {
  const Index planes = slab.planes.size();
  std::string bytes(depths.size() * n[1] * planes * sizeof(Part), '\0');
  for (Index row = 0; row < planes * n[1]; ++row) {
    const Part* const from =
        static_cast<const Part*>(slab.values) + 2 * (row * n[2] + depths.begin) + part;
    for (Index k = 0; k < depths.size(); ++k) {
      const Index to = (k * n[1] + row % n[1]) * planes + row / n[1];
      std::memcpy(&bytes[to * sizeof(Part)], from + 2 * k, sizeof(Part));
    }
  }
  return bytes;
}

class Hdf5Store final : public FieldStore {
 public:
  explicit Hdf5Store(FieldPlace place)
      : place_(std::move(place)),
        n_(place_.layout.medium.nodes),
        part_bytes_(place_.layout.single ? 4 : 8),
        repair_(place_.path, place_.name) {}

  void keep(Index solves) override {
    on_first_rank(place_.comm, [&] {
      const Hdf5Silence silence;
      repair_.mend(solves, [&](const std::string& path) { return create(path); });
      if (solves == 0) return check(H5Fclose(create(place_.path)));
      std::optional<Hdf5Handle> file(std::in_place, open(), H5Fclose);
      for (Index solve = 0; solve < solves; ++solve) repair_.remember(*file);
      const std::string unlisted = hdf5_group(solves);
      if (H5Lexists(*file, unlisted.c_str(), H5P_DEFAULT) <= 0) return;
      repair_.guard([&] {
        check(H5Ldelete(*file, unlisted.c_str(), H5P_DEFAULT));
        file.reset();
      });
    });
  }

  void add(Index solve, const Shot& shot, const FieldSlab& slab) override {
    const Communicator& comm = place_.comm;
    const Hdf5Silence silence;
    std::optional<Hdf5Handle> file, group;
    on_first_rank(comm, [&] {
      reserve(2 * n_[0] * n_[1] * n_[2] * part_bytes_ + room_for_names(solve) + 16384 +
              64 * static_cast<Index>(shot.sources.size()));
      file.emplace(open(), H5Fclose);
      // Only a group that tracks their order can have attributes of more than 64 KiB.
      const Hdf5Handle properties(H5Pcreate(H5P_GROUP_CREATE), H5Pclose);
      H5Pset_attr_creation_order(properties, H5P_CRT_ORDER_TRACKED);
      check(group.emplace(H5Gcreate_anon(*file, properties, H5P_DEFAULT), H5Gclose));
      describe_shot(*group, shot);
    });
    for (const int part : {0, 1}) write_part(group, part, slab);
    on_first_rank(comm, [&] {
      repair_.guard([&] {
        check(H5Fflush(*file, H5F_SCOPE_LOCAL));
        reserve(room_for_names(solve));
        check(H5Olink(*group, *file, hdf5_group(solve).c_str(), H5P_DEFAULT, H5P_DEFAULT));
        check(H5Fflush(*file, H5F_SCOPE_LOCAL));
        repair_.remember(*file);
        group.reset();
        file.reset();
      });
    });
  }

 private:
  /// HDF5 doubles its table of names when that is full.
  static Index room_for_names(Index solves) { return 16384 + 64 * solves; }

  void reserve(Index bytes) const {
    const DiskFile file(place_.path, place_.name, DiskFile::Mode::existing);
    const Index size = file.size();
    try {
      file.reserve(size, bytes);
    } catch (const InvalidArgument&) {
      file.truncate(size);  // the other files may need what was taken so far
      throw;
    }
  }

  /// A call on a handle that failed fails too, so not each needs this.
  void check(hid_t result) const { require(result >= 0, "HDF5 could not write " + place_.name); }

  /// Returns an open file without solves.
  hid_t create(const std::string& path) const {
    DiskFile(path, place_.name, DiskFile::Mode::emptied).reserve(0, room_for_names(0));
    const Hdf5Handle access(file_access(), H5Pclose);
    const Hdf5Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), H5Fclose);
    describe_grid(file);
    check(H5Fflush(file, H5F_SCOPE_LOCAL));
    H5Iinc_ref(file);
    return file;
  }

  hid_t open() const {
    const Hdf5Handle access(file_access(), H5Pclose);
    return H5Fopen(place_.path.c_str(), H5F_ACC_RDWR, access);
  }

  /// Each has x, y and z, or in 2D x and z. `shape` leaves out that last axis.
  void write_points(hid_t owner, const char* name, std::vector<hsize_t> shape,
                    const std::vector<Point>& points) const {
    const Medium& medium = place_.layout.medium;
    std::vector<double> coordinates;
    for (const Point& point : points) {
      for (int axis = 0; axis < 3; ++axis) {
        if (medium.has_axis(axis)) coordinates.push_back(point[axis]);
      }
    }
    shape.push_back(medium.planar ? 2 : 3);
    check(write_attribute(owner, name, H5T_NATIVE_DOUBLE, shape, coordinates.data()));
  }

  void describe_grid(hid_t file) const {
    check(write_attribute(file, "format_version", H5T_NATIVE_INT, {}, &hdf5_format_version));
    write_points(file, "spacing", {}, {place_.layout.medium.spacing});
    write_points(file, "origin", {}, {place_.layout.medium.origin});
  }

  void describe_shot(hid_t group, const Shot& shot) const {
    check(write_attribute(group, "frequency", H5T_NATIVE_DOUBLE, {}, &shot.frequency));
    check(write_attribute(group, "field", shot.is_scattered() ? "scattered" : "total"));
    if (shot.wave) write_points(group, "plane_wave", {}, {shot.wave->direction});
    if (shot.sources.empty()) return;
    std::vector<Point> positions;
    std::vector<std::complex<double>> amplitudes;
    for (const auto& [position, amplitude] : shot.sources) {
      positions.push_back(position);
      amplitudes.push_back(amplitude);
    }
    write_points(group, "sources", {positions.size()}, positions);
    check(write_attribute(group, "amplitudes", amplitudes));
  }

  /// A few planes of constant z at a time, so that rank 0 holds little of the field.
  void write_part(const std::optional<Hdf5Handle>& group, int part, const FieldSlab& slab) const {
    const Communicator& comm = place_.comm;
    const hid_t type = place_.layout.single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    const std::array<hsize_t, 3> shape{hsize_t(n_[2]), hsize_t(n_[1]), hsize_t(n_[0])};
    const Hdf5Handle in_file(H5Screate_simple(3, shape.data(), nullptr), H5Sclose);
    const Hdf5Handle dataset(group ? H5Dcreate2(*group, hdf5_parts[part], type, in_file,
                                                H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
                                   : -1,
                             H5Dclose);
    const std::vector<Range> planes = comm.all_gather(slab.planes);
    const Index depth = divide_up(Index{1} << 20, n_[0] * n_[1]);
    for (Index first = 0; first < n_[2]; first += depth) {
      const Range depths = Range{0, n_[2]}.piece(first, depth);
      const std::vector<std::string> pieces =
          comm.gather(place_.layout.single ? turned<float>(slab, n_, part, depths)
                                           : turned<double>(slab, n_, part, depths),
                      0);
      on_first_rank(comm, [&] {
        std::string rows(depths.size() * n_[1] * n_[0] * part_bytes_, '\0');
        for (int rank = 0; rank < comm.size(); ++rank) {
          const Index length = planes[rank].size() * part_bytes_;
          for (Index row = 0; row < depths.size() * n_[1]; ++row) {
            pieces[rank].copy(&rows[(row * n_[0] + planes[rank].begin) * part_bytes_], length,
                              row * length);
          }
        }
        const std::array<hsize_t, 3> start{hsize_t(first), 0, 0},
            size{hsize_t(depths.size()), shape[1], shape[2]};
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr);
        const Hdf5Handle in_memory(H5Screate_simple(3, size.data(), nullptr), H5Sclose);
        check(H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, rows.data()));
      });
    }
  }

  FieldPlace place_;
  Extents n_;
  Index part_bytes_;
  Hdf5Repair repair_;
};

}  // namespace

std::unique_ptr<FieldStore> make_hdf5_store(const FieldPlace& place) {
  return std::make_unique<Hdf5Store>(place);
}

}  // namespace lytikos::io
