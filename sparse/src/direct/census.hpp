// What the fronts of a box take, counted without listing them: boxes of one shape take the same.
#pragma once

#include <map>

#include "sparse/src/direct/dissection.hpp"

namespace lytikos {

/// How fronts are grouped and blocked.
struct FrontBlocking {
  /// `threads` count on a host.
  FrontBlocking(bool device_shape, Index threads)
      : small_rows(device_shape ? 384 : 128),
        batch_nodes(device_shape ? Index{1} << 17 : 1024 * threads),
        panel(device_shape ? 256 : 128) {}

  /// The complex multiplications that eliminate a front of s pivots with a boundary of b.
  double products(double s, double b) const {
    const double width = smaller<double>(s, panel);
    return s * (s * s / 6 + (s + b) * b / 2 + (s / 2 + b) * width / 2 + width * width);
  }

  /// A front with no more rows falls to one thread of a host, or to one team of a device.
  Index small_rows;
  /// A box with no more nodes is taken level by level, so that its small fronts go in batches. A
  /// larger one is taken half by half, which needs less memory and stays in cache.
  Index batch_nodes;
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

class Census {
 public:
  struct Tally {
    double fronts = 0, rows = 0, factor_entries = 0, products = 0;
    StackRoom<double> peak;
    /// By depth, for a box that is taken level by level, and else for its own front alone.
    std::vector<StackRoom<double>> held = {{}}, scratch = {{}};
  };

  Census(const Extents& grid, const FrontBlocking& blocking) : grid_(grid), blocking_(blocking) {}

  /// For a box on one rank.
  const Tally& of(const Cuboid& box);

 private:
  Extents grid_;
  FrontBlocking blocking_;
  std::map<std::array<Index, 6>, Tally> by_shape_;
};

}  // namespace lytikos
