#pragma once

#include <lytikos/sparse/helmholtz.hpp>

#include "sparse/src/grid/slot_layout.hpp"

namespace lytikos {

/// The factors of a HelmholtzOperator by nested dissection, in its own or in single precision. As
/// an operator it is the inverse, but for rounding and raised pivots. All calls are collective.
template <class Scalar, class Exec>
class WaveFactor : public Operator<Scalar, Exec> {
 public:
  /// Null if a front that ranks share is singular.
  static std::shared_ptr<const WaveFactor> factor(const Exec& exec,
                                                  const HelmholtzOperator<Scalar, Exec>& H,
                                                  bool single, const ProgressCallback& progress);

  /// x = A⁻¹ b, or x += A⁻¹ b, for up to widest_block columns. `sizes` tell roughly how large those
  /// of b are, so that single precision can hold them. A size of zero counts its column as zero.
  virtual void solve(const Exec& exec, Tile<Scalar> b, const std::vector<double>& sizes,
                     Tile<Scalar> x, bool adds) const = 0;

  bool is_symmetric() const final { return true; }
  /// For an x that is about 1 in size.
  void apply(const Exec& exec, const Array<const Scalar, Exec>& x,
             const Array<Scalar, Exec>& y) const final {
    const Index size = this->local_size();
    solve(exec, Tile<Scalar>::contiguous(const_cast<Scalar*>(x.data()), size, 1), {1},
          Tile<Scalar>::contiguous(y.data(), size, 1), /*adds=*/false);
  }
};

}  // namespace lytikos
