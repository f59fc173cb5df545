// Between points and the vectors of a HelmholtzOperator. It is made once for a set of points, and
// then works where the vectors lie, on the entries that those points touch.
#pragma once

#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/waves/interpolation.hpp"

namespace lytikos {

/// The nodes that a point touches on this rank, and their weights, along each axis.
struct Footprint {
  Range nodes[3];
  double weights[3][most_taps];
};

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
  /// A message calls a point `what`.
  Probe(const Exec& exec, const HelmholtzOperator<Scalar, Exec>& H, const std::string& what,
        const std::vector<Point>& points);

  /// 0, 1, ... for all points.
  std::vector<Index> all() const;

  /// The field of the solution x.
  std::vector<HostComplex> sample(const Exec& exec, const Scalar* x,
                                  const std::vector<Index>& some) const;
  /// Sets b to the transpose of that, times `values`.
  void spread(const Exec& exec, const std::vector<HostComplex>& values,
              const std::vector<Index>& some, Scalar* b) const;

 private:
  using Number = Kokkos::complex<double>;

  Slabs slabs_;
  /// The first touched plane, counted from this rank's first. Rows are counted from there.
  Index first_plane_ = 0;
  Array<Footprint, Exec> footprints_;
  Array<TouchedRow, Exec> rows_;
  Array<int, Exec> points_by_row_;
  /// For each touched entry, its place in a vector, and the field over the unknown there.
  Array<Index, Exec> touched_;
  Array<Number, Exec> factors_;
  /// Room for the points of one call, and for their values.
  Array<Index, Exec> chosen_;
  Array<Number, Exec> values_;
};

}  // namespace lytikos
