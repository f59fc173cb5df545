// The multifrontal factorization. Each rank factors a subtree of its own. Then the ranks that share
// a front factor it together, in ever larger groups, up to the root.
#pragma once

#include <functional>
#include <memory>

#include <lytikos/dense/factor.hpp>

#include "sparse/src/direct/assembly_tree.hpp"
#include "sparse/src/direct/front_tables.hpp"

namespace lytikos {

/// Where a matrix's own entries go in a shared front. With one side, only the lower triangle of F₁₁
/// is read.
template <class Scalar, class Exec>
struct SharedMatrices {
  MatrixOn<Scalar, Exec> F11;
  /// For each side.
  std::vector<MatrixOn<Scalar, Exec>> F21;
};

/// What the pivots tell of a factor. But for the slots, it is equal on all ranks.
struct PivotSummary {
  /// The slots of this rank's pivots that were raised, or gave growth above the limit.
  std::vector<int> doubtful_slots;
  /// It has a meaning for a real symmetric or a Hermitian matrix.
  Inertia inertia;
  double log_determinant = 0;
  /// Its size, which is NaN if any pivot is not finite.
  double smallest = infinity;
  /// The largest that was noted. For a shared front it is the largest multiplier.
  double growth = 0;
};

/// Vectors have a column for each slot, and a row for each right-hand side. All calls that take an
/// execution space are collective.
template <class Scalar, class Exec>
class Multifrontal {
 public:
  /// These bring the matrix's entries to the fronts that exist only during the factorization.
  struct Fill {
    FillCompressed<Scalar> compressed;
    /// Adds them to the shared front at a depth. It is collective over that front.
    std::function<void(std::size_t depth, SharedMatrices<Scalar, Exec>&)> shared;
  };

  /// If it `compresses`, large fronts are kept in block low-rank form, to the rules' tolerance.
  Multifrontal(const Exec& exec, const Communicator& comm, AssemblyTree tree,
               FrontSymmetry symmetry, bool compresses);
  Multifrontal(const Multifrontal&) = delete;
  Multifrontal& operator=(const Multifrontal&) = delete;
  ~Multifrontal();

  /// Before each factorization, the caller puts the matrix's entries in these fronts.
  const FrontTables<Scalar>& tables() const;
  const FrontSchedule& schedule() const;
  /// Returns the entries that this rank stores of the factor.
  double entries() const;

  /// Returns false if a shared front is singular. With `keeps_updates`, a rank that shares no front
  /// keeps its workspace for the next call.
  bool factor(const Exec& exec, const PivotRules<Scalar>& rules, const Fill& fill,
              const ProgressCallback& progress, bool keeps_updates = false);
  /// A pivot of at most `negligible` in size counts as zero for the inertia.
  PivotSummary summary(const Exec& exec, double growth_limit, double negligible = 0) const;

  /// Overwrites the right-hand sides `x` with the solutions. A factor with one side ignores
  /// `transposed`.
  void solve(const Exec& exec, Tile<Scalar> x, bool transposed = false);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lytikos
