// The order in which a rank eliminates the fronts of its own subtree, and where each lies.
#pragma once

#include <cmath>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// The pivots whose terms reach a front's update in one product. A device has the wider panels.
KOKKOS_INLINE_FUNCTION Index depth_of_update(Index panel) { return (panel > 128 ? 8 : 4) * panel; }

/// The entries of an update that a rank sends at once. A host's stay in its cache.
constexpr Index entries_in_flight(bool device) { return Index{1} << (device ? 24 : 18); }

/// A host takes a triangle of so many rows in strips of this width. A strip wastes half a square,
/// and packs its left factor anew. The width balances the two.
inline Index strip_of_triangle(Index rows) {
  return larger<Index>(static_cast<Index>(std::sqrt(40.0 * rows)) / 24, 2) * 24;
}

/// The share of their entries that compressed fronts are expected to keep. It is less for large
/// fronts, long waves and a loose tolerance.
constexpr double expected_compression = 0.5;

/// How fronts are grouped and blocked.
struct FrontBlocking {
  /// `threads` count on a host.
  FrontBlocking(bool device_shape, Index threads, bool compression = false)
      : small_rows(device_shape ? 384 : 128),
        batch_pivots(device_shape ? Index{1} << 18 : 1024 * threads),
        solving_batch_pivots(device_shape ? Index{1} << 21 : batch_pivots),
        panel(device_shape ? 256 : 128),
        has_strips(!device_shape),
        has_compression(compression) {}

  /// Whether a front of s pivots with a boundary of b is kept in block low-rank form.
  bool compresses(double s, double b) const { return has_compression && s >= 64 && s + b > 512; }

  /// The multiplications that eliminate a front of s pivots with a boundary of b.
  double products(double s, double b) const {
    const double width = smaller<double>(s, panel);
    return s * (s * s / 6 + (s + b) * b / 2 + (s / 2 + b) * width / 2 + width * width);
  }

  /// The width of the strips in which an update is stored. A device would need launches for each.
  Index strip(Index boundary) const {
    return has_strips && boundary > small_rows ? strip_of_triangle(boundary)
                                               : larger<Index>(boundary, 1);
  }

  /// A front with no more rows falls to one thread of a host, or to one team of a device.
  Index small_rows;
  /// A subtree with no more pivots is taken level by level, so that its small fronts go in batches.
  /// A larger one is taken child by child, which needs less memory and stays in cache.
  Index batch_pivots;
  /// The same for a solve, whose stack is far smaller.
  Index solving_batch_pivots;
  /// The pivots that are eliminated together.
  Index panel;
  bool has_strips, has_compression;
};

/// Room in the two stacks: the entries of updates while factoring, and the rows of vectors while
/// solving.
template <class Count>
struct StackRoom {
  Count updates = 0, vectors = 0;

  StackRoom operator+(const StackRoom& other) const {
    return {updates + other.updates, vectors + other.vectors};
  }
  void cover(const StackRoom& other) {
    *this = {larger(updates, other.updates), larger(vectors, other.vectors)};
  }

  /// What a front holds until its parent has taken it.
  static StackRoom held(Count pivots, Count boundary, Count strip) {
    return {boundary * (boundary + strip) / 2, pivots + boundary};
  }
  /// What it needs besides during its own step. A compressed front has its dense columns at the
  /// end.
  static StackRoom scratch(Count pivots, Count boundary, Count panel, bool is_compressed = false) {
    const Count depth = smaller<Count>(pivots, depth_of_update(static_cast<Index>(panel)));
    return {larger((pivots + boundary) * smaller(pivots, panel), boundary * depth) +
                (is_compressed ? (pivots + boundary) * pivots : 0),
            pivots};
  }
};

/// What a front that several ranks share costs each of them, for one side.
struct SharedFrontLoad {
  /// `of_child` is the update that the rank holds meanwhile.
  SharedFrontLoad(double s, double b, double ranks, double of_child);

  double products, factor_entries, update, peak_updates, vectors;
};

struct Front {
  int pivots, boundary;
  /// The number of a front is −1 where there is none.
  int parent;
  /// Where it starts in the lists of pivots and of rows. A FrontSchedule fills in the rest.
  int first_pivot;
  Index first_row;
  int first_child = -1, next_sibling = -1;
  /// The width of its update's strips.
  int strip = 1;
  bool is_compressed = false;
  /// Where it starts in the factor, and in the stacks. The columns of a compressed front lie in the
  /// stack of updates, while it is eliminated.
  Index factor = 0;
  StackRoom<Index> held = {}, scratch = {};

  KOKKOS_FUNCTION int rows() const { return pivots + boundary; }
};

struct FrontSchedule {
  /// Each of the `given` fronts comes after its parent.
  FrontSchedule(std::vector<Front> given, const FrontBlocking& blocking);

  /// Fronts that do not depend on each other, as ranges of `order`.
  struct Step {
    Range small, large, compressed;
    double products_so_far;
  };

  Index pivots() const {
    return fronts.empty() ? 0 : fronts.back().first_pivot + fronts.back().pivots;
  }

  std::vector<Front> fronts;
  std::vector<int> order;
  std::vector<Step> factoring, solving;
  /// Without the compressed fronts, and what those would have.
  Index factor_entries = 0, compressed_entries = 0;
  StackRoom<Index> stack_size;
};

}  // namespace lytikos
