// Solves with a SparseMatrix by the method that suits it:
//
//   lytikos::SparseSolver solver(exec, A);
//   auto report = solver.solve(exec, b, x);
#pragma once

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/jacobi.hpp>

namespace lytikos {

struct SparseOptions {
  /// The default method is COCG for a symmetric matrix, and BiCG for any other.
  std::optional<Method> method = {};
  /// Whether to precondition by the diagonal.
  bool jacobi = true;
  KrylovOptions krylov = {};
};

/// Solves systems with a `SparseMatrix` by a Krylov method. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class SparseSolver {
 public:
  /// `A` must outlive the solver. Throws `InvalidArgument` for COCG with a nonsymmetric `A`.
  SparseSolver(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
               const SparseOptions& options = {})
      : A_(A),
        method_{options.method.value_or(A.is_symmetric() ? Method::cocg : Method::bicg)},
        options_(options.krylov) {
    if (const auto& place = A.asymmetry(); place && method() == Method::cocg) {
      throw InvalidArgument(sentence("the matrix is not symmetric: row ", (*place)[0] + 1,
                                     ", column ", (*place)[1] + 1,
                                     " differs from its mirror image (counted from 1); COCG needs "
                                     "a symmetric matrix, and bicg and bicgstab take any"));
    }
    if (options.jacobi) jacobi_.emplace(exec, A);
  }

  /// Returns the method that each solve starts with.
  Method method() const { return method_.method; }

  /// Solves Ax = b as `Krylov` does, starting from `x`. After a failure `x` holds the last iterate.
  KrylovReport solve(const Exec& exec, const Array<const Scalar, Exec>& b,
                     const Array<Scalar, Exec>& x) const {
    if (!jacobi_) return method_(exec, A_, b, x, options_);
    KrylovReport report = method_(exec, A_, *jacobi_, b, x, options_);
    if (jacobi_->unscaled_rows() > 0) {
      report.notes.push_back(sentence("the diagonal is zero in ", jacobi_->unscaled_rows(),
                                      " rows, which Jacobi leaves unscaled"));
    }
    return report;
  }

 private:
  const SparseMatrix<Scalar, Exec>& A_;
  Krylov method_;
  KrylovOptions options_;
  std::optional<Jacobi<Scalar, Exec>> jacobi_;
};

}  // namespace lytikos
