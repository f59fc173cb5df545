// A vendor's BLAS and LAPACK, as one stream sees them. A binding takes plain pointers and knows
// nothing of execution spaces, so any compiler builds it.
#pragma once

#include <memory>
#include <tuple>

#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

struct Vendor {
  /// The libraries' names; empty if there are none.
  const char* blas = "";
  const char* lapack = "";
  /// Whether GETRF's pivots have 64 bits, and not 32.
  bool wide_pivots = false;
  /// Whether GEMM can round single-precision inputs to TF32 or XF32.
  bool matrix_units = false;
  /// Whether its factorization of a whole matrix is the one to beat, and so the default.
  bool factors_whole = false;

  explicit operator bool() const { return *blas != '\0'; }
};

/// What a GEMM may give up for speed. A library ignores those that it lacks.
struct Shortcuts {
  /// Single-precision inputs are rounded to TF32 or XF32. It goes before the other.
  bool matrix_units = false;
  /// A complex product takes three real ones.
  bool gemm3m = false;
};

/// In the memory that the library computes on.
struct Workspace {
  void* data;
  Index bytes;
};

/// The routines that are stable only if they substitute. Every call is queued, and no tile is
/// empty.
template <class Scalar>
class VendorSubstitution {
 public:
  virtual ~VendorSubstitution() = default;

  /// b = op(T)⁻¹ b, or b op(T)⁻¹.
  virtual void trsm(Side side, Triangle triangle, Op op, Tile<Scalar> t, Tile<Scalar> b) = 0;
  /// x = op(T)⁻¹ x.
  virtual void trsv(Triangle triangle, Op op, Tile<Scalar> t, Scalar* x) = 0;

  /// The workspace that POTRF needs for a tile of this shape. Ask before each call.
  virtual Index potrf_bytes(Tile<Scalar> /*a*/) { return 0; }
  /// As LAPACK's, for the lower triangle. `info` lies where the tile does.
  virtual void potrf(Tile<Scalar> a, int* info, Workspace workspace) = 0;
};

/// It owns the stream's handles. Every call is queued, and no tile is empty.
template <class Scalar>
class VendorLibrary {
 public:
  VendorLibrary() = default;
  VendorLibrary(const VendorLibrary&) = delete;
  VendorLibrary& operator=(const VendorLibrary&) = delete;
  virtual ~VendorLibrary() = default;

  virtual Vendor vendor() const = 0;
  virtual bool has_gemm3m() const { return false; }
  /// Null for a library that inverts diagonal blocks where it should substitute.
  virtual VendorSubstitution<Scalar>* substitution() = 0;

  /// c = alpha op(a) op(b) + beta c.
  virtual void gemm(Op op_a, Op op_b, Scalar alpha, Tile<Scalar> a, Tile<Scalar> b, Scalar beta,
                    Tile<Scalar> c, Shortcuts shortcuts) = 0;
  /// c = op(a) op(b), for each product of a batch whose first tiles these are.
  virtual void gemm_batch(Op op_a, Op op_b, Tile<Scalar> a, Tile<Scalar> b, Tile<Scalar> c,
                          Batch batch) {
    for (Index n = 0; n < batch.count; ++n) {
      gemm(op_a, op_b, 1, a.shifted(n * batch.a_step), b.shifted(n * batch.b_step), 0,
           c.shifted(n * batch.c_step), {});
    }
  }
  /// y = alpha op(a) x + beta y.
  virtual void gemv(Op op, Scalar alpha, Tile<Scalar> a, const Scalar* x, Scalar beta,
                    Scalar* y) = 0;
  /// c -= a aᴴ, in the lower triangle.
  virtual void herk(Tile<Scalar> a, Tile<Scalar> c) = 0;

  /// The workspace that GETRF needs for a tile of this shape. Ask before each call.
  virtual Index getrf_bytes(Tile<Scalar> /*a*/) { return 0; }
  /// As LAPACK's. `pivots` and `info` lie where the tile does.
  virtual void getrf(Tile<Scalar> a, void* pivots, int* info, Workspace workspace) = 0;
};

constexpr Vendor host_vendor{"BLAS", "LAPACK"};
constexpr Vendor cuda_vendor{"CUBLAS", "CUSOLVER", /*wide_pivots=*/true, /*matrix_units=*/true,
                             /*factors_whole=*/true};
constexpr Vendor rocm_vendor{"ROCBLAS", "ROCSOLVER", /*wide_pivots=*/false, /*matrix_units=*/true};
constexpr Vendor onemkl_vendor{"ONEMKL", "ONEMKL", true};

// A build has the bindings whose libraries it found. `stream` is a cudaStream_t, a hipStream_t, or
// the address of a sycl::queue.
template <class Scalar>
std::shared_ptr<VendorLibrary<Scalar>> make_host_library();
template <class Scalar>
std::shared_ptr<VendorLibrary<Scalar>> make_cuda_library(void* stream);
template <class Scalar>
std::shared_ptr<VendorLibrary<Scalar>> make_rocm_library(void* stream);
template <class Scalar>
std::shared_ptr<VendorLibrary<Scalar>> make_onemkl_library(void* stream);

/// The one for Scalar, of four things in the order s, d, c, z.
template <class Scalar, class... Four>
constexpr auto for_scalar(Four... four) {
  return std::get<(is_complex<Scalar> ? 2 : 0) + (is_single<Scalar> ? 0 : 1)>(std::tuple(four...));
}

/// A vendor's name for `op`. The adjoint of a real matrix goes as its transpose.
template <class Scalar, class Name>
Name name_of_op(Op op, Name plain, Name transpose, Name adjoint) {
  return op == Op::plain ? plain : op == Op::adjoint && is_complex<Scalar> ? adjoint : transpose;
}

#define LYTIKOS_FOR_EACH_SCALAR(DO) \
  DO(float) DO(double) DO(Kokkos::complex<float>) DO(Kokkos::complex<double>)

}  // namespace lytikos
