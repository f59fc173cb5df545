#pragma once

#include <array>
#include <memory>
#include <vector>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

struct Failure {
  Status status = Status::ok;
  /// The first column, from 0, that holds a NaN or an infinity, or else that gave no pivot.
  Index column = -1;
};

/// What lu and cholesky return: P A = L U or A = L Lᴴ, in the storage that held A.
///
/// Calls that take an execution space are collective, and return when their work is done. They
/// throw InvalidArgument if the factorization failed or A was not square. A solve like an earlier
/// one allocates no view.
template <class Scalar, class Exec = DefaultExecution>
class Factor {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  struct Findings {
    Failure failure;
    double norm = 0;
    double log_determinant = 0;
    std::vector<Index> pivots;
    /// Those for the solves.
    Kernels kernels = Kernels::automatic;
    /// For the inverse.
    bool gemm3m = false;
  };

  /// lu or cholesky, as `kind` says.
  [[nodiscard]] static Factor of(const Exec& exec, Factorization kind, Matrix&& a,
                                 const FactorOptions& options = {});

  /// For factors from elsewhere. LU's pivots count from 0, and every rank gives all of them. With
  /// none, only L can be used. Collective.
  Factor(Factorization kind, Matrix&& factors, Findings findings);

  explicit operator bool() const { return findings_.failure.status == Status::ok; }
  const Failure& failure() const { return findings_.failure; }
  Factorization kind() const { return kind_; }

  /// Overwrites `b`, whose rows are distributed as those of A, with op(A)⁻¹ b.
  void solve(const Exec& exec, Matrix& b, Op op = Op::plain) const;
  /// Overwrites `b` with op(L)⁻¹ b. LU's L has a unit diagonal, and P plays no part.
  void solve_lower(const Exec& exec, Matrix& b, Op op = Op::plain) const;
  /// Overwrites `b` with op(L) b.
  void multiply_lower(const Exec& exec, Matrix& b, Op op = Op::plain) const;

  /// A⁻¹ in the storage of the factors, with both its triangles. The factor is spent, even if
  /// memory runs out.
  Matrix inverse(const Exec& exec) &&;
  /// The diagonal of A⁻¹ on every rank, in half the work. The first form works on a copy of the
  /// factors, and the second spends them.
  std::vector<Scalar> inverse_diagonal(const Exec& exec) const&;
  std::vector<Scalar> inverse_diagonal(const Exec& exec) &&;

  /// Estimates 1 / (‖A‖₁ ‖A⁻¹‖₁) in a few solves. After a failure it does not throw, and gives NaN
  /// for a matrix that is not finite and zero for any other.
  double reciprocal_condition(const Exec& exec) const;

  /// log |det A|: minus infinity if A is singular, and NaN after any other failure.
  double log_determinant() const { return findings_.log_determinant; }
  /// ‖A‖₁.
  double norm() const { return findings_.norm; }
  /// LU swapped row i with row pivots()[i], for rising i. Every rank has them all.
  const std::vector<Index>& pivots() const { return findings_.pivots; }

  /// The factors, packed as LAPACK packs them.
  const Matrix& matrix() const { return factors_; }
  /// Another factor on the same storage, so that spending either spoils both.
  Factor view() const { return {kind_, factors_.view(), findings_}; }
  /// A copy in `storage`, which is distributed as the factors are.
  Factor copy_into(const Exec& exec, Matrix&& storage) const;
  /// Gives the storage back.
  Matrix release() && { return std::move(factors_); }

 private:
  void require_success() const;
  void require_pivots() const;
  /// Takes the storage of a factor that can be inverted.
  Matrix spend();
  void require_usable(const Matrix& b, Op op) const;
  /// b = P b, or Pᵀ b.
  void permute_rows(const Exec& exec, Matrix& b, Op op) const;

  struct Permutation;

  Factorization kind_;
  Matrix factors_;
  Findings findings_;
  /// P and Pᵀ, as the first solves that needed them planned them.
  mutable std::array<std::shared_ptr<Permutation>, 2> permutations_;
};

}  // namespace lytikos
