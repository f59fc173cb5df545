#pragma once

#include <lytikos/sparse/matrix.hpp>

#include "sparse/src/direct/analysis/analysis.hpp"
#include "sparse/src/direct/multifrontal.hpp"

namespace lytikos {

/// A factor of S, the matrix as an Analysis scales and permutes it, in single or in double
/// precision. All calls are collective.
template <class Scalar, class Exec>
class MatrixFactor {
 public:
  /// The most columns of a solve.
  static constexpr Index widest_block = 32;

  /// Allocates the factor, and plans how the entries of any matrix with the pattern of `A` reach
  /// it.
  static std::unique_ptr<MatrixFactor> make(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
                                            const Analysis& analysis, bool single,
                                            double compression);
  virtual ~MatrixFactor() = default;

  /// Returns the largest entry of S, or infinity.
  virtual double largest_entry(const Exec& exec, const SparseMatrix<Scalar, Exec>& A) const = 0;
  /// Raises smaller pivots to `floor`. Returns false if a shared front is singular.
  virtual bool factor(const Exec& exec, const SparseMatrix<Scalar, Exec>& A, double floor,
                      double notable_growth, const ProgressCallback& progress) = 0;
  /// Returns the entries that all ranks store of the factor.
  virtual double entries() const = 0;
  /// See Multifrontal::summary.
  virtual PivotSummary summary(const Exec& exec, double growth_limit, double negligible) const = 0;
  /// Estimates ‖S⁻¹‖ by two steps of inverse iteration.
  virtual double inverse_norm(const Exec& exec) = 0;

  /// Sets x to A⁻¹ b or to A⁻ᵀ b, or adds that. Both may be the same.
  virtual void solve(const Exec& exec, Tile<Scalar> b, Tile<Scalar> x, bool transposed,
                     bool adds) = 0;
};

}  // namespace lytikos
