#pragma once

#include <variant>

#include <lytikos/dense/refined.hpp>

#include "bindings/common/option_reader.hpp"
#include "bindings/common/outcome.hpp"

namespace lytikos::bindings {

struct DenseChoices {
  /// Reads precision, refine, pivoting, kernels and pipeline, and for Cholesky lower.
  DenseChoices(Factorization kind, OptionReader& reader);

  RefinedOptions options;
  /// Whether the matrix is kept beside its factors.
  bool refines;
};

/// A RefinedSolver that holds its matrix, and throws Failed. All calls are collective.
template <class Scalar>
class DenseSolver {
 public:
  using Matrix = DenseMatrix<Scalar>;

  DenseSolver(Factorization kind, Matrix&& a, const DenseChoices& choices);
  DenseSolver(const DenseSolver&) = delete;
  DenseSolver& operator=(const DenseSolver&) = delete;

  const Distribution& distribution() const { return a_.distribution(); }

  /// Returns the bound on each column's error, if it refines.
  std::vector<double> solve(Matrix& b, Op op, Warnings& warnings);
  /// Writes A⁻¹ to the entries that `storage` views.
  void invert_into(Matrix&& storage, Warnings& warnings);
  /// A mixed solver factors in double precision for it.
  double log_determinant(Warnings& warnings);
  double reciprocal_condition() { return solver_.reciprocal_condition(DefaultExecution()); }

 private:
  Matrix a_;
  RefinedSolver<Scalar> solver_;
};

/// In the order of LAPACK's s, d, c and z.
using AnyDenseSolver =
    std::variant<std::unique_ptr<DenseSolver<float>>, std::unique_ptr<DenseSolver<double>>,
                 std::unique_ptr<DenseSolver<Kokkos::complex<float>>>,
                 std::unique_ptr<DenseSolver<Kokkos::complex<double>>>>;

}  // namespace lytikos::bindings
