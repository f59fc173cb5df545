#include <cstdint>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/dense/matrix.hpp>

#include "dense/internal/copy.hpp"

namespace lytikos {
namespace {

/// Refuses a view of another shape than this rank's part. Collective.
template <class View>
Index stride_of(const Distribution& distribution, const View& local) {
  const Index rows = distribution.rows().local_size();
  const Index columns = distribution.columns().local_size();
  distribution.grid().all().collectively([&] {
    require(Index(local.extent(0)) == rows && Index(local.extent(1)) == columns,
            "the view to wrap is " + std::to_string(local.extent(0)) + " x " +
                std::to_string(local.extent(1)) + ", and its rank's part of the matrix " +
                std::to_string(rows) + " x " + std::to_string(columns));
  });
  return larger<Index>(local.stride(1), rows);
}

}  // namespace

template <class Scalar, class Memory>
DenseMatrix<Scalar, Memory>::DenseMatrix(const Distribution& distribution, Uninitialized)
    : distribution_(distribution) {
  const Index rows = distribution.rows().local_size();
  const Index columns = distribution.columns().local_size();
  const Index stride = padded_stride<Scalar>(rows);
  const double all_bytes = 1.0 * this->rows() * this->columns() * sizeof(Scalar);
  // A device itself refuses what it does not have.
  if (all_bytes > bytes_worth_asking_for * grid().all().size())
    require_memory(grid().all(), {is_device<Memory> ? 0 : 1.0 * stride * columns * sizeof(Scalar)});
  grid().all().collectively(
      [&] { storage_ = allocate<Scalar, Memory>("lytikos::matrix", stride, columns); });
  tile_ = {storage_.data(), rows, columns, stride};
}

template <class Scalar, class Memory>
DenseMatrix<Scalar, Memory>::DenseMatrix(const Distribution& distribution)
    : DenseMatrix(distribution, Uninitialized{}) {
  const typename Memory::execution_space exec;
  set_to_zero(exec, tile_);
  exec.fence();
}

template <class Scalar, class Memory>
DenseMatrix<Scalar, Memory>::DenseMatrix(const Distribution& distribution, Scalar* local,
                                         Index stride)
    : distribution_(distribution),
      tile_{local, distribution.rows().local_size(), distribution.columns().local_size(),
            larger<Index>(stride, 1)} {
  grid().all().collectively([&] {
    require(stride >= tile_.rows, "the stride " + std::to_string(stride) + " is less than the " +
                                      std::to_string(tile_.rows) + " local rows");
    require(stride <= INT32_MAX, "the stride is too large for the BLAS");
    require(local != nullptr || tile_.empty(), "the storage to wrap is a null pointer");
    require(reinterpret_cast<std::uintptr_t>(local) % alignof(Scalar) == 0,
            "the storage to wrap must be aligned to " + std::to_string(alignof(Scalar)) + " bytes");
  });
}

template <class Scalar, class Memory>
DenseMatrix<Scalar, Memory>::DenseMatrix(const Distribution& distribution, const LocalView& local)
    : DenseMatrix(distribution, local.data(), stride_of(distribution, local)) {}

template <class Scalar, class Memory>
auto DenseMatrix<Scalar, Memory>::view(Range row_range, Range column_range) const -> DenseMatrix {
  Distribution part = distribution_.part(row_range, column_range);
  return {std::move(part), storage_,
          tile().at(distribution_.rows().local(row_range),
                    distribution_.columns().local(column_range))};
}

#define INSTANTIATE(Scalar, Exec) template class DenseMatrix<Scalar, Exec::memory_space>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
