// Between vectors on slabs and the direct solver's slots. A rank has a slot for each node that its
// branch keeps, in the order of the grid, and the entries of all vectors lie side by side there.
#pragma once

#include <algorithm>

#include <lytikos/comm/transport.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/tile.hpp>

#include "sparse/src/grid/dissection.hpp"

namespace lytikos {

/// The most vectors that are solved for at once.
constexpr Index widest_block = 64;

/// A factor for each vector. A vector whose factor is zero counts as zero, whatever it holds.
struct ColumnScales {
  double of[widest_block];
};

enum class SlotMove { to_slots, to_slabs, adding_to_slabs };

/// It takes a few nodes at a time, so that both sides are read and written in whole cache lines.
template <class Outer, class Inner, SlotMove Move>
struct Interleave {
  static constexpr Index run = 8;
  Tile<Outer> vectors;
  const int* nodes;
  Tile<Inner> slots;
  ColumnScales scales;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index entry, Index group) const {
    const Index column = entry / run, slot = group * run + entry % run;
    if (slot >= slots.columns) return;
    const double scale = scales.of[column];
    Outer& outer = vectors(nodes[slot], column);
    Inner& inner = slots(column, slot);
    if constexpr (Move == SlotMove::to_slots) {
      inner = scale == 0 ? Inner() : make_scalar<Inner>(scale * outer.real(), scale * outer.imag());
    } else {
      const auto value = make_scalar<Outer>(scale * inner.real(), scale * inner.imag());
      outer = Move == SlotMove::to_slabs ? value : outer + value;
    }
  }
};

template <class Inner, class Exec>
class SlotLayout {
 public:
  /// It does not communicate.
  SlotLayout(const Exec& exec, const Slabs& slabs)
      : slabs_(slabs),
        transport_(slabs.comm()),
        kept_(Branch(slabs.grid(), slabs.comm().rank(), slabs.comm().size()).kept) {
    std::vector<int> nodes;
    for (int rank = 0; rank < slabs.comm().size(); ++rank) {
      const auto begin = static_cast<Index>(nodes.size());
      for (Cuboid box : Branch(slabs.grid(), rank, slabs.comm().size()).kept) {
        const Range planes = slabs.planes();
        box.sides[0] = {larger(box.sides[0].begin, planes.begin),
                        smaller(box.sides[0].end, planes.end)};
        const auto merged = static_cast<Index>(nodes.size());
        box.for_each_node([&](const GridNode& node) {
          nodes.push_back(static_cast<int>(
              ((node.i - planes.begin) * slabs.grid()[1] + node.j) * slabs.grid()[2] + node.k));
        });
        std::inplace_merge(nodes.begin() + begin, nodes.begin() + merged, nodes.end());
      }
      sent_.push_back({begin, static_cast<Index>(nodes.size())});
      const Range planes = slabs.planes_of(rank);
      received_.push_back({slot_of({static_cast<int>(planes.begin), 0, 0}),
                           slot_of({static_cast<int>(planes.end), 0, 0})});
    }
    nodes_ = copy_to("lytikos::slots", exec, nodes.data(), nodes.size());
  }

  /// How many of the kept nodes come before this one.
  Index slot_of(const GridNode& node) const {
    Index before = 0;
    for (const Cuboid& box : kept_) {
      const int at[] = {node.i, node.j, node.k};
      Index within = 0;
      bool inside = true;
      for (int axis = 0; axis < 3; ++axis) {
        const Range side = box.sides[axis];
        within = within * side.size() +
                 (inside ? std::clamp<Index>(at[axis] - side.begin, 0, side.size()) : 0);
        inside = inside && side.contains(at[axis]);
      }
      before += within;
    }
    return before;
  }

  void reserve(Index columns) {
    slots_ = travelling_ = {};
    slots_ = allocate<Inner, Exec>("lytikos::slots", received_.back().end, columns);
    travelling_ = allocate<Inner, Exec>(
        "lytikos::slots", slabs_.local_size() - sent_[slabs_.comm().rank()].size(), columns);
  }

  Tile<Inner> slots(Index columns) const {
    return Tile<Inner>::contiguous(slots_.data(), columns, received_.back().end);
  }

  /// Multiplies by `scales` on the way. Collective.
  template <SlotMove Move, class Outer>
  void move(const Exec& exec, Tile<Outer> vectors, const ColumnScales& scales) {
    const Communicator& comm = slabs_.comm();
    const Index m = vectors.columns;
    std::vector<Tile<Inner>> here(comm.size());
    std::vector<Buffer> on_slabs(comm.size()), in_slots(comm.size());
    Inner* next = travelling_.data();
    for (int rank = 0; rank < comm.size(); ++rank) {
      here[rank] = slots(m).columns_in(received_[rank]);
      if (rank == comm.rank()) continue;
      in_slots[rank] = {here[rank].data, here[rank].size()};
      here[rank] = Tile<Inner>::contiguous(next, m, sent_[rank].size());
      on_slabs[rank] = {next, here[rank].size()};
      next += here[rank].size();
    }
    if (Move != SlotMove::to_slots) transport_.exchange(exec, comm, in_slots, on_slabs).wait();
    using Kernel = Interleave<Outer, Inner, Move>;
    for (int rank = 0; rank < comm.size(); ++rank) {
      for_each_entry("lytikos::interleave", exec, m * Kernel::run,
                     divide_up(sent_[rank].size(), Kernel::run),
                     Kernel{vectors, nodes_.data() + sent_[rank].begin, here[rank], scales});
    }
    if (Move == SlotMove::to_slots) transport_.exchange(exec, comm, on_slabs, in_slots).wait();
  }

 private:
  Slabs slabs_;
  Transport<Exec> transport_;
  std::vector<Cuboid> kept_;
  /// The slab's nodes by the rank that keeps them, and the slots by the rank whose slab has them.
  Array<int, Exec> nodes_;
  std::vector<Range> sent_, received_;
  Array<Inner, Exec> slots_, travelling_;
};

}  // namespace lytikos
