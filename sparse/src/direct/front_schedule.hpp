// The order in which a rank eliminates the fronts of its own subtree, and where each lies.
#pragma once

#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// How fronts are grouped and blocked.
struct FrontBlocking {
  /// `threads` count on a host.
  FrontBlocking(bool device_shape, Index threads)
      : small_rows(device_shape ? 384 : 128),
        batch_pivots(device_shape ? Index{1} << 17 : 1024 * threads),
        panel(device_shape ? 256 : 128) {}

  /// The complex multiplications that eliminate a front of s pivots with a boundary of b.
  double products(double s, double b) const {
    const double width = smaller<double>(s, panel);
    return s * (s * s / 6 + (s + b) * b / 2 + (s / 2 + b) * width / 2 + width * width);
  }

  /// A front with no more rows falls to one thread of a host, or to one team of a device.
  Index small_rows;
  /// A subtree with no more pivots is taken level by level, so that its small fronts go in batches.
  /// A larger one is taken child by child, which needs less memory and stays in cache.
  Index batch_pivots;
  /// The pivots that are eliminated together.
  Index panel;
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
  static StackRoom held(Count pivots, Count boundary) {
    return {boundary * boundary, pivots + boundary};
  }
  /// What it needs besides during its own step.
  static StackRoom scratch(Count pivots, Count boundary, Count panel) {
    const Count width = smaller(pivots, panel);
    return {larger(pivots + boundary, 2 * width) * width, width};
  }
};

struct Front {
  int pivots, boundary;
  /// The number of a front is −1 where there is none.
  int parent;
  /// Where it starts in the lists of rows. A FrontSchedule fills in the rest.
  Index first_row;
  int first_child = -1, next_sibling = -1;
  /// Where it starts in the factor, and in the stacks.
  Index factor = 0;
  StackRoom<Index> held = {}, scratch = {};

  KOKKOS_FUNCTION int rows() const { return pivots + boundary; }
};

struct FrontSchedule {
  /// Each of the `given` fronts comes after its parent.
  FrontSchedule(std::vector<Front> given, const FrontBlocking& blocking);

  /// Fronts that do not depend on each other, as ranges of `order`.
  struct Step {
    Range small, large;
    double products_so_far;
  };

  std::vector<Front> fronts;
  std::vector<int> order;
  std::vector<Step> steps;
  Index factor_entries = 0;
  StackRoom<Index> stack_size;
};

}  // namespace lytikos
