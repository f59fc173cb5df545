#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos {

/// The outcome of a dense factorization or solve, and the column at fault if it failed.
struct Failure {
  Status status = Status::ok;
  /// The first column, counted from 0, that holds a NaN or an infinity, or else the first that gave
  /// no pivot. It is -1 if no column is at fault.
  Index column = -1;
};

/// The numbers of negative, zero and positive eigenvalues of a real symmetric or Hermitian matrix.
struct Inertia {
  Index negative = 0, zero = 0, positive = 0;

  bool operator==(const Inertia& other) const {
    return negative == other.negative && zero == other.zero && positive == other.positive;
  }
};

/// The factorization that `lu`, `cholesky`, `ldlt` or `ldlh` returns. It lives in the storage that
/// held A.
///
/// Every call that takes an execution space is collective and returns when its work is done.
/// Solves, products and inverses throw `InvalidArgument` if the factorization failed or A was not
/// square. A solve of the same shape as an earlier one allocates no Kokkos view.
template <class Scalar, class Exec = DefaultExecution>
class Factor {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;

  /// What a factorization produces besides the entries of its factors.
  struct Findings {
    Failure failure;
    /// The 1-norm of A.
    double norm = 0;
    /// The value of log |det A|.
    double log_determinant = 0;
    /// The row swaps, as `Factor::pivots()` returns them.
    std::vector<Index> pivots;
    /// The kernels that the solves use.
    Kernels kernels = Kernels::automatic;
    /// Whether the inverse may use three real products for a complex one. See
    /// `FactorOptions::gemm3m`.
    bool gemm3m = false;
  };

  /// Factors `a` in place by the factorization `kind`.
  [[nodiscard]] static Factor of(const Exec& exec, Factorization kind, Matrix&& a,
                                 const FactorOptions& options = {});

  /// Adopts factors that were computed elsewhere and are packed as LAPACK packs them. For LU, every
  /// rank passes all pivots in `findings`, counted from 0. An LU factor without pivots supports
  /// only `solve_lower` and `multiply_lower`.
  ///
  /// Throws `InvalidArgument` if there are too few pivots or one is out of range. The call is
  /// collective.
  Factor(Factorization kind, Matrix&& factors, Findings findings);

  /// Returns whether the factorization succeeded.
  explicit operator bool() const { return findings_.failure.status == Status::ok; }
  /// Returns the status of the factorization, and the column at which it failed.
  const Failure& failure() const { return findings_.failure; }
  Factorization kind() const { return kind_; }

  /// Overwrites the right-hand sides `b` with op(A)⁻¹ b. Throws `InvalidArgument` unless the rows
  /// of `b` are distributed as those of A are.
  void solve(const Exec& exec, Matrix& b, Op op = Op::plain) const;
  /// Overwrites `b` with op(L)⁻¹ b. The rows of `b` must be distributed as those of A are. For LU,
  /// L has a unit diagonal and the permutation P is not applied.
  void solve_lower(const Exec& exec, Matrix& b, Op op = Op::plain) const;
  /// Overwrites `b` with op(L) b. The rows of `b` must be distributed as those of A are. For LU, L
  /// has a unit diagonal and the permutation P is not applied.
  void multiply_lower(const Exec& exec, Matrix& b, Op op = Op::plain) const;

  /// Returns A⁻¹, with both triangles filled, in the storage of the factors. The call consumes the
  /// factor, even if it throws `OutOfMemory`. L D Lᵀ needs a second matrix meanwhile.
  Matrix inverse(const Exec& exec) &&;
  /// Returns the diagonal of A⁻¹ on every rank, in half the work of the whole inverse. This
  /// overload works on a copy of the factors, so it needs memory for a second matrix.
  std::vector<Scalar> inverse_diagonal(const Exec& exec) const&;
  /// Returns the diagonal of A⁻¹ on every rank, in half the work of the whole inverse. This
  /// overload makes no copy and consumes the factor.
  std::vector<Scalar> inverse_diagonal(const Exec& exec) &&;

  /// Estimates the reciprocal condition number 1 / (‖A‖₁ ‖A⁻¹‖₁) with a few solves. After a failed
  /// factorization the call does not throw. It then returns NaN for `Status::not_finite`, and zero
  /// for any other failure.
  double reciprocal_condition(const Exec& exec) const;

  /// Returns log |det A|. The value is minus infinity if A is singular, and NaN after any other
  /// failure.
  double log_determinant() const { return findings_.log_determinant; }
  /// Returns the n pivots: the moduli of U's diagonal for LU, the squares of L's diagonal for
  /// Cholesky, and the eigenvalues of D for L D Lᴴ. The product of their moduli is |det A|.
  std::vector<double> pivot_values(const Exec& exec) const;
  /// Returns the inertia of A, where a pivot of at most `negligible` in size counts as zero. It
  /// returns nothing for LU, for a complex `ldlt`, and after a failure other than `singular`.
  std::optional<Inertia> inertia(const Exec& exec, double negligible = 0) const;
  /// Returns the 1-norm of A.
  double norm() const { return findings_.norm; }
  /// Returns the row swaps. For i = 0, 1, … in turn, row i was swapped with row `pivots()[i]`.
  /// `ldlt` swaps the columns too. Every rank has the whole list. Cholesky has no pivots.
  const std::vector<Index>& pivots() const { return findings_.pivots; }

  /// Returns the factors, packed into one matrix as LAPACK packs them.
  const Matrix& matrix() const { return factors_; }
  /// Returns a second factor that shares this one's storage. A call that consumes either factor,
  /// such as `inverse`, invalidates both.
  Factor view() const { return {kind_, factors_.view(), findings_}; }
  /// Returns a copy of the factor that lives in `storage`. Throws `InvalidArgument` unless
  /// `storage` is distributed as the factors are.
  Factor copy_into(const Exec& exec, Matrix&& storage) const;
  /// Returns the matrix that holds the factors, so that its storage can be reused. The call
  /// consumes the factor.
  Matrix release() && { return std::move(factors_); }

 private:
  void require_success() const;
  void require_pivots() const;
  /// Checks that the factor can be inverted, and moves its storage out.
  Matrix spend();
  void require_usable(const Matrix& b, Op op) const;
  /// Computes b = P b for `Op::plain`, and b = Pᵀ b otherwise.
  void permute_rows(const Exec& exec, Matrix& b, Op op) const;

  struct Permutation;

  Factorization kind_;
  Matrix factors_;
  Findings findings_;
  /// The communication plans for P and Pᵀ, each made by the first solve that needed it.
  mutable std::array<std::shared_ptr<Permutation>, 2> permutations_;
};

}  // namespace lytikos
