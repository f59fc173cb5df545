#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/krylov.hpp>

namespace lytikos {

template <class Scalar, class Exec>
class RowBlock;

/// Stores any square sparse matrix in compressed rows. Each rank holds consecutive rows. `Scalar`
/// is `double` or `Kokkos::complex<double>`. Copies of a matrix share its entries.
template <class Scalar, class Exec = DefaultExecution>
class SparseMatrix final : public DistributedOperator<Scalar, Exec> {
  static_assert(std::is_same_v<Real<Scalar>, double>, "use double or Kokkos::complex<double>");

 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// Gives this rank `local_rows` rows, after those of lower ranks. Any rank may pass any
  /// `entries`, and duplicates are summed. A nonsymmetric matrix also stores its transpose. Throws
  /// `InvalidArgument` for an entry outside the matrix, or `OutOfMemory`. The call is collective.
  SparseMatrix(const Exec& exec, const Communicator& comm, Index local_rows,
               std::vector<MatrixEntry<Scalar>> entries);

  /// Returns the peak memory of a rank that builds a matrix and holds `entries` of its entries.
  static MemoryNeed memory_for(double entries) {
    MemoryNeed need = MemoryNeed::in<Exec>(2 * entries * (sizeof(Scalar) + sizeof(int)));
    need.host +=
        3 * entries * sizeof(MatrixEntry<Scalar>);  // the lists in which entries are sorted
    return need;
  }

  Index order() const { return order_; }
  /// Returns the rows that this rank holds, which are also its entries of a vector.
  Range rows() const { return rows_; }
  /// Returns the number of stored entries on all ranks.
  Index entry_count() const { return entry_count_; }
  /// Returns on every rank the first row and column at which A and Aᵀ differ by more than 1000 ε
  /// times the row's largest off-diagonal entry, or by more than 10⁻⁸ times both the entry and the
  /// row's nonzero diagonal entry. The result is empty for a symmetric matrix.
  const std::optional<std::array<Index, 2>>& asymmetry() const { return asymmetry_; }
  /// Returns whether A = Aᴴ, to the same tolerance.
  bool is_hermitian() const { return is_hermitian_; }
  /// Returns whether no entry is a NaN or an infinity.
  bool is_finite() const { return is_finite_; }
  /// Returns this rank's rows of A, or of Aᵀ, in the library's own form.
  const RowBlock<Scalar, Exec>& stored(bool transposed = false) const {
    return transposed ? *transposed_ : *plain_;
  }
  ConstVector diagonal() const { return diagonal_; }

  /// Returns this rank's part of a vector of zeros. The call is collective.
  Vector make_vector(const Exec& exec) const;

  const Communicator& comm() const override { return comm_; }
  const OperatorScales<Exec>* scales() const override { return scales_.get(); }
  Index local_size() const override { return rows_.size(); }
  bool is_symmetric() const override { return !asymmetry_; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override;
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override;

 private:
  Communicator comm_;
  Index order_ = 0;
  Range rows_;
  Index entry_count_ = 0;
  std::optional<std::array<Index, 2>> asymmetry_;
  bool is_hermitian_ = false, is_finite_ = true;
  Vector diagonal_;
  std::shared_ptr<const RowBlock<Scalar, Exec>> plain_, transposed_;
  std::shared_ptr<const OperatorScales<Exec>> scales_;
};

}  // namespace lytikos
