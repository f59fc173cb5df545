// The parts of a factorization of A itself, with the solver's scaling undone:
//
//   A[p] = L U,   A = L Lᴴ,   A[p][:, p] = L D Lᵀ or L D Lᴴ
#pragma once

#include <lytikos/dense/refined.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// It borrows a factor, whose factorization must have succeeded. All calls that take an execution
/// space are collective.
template <class Scalar, class Exec = DefaultExecution>
class FactorParts {
 public:
  using Matrix = MatrixOn<Scalar, Exec>;
  enum class Part { lower, upper };

  explicit FactorParts(const ScaledFactor<Scalar, Exec>& scaled);

  /// Returns p. For Cholesky it is the identity.
  const std::vector<Index>& permutation() const { return order_; }
  /// Returns det A / |det A|.
  Scalar determinant_sign(const Exec& exec) const;

  /// Writes L or U to `to`, which is distributed as the factor is. Throws `InvalidArgument` for the
  /// upper part of any factorization but LU.
  void copy(const Exec& exec, Part part, Matrix& to) const;
  /// Overwrites `b` with op(L)⁻¹ b or op(U)⁻¹ b. It throws as `copy` does.
  void solve(const Exec& exec, Part part, Op op, Matrix& b) const;
  /// Returns the diagonal of D, and the entries just above it. Throws `InvalidArgument` for a
  /// factorization that has no D.
  std::array<std::vector<Scalar>, 2> block_diagonal(const Exec& exec) const;

 private:
  Triangle triangle_of(Part part) const;
  /// The part is the stored triangle, with its rows and its columns divided by these.
  std::array<std::vector<double>, 2> divisors_of(Part part) const;

  const ScaledFactor<Scalar, Exec>& scaled_;
  std::vector<Index> order_;
  bool is_odd_ = false;
};

}  // namespace lytikos
