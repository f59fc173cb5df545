// The nodes along one axis, which may be unevenly spaced and may leave the real line.
#pragma once

#include <array>
#include <complex>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// Row i is lower[i], centre[i] and upper[i]. What would reach beyond a wall is zero.
struct Tridiagonal {
  std::vector<std::complex<double>> lower, centre, upper;
};

struct Axis {
  using Complex = std::complex<double>;

  /// From wall to wall. It is empty for the axis that a 2D grid lacks, whose matrices are zero.
  std::vector<Complex> coordinates;
  /// The spacing within the model.
  double step = 1;
  /// Whether the first and the last wall cut a cell in half. The field's mirror image fills the
  /// other half.
  std::array<bool, 2> halves_cell = {};
  /// The nodes that may have another material on one side than on the other.
  Range varying = {0, INT64_MAX / 2};

  bool exists() const { return !coordinates.empty(); }
  Index size() const { return exists() ? static_cast<Index>(coordinates.size()) - 2 : 1; }
  /// For i from −1 to size().
  Complex at(Index i) const { return coordinates[i + 1]; }
  /// The length that belongs to a node. With the geometric mean of the steps beside it, steps that
  /// grow by a constant factor reflect no long wave.
  Complex cell(Index i) const;

  /// T = −d²/dx² for a field that is zero at the walls. It acts on the field times √cell, which
  /// makes it symmetric.
  Tridiagonal second_difference() const;
  /// The part of that matrix's main diagonal that comes from the step before each node.
  std::vector<Complex> centre_from_before() const;
  /// The second difference for the field itself, which has no slope at the walls.
  Tridiagonal neumann_difference() const;
  /// The first run of rows in which both matrices are (−1, 2, −1) / step².
  Range plain_rows() const;
};

}  // namespace lytikos
