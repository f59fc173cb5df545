#pragma once

#include <memory>

#include <lytikos/core/memory.hpp>

#include "dense/internal/vendor_library.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class RecursiveLu;

/// The elements of Queue::scratch: the area of the pieces on the diagonal of a lower update, half
/// of whose work is wasted, and which a device needs large to be busy.
template <class Exec>
constexpr Index lower_scratch_size = is_device<Exec> ? 1024 * 1024 : 64 * 64;

/// The dense operations on one rank's memory, queued on one instance, with their workspace. Each is
/// the vendor's or its portable twin, and has the same outcome either way.
///
/// The workspace grows as needed. To allocate it where ranks can agree on a failure, call the
/// `prepare` functions with the largest tile to come, whose data may be null.
template <class Scalar, class Exec>
class Queue {
 public:
  using Matrix = Tile<Scalar>;

  Queue(const Exec& exec, Kernels kernels);
  /// All from `library`; all portable if that is null.
  Queue(const Exec& exec, std::shared_ptr<VendorLibrary<Scalar>> library);

  const Exec& exec() const { return exec_; }
  bool has_vendor_gemm() const { return products_ != nullptr; }
  /// Whether HERK and GETRF are the vendor's too. TRSM and POTRF are, if the vendor's substitute.
  bool is_vendors() const { return library_ != nullptr; }

  /// c = alpha op(a) op(b) + beta c. With no inner dimension, beta must be 1.
  void gemm(Op op_a, Op op_b, Scalar alpha, Matrix a, Matrix b, Scalar beta, Matrix c,
            Shortcuts shortcuts = {}) const;
  /// c = op(a) op(b), for each product of a batch whose first tiles these are.
  void gemm_batch(Op op_a, Op op_b, Matrix a, Matrix b, Matrix c, Batch batch) const;
  /// b = op(T)⁻¹ b, or b = b op(T)⁻¹, for the triangle T of `t`.
  void trsm(Side side, Triangle triangle, Op op, Matrix t, Matrix b) const;
  /// c -= a aᴴ, in the lower triangle.
  void herk(Matrix a, Matrix c) const;

  /// a = L Lᴴ, in the lower triangle, whose diagonal is taken as real. At the first pivot that is
  /// not positive the diagonal is not positive either, and what follows is spoilt.
  void potrf(Matrix a) const;
  void prepare_potrf(Matrix a) const;

  /// P a = L U for a tile that is no wider than tall. `pivots`, in the tile's memory, count its
  /// rows from `first_row`. NaN is taken as the largest entry, any of equal ones may win, and a
  /// zero pivot is passed over.
  void getrf(Matrix a, Index* pivots, Index first_row) const;
  void prepare_getrf(Matrix a) const;

  Scalar* scratch() const;

 private:
  VendorSubstitution<Scalar>* substitution() const {
    return library_ ? library_->substitution() : nullptr;
  }

  Exec exec_;
  std::shared_ptr<VendorLibrary<Scalar>> products_, library_;
  mutable Array<Scalar, Exec> scratch_, backup_;
  mutable Array<char, Exec> workspace_;
  mutable Array<Index, Exec> vendor_pivots_;
  mutable Array<int, Exec> info_;
  mutable std::shared_ptr<RecursiveLu<Scalar, Exec>> recursive_lu_;
};

/// Where to cut `size` in two, so that recursion ends in whole leaves.
inline Index half_in_leaves(Index size, Index leaf) { return divide_up(size, 2 * leaf) * leaf; }

// The portable twins. They recurse, and leave their products to the queue.

template <class Scalar, class Exec>
void portable_gemm(const Exec& exec, Op op_a, Op op_b, Scalar alpha, Tile<Scalar> a, Tile<Scalar> b,
                   Scalar beta, Tile<Scalar> c);
/// Whether two instances may run it at the same time.
bool portable_gemm_runs_side_by_side();

/// It substitutes and inverts no block; Kokkos Kernels' TRSM runs on the host for some GPUs.
template <class Scalar, class Exec>
void portable_trsm(const Queue<Scalar, Exec>& queue, Side side, Triangle triangle, Op op,
                   Tile<Scalar> t, Tile<Scalar> b);

template <class Scalar, class Exec>
void portable_potrf(const Queue<Scalar, Exec>& queue, Tile<Scalar> a);

}  // namespace lytikos
