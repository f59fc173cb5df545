#include "dense/internal/queue.hpp"

#include <lytikos/core/region.hpp>

#include "dense/internal/copy.hpp"
#include "dense/internal/update.hpp"
#include "dense/src/kernels/recursive_lu.hpp"
#include "dense/src/vendor/found.hpp"

namespace lytikos {
namespace {

/// Kokkos Tools cannot see a vendor's kernels, so they get a region, as in "lytikos::gemm[CUBLAS]".
class VendorCall {
 public:
  VendorCall(const char* routine, const char* library)
      : watched_(Kokkos::Profiling::profileLibraryLoaded()) {
    if (!watched_) return;
    Kokkos::Profiling::pushRegion(std::string("lytikos::") + routine + "[" + library + "]");
  }
  ~VendorCall() {
    if (watched_) Kokkos::Profiling::popRegion();
  }
  VendorCall(const VendorCall&) = delete;
  VendorCall& operator=(const VendorCall&) = delete;

 private:
  bool watched_;
};

template <class Exec, class View>
void grow(const Exec& exec, const char* label, View& array, Index count) {
  if (static_cast<Index>(array.size()) >= count) return;
  exec.fence();
  array = {};
  array = allocate<typename View::value_type, Exec>(label, count);
}

/// Vendors leave all sorts of things where a pivot failed.
template <class Scalar>
struct ShowFailedPivot {
  Tile<Scalar> a;
  const int* info;
  KOKKOS_FUNCTION void operator()(Index) const {
    const Index j = *info - 1;
    if (j >= 0 && real_part(a(j, j)) > 0) a(j, j) = 0;
  }
};

/// Copies a vendor's pivots, and makes `info` nonzero unless its factors are finite, with pivots
/// that can be inverted.
template <class Scalar>
struct InspectFactors {
  Tile<Scalar> a;
  const Index* given;
  bool wide;
  Index* pivots;
  Index first_row;
  int* info;

  KOKKOS_FUNCTION Index pivot(Index j) const {
    return (wide ? given[j] : reinterpret_cast<const int*>(given)[j]) - 1;
  }

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    bool plain = is_finite(a(i, j));
    if (i == j) {
      pivots[j] = first_row + pivot(j);
      plain =
          plain && j <= pivot(j) && pivot(j) < a.rows && Divisor<Scalar>(a(j, j)).has_reciprocal;
    }
    if (!plain) *info = 1;
  }
};

}  // namespace

template <class Scalar, class Exec>
Queue<Scalar, Exec>::Queue(const Exec& exec, std::shared_ptr<VendorLibrary<Scalar>> library)
    : exec_(exec), products_(library), library_(std::move(library)) {}

template <class Scalar, class Exec>
Queue<Scalar, Exec>::Queue(const Exec& exec, Kernels kernels)
    : Queue(exec, kernels == Kernels::portable ? nullptr : vendor_library<Scalar>(exec)) {
  // On a CPU, recursion down to GEMM is at least as fast as the BLAS' own TRSM and LAPACK.
  if (kernels == Kernels::automatic && !has_device_shape<Exec>()) library_ = nullptr;
}

template <class Scalar, class Exec>
Scalar* Queue<Scalar, Exec>::scratch() const {
  grow(exec_, "lytikos::diagonal_piece", scratch_, lower_scratch_size<Exec>);
  return scratch_.data();
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::gemm(Op op_a, Op op_b, Scalar alpha, Matrix a, Matrix b, Scalar beta,
                               Matrix c, Shortcuts shortcuts) const {
  if (a.empty() || c.empty()) return;
  if (!products_) return portable_gemm(exec_, op_a, op_b, alpha, a, b, beta, c);
  const VendorCall call("gemm", products_->vendor().blas);
  // A GEMM would copy `a` before it reads it.
  if (c.columns == 1 && op_b == Op::plain) products_->gemv(op_a, alpha, a, b.data, beta, c.data);
  else products_->gemm(op_a, op_b, alpha, a, b, beta, c, shortcuts);
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::gemm_batch(Op op_a, Op op_b, Matrix a, Matrix b, Matrix c,
                                     Batch batch) const {
  if (a.empty() || c.empty() || batch.count == 0) return;
  if (products_) {
    const VendorCall call("gemm", products_->vendor().blas);
    return products_->gemm_batch(op_a, op_b, a, b, c, batch);
  }
  for (Index n = 0; n < batch.count; ++n) {
    gemm(op_a, op_b, 1, a.shifted(n * batch.a_step), b.shifted(n * batch.b_step), 0,
         c.shifted(n * batch.c_step));
  }
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::trsm(Side side, Triangle triangle, Op op, Matrix t, Matrix b) const {
  if (b.empty()) return;
  if (!substitution()) return portable_trsm(*this, side, triangle, op, t, b);
  const VendorCall call("trsm", library_->vendor().blas);
  if (side == Side::left && b.columns == 1) substitution()->trsv(triangle, op, t, b.data);
  else substitution()->trsm(side, triangle, op, t, b);
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::herk(Matrix a, Matrix c) const {
  if (a.empty()) return;
  const BlockCyclic whole{c.rows, c.rows};
  if (!library_) return update_lower<Scalar>(*this, {{a}, {a, Op::adjoint}, c}, {whole, whole});
  const VendorCall call("herk", library_->vendor().blas);
  library_->herk(a, c);
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::prepare_potrf(Matrix a) const {
  if (a.empty()) return;
  if (!substitution()) return static_cast<void>(scratch());
  grow(exec_, "lytikos::workspace", workspace_, substitution()->potrf_bytes(a));
  grow(exec_, "lytikos::info", info_, 1);
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::potrf(Matrix a) const {
  if (a.empty()) return;
  if (!substitution()) return portable_potrf(*this, a);
  prepare_potrf(a);
  make_diagonal_real(exec_, a, {{a.rows, a.rows}, {a.rows, a.rows}});
  {
    const VendorCall call("potrf", library_->vendor().lapack);
    substitution()->potrf(a, info_.data(),
                          {workspace_.data(), static_cast<Index>(workspace_.size())});
  }
  for_each_index("lytikos::failed_pivot", exec_, 1, ShowFailedPivot<Scalar>{a, info_.data()});
}

template <class Scalar, class Exec>
void Queue<Scalar, Exec>::prepare_getrf(Matrix a) const {
  if (a.empty()) return;
  if (!recursive_lu_ || !recursive_lu_->has_room_for(a.rows, a.columns)) {
    exec_.fence();
    recursive_lu_ = std::make_shared<RecursiveLu<Scalar, Exec>>(exec_, a.rows, a.columns);
  }
  if (!library_) return;
  grow(exec_, "lytikos::workspace", workspace_, library_->getrf_bytes(a));
  grow(exec_, "lytikos::backup", backup_, a.size());
  grow(exec_, "lytikos::pivots", vendor_pivots_, a.columns);
  grow(exec_, "lytikos::info", info_, 1);
}

// Vendors differ on NaN and on tiny pivots, and on whether they go on past a zero. Where theirs
// met any of those, the twin does the work again, so the host waits for one word on that.
template <class Scalar, class Exec>
void Queue<Scalar, Exec>::getrf(Matrix a, Index* pivots, Index first_row) const {
  if (a.empty()) return;
  prepare_getrf(a);
  const Panel<Scalar> panel{a, pivots, {first_row, first_row + a.columns}, {first_row + a.rows}};
  if (!library_) return recursive_lu_->factor(*this, panel);
  const Matrix backup = Matrix::contiguous(backup_.data(), a.rows, a.columns);
  copy_tile(exec_, a, backup);
  {
    const VendorCall call("getrf", library_->vendor().lapack);
    library_->getrf(a, vendor_pivots_.data(), info_.data(),
                    {workspace_.data(), static_cast<Index>(workspace_.size())});
  }
  for_each_entry("lytikos::inspect_factors", exec_, a.rows, a.columns,
                 InspectFactors<Scalar>{a, vendor_pivots_.data(), library_->vendor().wide_pivots,
                                        pivots, first_row, info_.data()});
  int unusual = 0;
  download(exec_, &unusual, info_.data(), 1);
  if (unusual == 0) return;
  const Region region("lytikos::getrf again");
  copy_tile(exec_, backup, a);
  recursive_lu_->factor(*this, panel);
}

#define INSTANTIATE(S, Exec) template class Queue<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
