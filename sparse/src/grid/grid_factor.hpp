#pragma once

#include <lytikos/core/operator.hpp>
#include <lytikos/core/status.hpp>

#include "sparse/src/grid/grid_matrix.hpp"
#include "sparse/src/grid/slot_layout.hpp"

namespace lytikos {

template <class Scalar, class Exec>
struct GridMatrix {
  GridEntries entries;
  /// A row for each of this rank's nodes, and a column for each of the numbers that it brings.
  Array<Scalar, Exec> numbers = {};
};

struct GridFactorOptions {
  bool single;
  /// The tolerance of the blocks of low rank, or zero for none.
  double compression;
  ProgressCallback progress;
  /// Whether the factor keeps what it needs to be `spent` on another matrix.
  bool keeps_analysis = false;
};

/// The factors of a symmetric matrix on a grid by nested dissection, in its own or in single
/// precision. As an operator it is the inverse, but for rounding, compression and raised pivots.
/// All calls are collective.
template <class Scalar, class Exec>
class GridFactor : public Operator<Scalar, Exec> {
 public:
  /// Null if a front that ranks share is singular. It frees the matrix's numbers early. If nobody
  /// else holds `spent`, and it is a like factor on the same slabs, its analysis and storage serve.
  static std::shared_ptr<const GridFactor> factor(
      const Exec& exec, const Slabs& slabs, GridMatrix<Scalar, Exec> matrix,
      const GridFactorOptions& options,
      std::shared_ptr<const Operator<Scalar, Exec>> spent = nullptr);

  /// x = A⁻¹ b, or x += A⁻¹ b, for up to widest_block columns. `sizes` tell roughly how large those
  /// of b are, so that single precision can hold them. A size of zero counts its column as zero.
  virtual void solve(const Exec& exec, Tile<Scalar> b, const std::vector<double>& sizes,
                     Tile<Scalar> x, bool adds) const = 0;

  bool is_symmetric() const final { return true; }
  /// These two are for an x that is about 1 in size.
  void apply(const Exec& exec, const Array<const Scalar, Exec>& x,
             const Array<Scalar, Exec>& y) const final {
    apply_block(exec, x, y, 1);
  }
  void apply_block(const Exec& exec, const Array<const Scalar, Exec>& x,
                   const Array<Scalar, Exec>& y, Index columns) const final {
    const Index size = this->local_size();
    solve(exec, Tile<Scalar>::contiguous(const_cast<Scalar*>(x.data()), size, columns),
          std::vector<double>(columns, 1), Tile<Scalar>::contiguous(y.data(), size, columns),
          /*adds=*/false);
  }
};

}  // namespace lytikos
