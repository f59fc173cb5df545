#include "sparse/src/waves/detector.hpp"

#include "sparse/src/kernels/vectors.hpp"

namespace lytikos {
namespace {

/// Moves the entries of a vector that lie in a box, times a factor for each axis.
template <class Scalar>
struct BoxEntries {
  /// The box's first entry in the vector, and the distances of its planes and its rows there.
  Scalar* vector;
  Index next_plane, next_row;
  Index rows, run;
  const FastComplex* factors[3];
  FastComplex* box;
  bool to_box;

  KOKKOS_FUNCTION void operator()(Index k, Index row) const {
    const Index i = row / rows, j = row % rows;
    const FastComplex factor = factors[0][i] * factors[1][j] * factors[2][k];
    Scalar& entry = vector[i * next_plane + j * next_row + k];
    if (to_box) box[row * run + k] = factor * scalar_cast<FastComplex>(entry);
    else entry = scalar_cast<Scalar>(factor * box[row * run + k]);
  }
};

/// This rank's unknowns along an axis that a source in the model may touch.
Range unknowns_with_sources(const Slabs& slabs, const Discretization& scheme, int axis) {
  const Range model = scheme.layout(axis).model(),
              own = axis == 0 ? slabs.planes() : Range{0, slabs.grid()[axis]};
  const Index begin = std::clamp(model.begin - own_cell, own.begin, own.end);
  return {begin, std::clamp(model.end + own_cell, begin, own.end)};
}

}  // namespace

template <class Scalar, class Exec>
struct Detector<Scalar, Exec>::Exterior {
  /// It does not communicate, and leaves A₀ unset.
  Exterior(const Exec& exec, const Matrix& H, HostComplex speed, const std::vector<Point>& points)
      : background(speed),
        k(H.medium().angular(H.frequency()) / speed),
        A0(exec, H.slabs(), H.scheme().axes(), H.scheme().weights(), H.stencil()->transport),
        vector(allocate<Scalar, Exec>("lytikos::vector", H.local_size())) {
    const Discretization& scheme = H.scheme();
    std::vector<std::vector<FastComplex>> factors(3);
    std::array<PointRow, 3> rows{};
    for (int axis = 0; axis < 3; ++axis) {
      const Range some = unknowns_with_sources(H.slabs(), scheme, axis);
      rows[axis] = {some.size(), scheme.layout(axis).coordinate_of(some.begin),
                    H.medium().step(axis)};
      const auto roots = scheme.root_along(axis).begin();
      factors[axis].assign(roots + some.begin, roots + some.end);
      offset =
          offset * H.slabs().grid()[axis] + some.begin - (axis == 0 ? H.slabs().planes().begin : 0);
    }
    for (FastComplex& factor : factors[0])
      factor *= std::sqrt(scheme.density()) / scheme.source_strength();
    box = {rows[0], rows[1], rows[2]};
    to_amplitudes = {exec, factors};
    amplitudes = allocate<FastComplex, Exec>("lytikos::free_waves", box.size());
    receivers.emplace(exec, box, GreenFunction(H.medium(), speed, H.frequency()), points);
  }

  /// Between `vector` and the `amplitudes` of point sources at the unknowns.
  void move(const Exec& exec, const Slabs& slabs, bool to_box) const {
    for_each_entry("lytikos::box_entries", exec, box.z.count, box.x.count * box.y.count,
                   BoxEntries<Scalar>{vector.data() + (box.size() > 0 ? offset : 0),
                                      slabs.plane_size(),
                                      slabs.grid()[2],
                                      box.y.count,
                                      box.z.count,
                                      {to_amplitudes[0], to_amplitudes[1], to_amplitudes[2]},
                                      amplitudes.data(),
                                      to_box});
  }

  HostComplex background, k;
  CellStencil<Scalar, Exec> A0;
  Array<Scalar, Exec> vector;
  PointBox box{};
  Index offset = 0;
  Tables<FastComplex, Exec> to_amplitudes;
  Array<FastComplex, Exec> amplitudes;
  std::optional<SphericalWaves<Exec>> receivers;
};

template <class Scalar, class Exec>
Detector<Scalar, Exec>::Detector(const Exec& exec, const Matrix& H, std::vector<Point> points)
    : points_(std::move(points)), probe_(exec, H, points_) {
  for (const Point& point : points_) {
    const bool is_inside = H.medium().contains(point);
    places_outside_.push_back(is_inside ? -1 : static_cast<Index>(outside_.size()));
    if (!is_inside) outside_.push_back(point);
  }
}

template <class Scalar, class Exec>
auto Detector<Scalar, Exec>::remote_among(const std::vector<Index>& receivers) const -> Remote {
  Remote remote;
  for (std::size_t n = 0; n < receivers.size(); ++n) {
    if (places_outside_[receivers[n]] < 0) continue;
    remote.in_data.push_back(n);
    remote.waves.push_back(places_outside_[receivers[n]]);
  }
  return remote;
}

/// The background's own density would cancel in the amplitudes, so A₀ has the density ρ₀.
template <class Scalar, class Exec>
auto Detector<Scalar, Exec>::exterior(const Exec& exec, const Matrix& H,
                                      HostComplex background) const -> Exterior& {
  if (exterior_ && exterior_->background == background) return *exterior_;
  exterior_ = nullptr;
  std::shared_ptr<Exterior> made;
  H.comm().collectively([&] { made = std::make_shared<Exterior>(exec, H, background, outside_); });
  CellMaterial material(H.medium(), H.scheme());
  const Cell cell = material.law(background, H.scheme().density());
  const Index length = made->A0.cells.grid[2];
  made->A0.assemble(exec, [&](Index i, Index j, CellTerms<Scalar>* row) {
    for (Index k = 0; k < length; ++k) row[k] = material.in_matrix<Scalar>(cell, i, j, k);
  });
  return *(exterior_ = made);
}

template <class Scalar, class Exec>
std::vector<HostComplex> Detector<Scalar, Exec>::sample(const Exec& exec, const Matrix& H,
                                                        const Scalar* x, const Channels& channels,
                                                        const IncidentOnGrid* incident) const {
  std::vector<HostComplex> data = probe_.sample(exec, x, channels.receivers, incident);
  const Remote remote = remote_among(channels.receivers);
  if (remote.waves.empty() && channels.directions.empty()) return data;
  Exterior& out = exterior(exec, H, channels.background);
  out.A0.apply(exec, out.A0, x, out.vector.data(), 1);
  std::vector<HostComplex> sums;
  H.comm().collectively([&] {
    out.move(exec, H.slabs(), /*to_box=*/true);
    sums = out.receivers->analyse(exec, out.amplitudes.data(), remote.waves);
    if (channels.directions.empty()) return;
    const std::vector<HostComplex> far = PlaneWaves<Exec>(exec, out.box, out.k, channels.directions)
                                             .analyse(exec, out.amplitudes.data());
    sums.insert(sums.end(), far.begin(), far.end());
  });
  H.comm().sum(reinterpret_cast<double*>(sums.data()), 2 * sums.size());
  for (std::size_t n = 0; n < remote.waves.size(); ++n) data[remote.in_data[n]] = sums[n];
  data.insert(data.end(), sums.begin() + remote.waves.size(), sums.end());
  return data;
}

template <class Scalar, class Exec>
void Detector<Scalar, Exec>::spread(const Exec& exec, const Matrix& H,
                                    const std::vector<HostComplex>& values,
                                    const Channels& channels, Scalar* b) const {
  using Local = Vectors<Scalar, Exec>;
  const Remote remote = remote_among(channels.receivers);
  if (remote.waves.empty() && channels.directions.empty())
    return probe_.spread(exec, values, channels.receivers, b);
  Exterior& out = exterior(exec, H, channels.background);
  H.comm().collectively([&] {
    if (channels.directions.empty()) {
      Vectors<FastComplex, Exec>::clear(exec, out.amplitudes);
    } else {
      PlaneWaves<Exec>(exec, out.box, out.k, channels.directions)
          .synthesize(exec, &values[channels.receivers.size()], out.amplitudes.data());
    }
    std::vector<FastComplex> strengths(remote.waves.size());
    for (std::size_t n = 0; n < strengths.size(); ++n) strengths[n] = values[remote.in_data[n]];
    out.receivers->synthesize(exec, strengths, remote.waves, out.amplitudes.data());
    Local::clear(exec, out.vector);
    out.move(exec, H.slabs(), /*to_box=*/false);
  });
  out.A0.apply(exec, out.A0, out.vector.data(), b, 1);
  probe_.spread(exec, values, channels.receivers, out.vector.data());
  const Array<Scalar, Exec> sum(b, H.local_size());
  Local::combine(exec, sum, {{1.0, sum}, {1.0, out.vector}});
  exec.fence();
}

#define INSTANTIATE(Scalar, Exec) template class Detector<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
