#include <lytikos/core/memory.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/gemm.hpp>

#include "core/internal/compat/blas.hpp"
#include "dense/internal/copy.hpp"
#include "dense/internal/queue.hpp"
#include "dense/src/kernels/inner_products.hpp"
#include "dense/src/vendor/found.hpp"

namespace lytikos {
namespace {

/// Kokkos Kernels reaches the vendor's library for exactly this kind of view.
template <class Data, class Exec>
using BlasView =
    Kokkos::View<Data, Kokkos::LayoutLeft, Kokkos::Device<Exec, typename Exec::memory_space>,
                 Kokkos::MemoryUnmanaged>;

template <class Element, class Exec, class Scalar>
BlasView<Element**, Exec> blas_view(Tile<Scalar> tile) {
  return Kokkos::subview(BlasView<Element**, Exec>(tile.data, tile.stride, tile.columns),
                         std::pair<Index, Index>(0, tile.rows), Kokkos::ALL);
}

/// Region names tell the path, as in "KokkosBlas::gemm[TPL_CUBLAS,double]".
std::string vendor_seen;
void note_vendor(const char* region) {
  const std::string name = region;
  for (const std::string marker : {"KokkosBlas::gemm[TPL_", "lytikos::gemm["}) {
    if (name.rfind(marker, 0) != 0) continue;
    vendor_seen = name.substr(marker.size(), name.find_first_of(",]") - marker.size());
  }
}

}  // namespace

template <class Scalar, class Exec>
void portable_gemm(const Exec& exec, Op op_a, Op op_b, Scalar alpha, Tile<Scalar> a, Tile<Scalar> b,
                   Scalar beta, Tile<Scalar> c) {
  const auto letter = [](Op op) { return name_of_op<Scalar, const char*>(op, "N", "T", "C"); };
  if (has_device_shape<Exec>() && suits_inner_products(op_a, op_b, c)) {
    inner_products(exec, op_a, alpha, a, b, beta, c);
  } else if (c.columns == 1 && op_b == Op::plain) {
    compat::gemv(exec, letter(op_a), alpha, blas_view<const Scalar, Exec>(a),
                 BlasView<const Scalar*, Exec>(b.data, b.rows), beta,
                 BlasView<Scalar*, Exec>(c.data, c.rows));
  } else {
    compat::gemm(exec, letter(op_a), letter(op_b), alpha, blas_view<const Scalar, Exec>(a),
                 blas_view<const Scalar, Exec>(b), beta, blas_view<Scalar, Exec>(c));
  }
}

bool portable_gemm_runs_side_by_side() { return !compat::products_share_a_workspace; }

template <class Scalar, class Exec>
void gemm(const Exec& exec, Op op_a, Op op_b, double alpha, Tile<Scalar> a, Tile<Scalar> b,
          double beta, Tile<Scalar> c) {
  Queue<Scalar, Exec>(exec, Kernels::automatic)
      .gemm(op_a, op_b, make_scalar<Scalar>(alpha, 0.0), a, b, make_scalar<Scalar>(beta, 0.0), c);
}

template <class Scalar, class Exec>
void gemm_batch(const Exec& exec, Op op_a, Op op_b, Tile<Scalar> a, Tile<Scalar> b, Tile<Scalar> c,
                Batch batch) {
  Queue<Scalar, Exec>(exec, Kernels::automatic).gemm_batch(op_a, op_b, a, b, c, batch);
}

template <class Scalar, class Exec>
bool has_gemm3m(const Exec& exec) {
  const auto library = vendor_library<Scalar>(exec);
  return library && library->has_gemm3m();
}

VendorLibraries vendor_libraries(bool device) {
  const Vendor vendor = found_vendor(device);
  return {vendor.blas, vendor.lapack};
}

template <class Scalar, class Exec>
GemmPath trace_gemm(const Exec& exec) {
  namespace tools = Kokkos::Tools::Experimental;
  const auto storage = allocate<Scalar, Exec>("lytikos::trace_gemm", 128, 128);
  const auto whole = Tile<Scalar>::contiguous(storage.data(), 128, 128);
  const Range first{0, 64}, second{64, 128};
  set_to_zero(exec, whole);

  const auto before = tools::get_callbacks();
  vendor_seen.clear();
  tools::set_push_region_callback(note_vendor);
  tools::set_pop_region_callback(nullptr);
  gemm(exec, Op::plain, Op::plain, -1, whole.at(second, first), whole.at(first, second), 1,
       whole.at(second, second));
  tools::set_callbacks(before);
  exec.fence();
  return {found_vendor(is_device<Exec>) || compat::built_with_vendor_blas<Exec>(), vendor_seen};
}

#define INSTANTIATE(S, Exec)                                                          \
  template void gemm(const Exec&, Op, Op, double, Tile<S>, Tile<S>, double, Tile<S>); \
  template void gemm_batch(const Exec&, Op, Op, Tile<S>, Tile<S>, Tile<S>, Batch);    \
  template void portable_gemm(const Exec&, Op, Op, S, Tile<S>, Tile<S>, S, Tile<S>);  \
  template bool has_gemm3m<S>(const Exec&);                                           \
  template GemmPath trace_gemm<S>(const Exec&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
