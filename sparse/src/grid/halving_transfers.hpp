// Between a grid and its halving, one axis at a time. The step along z cannot take whole registers,
// so it runs on the few rows of the coarse grid.
#pragma once

#include "sparse/src/grid/axis_halving.hpp"
#include "sparse/src/grid/move_planes.hpp"
#include "sparse/src/grid/window.hpp"
#include "sparse/src/kernels/body.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

/// Blends the middle axis of an array with three. `from` and `to` hold these nodes of that axis.
template <class Scalar>
struct BlendAxis {
  const int* starts;
  const Tap* taps;
  Index inner;
  const Scalar* from;
  Range from_nodes;
  Scalar* to;
  Range to_nodes;
  bool adds = false;

  /// Sets entry k of the inner axis, for node n of the middle axis and `outer` of the first.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void blend(Index outer, Index n, Index k) const {
    Scalar* const result = to + (outer * to_nodes.size() + n - to_nodes.begin) * inner + k;
    const Index first = (outer * from_nodes.size() - from_nodes.begin) * inner + k;
    Value sum = adds ? load<Value>(result) : Value{};
    for (int at = starts[n]; at < starts[n + 1]; ++at)
      sum += taps[at].weight * load<Value>(from + (first + taps[at].node * inner));
    store(result, sum);
  }

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    blend<Scalar>(row / to_nodes.size(), to_nodes.begin + row % to_nodes.size(), k);
  }
};

/// The shape for hosts. The kernel is a copy, which no store can alias.
template <class Scalar>
void blend_rows(const BlendAxis<Scalar> kernel, Range rows) {
  const Range nodes = kernel.to_nodes;
  Index outer = rows.begin / nodes.size(), n = nodes.begin + rows.begin % nodes.size();
  for (Index row = rows.begin; row < rows.end; ++row) {
    Index k = 0;
    for (; k + simd_size<Scalar> <= kernel.inner; k += simd_size<Scalar>)
      kernel.template blend<Simd<Scalar>>(outer, n, k);
    for (; k < kernel.inner; ++k) kernel.template blend<Scalar>(outer, n, k);
    if (++n < nodes.end) continue;
    n = nodes.begin;
    ++outer;
  }
}

template <class Exec>
class HalvingTransfers {
 public:
  using Scalar = Kokkos::complex<float>;

  /// Coarse planes lie on the ranks of the fine ones beneath them. It allocates on this rank alone.
  HalvingTransfers(const Exec& exec, const Slabs& fine, const Slabs& coarse,
                   const std::array<AxisHalving, 3>& axes)
      : fine_(fine), coarse_(coarse), transport_(fine.comm()) {
    std::vector<std::vector<int>> starts;
    std::vector<std::vector<Tap>> taps;
    for (const AxisHalving& axis : axes) {
      for (const AxisTaps& table : {axis.restriction(), axis.prolongation()}) {
        starts.push_back({0});
        std::vector<Tap>& all = taps.emplace_back();
        for (const std::vector<Tap>& of_node : table) {
          all.insert(all.end(), of_node.begin(), of_node.end());
          starts.back().push_back(static_cast<int>(all.size()));
        }
      }
    }
    starts_ = {exec, starts};
    taps_ = {exec, taps};
    const auto planes = [&](Index count) {
      return allocate<Scalar, Exec>("lytikos::level", count, plane_size());
    };
    fine_planes_ = planes(fine.planes().size());
    coarse_planes_ = planes(coarse.planes().size());
    if (fine.comm().size() > 1) gathered_ = planes(fine.planes().size() + 2 * reach);
  }

  /// Sets `to` to Pᵀ from. Collective.
  void restrict_to(const Exec& exec, const Scalar* from, Scalar* to) const {
    const auto [nx, ny, nz] = fine_.grid();
    blend(exec, 1, down, fine_.planes().size(), nz, from, {0, ny}, fine_planes_.data(),
          {0, coarse_.grid()[1]});
    blend_planes(exec, down, fine_, fine_planes_.data(), coarse_, coarse_planes_.data());
    blend(exec, 2, down, coarse_rows(), 1, coarse_planes_.data(), {0, nz}, to,
          {0, coarse_.grid()[2]});
  }

  /// Adds P from to `to`. Collective.
  void prolong_to(const Exec& exec, const Scalar* from, Scalar* to) const {
    const auto [nx, ny, nz] = fine_.grid();
    blend(exec, 2, up, coarse_rows(), 1, from, {0, coarse_.grid()[2]}, coarse_planes_.data(),
          {0, nz});
    blend_planes(exec, up, coarse_, coarse_planes_.data(), fine_, fine_planes_.data());
    blend(exec, 1, up, fine_.planes().size(), nz, fine_planes_.data(), {0, coarse_.grid()[1]}, to,
          {0, ny}, /*adds=*/true);
  }

 private:
  enum Way { down, up };
  /// No tap lies more planes away, on either grid.
  static constexpr Index reach = 5;

  /// Of the planes between the steps, which are coarse along y and fine along z.
  Index plane_size() const { return coarse_.grid()[1] * fine_.grid()[2]; }
  Index coarse_rows() const { return coarse_.planes().size() * coarse_.grid()[1]; }

  void blend_planes(const Exec& exec, Way way, const Slabs& owners, const Scalar* from,
                    const Slabs& takers, Scalar* to) const {
    // A rank may have fine planes and no coarse one. Its empty range still tells where it lies.
    const auto wanted = [&](int rank) {
      const Range own = owners.planes_of(rank);
      if (takers.planes_of(rank).empty()) return Range{};
      return Range{larger<Index>(own.begin - reach, 0), smaller(own.end + reach, owners.grid()[0])};
    };
    const Communicator& comm = owners.comm();
    if (comm.size() > 1) {
      move_planes(exec, transport_, owners, plane_size(), from, owners.planes().begin,
                  gathered_.data(), wanted);
      from = gathered_.data();
    }
    blend(exec, 0, way, 1, plane_size(), from, wanted(comm.rank()), to, takers.planes());
  }

  void blend(const Exec& exec, int axis, Way way, Index outer, Index inner, const Scalar* from,
             Range from_nodes, Scalar* to, Range to_nodes, bool adds = false) const {
    const std::size_t table = 2 * axis + way;
    const BlendAxis<Scalar> kernel{starts_[table], taps_[table], inner,    from,
                                   from_nodes,     to,           to_nodes, adds};
    const Index rows = outer * to_nodes.size();
    if constexpr (!is_device<Exec>) {
      if (!has_device_shape<Exec>()) {
        return for_each_share("lytikos::blend_axis", exec, {0, rows},
                              threads_for(exec, smaller(rows, rows * inner / entries_per_thread)),
                              [&](Range share, Index) {
                                if (!share.empty()) blend_rows(kernel, share);
                              });
      }
    }
    for_each_entry("lytikos::blend_axis", exec, inner, rows, kernel);
  }

  Slabs fine_, coarse_;
  mutable Transport<Exec> transport_;
  Tables<int, Exec> starts_;
  Tables<Tap, Exec> taps_;
  Array<Scalar, Exec> fine_planes_, coarse_planes_, gathered_;
};

}  // namespace lytikos
