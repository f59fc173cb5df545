// What an inversion keeps from one model for the next, which differs little. Each frequency's last
// factor serves as a preconditioner, or lends its analysis. Each shot's field serves as the start
// of its iteration.
#pragma once

#include <map>

#include <lytikos/sparse/shots.hpp>

#include "sparse/src/kernels/vectors.hpp"
#include "sparse/src/survey/schedule.hpp"

namespace lytikos {

/// All ranks of a group make the same calls.
template <class Scalar, class Exec>
class LastModel {
  using Solver = ShotSolver<Scalar, Exec>;
  using Local = Vectors<Scalar, Exec>;

 public:
  void forget() { *this = {}; }
  void forget_fields() { fields_.clear(); }

  /// Keeps the fields of only these `shots`, which are in rising order, and the factors of their
  /// frequencies. Together they may take half of the `memory` that the fullest step of the
  /// `schedule` leaves.
  void prepare(const Survey& survey, const std::vector<Index>& shots,
               const SurveySchedule& schedule, double memory) {
    room_ = memory / 2;
    for (const SurveyRound& round : schedule.rounds) {
      for (const SurveyStep& step : round) {
        // An iteration without a factor may end as GMRES, whose vectors take so much more.
        const double most = (step.plan.has_factor() ? 1 : 6) * step.plan.bytes;
        room_ = smaller(room_, (memory - larger(most, step.plan.fallback_bytes)) / 2);
      }
    }
    std::map<double, LastInverse> all = std::exchange(inverses_, {});
    for (const Index shot : shots) inverses_.insert(all.extract(survey.shots[shot].frequency));
    room_for_factors_ = room_ /= 2;
    for (auto& [shot, field] : std::exchange(fields_, {})) {
      if (!std::binary_search(shots.begin(), shots.end(), shot) || field.bytes > room_) continue;
      room_ -= field.bytes;
      fields_[shot] = std::move(field);
    }
  }

  /// Keeps the factor of a solver that is about to be replaced.
  void keep_inverse(const Solver& solver) {
    inverses_[solver.frequency_] = {solver.solver_->inverse(), solver.matrix().slabs().grid(),
                                    solver.plan().direct, solver.plan().bytes};
  }

  /// Gives up the factor of a frequency, and returns it if it suits a new solver. It drops those of
  /// other frequencies that there is no room for.
  typename Solver::Inverse take_inverse(double frequency, const Extents& grid,
                                        const WavePlan& plan) {
    const auto own = inverses_.extract(frequency);
    double bytes = 0;
    for (auto other = inverses_.begin(); other != inverses_.end();) {
      bytes += other->second.bytes;
      other = bytes > room_for_factors_ ? inverses_.erase(other) : std::next(other);
    }
    const bool suits = own && own.mapped().grid == grid && own.mapped().direct == plan.direct;
    return suits ? own.mapped().inverse : nullptr;
  }

  /// Solves for the `shots` of a step from their last fields, and keeps the new ones. Collective.
  std::vector<HelmholtzReport> solve(const Exec& exec, Solver& solver, const SurveyStep& step,
                                     const std::vector<Shot>& shots, const KrylovOptions& options) {
    if (step.plan.direct && step.plan.lagged_iterations == 0)
      return solver.solve_block(exec, shots, options);
    const Slabs& slabs = solver.matrix().slabs();
    std::vector<HelmholtzReport> reports =
        solver.solve_unchecked(exec, shots, options, [&](Index n, const Array<Scalar, Exec>& x) {
          const auto last = fields_.find(step.shots[n]);
          if (last == fields_.end() || last->second.grid != slabs.grid()) Local::clear(exec, x);
          else Local::combine(exec, x, {{1.0, last->second.values}});
        });
    const double bytes = sizeof(Scalar) * slabs.comm().max(static_cast<double>(slabs.local_size()));
    for (std::size_t n = 0; n < shots.size(); ++n) {
      if (const auto last = fields_.extract(step.shots[n])) room_ += last.mapped().bytes;
      if (!reports[n] || bytes > room_) continue;
      room_ -= bytes;
      const Array<Scalar, Exec> copy = solver.matrix().make_vector(exec);
      Local::combine(exec, copy, {{1.0, solver.solution(n)}});
      fields_[step.shots[n]] = {slabs.grid(), copy, bytes};
    }
    return reports;
  }

 private:
  struct LastField {
    Extents grid;
    Array<Scalar, Exec> values;
    /// On the fullest rank.
    double bytes;
  };
  struct LastInverse {
    typename Solver::Inverse inverse;
    Extents grid;
    /// Whether it is the direct method's, and what its solver took.
    bool direct;
    double bytes;
  };

  /// By the shot's number in the survey.
  std::map<Index, LastField> fields_;
  /// The bytes that further fields may take.
  double room_ = 0;
  /// By the frequency.
  std::map<double, LastInverse> inverses_;
  double room_for_factors_ = 0;
};

}  // namespace lytikos
