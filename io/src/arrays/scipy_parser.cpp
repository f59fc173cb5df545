// Each format has its values in the array `data`. A layout gives their places, in the file's order.
#include "io/src/arrays/scipy_parser.hpp"

#include <array>
#include <cmath>
#include <optional>

#include <lytikos/core/message.hpp>

#include "io/internal/numbers.hpp"
#include "io/src/arrays/npz_archive.hpp"

namespace lytikos::io {
namespace {

using RowAndColumn = std::array<Index, 2>;

Index next_index(NpzArray& array) {
  const double value = array.next().real();
  require(std::fabs(value) <= 0x1p40 && value == std::floor(value),
          "an index or a size is not a whole number up to 2^40");
  return static_cast<Index>(value);
}

/// The indices in `data` of its element number `n`.
std::array<Index, 3> indices_in(const NpyHeader& data, Index n) {
  std::array<Index, 3> indices{};
  for (std::size_t k = 0; k < data.shape.size(); ++k) {
    const std::size_t axis = data.fortran_order ? k : data.shape.size() - 1 - k;
    indices[axis] = n % data.shape[axis];
    n /= data.shape[axis];
  }
  return indices;
}

/// The arrays `indptr` and `indices`, as a pair of an outer and an inner index for each value.
class CompressedIndices {
 public:
  CompressedIndices(const NpzArchive& archive, Index count)
      : starts_(archive.array("indptr")), inner_(archive.array("indices")), count_(count) {
    require(inner_.size() == count, "the arrays 'indices' and 'data' differ in length");
    require(next_index(starts_) == 0, "the array 'indptr' does not start with 0");
  }

  RowAndColumn next() {
    for (; read_ == end_; ++outer_) {
      require(outer_ + 2 < starts_.size(), "the array 'indptr' ends before the last value");
      end_ = next_index(starts_);
      require(read_ <= end_ && end_ <= count_,
              "the array 'indptr' does not rise to the count of values");
    }
    ++read_;
    return {outer_, next_index(inner_)};
  }

 private:
  NpzArray starts_, inner_;
  Index count_, read_ = 0, end_ = 0, outer_ = -1;
};

class ScipyParser final : public EntryParser {
 public:
  explicit ScipyParser(std::string path) : path_(std::move(path)) {
    naming_file([&] { read_header(); });
  }

  bool read_entry(std::vector<MarketEntry>& entries) override {
    if (read_ == header_.stored) return false;
    naming_file([&] {
      const auto [row, column] = place_of(indices_in(data_->header(), read_++));
      const Kokkos::complex<double> value = data_->next();
      if (Range{0, header_.rows}.contains(row) && Range{0, header_.columns}.contains(column))
        entries.push_back({row, column, value});
      else if (format_ != "dia")  // whose diagonals are padded
        throw InvalidArgument(
            sentence("the entry (", row, ", ", column, ") lies outside the matrix"));
    });
    return true;
  }

 private:
  template <class Work>
  void naming_file(const Work& work) const {
    try {
      work();
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(path_ + ": " + error.what());
    }
  }

  void read_header() {
    format_ = archive_.emplace(path_).word("format");
    const std::size_t axes = format_ == "bsr" ? 3 : format_ == "dia" ? 2 : 1;
    require(axes > 1 || format_ == "csr" || format_ == "csc" || format_ == "coo",
            "the format " + in_quotes(format_) + " is not one of csr, csc, coo, bsr and dia");
    NpzArray shape = archive_->array("shape");
    require(shape.size() == 2, "the sparse array must have two axes");
    header_.rows = next_index(shape);
    header_.columns = next_index(shape);
    require(header_.rows >= 0 && header_.columns >= 0, "the shape is negative");
    const NpyHeader& data = data_.emplace(archive_->array("data")).header();
    require(data.shape.size() == axes, "the array 'data' has the shape " + data.shape_text());
    header_.stored = data_->size();
    if (data.kind == 'c') header_.field = MarketHeader::Field::complex;

    if (format_ == "coo") {
      for (const char* name : {"row", "col"}) add_list(name);
    } else if (format_ == "dia") {
      add_list("offsets");
    }
  }

  void add_list(const std::string& name) {
    require(lists_.emplace_back(archive_->array(name)).size() == data_->header().shape[0],
            "the arrays '" + name + "' and 'data' differ in length");
  }

  RowAndColumn place_of(const std::array<Index, 3>& in_data) {
    const std::vector<Index>& shape = data_->header().shape;
    const Index item = in_data[0];
    if (format_ == "coo") return {next_index(lists_[0]), next_index(lists_[1])};
    if (format_ == "dia") {
      if (item == static_cast<Index>(offsets_.size())) offsets_.push_back(next_index(lists_[0]));
      return {in_data[1] - offsets_[item], in_data[1]};
    }
    if (item == 0 && item_ != 0) compressed_.emplace(*archive_, shape[0]);
    if (item != std::exchange(item_, item)) block_ = compressed_->next();
    if (format_ == "csr") return block_;
    if (format_ == "csc") return {block_[1], block_[0]};
    require(shape[1] + shape[2] < 1 << 20, "the blocks are too large");
    return {block_[0] * shape[1] + in_data[1], block_[1] * shape[2] + in_data[2]};
  }

  std::string path_, format_;
  std::optional<NpzArchive> archive_;
  std::optional<NpzArray> data_;
  /// The rows and the columns of `coo`, or the offsets of `dia`.
  std::vector<NpzArray> lists_;
  std::vector<Index> offsets_;
  std::optional<CompressedIndices> compressed_;
  /// The values that were read; the first index in `data` of the last, and the place of its block.
  Index read_ = 0, item_ = -1;
  RowAndColumn block_{};
};

}  // namespace

std::unique_ptr<EntryParser> scipy_parser(const std::string& path) {
  return std::make_unique<ScipyParser>(path);
}

}  // namespace lytikos::io
