// NumPy's .npz format: a zip archive of .npy files. It exists only in a build with libzip.
#pragma once

#include <memory>

#include <lytikos/core/scalar.hpp>
#include <lytikos/io/npy_header.hpp>

struct zip;

namespace lytikos::io {

/// The elements of an array, in the order of the file.
class NpzArray {
 public:
  explicit NpzArray(std::unique_ptr<std::istream> bytes);

  const NpyHeader& header() const { return header_; }
  Index size() const { return size_; }
  Kokkos::complex<double> next();

 private:
  std::unique_ptr<std::istream> bytes_;
  NpyHeader header_;
  Index size_, widened_ = 0;
  std::vector<double> values_;
  std::size_t place_ = 0;
};

/// Its messages do not name the file.
class NpzArchive {
 public:
  explicit NpzArchive(const std::string& path);

  bool has(const std::string& name) const;
  /// The archive must outlive the array.
  NpzArray array(const std::string& name) const;
  /// Returns an array that holds one short word of ASCII.
  std::string word(const std::string& name) const;

 private:
  std::unique_ptr<std::istream> open(const std::string& name) const;

  std::shared_ptr<zip> archive_;
};

}  // namespace lytikos::io
