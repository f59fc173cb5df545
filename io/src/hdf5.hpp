// HDF5's C calls, with handles that close themselves.
#pragma once

#include <complex>
#include <vector>

#include <hdf5.h>

namespace lytikos::io {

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

/// Keeps HDF5 from printing while it lives.
class Hdf5Silence {
 public:
  Hdf5Silence() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &argument_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Hdf5Silence() { H5Eset_auto2(H5E_DEFAULT, printer_, argument_); }
  Hdf5Silence(const Hdf5Silence&) = delete;
  Hdf5Silence& operator=(const Hdf5Silence&) = delete;

  void make_lasting() { printer_ = nullptr; }

 private:
  H5E_auto2_t printer_ = nullptr;
  void* argument_ = nullptr;
};

/// With no `shape` it is a scalar. A negative result is a failure.
inline herr_t write_attribute(hid_t owner, const char* name, hid_t type,
                              const std::vector<hsize_t>& shape, const void* values) {
  const Hdf5Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr),
                         H5Sclose);
  const Hdf5Handle attribute(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT),
                             H5Aclose);
  return H5Awrite(attribute, type, values);
}

/// As the text that h5py makes.
inline herr_t write_attribute(hid_t owner, const char* name, const char* text) {
  const Hdf5Handle type(H5Tcopy(H5T_C_S1), H5Tclose);
  H5Tset_size(type, H5T_VARIABLE);
  return write_attribute(owner, name, type, {}, static_cast<const void*>(&text));
}

/// A new type, as that of the complex numbers that h5py makes.
inline hid_t complex_type(hid_t part) {
  const hid_t type = H5Tcreate(H5T_COMPOUND, 2 * H5Tget_size(part));
  H5Tinsert(type, "r", 0, part);
  H5Tinsert(type, "i", H5Tget_size(part), part);
  return type;
}

inline herr_t write_attribute(hid_t owner, const char* name,
                              const std::vector<std::complex<double>>& numbers) {
  const Hdf5Handle type(complex_type(H5T_NATIVE_DOUBLE), H5Tclose);
  return write_attribute(owner, name, type, {numbers.size()}, numbers.data());
}

/// New properties for opening a file without a lock. Some file systems have none, and with one a
/// look at the file would end the run.
inline hid_t file_access() {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
  H5Pset_file_locking(access, false, true);
#endif
  return access;
}

}  // namespace lytikos::io
