// Limited-memory BFGS within bounds, by projection: the direction comes from the entries that are
// free to move, and each trial point is clipped.
#pragma once

#include <lytikos/sparse/inversion.hpp>

namespace lytikos {

/// Each rank has its own entries of x and of the gradient.
struct Evaluation {
  std::vector<double> x;
  double value = 0;
  std::vector<double> gradient = {};
};

/// Gives nothing where it cannot be evaluated.
using Objective = std::function<std::optional<Evaluation>(std::vector<double> x)>;

/// The first entries of x are positive values, one for each of this rank's `nodes`. Any further
/// entries are their losses, in the same order, which are zero or more.
struct SearchSpace {
  std::size_t nodes;
  /// Of the values.
  std::array<double, 2> bounds;
  /// The first guess of the inverse Hessian at each node, up to a factor. Empty means all ones.
  const std::vector<double>& scaling;

  double lowest(std::size_t n) const { return n < nodes ? bounds[0] : 0; }
  double highest(std::size_t n) const { return n < nodes ? bounds[1] : infinity; }
  double scale(std::size_t n) const { return scaling.empty() ? 1 : scaling[n % nodes]; }
};

/// All calls are collective.
class BoundedLbfgs {
 public:
  /// It keeps its memory in `pairs`. An entry whose gradient is always zero never moves.
  BoundedLbfgs(Communicator comm, const SearchSpace& space, std::deque<CorrectionPair>& pairs)
      : comm_(std::move(comm)), space_(space), pairs_(pairs) {}

  /// Moves to a lower point, which is the last that it evaluated, or returns false.
  bool step(const Objective& objective, Evaluation& at);

 private:
  std::vector<double> direction_from(const Evaluation& at) const;
  std::optional<Evaluation> search_line(const Objective& objective, const Evaluation& from,
                                        const std::vector<double>& direction) const;
  void remember(const Evaluation& from, const Evaluation& to);

  Communicator comm_;
  SearchSpace space_;
  std::deque<CorrectionPair>& pairs_;
};

}  // namespace lytikos
