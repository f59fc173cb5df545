#include "sparse/src/waves/incident.hpp"

#include <algorithm>

namespace lytikos {
namespace {

FastComplex field_of(const std::vector<PointSource>& sources, const GreenFunction& green,
                     const Point& at) {
  FastComplex sum = 0;
  for (const auto& [from, amplitude] : sources)
    sum += FastComplex(amplitude) * green(at[0] - from[0], at[1] - from[1], at[2] - from[2]);
  return sum;
}

}  // namespace

std::shared_ptr<const Incident> Incident::of(const std::optional<PlaneWave>& wave) {
  return wave ? std::make_shared<const Incident>(Incident{wave->background, wave}) : nullptr;
}

std::vector<HostComplex> Incident::at(const Discretization& scheme,
                                      const std::vector<Point>& points) const {
  const GreenFunction green(scheme.shape(), background, scheme.frequency(), /*core=*/1e-6);
  std::vector<HostComplex> values(points.size());
  std::transform(points.begin(), points.end(), values.begin(), [&](const Point& point) {
    return wave ? wave->at(scheme.shape(), point, scheme.frequency())
                : to_host(field_of(sources, green, point));
  });
  return values;
}

IncidentOnGrid::IncidentOnGrid(const Incident& incident, const Discretization& scheme)
    : is_plane_(incident.wave.has_value()),
      sources_(incident.sources),
      green_(scheme.shape(), incident.background, scheme.frequency()) {}

IncidentOnGrid::IncidentOnGrid(const Incident& incident, const Discretization& scheme,
                               WaveExtent extent)
    : IncidentOnGrid(incident, scheme) {
  for (int axis = 0; axis < 3; ++axis) {
    const AxisLayout& layout = scheme.layout(axis);
    const Index beyond = extent == WaveExtent::model ? 0 : most_taps;
    const Range model = layout.model(), lit{model.begin - beyond, model.end + beyond};
    for (Index n = 0; n < layout.unknowns(); ++n) {
      add_node(incident, scheme, axis, layout.coordinate_of(std::clamp(n, lit.begin, lit.end)));
      if (extent == WaveExtent::model && !lit.contains(n)) factors_[axis].back() = 0;
    }
  }
}

IncidentOnGrid::IncidentOnGrid(const Incident& incident, const Discretization& scheme,
                               const Medium& onto)
    : IncidentOnGrid(incident, scheme) {
  for (int axis = 0; axis < 3; ++axis) {
    for (Index n = 0; n < onto.nodes[axis]; ++n)
      add_node(incident, scheme, axis, onto.origin[axis] + n * onto.spacing[axis]);
  }
}

void IncidentOnGrid::add_node(const Incident& incident, const Discretization& scheme, int axis,
                              double coordinate) {
  coordinates_[axis].push_back(coordinate);
  factors_[axis].emplace_back(
      is_plane_ ? incident.wave->along(scheme.shape(), axis, coordinate, scheme.frequency()) : 1);
}

std::unique_ptr<const IncidentOnGrid> IncidentOnGrid::at_taps(const Incident* incident,
                                                              const Discretization& scheme) {
  return incident ? std::make_unique<IncidentOnGrid>(*incident, scheme, WaveExtent::taps) : nullptr;
}

FastComplex IncidentOnGrid::of_sources(Index i, Index j, Index k) const {
  return field_of(sources_, green_, {coordinates_[0][i], coordinates_[1][j], coordinates_[2][k]});
}

void IncidentOnGrid::add_plane(Index i, FastComplex* plane) const {
  const auto ny = static_cast<Index>(factors_[1].size()),
             nz = static_cast<Index>(factors_[2].size());
  for (Index j = 0; j < ny; ++j) {
    for (Index k = 0; k < nz; ++k) *plane++ += (*this)(i, j, k);
  }
}

FastComplex IncidentOnGrid::sum(const Footprint& footprint) const {
  const auto& [x, y, z] = footprint.nodes;
  const auto weight = [&](int axis, Index n) {
    return footprint.weights[axis][n - footprint.nodes[axis].begin];
  };
  const auto along = [&](int axis) {
    FastComplex terms = 0;
    for (Index n = footprint.nodes[axis].begin; n < footprint.nodes[axis].end; ++n)
      terms += weight(axis, n) * factors_[axis][n];
    return terms;
  };
  if (is_plane_) return along(0) * along(1) * along(2);
  FastComplex total = 0;
  for (Index i = x.begin; i < x.end; ++i) {
    for (Index j = y.begin; j < y.end; ++j) {
      for (Index k = z.begin; k < z.end; ++k)
        total += weight(0, i) * weight(1, j) * weight(2, k) * of_sources(i, j, k);
    }
  }
  return total;
}

}  // namespace lytikos
