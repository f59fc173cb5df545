// Between points and the nodes of a grid, one axis at a time.
#pragma once

#include <vector>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// A point touches at most so many nodes along an axis, and they follow each other.
constexpr int most_taps = 8;

struct Tap {
  /// Of the grid of unknowns.
  Index node;
  double weight;
};

/// The weights that give the field at a coordinate, in the order of their nodes. The field
/// continues oddly beyond a wall. A coordinate on a node has that one tap.
std::vector<Tap> taps_at(const Medium& medium, int axis, double coordinate);

/// sin(πx) / πx.
double sinc(double x);

}  // namespace lytikos
