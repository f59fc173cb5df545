// What a Factor asks of its kind of factorization. Each kind implements it in its own file, where
// it also finds its determinant.
#pragma once

#include <functional>

#include <lytikos/dense/factor.hpp>

namespace lytikos {

/// All calls are collective. `factors` and `findings` are what `factor` gave.
template <class Scalar, class Exec>
struct FactorKind {
  using Matrix = MatrixOn<Scalar, Exec>;
  using Findings = typename Factor<Scalar, Exec>::Findings;

  virtual ~FactorKind() = default;

  virtual Factor<Scalar, Exec> factor(const Exec& exec, Matrix&& a,
                                      const FactorOptions& options) const = 0;
  /// Overwrites `b` with op(A)⁻¹ b. permute(op) multiplies `b` by op(P), for a kind that pivots.
  virtual void solve(const Exec& exec, const Matrix& factors, const Findings& findings, Matrix& b,
                     Op op, const std::function<void(Op)>& permute) const = 0;
  /// Overwrites the factors with A⁻¹. Cholesky writes the lower triangle alone.
  virtual void invert(const Exec& exec, const Matrix& factors, const Findings& findings) const = 0;
  /// Returns the diagonal of A⁻¹ on every rank, and spoils the factors.
  virtual std::vector<Scalar> inverse_diagonal(const Exec& exec, const Matrix& factors,
                                               const Findings& findings) const = 0;
  /// See Factor::pivot_values.
  virtual std::vector<double> pivot_values(const Exec& exec, const Matrix& factors) const = 0;
};

template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& lu_kind();
template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& cholesky_kind();
/// For Factorization::ldlt or Factorization::ldlh.
template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& ldlt_kind(Factorization kind);

template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& kind_of(Factorization kind) {
  if (kind == Factorization::lu) return lu_kind<Scalar, Exec>();
  return kind == Factorization::cholesky ? cholesky_kind<Scalar, Exec>()
                                         : ldlt_kind<Scalar, Exec>(kind);
}

}  // namespace lytikos
