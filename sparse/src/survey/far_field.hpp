// The field is singular at a point source, so errors are judged only some way from the sources.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/waves/host_field.hpp"
#include "sparse/src/waves/incident.hpp"

namespace lytikos {

class FarField {
 public:
  /// It leaves out what lies within a few of the medium's spacings of any source.
  FarField(const Medium& medium, std::vector<Point> sources);

  bool contains(const Point& point) const;
  /// Returns the root mean square of a field, with an `incident` wave unless that is null, over the
  /// unknowns in the model. It takes all of those if none is far from the sources. Collective.
  double root_mean_square(const Slabs& slabs, const Discretization& scheme, const HostField& field,
                          const IncidentOnGrid* incident = nullptr) const;

 private:
  /// The sources that lie near a value of x, as positions in `sources_`.
  Range near(double x) const;

  bool planar_;
  double radius_;
  /// In the order of x.
  std::vector<Point> sources_;
};

}  // namespace lytikos
