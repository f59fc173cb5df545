// From the unknowns to the nodes of another grid, on the host, a plane at a time. It interpolates
// along x, then y, then z, and each line follows the mean material of the cells around it.
#pragma once

#include "sparse/src/waves/host_field.hpp"
#include "sparse/src/waves/incident.hpp"
#include "sparse/src/waves/plane_ring.hpp"

namespace lytikos {

/// The taps of each node of the other grid, along each axis.
using GridTaps = std::array<std::vector<Taps>, 3>;

/// Only the nodes, the spacing and the origin of `onto` count.
GridTaps taps_of_grid(const Discretization& scheme, const Medium& onto);

/// One is for one thread. It is quickest if the planes come in order.
class Resampler {
 public:
  /// A line counts as uniform if its cells differ from their neighbours by less than the share
  /// `tolerance`. `incident` may be null, or else is the wave from which the model scatters the
  /// field.
  Resampler(const Medium& medium, const Discretization& scheme, const GridTaps& taps,
            double tolerance, const HostField& field, const IncidentOnGrid* incident);
  Resampler(const Resampler&) = delete;
  Resampler& operator=(const Resampler&) = delete;

  /// Sets `values` to the field on plane i of the other grid.
  void interpolate(Index i, FastComplex* values);
  /// The same, but with each node's Footprint, so that a receiver there gets the same value. That
  /// takes longer wherever the material varies.
  void sample(Index i, FastComplex* values);
  /// Adds the transpose of `interpolate`, for `values` on plane i, to the planes of unknowns that
  /// plane_of(n) gives.
  void add_transpose(Index i, const FastComplex* values,
                     const std::function<FastComplex*(Index)>& plane_of);

 private:
  using Planes = std::array<const FastComplex*, most_taps>;

  Planes planes_around(const Taps& x);
  /// Runs the three passes on the field, and leaves the incident wave in.
  void run_passes(Index i, FastComplex* values);
  void subtract_incident(Index i, FastComplex* values);
  void count_jumps(Index i, int* counts);
  /// Each pass goes from the unknowns to the other grid along its axis, or back if `Transposed`.
  template <bool Transposed, class Unknown>
  void along_x(const Taps& taps, Unknown* const* planes);
  template <bool Transposed>
  void along_y(const Taps& x, Index j);
  template <bool Transposed, class Value>
  void along_z(const Taps& x, Index j, Value* row);

  const GridTaps& taps_;
  const IncidentOnGrid* incident_;
  /// Interpolates the incident wave with plain weights.
  std::unique_ptr<Resampler> plain_;
  double tolerance_;
  /// Whether the medium has cells, and whether the passes follow them now.
  bool has_cells_, follows_cells_ = has_cells_;
  Index ny_, nz_, rows_of_cells_;
  CellMaterial material_;
  /// The cells, and their sums around each line of unknowns along x.
  PlaneRing<Cell> cells_, around_lines_;
  /// Each row starts with the number of its cells that differ from those of the row before, and
  /// counts up at each jump along z.
  PlaneRing<int> jumps_;
  PlaneRing<FastComplex> field_;
  /// A plane after the pass along x, and a row after the pass along y.
  std::vector<FastComplex> plane_, row_;
};

}  // namespace lytikos
