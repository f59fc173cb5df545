#pragma once

#include <variant>

#include <lytikos/dense/factor_parts.hpp>

#include "bindings/common/option_reader.hpp"
#include "bindings/common/outcome.hpp"

namespace lytikos::bindings {

struct DenseChoices {
  /// Reads precision, refine, pivoting, kernels and pipeline, and lower and symmetry
  /// where they apply.
  DenseChoices(Factorization asked, OptionReader& reader);

  RefinedOptions options;
  /// Whether the matrix is kept beside its factors.
  bool refines;
  /// It is empty if the matrix decides between L D Lᵀ and L D Lᴴ.
  std::optional<Factorization> kind;
};

/// A RefinedSolver that holds its matrix, and throws Failed. All calls are collective.
template <class Scalar>
class DenseSolver {
 public:
  using Matrix = DenseMatrix<Scalar>;

  DenseSolver(Matrix&& a, const DenseChoices& choices);
  DenseSolver(const DenseSolver&) = delete;
  DenseSolver& operator=(const DenseSolver&) = delete;

  const Distribution& distribution() const { return a_.distribution(); }

  /// Returns the bound on each column's error, if it refines.
  std::vector<double> solve(Matrix& b, Op op, Warnings& warnings);
  /// Writes A⁻¹ to the entries that `storage` views.
  void invert_into(Matrix&& storage, Warnings& warnings);
  /// Returns A⁻¹ in the storage of the factor. Later calls throw InvalidArgument.
  Matrix take_inverse(Warnings& warnings);
  /// A mixed solver factors in double precision for it.
  double log_determinant(Warnings& warnings);
  double reciprocal_condition() { return solver_.reciprocal_condition(DefaultExecution()); }
  /// Throws InvalidArgument for a matrix that has none.
  Inertia inertia();
  /// A mixed solver factors in double precision for them.
  FactorParts<Scalar> parts();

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
