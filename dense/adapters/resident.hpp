#pragma once

#include <cstdint>
#include <cstring>

#include <lytikos/dense/host_copy.hpp>

namespace lytikos {

/// An operand where the backend computes: the caller's own storage if that will do, or a copy.
template <class Scalar>
class Resident {
 public:
  using Matrix = DenseMatrix<Scalar>;

  /// `home` is this rank's part, in host memory unless it is `on_device`. Collective.
  Resident(const Distribution& distribution, Tile<Scalar> home, bool on_device = false)
      : home_(home),
        is_copy_(!on_device && needs_copy(distribution.grid().all(), home_)),
        matrix_(is_copy_ ? Matrix(distribution, Uninitialized{})
                         : Matrix(distribution, home_.data, home_.stride)) {
    if (!is_copy_) return;
    load_strips(DefaultExecution(), matrix_, [&](Range columns, Tile<Scalar> strip) {
      copy_bytes(home_.columns_in(columns), strip);
    });
  }

  Matrix& matrix() { return matrix_; }

  /// Makes the caller's storage hold the entries. Collective.
  void write_back() const {
    if (!is_copy_) return;
    store_strips(DefaultExecution(), matrix_, [&](Range columns, Tile<Scalar> strip) {
      copy_bytes(strip, home_.columns_in(columns));
    });
  }

 private:
  /// Fortran aligns a complex number as its parts, and Kokkos as a whole.
  static bool needs_copy(const Communicator& comm, Tile<Scalar> home) {
    const bool aligned = reinterpret_cast<std::uintptr_t>(home.data) % alignof(Scalar) == 0;
    return comm.min(aligned && !is_device<DefaultExecution> ? 1 : 0) == 0;
  }

  static void copy_bytes(Tile<Scalar> from, Tile<Scalar> to) {
    for (Index j = 0; j < to.columns && to.rows > 0; ++j) {
      std::memcpy(static_cast<void*>(to.data + j * to.stride),
                  static_cast<const void*>(from.data + j * from.stride), to.rows * sizeof(Scalar));
    }
  }

  Tile<Scalar> home_;
  bool is_copy_;
  Matrix matrix_;
};

}  // namespace lytikos
