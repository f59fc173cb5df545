// Sums of waves of a uniform medium over a box of points. For waves g₁, g₂, … each class has a map
// and its transpose:
//
//   analyse:     aₙ = Σ gₙ(x) q(x)        synthesize:  q(x) = Σ aₙ gₙ(x)
//
// The values q lie in the execution space, in C order. Nothing here communicates.
#pragma once

#include <lytikos/dense/tile.hpp>

#include "sparse/src/waves/green.hpp"

namespace lytikos {

/// Evenly spaced points along one axis.
struct PointRow {
  Index count;
  double first, step;

  KOKKOS_FUNCTION double operator[](Index n) const { return first + n * step; }
};

struct PointBox {
  PointRow x, y, z;

  KOKKOS_FUNCTION Index size() const { return x.count * y.count * z.count; }
};

/// The waves exp(−ik d·x) for vectors d. Those with one y component share the sum along y.
template <class Exec>
class PlaneWaves {
 public:
  PlaneWaves(const Exec& exec, const PointBox& box, HostComplex k,
             const std::vector<Point>& directions);

  std::vector<HostComplex> analyse(const Exec& exec, FastComplex* q) const;
  void synthesize(const Exec& exec, const HostComplex* amplitudes, FastComplex* q) const;

 private:
  using Matrix = Tile<FastComplex>;
  /// What the sum along y leaves for one group, with a column for each x.
  Matrix sheet_of(std::size_t group) const;
  Matrix columns_of(const Array<FastComplex, Exec>& table, Index rows, Range waves) const;

  PointBox box_;
  FastComplex k_;
  /// The waves in the order of their y components, and the ranges of those that share one.
  std::vector<Index> order_;
  std::vector<Range> groups_;
  Array<double, Exec> along_x_;
  /// The factors for y have a column for each group, and those for z one for each wave.
  Array<FastComplex, Exec> of_y_, of_z_;
  /// The values after the sum along y, after that along z too, and after all three.
  Array<FastComplex, Exec> sheets_, lines_, amplitudes_;
};

/// The fields of unit sources at some points. It keeps a table of them if that is small.
template <class Exec>
class SphericalWaves {
 public:
  SphericalWaves(const Exec& exec, const PointBox& box, const GreenFunction& green,
                 const std::vector<Point>& centres);

  /// `some` are places among the centres.
  std::vector<HostComplex> analyse(const Exec& exec, const FastComplex* q,
                                   const std::vector<Index>& some) const;
  /// Adds to `q`.
  void synthesize(const Exec& exec, const std::vector<FastComplex>& amplitudes,
                  const std::vector<Index>& some, FastComplex* q) const;

 private:
  PointBox box_;
  GreenFunction green_;
  Array<double, Exec> centres_;
  Array<FastComplex, Exec> table_;
};

}  // namespace lytikos
