// Between a grid and the next coarser one. Along an axis that is halved, coarse node I lies on fine
// node 2I + 1. Prolongation P interpolates linearly, and restriction is Pᵀ scaled to an average.
#pragma once

#include <lytikos/sparse/slabs.hpp>

#include "sparse/src/grid/box.hpp"
#include "sparse/src/kernels/body.hpp"

namespace lytikos {

/// Nodes along one axis, with weights. One beyond a wall becomes its neighbour, with no weight.
template <class Scalar, int Count>
struct NodeBlend {
  Index node[Count];
  Real<Scalar> weight[Count];
};

template <class Scalar>
struct AxisPair {
  Index fine, coarse;

  KOKKOS_FUNCTION bool is_halved() const { return fine != coarse; }

  KOKKOS_FORCEINLINE_FUNCTION NodeBlend<Scalar, 3> averaged_into(Index I) const {
    if (!is_halved()) return {{I, I, I}, {0, 1, 0}};
    const bool inside = 2 * I + 2 < fine;
    return {{2 * I, 2 * I + 1, 2 * I + 1 + inside}, {0.25F, 0.5F, inside ? 0.25F : 0}};
  }

  KOKKOS_FORCEINLINE_FUNCTION NodeBlend<Scalar, 2> interpolated_to(Index i) const {
    if (!is_halved()) return {{i, i}, {0, 1}};
    return {{larger<Index>(i - 1, 0) / 2, smaller(i / 2, coarse - 1)},
            {i > 0 ? 0.5F : 0, i / 2 < coarse ? 0.5F : 0}};
  }
};

/// A weighted sum of Count x Count rows.
template <class Scalar, int Count>
class RowBlend {
 public:
  /// `first` is the number of the field's plane 0 in the whole grid.
  KOKKOS_FORCEINLINE_FUNCTION RowBlend(const Field<Scalar>& field, const Box& box, Index first,
                                       const NodeBlend<Scalar, Count>& x,
                                       const NodeBlend<Scalar, Count>& y) {
    for (int n = 0; n < Count * Count; ++n) {
      rows_[n] = field.plane(x.node[n / Count] - first, box.planes, box.plane_size()) +
                 y.node[n % Count] * box.nz;
      weights_[n] = x.weight[n / Count] * y.weight[n % Count];
    }
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value at(Index k) const {
    Value sum = weights_[0] * load<Value>(rows_[0] + k);
    for (int n = 1; n < Count * Count; ++n) sum += weights_[n] * load<Value>(rows_[n] + k);
    return sum;
  }

 private:
  const Scalar* rows_[Count * Count];
  Real<Scalar> weights_[Count * Count];
};

/// Restriction (Count = 3) sets `to`, and prolongation (Count = 2) adds to it.
template <class Scalar, int Count>
struct GridTransfer {
  AxisPair<Scalar> x, y, z;
  Field<Scalar> from;
  Box from_box;
  Index from_first;
  Scalar* to;
  Box to_box;
  Index to_first;

  KOKKOS_FORCEINLINE_FUNCTION static NodeBlend<Scalar, Count> blend(const AxisPair<Scalar>& axis,
                                                                    Index node) {
    if constexpr (Count == 3) return axis.averaged_into(node);
    else return axis.interpolated_to(node);
  }

  KOKKOS_FORCEINLINE_FUNCTION RowBlend<Scalar, Count> rows(Index row) const {
    return {from, from_box, from_first, blend(x, to_first + row / to_box.ny),
            blend(y, row % to_box.ny)};
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void put(Index index, const Value& value) const {
    if constexpr (Count == 3) store(to + index, value);
    else store(to + index, load<Value>(to + index) + value);
  }

  KOKKOS_FUNCTION void operator()(Index index) const {
    const RowBlend<Scalar, Count> source = rows(index / to_box.nz);
    const NodeBlend<Scalar, Count> along = blend(z, index % to_box.nz);
    Scalar sum = 0;
    for (int n = 0; n < Count; ++n) {
      sum += along.weight[n] * source.template at<Scalar>(along.node[n]);
    }
    put(index, sum);
  }
};

/// On a host, rows are blended a register at a time into a short buffer, and that along z.
template <class Scalar, int Count>
void transfer_row(const GridTransfer<Scalar, Count> transfer, Index row, Scalar* buffer,
                  Range nodes) {
  const RowBlend<Scalar, Count> source = transfer.rows(row);
  const auto along = [&](Index k) { return transfer.blend(transfer.z, k); };
  const Range read{along(nodes.begin).node[0], along(nodes.end - 1).node[Count - 1] + 1};
  Index k = read.begin;
  for (; k + simd_size<Scalar> <= read.end; k += simd_size<Scalar>) {
    store(buffer + (k - read.begin), source.template at<Simd<Scalar>>(k));
  }
  for (; k < read.end; ++k) buffer[k - read.begin] = source.template at<Scalar>(k);

  const Index start = row * transfer.to_box.nz;
  const auto put_any = [&](Index node) {
    const NodeBlend<Scalar, Count> blend = along(node);
    Scalar sum = 0;
    for (int n = 0; n < Count; ++n) sum += blend.weight[n] * buffer[blend.node[n] - read.begin];
    transfer.put(start + node, sum);
  };
  k = nodes.begin;
  if (transfer.z.is_halved()) {  // Away from the walls the weights are constants.
    constexpr Real<Scalar> half = 0.5, quarter = 0.25;
    if constexpr (Count == 3) {
      for (const Scalar* at = buffer; k + 1 < nodes.end; ++k, at += 2) {
        transfer.put(start + k, quarter * (at[0] + at[2]) + half * at[1]);
      }
    } else {
      put_any(k++);  // which is even
      for (const Scalar* at = buffer + (k / 2 - read.begin); k + 2 < nodes.end; k += 2, ++at) {
        transfer.put(start + k, at[0]);
        transfer.put(start + k + 1, half * (at[0] + at[1]));
      }
    }
  }
  for (; k < nodes.end; ++k) put_any(k);
}

template <int Count, class Scalar, class Exec>
void transfer_grid(const char* label, const Exec& exec, const GridPart& source,
                   const Field<Scalar>& from, const GridPart& target, Scalar* to) {
  const Extents &a = source.grid, &b = target.grid;
  const auto axis = [&](int n) {
    return AxisPair<Scalar>{larger(a[n], b[n]), smaller(a[n], b[n])};
  };
  const GridTransfer<Scalar, Count> transfer{axis(0), axis(1),      axis(2),
                                             from,    source.box(), source.planes.begin,
                                             to,      target.box(), target.planes.begin};
  const Index size = target.planes.size() * b[1] * b[2];
  if constexpr (!is_device<Exec>) {
    if (!has_device_shape<Exec>()) {
      const Index threads = threads_for(exec, size, entries_per_thread);
      return for_each_share(label, exec, {0, size / b[2]}, threads, [&](Range rows, Index) {
        constexpr Index run = 256;
        Scalar buffer[2 * run + 1];
        for (Index row = rows.begin; row < rows.end; ++row) {
          for (Index k = 0; k < b[2]; k += run) {
            transfer_row(transfer, row, buffer, Range{0, b[2]}.piece(k, run));
          }
        }
      });
    }
  }
  for_each_index(label, exec, size, transfer);
}

}  // namespace lytikos
