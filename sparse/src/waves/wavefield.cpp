#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/waves/contrast_source.hpp"
#include "sparse/src/waves/field_on_grid.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos {
namespace {

void require_inside(const Communicator& comm, const Medium& medium, const std::string& what,
                    const std::vector<Point>& points) {
  comm.collectively([&] {
    for (const Point& point : points) medium.check_inside(what, point);
  });
}

}  // namespace

template <class Scalar, class Exec>
void Wavefield<Scalar, Exec>::check_length(std::size_t length) const {
  H_.comm().collectively([&] {
    require(static_cast<Index>(length) == H_.local_size(),
            "the vector must be distributed as the operator is");
  });
}

template <class Scalar, class Exec>
void Wavefield<Scalar, Exec>::radiate(const Exec& exec, const std::vector<PointSource>& sources,
                                      const Vector& b) const {
  check_length(b.size());
  const Medium& medium = H_.medium();
  const std::vector<Point> points = positions_of(sources);
  require_inside(H_.comm(), medium, "the source", points);
  const Probe<Scalar, Exec> probe(exec, H_, points);
  const std::vector<double> densities =
      densities_at(H_.comm(), medium, medium.planes_read(H_.slabs()), points);
  std::vector<HostComplex> values = strengths_of(sources, H_.scheme());
  for (std::size_t s = 0; s < sources.size(); ++s) values[s] /= densities[s];
  probe.spread(exec, values, probe.all(), b.data());
}

template <class Scalar, class Exec>
void Wavefield<Scalar, Exec>::illuminate(const Exec& exec, const PlaneWave& wave,
                                         const Vector& b) const {
  check_length(b.size());
  H_.comm().collectively([&] { wave.check(H_.medium()); });
  set_scattering_source(exec, H_, *Incident::of(wave), b.data());
}

template <class Scalar, class Exec>
std::vector<HostComplex> Wavefield<Scalar, Exec>::sample(
    const Exec& exec, const ConstVector& x, const std::vector<Point>& points,
    const std::optional<PlaneWave>& wave) const {
  check_length(x.size());
  require_inside(H_.comm(), H_.medium(), "the receiver", points);
  const Probe<Scalar, Exec> probe(exec, H_, points);
  std::optional<IncidentOnGrid> incident;
  if (wave) incident.emplace(Incident{wave->background, wave}, H_.scheme(), WaveExtent::taps);
  return probe.sample(exec, x.data(), probe.all(), incident ? &*incident : nullptr);
}

template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> Wavefield<Scalar, Exec>::on_grid(
    const Exec& exec, const ConstVector& x, const Medium& onto, Range planes,
    const std::optional<PlaneWave>& wave) const {
  check_length(x.size());
  const Communicator& comm = H_.comm();
  comm.collectively([&] {
    onto.check();
    require(planes.empty() || (planes.begin >= 0 && planes.end <= onto.nodes[0]),
            "the planes must be among those of the grid");
    const Point sides = onto.sides(), &origin = onto.origin;
    H_.medium().check_inside("the grid's corner", origin);
    H_.medium().check_inside("the grid's corner",
                             {origin[0] + sides[0], origin[1] + sides[1], origin[2] + sides[2]});
  });
  comm.require_same("the grid", onto.nodes[0], onto.nodes[1], onto.nodes[2]);
  return field_on_grid(exec, H_, x.data(), onto, planes, Incident::of(wave).get());
}

#define INSTANTIATE(Scalar, Exec) template class Wavefield<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
