// Small problems, and whole vectors on the host to judge them by.
#pragma once

#include <complex>
#include <numeric>
#include <random>
#include <vector>

#include <lytikos/core/launch.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/wave_model.hpp>
#include <lytikos/sparse/wavefield.hpp>

#include "tests/harness/ranks.hpp"

namespace lytikos::test {

using Phasor = std::complex<double>;
using Phasors = std::vector<Phasor>;
using ComplexDouble = Kokkos::complex<double>;
using ComplexFloat = Kokkos::complex<float>;

inline constexpr std::array all_methods{Method::bicg, Method::cocg, Method::bicgstab,
                                        Method::gmres};

/// Gives a medium the classic operator: seven points in a sponge.
inline Medium classic(Medium medium) {
  medium.stencil = 7;
  medium.absorber = Absorber::sponge;
  return medium;
}

inline const ModelOptions classic_model{10, {}, {}, false, 7};

/// A classic medium of speeds from 1 to 1.6, with a little loss, that differ at every node. It has
/// 10 points per wavelength at frequency 0.1.
inline Medium rough_medium(const Extents& nodes, Index layer) {
  Medium medium = classic({nodes});
  medium.layer = {layer, layer, layer};
  medium.speed = [](Index i, Index j, Index k) {
    return Phasor(1.3 + 0.3 * std::sin(0.9 * i + 0.5 * j + 0.7 * k), -0.02);
  };
  return medium;
}

/// The same with 27 points and a matched layer.
inline Medium compact_medium(const Extents& nodes, Index layer) {
  Medium medium = rough_medium(nodes, layer);
  medium.stencil = 27;
  medium.absorber = Absorber::pml;
  return medium;
}

/// They have short and long rows, a missing axis, unequal spacings, free surfaces and a density.
inline std::vector<Medium> awkward_compact_media() {
  std::vector<Medium> media;
  for (const Extents& nodes : {Extents{5, 4, 7}, {1, 2, 70}, {14, 1, 9}, {8, 9, 6}, {9, 5, 12}})
    media.push_back(compact_medium(nodes, 3));
  media[2].planar = true;
  media[3].spacing = {0.9, 0.5, 1};
  media[3].free_surface = {{{true, false}, {true, true}, {false, true}}};
  media[4].density = [](Index i, Index j, Index k) { return i + j > k ? 2.5 : 1.0; };
  return media;
}

/// Gives the faces the speed 1.3 and the density 1, so that a plane wave may meet the medium.
inline Medium surrounded(Medium medium) {
  const auto is_on_face = [n = medium.nodes](Index i, Index j, Index k) {
    return i % (n[0] - 1) == 0 || (n[1] > 1 && j % (n[1] - 1) == 0) || k % (n[2] - 1) == 0;
  };
  medium.speed = [is_on_face, inside = medium.speed](Index i, Index j, Index k) {
    return is_on_face(i, j, k) ? 1.3 : inside(i, j, k);
  };
  if (!medium.density) return medium;
  medium.density = [is_on_face, inside = medium.density](Index i, Index j, Index k) {
    return is_on_face(i, j, k) ? 1 : inside(i, j, k);
  };
  return medium;
}

/// The same on every rank.
inline Phasors random_phasors(const Extents& grid, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<float> part(-1, 1);
  Phasors values(grid[0] * grid[1] * grid[2]);
  for (Phasor& value : values) value = {part(engine), part(engine)};
  return values;
}

template <class Scalar, class Space = Exec>
Array<Scalar, Space> own_part(const Slabs& slabs, const Phasors& whole) {
  const Phasor* from = whole.data() + slabs.planes().begin * slabs.plane_size();
  std::vector<Scalar> part(slabs.local_size());
  for (std::size_t i = 0; i < part.size(); ++i) part[i] = Scalar(from[i].real(), from[i].imag());
  auto vector = allocate<Scalar, Space>("test", part.size());
  upload(Space(), vector.data(), part.data(), part.size());
  return vector;
}

template <class Space = Exec, class Vector>
Phasors whole_of(const Slabs& slabs, const Vector& vector) {
  std::vector<typename Vector::value_type> part(vector.size());
  download(Space(), part.data(), vector.data(), part.size());
  Phasors whole(slabs.grid()[0] * slabs.plane_size());
  Phasor* to = whole.data() + slabs.planes().begin * slabs.plane_size();
  for (const auto& value : part) *to++ = {value.real(), value.imag()};
  slabs.comm().sum(reinterpret_cast<double*>(whole.data()), 2 * whole.size());
  return whole;
}

template <class Scalar>
Phasors product_with(const Operator<Scalar>& A, const Slabs& slabs, const Phasors& x) {
  const auto y = own_part<Scalar>(slabs, Phasors(x.size(), NAN));
  A.apply(Exec(), own_part<Scalar>(slabs, x), y);
  return whole_of(slabs, y);
}

inline double relative_error(const Phasors& found, const Phasors& expected) {
  double error = 0, size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::norm(found.at(i) - expected[i]);
    size += std::norm(expected[i]);
  }
  return std::sqrt(error / size);
}

inline Phasor bilinear(const Phasors& u, const Phasors& v) {
  return std::inner_product(u.begin(), u.end(), v.begin(), Phasor());
}

inline Gridding unchecked(Gridding gridding) {
  gridding.accuracy.reset();
  return gridding;
}

inline WaveModel model_of(const Communicator& comm, const Medium& medium,
                          const Gridding& gridding) {
  const auto load = [medium](Range planes) {
    Material material{planes};
    material.has_density = static_cast<bool>(medium.density);
    const Extents& n = medium.nodes;
    for (Index at = planes.begin * n[1] * n[2]; at < planes.end * n[1] * n[2]; ++at) {
      const Extents node{at / n[2] / n[1], at / n[2] % n[1], at % n[2]};
      material.speed.complexes.emplace_back(std::apply(medium.speed, node));
      if (medium.density) material.density.reals.push_back(std::apply(medium.density, node));
    }
    return material;
  };
  return {comm, medium, load, gridding};
}

inline std::vector<double> weights_of(const Slabs& slabs) {
  std::vector<double> weights(slabs.comm().size());
  for (int rank = 0; rank < slabs.comm().size(); ++rank)
    weights[rank] = slabs.planes_of(rank).size();
  return weights;
}

/// Even and uneven cuts, with idle ranks first and in between, in both shapes and transports.
inline void on_each_cut(const Extents& grid, const std::function<void(const Slabs&)>& body) {
  SCOPED_TRACE(testing::PrintToString(grid));
  const auto cut = [&](const std::vector<double>& weights, const TransportOptions& options,
                       bool device_shape) {
    SCOPED_TRACE(device_shape ? "shaped for a device" : "shaped as usual");
    const ForceDeviceShape shape(device_shape);
    on_ranks(weights.size(), options,
             [&](const Communicator& comm) { body(Slabs(comm, grid, weights)); });
  };
  cut({1}, {}, false);
  if (!is_device<Exec>) cut({1}, {}, true);
  cut({1, 1}, {Path::staged, 256}, false);
  // Short marches of small teams, and coarse levels that stay on several ranks in either way.
  const TransportOptions finely = tuned({{}, {}, {16, 3}, 1});
  cut({5, 0, 2}, {}, true);
  cut({0, 1, 1, 1, 1, 4}, finely, false);
  cut({3, 4, 0, 5}, finely, true);
}

}  // namespace lytikos::test
