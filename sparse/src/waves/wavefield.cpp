#include <algorithm>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/grid/move_planes.hpp"
#include "sparse/src/waves/coefficients.hpp"
#include "sparse/src/waves/plane_wave.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos {
namespace {

/// The field on one of this rank's planes at a time. Only rows that are asked for are fetched.
template <class Scalar, class Exec>
class FieldRows {
 public:
  FieldRows(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, const Scalar* x)
      : exec_(exec),
        slabs_(H.slabs()),
        factor_(H.medium(), H.scheme()),
        x_(x),
        plane_(slabs_.plane_size()),
        has_field_(slabs_.grid()[1]) {}

  const Scalar* operator()(Index i, Index j) {
    if (std::exchange(i_, i) != i) {
      download(exec_, plane_.data(), x_ + (i - slabs_.planes().begin) * plane_.size(),
               plane_.size());
      has_field_.assign(has_field_.size(), false);
    }
    Scalar* const row = plane_.data() + j * slabs_.grid()[2];
    for (Index k = 0; !has_field_[j] && k < slabs_.grid()[2]; ++k) {
      row[k] = from_host<Scalar>(factor_(i, j, k) * to_host(row[k]));
    }
    has_field_[j] = true;
    return row;
  }

 private:
  const Exec& exec_;
  const Slabs& slabs_;
  FieldFactor factor_;
  const Scalar* x_;
  std::vector<Scalar> plane_;
  std::vector<bool> has_field_;
  Index i_ = -1;
};

template <class Scalar>
HostComplex tapped(const std::vector<Tap>& taps, const Scalar* values, Index stride = 1) {
  HostComplex sum = 0;
  for (const auto& [node, weight] : taps) {
    sum += weight * to_host(values[node * stride]);
  }
  return sum;
}

/// For each node of `onto` along an axis, its taps on the grid of `medium`.
std::vector<std::vector<Tap>> taps_of_nodes(const Medium& medium, const Medium& onto, int axis) {
  std::vector<std::vector<Tap>> taps(onto.nodes[axis]);
  for (Index n = 0; n < onto.nodes[axis]; ++n) {
    taps[n] = taps_at(medium, axis, onto.origin[axis] + n * onto.spacing[axis]);
  }
  return taps;
}

Range planes_tapped(const std::vector<std::vector<Tap>>& taps, Range nodes) {
  Range planes{INT64_MAX, 0};
  for (Index n = nodes.begin; n < nodes.end; ++n) {
    for (const Tap& tap : taps[n])
      planes = {smaller(planes.begin, tap.node), larger(planes.end, tap.node + 1)};
  }
  return planes.empty() ? Range{} : planes;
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
  std::vector<Point> points(sources.size());
  for (std::size_t s = 0; s < sources.size(); ++s) points[s] = sources[s].position;
  const Probe<Scalar, Exec> probe(exec, H_, "the source", points);
  const std::vector<double> densities =
      densities_at(H_.comm(), medium, medium.planes_read(H_.slabs()), points);
  // h² over the volume of a cell
  const double h = H_.scheme().h(), strength = h / medium.spacing[0] * h / medium.spacing[2] /
                                               (medium.planar ? 1 : medium.spacing[1]);
  std::vector<HostComplex> values(sources.size());
  for (std::size_t s = 0; s < sources.size(); ++s)
    values[s] = strength / densities[s] * sources[s].amplitude;
  probe.spread(exec, values, probe.all(), b.data());
}

template <class Scalar, class Exec>
void Wavefield<Scalar, Exec>::illuminate(const Exec& exec, const PlaneWave& wave,
                                         const Vector& b) const {
  check_length(b.size());
  H_.comm().collectively([&] { wave.check(H_.medium()); });
  const double density = densities_at(H_.comm(), H_.medium(), H_.medium().planes_read(H_.slabs()),
                                      {H_.medium().origin})
                             .front();
  set_defect_source(exec, H_, wave, density, b.data());
}

template <class Scalar, class Exec>
std::vector<HostComplex> Wavefield<Scalar, Exec>::sample(const Exec& exec, const ConstVector& x,
                                                         const std::vector<Point>& points) const {
  check_length(x.size());
  const Probe<Scalar, Exec> probe(exec, H_, "the receiver", points);
  return probe.sample(exec, x.data(), probe.all());
}

template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> Wavefield<Scalar, Exec>::on_model(const Exec& exec,
                                                                   const ConstVector& x) const {
  check_length(x.size());
  const Slabs& slabs = H_.slabs();
  const Medium& medium = H_.medium();
  const Range owned = medium.planes_owned(slabs);
  Array<Scalar, Kokkos::HostSpace> field;
  slabs.comm().collectively([&] {
    field = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", owned.size(),
                                                medium.nodes[1] * medium.nodes[2]);
    FieldRows<Scalar, Exec> rows(exec, H_, x.data());
    Scalar* next = field.data();
    for (Index i = owned.begin + medium.margin(0, 0); i < owned.end + medium.margin(0, 0); ++i) {
      for (Index j = medium.margin(1, 0); j < medium.nodes[1] + medium.margin(1, 0); ++j) {
        // A free surface has no unknowns.
        const bool inside = slabs.planes().contains(i) && Range{0, slabs.grid()[1]}.contains(j);
        const Scalar* const row = inside ? rows(i, j) : nullptr;
        for (Index k = medium.margin(2, 0); k < medium.nodes[2] + medium.margin(2, 0); ++k) {
          *next++ = row && Range{0, slabs.grid()[2]}.contains(k) ? row[k] : Scalar();
        }
      }
    }
  });
  return field;
}

/// Each rank interpolates its own planes along z and y, and those who want them along x.
template <class Scalar, class Exec>
Array<Scalar, Kokkos::HostSpace> Wavefield<Scalar, Exec>::on_grid(const Exec& exec,
                                                                  const ConstVector& x,
                                                                  const Medium& onto,
                                                                  Range planes) const {
  check_length(x.size());
  const Slabs& slabs = H_.slabs();
  const Communicator& comm = slabs.comm();
  const Index ny = onto.nodes[1], nz = onto.nodes[2], size = ny * nz;
  std::array<std::vector<std::vector<Tap>>, 3> taps;
  Array<Scalar, Kokkos::HostSpace> own, gathered, field;
  Range needed;
  comm.collectively([&] {
    onto.check();
    require(planes.empty() || (planes.begin >= 0 && planes.end <= onto.nodes[0]),
            "the planes must be among those of the grid");
    const Point sides = onto.sides(), &origin = onto.origin;
    H_.medium().check_inside("the grid's corner", origin);
    H_.medium().check_inside("the grid's corner",
                             {origin[0] + sides[0], origin[1] + sides[1], origin[2] + sides[2]});
    for (int axis = 0; axis < 3; ++axis) taps[axis] = taps_of_nodes(H_.medium(), onto, axis);
    needed = planes_tapped(taps[0], planes);
    own = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", slabs.planes().size(), size);
    gathered = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", needed.size(), size);
    FieldRows<Scalar, Exec> rows(exec, H_, x.data());
    std::vector<HostComplex> lines(slabs.grid()[1] * nz);
    const Range read = planes_tapped(taps[1], {0, ny});
    Scalar* next = own.data();
    for (Index i = slabs.planes().begin; i < slabs.planes().end; ++i) {
      for (Index j = read.begin; j < read.end; ++j) {
        const Scalar* const row = rows(i, j);
        for (Index k = 0; k < nz; ++k) lines[j * nz + k] = tapped(taps[2][k], row);
      }
      for (Index j = 0; j < ny; ++j) {
        for (Index k = 0; k < nz; ++k)
          *next++ = from_host<Scalar>(tapped(taps[1][j], &lines[k], nz));
      }
    }
  });
  comm.require_same("the grid", onto.nodes[0], ny, nz);
  const std::vector<Range> wanted = comm.all_gather(needed);
  Transport<HostExecution> transport(comm);
  move_planes(HostExecution(), transport, slabs, size, own.data(), slabs.planes().begin,
              gathered.data(), [&](int rank) { return wanted[rank]; });
  own = {};
  comm.collectively([&] {
    field = allocate<Scalar, Kokkos::HostSpace>("lytikos::field", larger<Index>(planes.size(), 0),
                                                size);
    for (Index i = planes.begin; i < planes.end; ++i) {
      for (Tap& tap : taps[0][i]) tap.node -= needed.begin;
      for (Index at = 0; at < size; ++at) {
        field((i - planes.begin) * size + at) =
            taps[0][i].empty() ? Scalar()
                               : from_host<Scalar>(tapped(taps[0][i], gathered.data() + at, size));
      }
    }
  });
  return field;
}

#define INSTANTIATE(Scalar, Exec) template class Wavefield<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
