// The format is in docs/files.md. HDF5 checks its own records, in the layout of its version 1.8.
// Our checksums cover the rest.
#include <array>
#include <optional>

#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/io/checksum.hpp>

#include "io/src/disk_file.hpp"
#include "io/src/factors/factor_store.hpp"
#include "io/src/hdf5.hpp"
#include "io/src/input_file.hpp"

namespace lytikos::io {
namespace {

constexpr Index factor_format_version = 1;

/// Of a fixed length, since other text lies outside the records that HDF5 checks.
using KindName = std::array<char, 16>;

hid_t kind_name_type() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, sizeof(KindName));
  return type;
}

hid_t entry_type(const FactorSummary& summary) {
  const hid_t part = summary.single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return summary.complex ? complex_type(part) : H5Tcopy(part);
}

Index row_bytes(const FactorSummary& summary) {
  return summary.columns * (summary.single ? 4 : 8) * (summary.complex ? 2 : 1);
}

std::uint64_t checksum_of_row(const FactorSummary& summary, const void* entries, Index row) {
  const Index bytes = row_bytes(summary);
  return Checksum().add_words(static_cast<const char*>(entries) + row * bytes, bytes).value;
}

/// Calls visit(name, type, member) for the parts of a summary that have a name in the file.
template <class Summary, class Visit>
void for_each_part(Summary& summary, const Visit& visit) {
  visit("norm", H5T_NATIVE_DOUBLE, summary.norm);
  visit("log_determinant", H5T_NATIVE_DOUBLE, summary.log_determinant);
  visit("unscaled_norm", H5T_NATIVE_DOUBLE, summary.unscaled_norm);
  visit("pivots", H5T_NATIVE_INT64, summary.pivots);
  visit("row_scales", H5T_NATIVE_DOUBLE, summary.scales.rows);
  visit("column_scales", H5T_NATIVE_DOUBLE, summary.scales.columns);
  visit("row_checksums", H5T_NATIVE_UINT64, summary.checksums);
}

template <class Part>
constexpr bool is_attribute = std::is_same_v<std::decay_t<Part>, double>;

std::uint64_t checksum_of(const FactorSummary& summary) {
  Checksum checksum;
  const std::string kind = traits_of(summary.kind).name;
  checksum.add(kind.data(), kind.size());
  for_each_part(summary, [&](const char*, hid_t, const auto& part) {
    if constexpr (is_attribute<decltype(part)>) checksum.add_words(&part, sizeof part);
    else checksum.add_words(part.data(), 8 * part.size());
  });
  return checksum.value;
}

/// Whether the call that failed last had this among its causes.
bool failed_by(hid_t cause) {
  std::pair<hid_t, bool> search{cause, false};
  const auto look = [](unsigned, const H5E_error2_t* error, void* data) {
    auto& [wanted, found] = *static_cast<std::pair<hid_t, bool>*>(data);
    found = found || error->min_num == wanted;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, look, &search);
  return search.second;
}

class Hdf5Factors final : public FactorStore {
 public:
  explicit Hdf5Factors(const std::string& path) : name_(path) {
    std::ifstream readable;
    open_input(readable, path);
    const Hdf5Handle access(file_access(), H5Pclose);
    if (file_.emplace(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), H5Fclose) < 0) {
      require(!failed_by(H5E_TRUNCATED) && !failed_by(H5E_OVERFLOW), name_ + " is cut short");
      require(!failed_by(H5E_NOTHDF5), name_ + " is not an HDF5 file, or has lost its start");
    }
    read_summary();
  }

  Hdf5Factors(const std::string& path, std::string name, FactorSummary summary)
      : name_(std::move(name)), summary_(std::move(summary)), writes_(true) {
    summary_.checksums.resize(summary_.rows);
    // HDF5 cannot recover from a write that fails, so the space is taken before.
    constexpr Index records = 65536;
    disk_.emplace(path, name_, DiskFile::Mode::emptied).reserve(0, records);
    const Hdf5Handle access(file_access(), H5Pclose);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    check(file_.emplace(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), H5Fclose));
    disk_->reserve(0, records + summary_.rows * (row_bytes(summary_) + 32));
    const Hdf5Handle type(entry_type(summary_), H5Tclose);
    check(factors_.emplace(create("factors", type, {summary_.rows, summary_.columns}), H5Dclose));
  }

  const FactorSummary& summary() const override { return summary_; }

  void read_rows(Range rows, void* entries) const override {
    transfer(H5Dread, rows, entries);
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (checksum_of_row(summary_, entries, row - rows.begin) == summary_.checksums[row]) continue;
      throw InvalidArgument(name_ + " is damaged: row " + std::to_string(row + 1) +
                            " of the factors does not match its checksum");
    }
  }

  void write_rows(Range rows, const void* entries) override {
    transfer(H5Dwrite, rows, entries);
    for (Index row = rows.begin; row < rows.end; ++row)
      summary_.checksums[row] = checksum_of_row(summary_, entries, row - rows.begin);
  }

  void finish() override {
    KindName kind{};
    std::string(traits_of(summary_.kind).name).copy(kind.data(), kind.size());
    const std::uint64_t checksum = checksum_of(summary_);
    const Hdf5Handle text(kind_name_type(), H5Tclose);
    check(write_attribute(*file_, "factor_format", H5T_NATIVE_INT64, {}, &factor_format_version));
    check(write_attribute(*file_, "kind", text, {}, kind.data()));
    check(write_attribute(*file_, "checksum", H5T_NATIVE_UINT64, {}, &checksum));
    for_each_part(summary_, [&](const char* name, hid_t type, const auto& part) {
      if constexpr (is_attribute<decltype(part)>) {
        check(write_attribute(*file_, name, type, {}, &part));
      } else {
        const Hdf5Handle list(create(name, type, {static_cast<Index>(part.size())}), H5Dclose);
        check(part.empty() ? hid_t{list}
                           : H5Dwrite(list, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, part.data()));
      }
    });
    check(H5Fflush(*file_, H5F_SCOPE_LOCAL));
    hsize_t used = 0;
    check(H5Fget_filesize(*file_, &used));
    disk_->truncate(static_cast<Index>(used));
  }

 private:
  /// A call on a handle that failed fails too, so not each needs this.
  void check(hid_t result, const std::string& part = "its HDF5 records") const {
    if (result >= 0) return;
    require(!writes_, "HDF5 could not write " + name_);
    silence_.make_lasting();  // or HDF5 complains at the exit of what the failure has leaked
    throw InvalidArgument(name_ + " is damaged: " + part + " cannot be read");
  }

  hid_t open_dataset(const char* name) const {
    const htri_t exists = H5Lexists(*file_, name, H5P_DEFAULT);
    check(exists);
    require(exists > 0, name_ + " lacks the dataset " + name);
    const Hdf5Handle set(H5Dopen2(*file_, name, H5P_DEFAULT), H5Dclose);
    const Hdf5Handle properties(H5Dget_create_plist(set), H5Pclose);
    require(
        H5Pall_filters_avail(properties) != 0,
        name_ + " is compressed by a filter that this HDF5 lacks: save it with gzip, or with none");
    return H5Dopen2(*file_, name, H5P_DEFAULT);
  }

  hid_t create(const char* name, hid_t type, const std::vector<Index>& shape) const {
    const std::vector<hsize_t> extents(shape.begin(), shape.end());
    const Hdf5Handle space(
        H5Screate_simple(static_cast<int>(shape.size()), extents.data(), nullptr), H5Sclose);
    return H5Dcreate2(*file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  }

  template <class Call, class Entries>
  void transfer(const Call& call, Range rows, Entries entries) const {
    const std::array<hsize_t, 2> start{hsize_t(rows.begin), 0},
        count{hsize_t(rows.size()), hsize_t(summary_.columns)};
    const Hdf5Handle type(entry_type(summary_), H5Tclose), space(H5Dget_space(*factors_), H5Sclose),
        memory(H5Screate_simple(2, count.data(), nullptr), H5Sclose);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    check(call(*factors_, type, memory, space, H5P_DEFAULT, entries), "its factors");
  }

  void read_attribute(const char* name, hid_t type, void* value) const {
    const Hdf5Handle attribute(H5Aopen(*file_, name, H5P_DEFAULT), H5Aclose);
    const Hdf5Handle space(H5Aget_space(attribute), H5Sclose);
    check(H5Sget_simple_extent_npoints(space) == 1 ? H5Aread(attribute, type, value) : -1,
          std::string("its attribute ") + name);
  }

  /// One that is empty, or has `length` numbers.
  template <class Number>
  void read_list(const char* name, hid_t type, Index length, std::vector<Number>& list) const {
    const Hdf5Handle set(open_dataset(name), H5Dclose);
    const Hdf5Handle space(H5Dget_space(set), H5Sclose);
    const Index found = H5Sget_simple_extent_npoints(space);
    if (found == 0) return;
    list.resize(found == length ? length : 0);
    check(found == length ? H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, list.data()) : -1,
          std::string("its dataset ") + name);
  }

  void read_shape() {
    const hid_t set = factors_.emplace(open_dataset("factors"), H5Dclose);
    const Hdf5Handle space(H5Dget_space(set), H5Sclose), type(H5Dget_type(set), H5Tclose);
    std::array<hsize_t, 2> shape{};
    check(H5Sget_simple_extent_ndims(space) == 2
              ? H5Sget_simple_extent_dims(space, shape.data(), nullptr)
              : -1,
          "its factors");
    summary_.rows = static_cast<Index>(shape[0]);
    summary_.columns = static_cast<Index>(shape[1]);
    summary_.complex = H5Tget_class(type) != H5T_FLOAT;
    summary_.single = H5Tget_size(type) == (summary_.complex ? 8U : 4U);
  }

  void read_summary() {
    const htri_t is_factor = H5Aexists(*file_, "factor_format");
    check(is_factor);
    require(is_factor > 0, name_ + " is an HDF5 file, but not a saved factor");
    Index version = 0;
    read_attribute("factor_format", H5T_NATIVE_INT64, &version);
    require(version == factor_format_version,
            name_ + " has version " + std::to_string(version) +
                " of the factor format, and this Lytikos reads version " +
                std::to_string(factor_format_version));
    KindName kind{};
    std::uint64_t checksum = 0;
    read_attribute("kind", Hdf5Handle(kind_name_type(), H5Tclose), kind.data());
    read_attribute("checksum", H5T_NATIVE_UINT64, &checksum);
    kind.back() = '\0';
    for (const auto known : {Factorization::cholesky, Factorization::ldlt, Factorization::ldlh}) {
      if (kind.data() == std::string(traits_of(known).name)) summary_.kind = known;
    }
    require(kind.data() == std::string(traits_of(summary_.kind).name),
            name_ + " holds an unknown kind of factor");
    read_shape();
    for_each_part(summary_, [&](const char* name, hid_t type, auto& part) {
      if constexpr (is_attribute<decltype(part)>) read_attribute(name, type, &part);
      else
        read_list(name, type,
                  name == std::string("pivots") ? smaller(summary_.rows, summary_.columns)
                                                : summary_.rows,
                  part);
    });
    require(checksum == checksum_of(summary_) &&
                static_cast<Index>(summary_.checksums.size()) == summary_.rows,
            name_ + " is damaged: its pivots, scales or norms do not match their checksum");
  }

  mutable Hdf5Silence silence_;
  std::string name_;
  FactorSummary summary_;
  bool writes_ = false;
  std::optional<DiskFile> disk_;
  std::optional<Hdf5Handle> file_, factors_;
};

}  // namespace

std::unique_ptr<FactorStore> open_factor_store(const std::string& path) {
  return std::make_unique<Hdf5Factors>(path);
}

std::unique_ptr<FactorStore> create_factor_store(const std::string& path, const std::string& name,
                                                 FactorSummary summary) {
  return std::make_unique<Hdf5Factors>(path, name, std::move(summary));
}

}  // namespace lytikos::io
