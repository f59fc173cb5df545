#pragma once

#include <lytikos/core/status.hpp>

namespace lytikos {

/// How the direct solver orders the unknowns, to keep the factor small.
enum class Ordering {
  /// Takes nested dissection where its smaller factor repays its longer analysis.
  automatic,
  /// Takes the ordering of METIS, which suits large meshes.
  nested_dissection,
  /// Takes the approximate minimum degree of AMD, which suits small matrices and circuits.
  minimum_degree
};

/// The options of a `DirectSolver`. All ranks must pass the same.
struct DirectOptions {
  Ordering ordering = Ordering::automatic;
  /// Whether to factor in single precision, and refine to double precision. If that fails, the
  /// solver factors again in double precision.
  bool mixed = false;
  /// Whether each solve estimates its error, at the cost of one more pass through the factor.
  bool estimates_error = true;
  /// An optional callback for the progress of a factorization.
  ProgressCallback progress = nullptr;
  /// A tolerance above zero stores the blocks of large fronts at low rank, with about that error in
  /// each multiplier. Refinement makes up for it. If that fails, the solver factors again without
  /// compression. A compressed factor gives no determinant.
  double compression = 0;
};

}  // namespace lytikos
