// The two passes of classical Gram-Schmidt, on one rank's part of the vectors.
#pragma once

#include <vector>

#include "sparse/src/kernels/pinned_sums.hpp"

namespace lytikos {

template <class Scalar, class Exec>
class Projections {
 public:
  using Vector = Array<Scalar, Exec>;
  using Numbers = std::vector<Kokkos::complex<double>>;

  /// One kernel reads this many vectors of the basis.
  static constexpr int group = 8;

  /// Makes room for a basis of up to `most` vectors.
  explicit Projections(int most);

  /// Returns vᵢᴴw for the `count` vectors of `basis`, followed by ‖w‖². The host waits once.
  Numbers products(const Exec& exec, const Vector* basis, int count, const Vector& w) const;

  /// Queues w = scale (w − Σ hᵢ vᵢ).
  static void subtract(const Exec& exec, const Vector* basis, const Numbers& h, double scale,
                       const Vector& w);

 private:
  Array<Sums<2 * (group + 1)>, StagingMemory<Exec>> sums_;
};

}  // namespace lytikos
