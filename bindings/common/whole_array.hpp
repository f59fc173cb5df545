// Matrices that the caller holds whole, with any strides, and DenseMatrix's parts of them.
#pragma once

#include <lytikos/dense/matrix.hpp>

namespace lytikos::bindings {

enum class ScalarType { float32, float64, complex64, complex128 };

/// Calls `work` with a value of that type.
template <class Work>
auto with_scalar(ScalarType type, const Work& work) {
  switch (type) {
  case ScalarType::float32: return work(float{});
  case ScalarType::float64: return work(double{});
  case ScalarType::complex64: return work(Kokkos::complex<float>{});
  case ScalarType::complex128: return work(Kokkos::complex<double>{});
  }
  throw InvalidArgument("the scalar type is none of the four");
}

/// Each rank has the same one. It need be aligned for real numbers alone.
struct WholeArray {
  void* data;
  ScalarType type;
  Index rows, columns;
  /// In entries, of either sign.
  Index row_step, column_step;
  bool on_device;
};

/// All calls are collective, and wait.
template <class Scalar>
struct WholeArrays {
  using Matrix = DenseMatrix<Scalar>;

  /// Reads this rank's part alone.
  static Matrix copy_of(const WholeArray& array, const Distribution& layout);
  /// The array's own memory where that will do, or else a copy. A square array that is stored by
  /// rows is transposed in its place.
  static Matrix taking(const WholeArray& array, const Distribution& layout);

  /// Returns room for a result, which is the array's own memory where that will do. `deliver` then
  /// completes the array on every rank. The array has no gaps. It may be stored by rows only if
  /// it lies where the library computes.
  static Matrix room_for(const WholeArray& array, const Distribution& layout);
  static void deliver(const Matrix& result, const WholeArray& array);

  static void load(const WholeArray& array, Matrix& matrix);
};

}  // namespace lytikos::bindings
