#include "io/src/fields/hdf5_file.hpp"

#include <hdf5.h>

namespace lytikos::io {
namespace {

class Hdf5Handle {
 public:
  Hdf5Handle(hid_t id, herr_t (*close)(hid_t)) : id_(id), close_(close) {}
  ~Hdf5Handle() {
    if (id_ >= 0) close_(id_);
  }
  Hdf5Handle(const Hdf5Handle&) = delete;
  Hdf5Handle& operator=(const Hdf5Handle&) = delete;

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  hid_t id_;
  herr_t (*close_)(hid_t);
};

/// A few planes of constant z at a time, so that turning the axes takes little memory. A call on a
/// handle that failed fails too, so the writes tell of all errors.
bool write_part(hid_t group, int part, const FieldSlab& slab, const Extents& n) {
  const std::array<hsize_t, 3> shape{hsize_t(n[2]), hsize_t(n[1]), hsize_t(n[0])};
  const Hdf5Handle in_file(H5Screate_simple(3, shape.data(), nullptr), H5Sclose);
  const Hdf5Handle dataset(
      H5Dcreate2(group, hdf5_parts[part], slab.single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                 in_file, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
      H5Dclose);
  const Hdf5Handle together(H5Pcreate(H5P_DATASET_XFER), H5Pclose);
  H5Pset_dxpl_mpio(together, H5FD_MPIO_COLLECTIVE);

  const Index planes = slab.planes.size(), depth = divide_up(Index{1} << 21, n[0] * n[1]);
  std::vector<double> turned(1 + smaller(depth, n[2]) * n[1] * planes);
  std::vector<float> narrow;
  bool written = true;
  for (Index first = 0; first < n[2]; first += depth) {
    const Index count = smaller(depth, n[2] - first);
    for (Index row = 0; row < planes * n[1]; ++row) {
      for (Index k = 0; k < count; ++k) {
        const std::complex<double> value = slab[row * n[2] + first + k];
        turned[(k * n[1] + row % n[1]) * planes + row / n[1]] =
            part == 0 ? value.real() : value.imag();
      }
    }
    // HDF5 would convert, but then gives up writing collectively.
    if (slab.single) narrow.assign(turned.begin(), turned.end());
    const std::array<hsize_t, 3> start{hsize_t(first), 0, hsize_t(slab.planes.begin)};
    const std::array<hsize_t, 3> size{hsize_t(count), shape[1], hsize_t(planes)};
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr);
    const Hdf5Handle in_memory(H5Screate_simple(3, size.data(), nullptr), H5Sclose);
    const void* data = slab.single ? static_cast<void*>(narrow.data()) : turned.data();
    written &= H5Dwrite(dataset, slab.single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE, in_memory,
                        in_file, together, data) >= 0;
  }
  return written;
}

}  // namespace

void write_hdf5_fields(const OutputFile& output, const FieldLayout& layout,
                       const std::function<void(const FieldSink&)>& produce) {
  const Communicator& world = output.comm();
  const auto require_success = [&](bool success) {
    world.collectively([&] { require(success, "HDF5 could not write " + output.path()); });
  };
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  output.write([&](const std::string& temporary) {
    const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS), H5Pclose);
    H5Pset_fapl_mpio(access, world.native(), MPI_INFO_NULL);
    const Hdf5Handle file(H5Fcreate(temporary.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access),
                          H5Fclose);
    require_success(file >= 0);
    produce([&](const FieldSlab& slab) {
      const Hdf5Handle group(
          H5Gcreate2(file, hdf5_group(slab.solve).c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
          H5Gclose);
      for (const int part : {0, 1})
        require_success(write_part(group, part, slab, layout.medium.nodes));
    });
    require_success(H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0);
  });
}

}  // namespace lytikos::io
