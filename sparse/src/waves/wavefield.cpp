#include <algorithm>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/grid/add_planes.hpp"
#include "sparse/src/waves/plane_wave.hpp"
#include "sparse/src/waves/probe.hpp"
#include "sparse/src/waves/resampler.hpp"

namespace lytikos {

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
  const Probe<Scalar, Exec> probe(exec, H_, "the source", points);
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
  const Medium& medium = H_.medium();
  const double density =
      densities_at(H_.comm(), medium, medium.planes_read(H_.slabs()), {medium.origin}).front();
  if (medium.has_cells()) set_contrast_source(exec, H_, wave, density, b.data());
  else set_defect_source(exec, H_, wave, density, b.data());
}

template <class Scalar, class Exec>
std::vector<HostComplex> Wavefield<Scalar, Exec>::sample(
    const Exec& exec, const ConstVector& x, const std::vector<Point>& points,
    const std::optional<PlaneWave>& wave) const {
  check_length(x.size());
  const Probe<Scalar, Exec> probe(exec, H_, "the receiver", points);
  return probe.sample(exec, x.data(), probe.all(), incident_wave(H_, wave).get());
}

/// Each rank interpolates the planes that lie among its own, and sends them where they are wanted.
template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> Wavefield<Scalar, Exec>::on_grid(
    const Exec& exec, const ConstVector& x, const Medium& onto, Range planes,
    const std::optional<PlaneWave>& wave) const {
  check_length(x.size());
  const Communicator& comm = H_.comm();
  const Index size = onto.nodes[1] * onto.nodes[2];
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

  const Range own = H_.scheme().layout(0).nodes_among(H_.slabs().planes(), onto);
  const HostField solution = host_field(exec, H_, x.data());
  Array<Scalar, Kokkos::HostSpace> field;
  comm.collectively([&] {
    field = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", own.size(), size);
    const auto incident = incident_wave(H_, wave);
    const GridTaps taps = taps_of_grid(H_.scheme(), onto);
    stream_in_shares("lytikos::resample", own, [&](Range share) {
      Resampler resampler(H_.medium(), H_.scheme(), taps, /*tolerance=*/0, solution,
                          incident.get());
      std::vector<FastComplex> plane(size);
      for (Index i = share.begin; i < share.end; ++i) {
        resampler.sample(i, plane.data());
        std::transform(plane.begin(), plane.end(), field.data() + (i - own.begin) * size,
                       scalar_cast<Scalar, FastComplex>);
      }
    });
  });
  const bool stays =
      planes.empty() ? own.empty() : planes.begin == own.begin && planes.end == own.end;
  if (!comm.any(!stays)) return field;
  const std::vector<Scalar> moved = add_planes(
      comm, size, std::vector<Scalar>(field.data(), field.data() + field.size()), own, planes);
  comm.collectively(
      [&] { field = copy_to("lytikos::field", HostExecution(), moved.data(), moved.size()); });
  return field;
}

#define INSTANTIATE(Scalar, Exec) template class Wavefield<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
