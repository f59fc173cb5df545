// Between points and the vectors of a HelmholtzOperator. It is made once for a set of points, and
// then works where the vectors lie, on the entries that those points touch.
#pragma once

#include <lytikos/sparse/wavefield.hpp>

#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/waves/incident.hpp"

namespace lytikos {

/// Returns what a Probe spreads for sources whose amplitudes are divided by the density.
inline std::vector<HostComplex> strengths_of(const std::vector<PointSource>& sources,
                                             const Discretization& scheme) {
  std::vector<HostComplex> values(sources.size());
  for (std::size_t s = 0; s < sources.size(); ++s)
    values[s] = scheme.source_strength() * sources[s].amplitude;
  return values;
}

/// A row of the grid along z, in the planes that some points touch.
struct TouchedRow {
  /// The place that its node 0 has, or would have, among the touched entries.
  Index start;
  /// The points that touch it, as a range of a list.
  Range points;
};

/// All calls are collective, and take the same points and values on every rank. `some` are places
/// among the points.
template <class Scalar, class Exec>
class Probe {
 public:
  /// A point outside the model touches nothing.
  Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
        const std::vector<Point>& points);
  /// For points that have these footprints on this rank's planes.
  Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H,
        std::vector<Footprint> footprints);

  /// 0, 1, ... for all points.
  std::vector<Index> all() const;

  /// The field of the solution x. If x is what the model scatters from an `incident` wave, it is
  /// the sum of the two that has the kinks.
  std::vector<HostComplex> sample(const Exec& exec, const Scalar* x, const std::vector<Index>& some,
                                  const IncidentOnGrid* incident = nullptr) const;
  /// The derivatives of this rank's term of that field by the weights, which are 3 x most_taps for
  /// each point. It does not communicate.
  std::vector<FastComplex> sample_by_weights(const Exec& exec, const Scalar* x,
                                             const std::vector<Index>& some,
                                             const IncidentOnGrid* incident = nullptr) const;
  /// Sets b to the transpose of `sample`, times `values`.
  void spread(const Exec& exec, const std::vector<HostComplex>& values,
              const std::vector<Index>& some, Scalar* b) const;

 private:
  void upload_tables(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H);
  /// Runs a kernel that gives so many numbers for `each` point, and returns them.
  template <class Kernel>
  std::vector<FastComplex> gather(const Exec& exec, const Scalar* x, const std::vector<Index>& some,
                                  Index each) const;

  Slabs slabs_;
  /// The footprints, and what they would be in a uniform medium.
  std::vector<Footprint> on_host_, plain_;
  /// The first touched plane, counted from this rank's first. Rows are counted from there.
  Index first_plane_ = 0;
  /// The five tables below, which travel in one copy.
  Tables<FastComplex, Exec> tables_;
  const Footprint* footprints_ = nullptr;
  const TouchedRow* rows_ = nullptr;
  const int* points_by_row_ = nullptr;
  /// For each touched entry, its place in a vector, and the field over the unknown there.
  const Index* touched_ = nullptr;
  const FastComplex* factors_ = nullptr;
  Index touched_count_ = 0;
  /// Room for the points of one call, and for their values.
  Array<Index, Exec> chosen_;
  mutable Array<FastComplex, Exec> values_;
};

}  // namespace lytikos
