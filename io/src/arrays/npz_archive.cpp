#include "io/src/arrays/npz_archive.hpp"

#include <algorithm>
#include <array>

#include <zip.h>

#include <lytikos/core/error.hpp>

#include "io/src/arrays/npy_elements.hpp"

namespace lytikos::io {
namespace {

class ZipMember final : std::streambuf, public std::istream {
 public:
  explicit ZipMember(zip_file_t* file) : std::istream(this), file_(file, zip_fclose) {
    exceptions(badbit);
  }

 private:
  int underflow() override {
    const zip_int64_t count = zip_fread(file_.get(), buffer_.data(), buffer_.size());
    if (count < 0)
      throw InvalidArgument(std::string("the archive is damaged: ") +
                            zip_file_strerror(file_.get()));
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count == 0 ? EOF : static_cast<unsigned char>(buffer_[0]);
  }

  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::array<char, 65536> buffer_{};
};

}  // namespace

NpzArray::NpzArray(std::unique_ptr<std::istream> bytes)
    : bytes_(std::move(bytes)), header_(parse_npy_preamble(read_npy_preamble(*bytes_))) {
  require(header_.data_bytes() < 0x1p53, "an array claims the shape " + header_.shape_text());
  size_ = static_cast<Index>(header_.data_bytes()) / header_.element_bytes;
}

Kokkos::complex<double> NpzArray::next() {
  if (place_ == values_.size()) {
    const Index count = smaller<Index>(4096, size_ - widened_);
    std::vector<char> stored(count * header_.element_bytes);
    require(count > 0 && bytes_->read(stored.data(), count * header_.element_bytes).good(),
            "an array is too short");
    // The checksum is tested at the end.
    require((widened_ += count) < size_ || bytes_->peek() == EOF, "an array is too long");
    widen_elements(header_, stored, values_);
    place_ = 0;
  }
  const double real = values_[place_++];
  return {real, header_.kind == 'c' ? values_[place_++] : 0};
}

NpzArchive::NpzArchive(const std::string& path) {
  int code = 0;
  zip_t* const archive = zip_open(path.c_str(), ZIP_RDONLY, &code);
  require(archive != nullptr,
          "this is not a whole .npz archive: write it with scipy.sparse.save_npz");
  archive_.reset(archive, zip_discard);
}

bool NpzArchive::has(const std::string& name) const {
  return zip_name_locate(archive_.get(), (name + ".npy").c_str(), 0) >= 0;
}

std::unique_ptr<std::istream> NpzArchive::open(const std::string& name) const {
  require(has(name), "the archive has no array '" + name +
                         "': write a sparse matrix with scipy.sparse.save_npz, or a dense one "
                         "with numpy.save");
  zip_file_t* const file = zip_fopen(archive_.get(), (name + ".npy").c_str(), 0);
  if (!file)
    throw InvalidArgument("cannot read the array '" + name + "': " + zip_strerror(archive_.get()));
  return std::make_unique<ZipMember>(file);
}

NpzArray NpzArchive::array(const std::string& name) const { return NpzArray(open(name)); }

std::string NpzArchive::word(const std::string& name) const {
  const auto bytes = open(name);
  read_npy_preamble(*bytes);
  std::string text(64, '\0');
  bytes->read(text.data(), static_cast<std::streamsize>(text.size()));
  text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
  return text;
}

}  // namespace lytikos::io
