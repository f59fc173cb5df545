// The field that a shot would have in the uniform background. The unknowns of such a shot are what
// the model scatters from it.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/waves/footprint.hpp"
#include "sparse/src/waves/green.hpp"

namespace lytikos {

inline std::vector<Point> positions_of(const std::vector<PointSource>& sources) {
  std::vector<Point> points(sources.size());
  for (std::size_t s = 0; s < sources.size(); ++s) points[s] = sources[s].position;
  return points;
}

/// It is either a plane wave, or the field of point sources, which may lie anywhere.
struct Incident {
  HostComplex background;
  std::optional<PlaneWave> wave = {};
  std::vector<PointSource> sources = {};

  /// Returns null for an empty `wave`.
  static std::shared_ptr<const Incident> of(const std::optional<PlaneWave>& wave);

  std::vector<HostComplex> at(const Discretization& scheme, const std::vector<Point>& points) const;
};

enum class WaveExtent {
  model,  ///< the field is zero in the layer
  taps    ///< it goes on as far as a point of the model may touch
};

/// An incident field at the unknowns of a grid. Several threads may use it at once.
class IncidentOnGrid {
 public:
  IncidentOnGrid(const Incident& incident, const Discretization& scheme, WaveExtent extent);
  /// On the nodes of another grid, in place of the unknowns.
  IncidentOnGrid(const Incident& incident, const Discretization& scheme, const Medium& onto);
  /// Returns the field as interpolation needs it, or null for a null `incident`.
  static std::unique_ptr<const IncidentOnGrid> at_taps(const Incident* incident,
                                                       const Discretization& scheme);

  FastComplex operator()(Index i, Index j, Index k) const {
    const FastComplex product = factors_[0][i] * factors_[1][j] * factors_[2][k];
    return is_plane_ || product == FastComplex() ? product : of_sources(i, j, k);
  }
  /// Adds plane i of the field to `plane`.
  void add_plane(Index i, FastComplex* plane) const;
  /// Returns the weighted sum of the field over a footprint.
  FastComplex sum(const Footprint& footprint) const;

 private:
  IncidentOnGrid(const Incident& incident, const Discretization& scheme);
  void add_node(const Incident& incident, const Discretization& scheme, int axis,
                double coordinate);
  FastComplex of_sources(Index i, Index j, Index k) const;

  bool is_plane_;
  /// A plane wave is the product of these. For point sources they are 1 within the extent.
  std::array<std::vector<FastComplex>, 3> factors_;
  std::array<std::vector<double>, 3> coordinates_;
  std::vector<PointSource> sources_;
  GreenFunction green_;
};

}  // namespace lytikos
