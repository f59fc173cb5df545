// How the matrix A, a shot's source b and the sampling R change with the speeds c on the grid.
#pragma once

#include <lytikos/sparse/wave_model.hpp>

#include "sparse/src/waves/probe.hpp"

namespace lytikos {

template <class Scalar>
struct ShotVectors {
  /// Their amplitudes are divided by the density at each.
  std::vector<PointSource> sources;
  /// If it is not null, it takes the place of the sources.
  const Incident* incident;
  /// Positions among the points of the receivers' Probe.
  const std::vector<Index>& receivers;
  /// The shot's solution and right-hand side, which may be overwritten, and those of a second
  /// solve.
  Scalar *x, *b, *second_b, *second_x;
};

/// Speeds and derivatives lie on the planes_read() of the operator's medium. All calls are
/// collective.
template <class Scalar, class Exec>
struct Sensitivity {
  virtual ~Sensitivity() = default;

  /// Sets δc.
  virtual void set_change(const Exec& exec, const WaveModel::Derivatives& change) = 0;
  /// Sets `second_b` to δb − δA x, and returns δR x.
  virtual std::vector<HostComplex> apply(const Exec& exec, const ShotVectors<Scalar>& shot) = 0;
  /// Adds the derivatives of wᵀ R x + λᵀ (b − A x), at fixed x and λ, to a sum. `second_b` is Rᵀ w,
  /// and `second_x` is λ.
  virtual void add_transpose(const Exec& exec, const ShotVectors<Scalar>& shot,
                             const std::vector<HostComplex>& w) = 0;
  virtual WaveModel::Derivatives sum(const Exec& exec) const = 0;
};

/// For seven points. `H` and the Probe of the `receivers` must outlive the result.
template <class Scalar, class Exec>
std::unique_ptr<Sensitivity<Scalar, Exec>> node_sensitivity(
    const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
    const Probe<Scalar, Exec>& receivers);

/// For cells. `points` are those of the Probe.
template <class Scalar, class Exec>
std::unique_ptr<Sensitivity<Scalar, Exec>> cell_sensitivity(
    const HelmholtzOperator<Scalar, Exec>& H, const Probe<Scalar, Exec>& receivers,
    const std::vector<Point>& points);

/// Where a model's node has its speed among those of the `planes` that this rank reads.
inline Index place_among(const Medium& medium, Range planes, const Extents& node) {
  return ((node[0] - planes.begin) * medium.nodes[1] + node[1]) * medium.nodes[2] + node[2];
}

/// Adds up, for each node of some planes of the model, the entries of the sites that have its
/// speed.
template <class Scalar>
struct SumOverSites {
  /// For each axis and node, the first of those sites, and at last their end.
  const Index* first[3];
  Index ny, nz, site_rows, site_run;
  const Scalar* entries;
  double* parts;

  KOKKOS_FUNCTION void operator()(Index node, Index row) const {
    Double<Scalar> sum = 0;
    for (Index i = first[0][row / ny]; i < first[0][row / ny + 1]; ++i) {
      for (Index j = first[1][row % ny]; j < first[1][row % ny + 1]; ++j) {
        for (Index k = first[2][node]; k < first[2][node + 1]; ++k)
          sum += scalar_cast<Double<Scalar>>(entries[(i * site_rows + j) * site_run + k]);
      }
    }
    parts[2 * (row * nz + node)] = sum.real();
    parts[2 * (row * nz + node) + 1] = sum.imag();
  }
};

/// Returns those sums for the `entries` of this rank's `sites`. Collective.
template <class Scalar, class Exec>
WaveModel::Derivatives sum_over_sites(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
                                      const GridPart& sites, const Scalar* entries) {
  const Extents& n = H.medium().nodes;
  const Range planes = H.medium().planes_read(H.slabs());
  WaveModel::Derivatives sums;
  H.comm().collectively([&] {
    std::vector<std::vector<Index>> first(3);
    for (int axis = 0; axis < 3; ++axis) {
      const Range nodes = axis == 0 ? planes : Range{0, n[axis]},
                  held = axis == 0 ? sites.planes : Range{0, sites.grid[axis]};
      for (Index node = nodes.begin, site = held.begin; node <= nodes.end; ++node) {
        while (site < held.end && H.scheme().layout(axis).node_of(site) < node) ++site;
        first[axis].push_back(site - held.begin);
      }
    }
    const Tables<Index, Exec> tables(exec, first);
    sums.resize(planes.size() * n[1] * n[2]);
    auto* const on_host = reinterpret_cast<double*>(sums.data());
    const Index staged_size = has_device_shape<Exec>() ? 2 * sums.size() : 0;
    const auto staged = allocate<double, Exec>("lytikos::gradient", staged_size);
    for_each_entry("lytikos::sum_over_sites", exec, n[2], planes.size() * n[1],
                   SumOverSites<Scalar>{{tables[0], tables[1], tables[2]},
                                        n[1],
                                        n[2],
                                        sites.grid[1],
                                        sites.grid[2],
                                        entries,
                                        staged_size > 0 ? staged.data() : on_host});
    download(exec, on_host, staged.data(), staged_size);
    exec.fence();
  });
  return sums;
}

}  // namespace lytikos
