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

/// Any square sparse matrix, in compressed rows, of which each rank holds a consecutive run. Scalar
/// is double or Kokkos::complex<double>.
template <class Scalar, class Exec = DefaultExecution>
class SparseMatrix final : public DistributedOperator<Scalar, Exec> {
  static_assert(std::is_same_v<Real<Scalar>, double>, "use double or Kokkos::complex<double>");

 public:
  using typename Operator<Scalar, Exec>::Vector;
  using typename Operator<Scalar, Exec>::ConstVector;

  /// This rank is to hold `local_rows` rows, after those of the ranks before it. Any rank may give
  /// any entries. A matrix that is not symmetric keeps its transpose too. Collective.
  SparseMatrix(const Exec& exec, const Communicator& comm, Index local_rows,
               std::vector<MatrixEntry<Scalar>> entries);

  /// What a rank takes at most while it builds a matrix of which it holds so many entries.
  static MemoryNeed memory_for(double entries) {
    MemoryNeed need = MemoryNeed::in<Exec>(2 * entries * (sizeof(Scalar) + sizeof(int)));
    need.host +=
        3 * entries * sizeof(MatrixEntry<Scalar>);  // the lists in which entries are sorted
    return need;
  }

  Index order() const { return order_; }
  /// The rows, and the entries of a vector, that this rank holds.
  Range rows() const { return rows_; }
  /// The places that hold an entry, on all ranks.
  Index entry_count() const { return entry_count_; }
  /// The first row and column at which A and Aᵀ differ by more than 1000 ε times the largest entry
  /// of that row, on every rank.
  const std::optional<std::array<Index, 2>>& asymmetry() const { return asymmetry_; }
  ConstVector diagonal() const { return diagonal_; }

  /// This rank's part of a vector of zeros. Collective.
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
  Vector diagonal_;
  std::shared_ptr<const RowBlock<Scalar, Exec>> plain_, transposed_;
  std::shared_ptr<const OperatorScales<Exec>> scales_;
};

}  // namespace lytikos
