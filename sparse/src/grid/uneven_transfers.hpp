// Between two levels with uneven axes, by tables. Whole rows are blended along x and y at the fine
// level's length, and the step along z is taken on the fewer rows of the coarse level.
#pragma once

#include "sparse/src/grid/agglomeration.hpp"
#include "sparse/src/grid/axis_coarsening.hpp"
#include "sparse/src/grid/compact_stencil.hpp"

namespace lytikos {

/// One term of an AxisBlends.
template <class Scalar>
struct WeightedNode {
  Scalar weight;
  Index node;
};

template <class Scalar>
using WeightedNodes = const WeightedNode<Scalar>*;

/// Restriction (Count = 3) sets `to`. Prolongation (Count = 2) adds to it, times `factor` if there
/// is one.
template <class Scalar, int Count>
struct AcrossRows {
  WeightedNodes<Scalar> x, y;
  Field<Scalar> from;
  Box from_box, to_box;
  Index from_first, to_first;
  Scalar* to;
  const Scalar* factor;

  /// Of the nth of a row's Count² sources. One whose weight is zero must not be read.
  KOKKOS_FORCEINLINE_FUNCTION Scalar weight(Index row, int n) const {
    return x[along_x(row, n)].weight * y[along_y(row, n)].weight;
  }
  KOKKOS_FORCEINLINE_FUNCTION const Scalar* source(Index row, int n) const {
    return from.plane(x[along_x(row, n)].node - from_first, from_box.planes,
                      from_box.plane_size()) +
           y[along_y(row, n)].node * from_box.nz;
  }
  KOKKOS_FORCEINLINE_FUNCTION Index along_x(Index row, int n) const {
    return (to_first + row / to_box.ny) * Count + n / Count;
  }
  KOKKOS_FORCEINLINE_FUNCTION Index along_y(Index row, int n) const {
    return row % to_box.ny * Count + n % Count;
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void put(const Entry<Value>& at, Value sum) const {
    if constexpr (Count == 2) sum = at(to) + (factor ? at(factor) * sum : sum);
    at.set(to, sum);
  }

  KOKKOS_FUNCTION void operator()(Index index) const {
    Scalar sum = 0;
    const Index row = index / to_box.nz;
    for (int n = 0; n < Count * Count; ++n) {
      const Scalar share = weight(row, n);
      if (share != Scalar()) sum += share * source(row, n)[index % to_box.nz];
    }
    put(Entry<Scalar>{index}, sum);
  }
};

/// The shape for hosts. The kernel is a copy, which no store can alias.
template <class Scalar, int Count>
void blend_row(const AcrossRows<Scalar, Count> kernel, Index row) {
  const Scalar* rows[Count * Count];
  Scalar weights[Count * Count];
  int count = 0;
  for (int n = 0; n < Count * Count; ++n) {
    weights[count] = kernel.weight(row, n);
    if (weights[count] != Scalar()) rows[count++] = kernel.source(row, n);
  }
  const Index nz = kernel.to_box.nz;
  Index k = 0;
  const auto blend = [&](auto zero) {
    using Value = decltype(zero);
    for (constexpr Index width = entries_in<Value, Scalar>; k + width <= nz; k += width) {
      Value real = zero, imaginary = zero;
      for (int n = 0; n < count; ++n) {
        const Value v = load<Value>(rows[n] + k);
        real += weights[n].real() * v;
        imaginary += weights[n].imag() * v;
      }
      kernel.put(Entry<Value>{row * nz + k}, real + swapped(conjugate(imaginary)));
    }
  };
  blend(Simd<Scalar>{});
  blend(Scalar{});
}

template <class Scalar, int Count>
struct AlongRows {
  WeightedNodes<Scalar> z;
  const Scalar* from;
  Index from_length;
  Scalar* to;
  Index to_length;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    Scalar sum = 0;
    for (Index n = k * Count; n < (k + 1) * Count; ++n)
      sum += z[n].weight * from[row * from_length + z[n].node];
    to[row * to_length + k] = sum;
  }
};

template <class Scalar, class Exec>
class UnevenTransfers {
  using Level = CompactStencil<Scalar, Exec>;
  using AxisTables = std::array<WeightedNodes<Scalar>, 3>;

 public:
  /// `between` has the coarse rows at their fine length, on the ranks of the fine level. The coarse
  /// level is there too, unless it has an `agglomeration`. It allocates on this rank alone.
  UnevenTransfers(const Exec& exec, const Level& fine, const Slabs& between,
                  const std::array<AxisCoarsening, 3>& axes,
                  std::optional<Agglomeration<Scalar, Exec>> agglomeration)
      : fine_(fine),
        agglomeration_(std::move(agglomeration)),
        between_(exec, Window(between), fine.transport),
        fine_box_(fine.box()),
        between_box_(between_.box()),
        coarse_length_(axes[2].coarse().size()),
        transit_(allocate<Scalar, Exec>("lytikos::level", between_.size())) {
    std::vector<std::vector<WeightedNode<Scalar>>> blends;
    for (const AxisCoarsening& axis : axes) {
      for (const AxisBlends& each : {axis.prolongation(), axis.restriction(), axis.average()})
        blends.push_back(terms_of(each));
    }
    tables_ = {exec, blends};
    for (std::size_t a = 0; a < 3; ++a) {
      prolongation_[a] = tables_[3 * a];
      restriction_[a] = tables_[3 * a + 1];
      average_[a] = tables_[3 * a + 2];
    }
    const Range own = fine.held;
    drops_beyond_ = {axes[0].drops(own.begin - 1), axes[0].drops(own.end)};
    drops_face_ = {axes[0].drops(own.begin), axes[0].drops(own.end - 1)};
  }

  void restrict_to(const Exec& exec, const Scalar* from, Scalar* to) const {
    reduce(exec, restriction_, from, to);
  }
  void average_to(const Exec& exec, const Scalar* from, Scalar* to) const {
    reduce(exec, average_, from, to);
  }

  /// to += factor · P from. A null factor is 1.
  void prolong_to(const Exec& exec, const Scalar* from, const Scalar* factor, Scalar* to) const {
    if (agglomeration_) {
      agglomeration_->scatter(exec, from);
      from = agglomeration_->spread();
    }
    along_rows<2>(exec, {prolongation_[2], from, coarse_length_, transit_.data(), fine_box_.nz});
    if (fine_.exchanges())
      between_.exchange(exec, fine_.slabs, transit_.data(), 0, drops_beyond_, drops_face_).wait();
    across_rows<2>(
        exec, {prolongation_[0], prolongation_[1], between_.field(transit_.data()), between_box_,
               fine_box_, between_.held.begin, fine_.held.begin, to, factor});
  }

 private:
  static std::vector<WeightedNode<Scalar>> terms_of(const AxisBlends& blends) {
    std::vector<WeightedNode<Scalar>> terms(blends.nodes.size());
    for (std::size_t n = 0; n < terms.size(); ++n)
      terms[n] = {from_host<Scalar>(blends.weights[n]), blends.nodes[n]};
    return terms;
  }

  void reduce(const Exec& exec, const AxisTables& tables, const Scalar* from, Scalar* to) const {
    if (fine_.exchanges())
      fine_.exchange(exec, fine_.slabs, from, 1, drops_face_, drops_beyond_).wait();
    across_rows<3>(exec, {tables[0], tables[1], fine_.field(from, 1), fine_box_, between_box_,
                          fine_.held.begin, between_.held.begin, transit_.data(), nullptr});
    along_rows<3>(exec, {tables[2], transit_.data(), fine_box_.nz,
                         agglomeration_ ? agglomeration_->spread() : to, coarse_length_});
    if (agglomeration_) agglomeration_->gather(exec, to);
  }

  template <int Count>
  void along_rows(const Exec& exec, const AlongRows<Scalar, Count>& kernel) const {
    for_each_entry("lytikos::along_rows", exec, kernel.to_length,
                   between_box_.planes * between_box_.ny, kernel);
  }

  template <int Count>
  static void across_rows(const Exec& exec, const AcrossRows<Scalar, Count>& kernel) {
    const Index rows = kernel.to_box.planes * kernel.to_box.ny, size = rows * kernel.to_box.nz;
    if constexpr (!is_device<Exec>) {
      if (!has_device_shape<Exec>()) {
        return for_each_share("lytikos::across_rows", exec, {0, rows},
                              threads_for(exec, size, entries_per_thread), [&](Range share, Index) {
                                for (Index row = share.begin; row < share.end; ++row)
                                  blend_row(kernel, row);
                              });
      }
    }
    for_each_index("lytikos::across_rows", exec, size, kernel);
  }

  const Level& fine_;
  std::optional<Agglomeration<Scalar, Exec>> agglomeration_;
  Halos<Scalar, Exec> between_;
  Box fine_box_, between_box_;
  Index coarse_length_;
  Array<Scalar, Exec> transit_;
  /// Whether the plane next to this rank's is dropped, and whether its own is, below and above.
  std::array<bool, 2> drops_beyond_, drops_face_;
  Tables<WeightedNode<Scalar>, Exec> tables_;
  AxisTables prolongation_, restriction_, average_;
};

}  // namespace lytikos
