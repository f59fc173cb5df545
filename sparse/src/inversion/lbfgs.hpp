// Limited-memory BFGS within bounds, by projection: the direction comes from the entries that are
// free to move, and each trial point is clipped.
#pragma once

#include <lytikos/sparse/inversion.hpp>

namespace lytikos {

/// Each rank has its own entries of x, which are positive, and of the gradient.
struct Evaluation {
  std::vector<double> x;
  double value = 0;
  std::vector<double> gradient = {};
};

/// Gives nothing where it cannot be evaluated.
using Objective = std::function<std::optional<Evaluation>(std::vector<double> x)>;

/// All calls are collective.
class BoundedLbfgs {
 public:
  /// It keeps its memory in `pairs`. An entry whose gradient is always zero never moves.
  BoundedLbfgs(Communicator comm, std::array<double, 2> bounds, std::deque<CorrectionPair>& pairs)
      : comm_(std::move(comm)), bounds_(bounds), pairs_(pairs) {}

  /// Moves to a lower point, which is the last that it evaluated, or returns false.
  bool step(const Objective& objective, Evaluation& at);

 private:
  std::vector<double> direction_from(const Evaluation& at) const;
  std::optional<Evaluation> search_line(const Objective& objective, const Evaluation& from,
                                        const std::vector<double>& direction) const;
  void remember(const Evaluation& from, const Evaluation& to);

  Communicator comm_;
  std::array<double, 2> bounds_;
  std::deque<CorrectionPair>& pairs_;
};

}  // namespace lytikos
