// Between points and the vectors of a HelmholtzOperator. It is made once for a set of points, and
// then moves only the entries that they touch.
#pragma once

#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/helmholtz/interpolation.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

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
  /// Calls visit(entry, weight) for a point's taps on this rank, with entries among those touched.
  template <class Visit>
  void for_each_tap(Index point, const Visit& visit) const;

  Slabs slabs_;
  std::vector<std::array<std::vector<Tap>, 3>> taps_;
  /// For each of this rank's rows, the entry that its node 0 has, or would have.
  std::vector<Index> row_starts_;
  /// For each entry, its place in a vector, and the field over the unknown there.
  Array<Index, Exec> touched_;
  std::vector<HostComplex> factors_;
  Array<Scalar, Exec> entries_;
};

}  // namespace lytikos
