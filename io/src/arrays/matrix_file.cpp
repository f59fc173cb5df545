#include <algorithm>

#include <lytikos/io/matrix_file.hpp>
#include <lytikos/io/text_file.hpp>

namespace lytikos::io {

MatrixFile::MatrixFile(const Communicator& comm, std::string path) : path_(std::move(path)) {
  const std::string extension = extension_of(path_);
  if (extension == ".npy") {
    shape_ = npy.emplace(comm, path_).shape();
  } else {
    require(extension == ".mtx" || extension == ".npz" ||
                std::count(boeing_extensions.begin(), boeing_extensions.end(), extension) != 0,
            path_ +
                ": expected a name that ends in .mtx or .npy, in .npz for SciPy, or in .rb, .hb or "
                "a type such as .rua for Harwell-Boeing");
    const MarketHeader& header = market.emplace(comm, path_).header();
    shape_ = {header.rows, header.columns};
  }
}

bool MatrixFile::holds_complex() const {
  return npy ? npy->holds_complex() : market->header().field == MarketHeader::Field::complex;
}

void MatrixFile::require_scalar(bool complex) const {
  require(complex || !holds_complex(), path_ + ": expected real numbers, and found complex ones");
}

Index MatrixFile::order() const {
  if (shape_.size() == 2 && shape_[0] == shape_[1]) return shape_[0];
  throw InvalidArgument(path_ + ": " + shape_text() + " is not square");
}

Index MatrixFile::right_hand_sides(Index order) const {
  if (shape_.empty() || shape_.size() > 2 || shape_[0] != order) {
    throw InvalidArgument(path_ + ": " + shape_text() + " does not match a matrix of order " +
                          std::to_string(order));
  }
  return shape_.size() == 2 ? shape_[1] : 1;
}

std::string MatrixFile::shape_text() const {
  if (npy) return "the shape " + npy->header().shape_text();
  const Index line = market->header().size_line;
  return "the shape " + std::to_string(shape_[0]) + " x " + std::to_string(shape_[1]) +
         (line > 0 ? " in line " + std::to_string(line) : "");
}

}  // namespace lytikos::io
