// What calls on several matrices require of them. Each check throws on every rank.
#pragma once

#include <cstdint>
#include <string>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// That of op(A).
struct Shape {
  Index rows, columns;

  template <class Matrix>
  explicit Shape(const Matrix& a, Op op = Op::plain)
      : rows(op == Op::plain ? a.rows() : a.columns()),
        columns(op == Op::plain ? a.columns() : a.rows()) {}

  std::string text() const { return std::to_string(rows) + " x " + std::to_string(columns); }
};

template <class Matrix>
void require_square(const Matrix& a, const char* name) {
  if (a.rows() == a.columns()) return;
  throw InvalidArgument(name + (" is " + Shape(a).text()) + ", and must be square");
}

/// Exact for two parts of one matrix. Tiles of different strides overlap if their spans do.
template <class Scalar>
bool share_entries(Tile<Scalar> a, Tile<Scalar> b) {
  if (a.empty() || b.empty()) return false;
  const auto address = [](Tile<Scalar> x) { return reinterpret_cast<std::uintptr_t>(x.data); };
  if (address(b) < address(a)) std::swap(a, b);
  const auto offset = static_cast<Index>((address(b) - address(a)) / sizeof(Scalar));
  if (offset >= (a.columns - 1) * a.stride + a.rows) return false;
  if (a.stride != b.stride) return true;
  // The first column of b starts in a column of a, or else may reach into the next.
  const Index row = offset % a.stride;
  return row < a.rows || row + b.rows > a.stride;
}

/// Unlike the others, this throws on one rank alone.
template <class Scalar>
void require_apart(Tile<Scalar> read, Tile<Scalar> written) {
  require(!share_entries(read, written),
          "the matrix that is written shares entries with one that is read");
}

template <class Matrix>
void require_one_grid(const Matrix& a, const Matrix& b) {
  require(a.grid().matches(b.grid()),
          "the matrices must be on one process grid; redistribute takes one to another");
}

}  // namespace lytikos
