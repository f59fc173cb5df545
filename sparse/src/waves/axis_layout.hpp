// Where the unknowns, the material and the walls lie along one axis.
//
// A place is a position in steps from unknown 0. A site is what has one material. With seven points
// that is an unknown. With cells, site n is the cell between the unknowns n − 1 and n.
#pragma once

#include <algorithm>
#include <cmath>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// A rank reads the material and the solution of so many planes beyond its own. A point that
/// touches its last plane may lie four cells further, and its weights depend on three more.
constexpr Index reach_of_rank = 7;

/// It counts in half steps from the model's first node, where every position is a whole number.
class AxisLayout {
 public:
  AxisLayout(const Medium& medium, int axis) {
    if (!medium.has_axis(axis)) return;
    staggered_ = medium.has_cells();
    subdivision_ = medium.subdivision;
    nodes_ = medium.nodes[axis];
    step_ = medium.step(axis);
    origin_ = medium.origin[axis];
    Index to_wall[2];
    for (int end = 0; end < 2; ++end) {
      const Index layer = medium.margin(axis, end);
      to_wall[end] = layer > 0 ? to_face() + 2 * (layer + 1) : 2 * subdivision_ * (layer + 1);
      gap_[end] = 2 - (to_wall[end] + to_face()) % 2;
    }
    first_ = gap_[0] - to_wall[0];
    unknowns_ = (last_node() + to_wall[1] - gap_[1] - first_) / 2 + 1;
  }

  Index unknowns() const { return unknowns_; }
  Index sites() const { return unknowns_ + staggered_; }
  bool has_cells() const { return staggered_; }

  double place_of(double coordinate) const { return (coordinate - origin_) / step_ - first_ / 2.0; }
  double coordinate_of(double place) const { return origin_ + (place + first_ / 2.0) * step_; }
  double place_of_site(Index site) const { return site - staggered_ / 2.0; }
  /// The place of the first (`end` = 0) or the last wall. It may cut a cell in half.
  double wall(int end) const { return end == 0 ? -gap_[0] / 2.0 : unknowns_ - 1 + gap_[1] / 2.0; }
  bool halves_cell(int end) const { return gap_[end] == 1; }
  /// The unknowns that lie in the model. Those on its two faces are among them.
  Range model() const {
    return {larger<Index>(0, (-to_face() - first_) / 2),
            smaller(unknowns_, (last_node() + to_face() - first_) / 2 + 1)};
  }
  /// The coordinate of the model's first or last face, where a layer begins.
  double face(int end) const {
    return origin_ + step_ * (end == 0 ? -to_face() : last_node() + to_face()) / 2;
  }

  /// The parts that the subdivision makes of the model's blocks.
  Index parts() const { return nodes_ * subdivision_; }
  /// The part whose material a site has. The layer continues the model's faces.
  Index part_of(Index site) const {
    return std::clamp<Index>((first_ + 2 * site - staggered_ + subdivision_) / 2, 0, parts() - 1);
  }
  Index node_of(Index site) const { return part_of(site) / subdivision_; }

  /// An unknown or a site within the walls, and the sign that the field has there.
  struct Image {
    Index index;
    int sign;
  };
  /// The field continues oddly beyond a wall, and is zero on it.
  Image image_of_unknown(Index n) const {
    const Image image = mirrored(2 * n + gap_[0]);
    return {std::clamp<Index>((image.index - gap_[0]) / 2, 0, unknowns_ - 1), image.sign};
  }
  /// The material continues evenly.
  Index image_of_cell(Index n) const {
    return (mirrored(2 * n - 1 + gap_[0]).index - gap_[0] + 1) / 2;
  }

  /// Returns the planes of a grid `onto` that lie in the cells after these `planes` of unknowns.
  /// Ranges that divide the unknowns so divide that grid.
  Range nodes_among(Range planes, const Medium& onto) const {
    const auto cut = [&](Index plane) -> Index {
      if (plane == 0 || plane == unknowns_) return plane == 0 ? 0 : onto.nodes[0];
      const double node = (coordinate_of(plane - 0.25) - onto.origin[0]) / onto.spacing[0];
      return std::llround(std::clamp<double>(std::ceil(node), 0, onto.nodes[0]));
    };
    return {cut(planes.begin), cut(planes.end)};
  }

 private:
  Index to_face() const { return staggered_ * subdivision_; }
  Index last_node() const { return 2 * subdivision_ * (nodes_ - 1); }
  /// For a position from the first wall.
  Image mirrored(Index position) const {
    const Index length = 2 * (unknowns_ - 1) + gap_[0] + gap_[1];
    const Index at = (position % (2 * length) + 2 * length) % (2 * length);
    return {smaller(at, 2 * length - at), at % length == 0 ? 0 : at < length ? 1 : -1};
  }

  Index staggered_ = 0, subdivision_ = 1, nodes_ = 1, unknowns_ = 1;
  /// The position of unknown 0, and the way from each wall to the unknown beside it.
  Index first_ = 0, gap_[2] = {2, 2};
  double step_ = 1, origin_ = 0;
};

}  // namespace lytikos
