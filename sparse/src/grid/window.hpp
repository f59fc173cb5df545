// Which planes of a grid a rank's vectors hold.
#pragma once

#include <lytikos/sparse/slabs.hpp>

namespace lytikos {

/// Whether more than one rank has planes.
inline bool is_cut(const Slabs& slabs) {
  return slabs.owner(0) != slabs.owner(slabs.grid()[0] - 1);
}

/// A rank's planes with up to `margin` more on either side; none if it has none.
inline Range planes_around(const Slabs& slabs, int rank, Index margin) {
  const Range own = slabs.planes_of(rank);
  if (own.empty()) return own;
  return {larger<Index>(own.begin - margin, 0), smaller(own.end + margin, slabs.grid()[0])};
}

/// With an `overlap`, vectors also hold so many of the neighbours' planes, and nothing is
/// exchanged: each pass uses up one of those planes.
struct Window {
  explicit Window(const Slabs& on, Index overlapping = 0)
      : slabs(on), overlap(overlapping), held(planes_around(on, on.comm().rank(), overlap)) {}

  /// Of a vector on this rank.
  Index size() const { return held.size() * slabs.plane_size(); }
  /// Whether passes need halos. It is the same on every rank.
  bool exchanges() const { return overlap == 0 && is_cut(slabs); }

  /// The planes of a vector that lie within `margin` of this rank's own.
  Range within(Index margin) const {
    const Range planes = planes_around(slabs, slabs.comm().rank(), smaller(margin, overlap));
    return {planes.begin - held.begin, planes.end - held.begin};
  }

  /// Calls work(planes) for the first and the last plane.
  template <class Work>
  void on_faces(const Work& work) const {
    if (!held.empty()) work(Range{0, 1});
    if (held.size() > 1) work(Range{held.size() - 1, held.size()});
  }

  Slabs slabs;
  Index overlap;
  Range held;
};

}  // namespace lytikos
