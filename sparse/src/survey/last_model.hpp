// What an inversion keeps from one model for the next, which differs little. The last factor serves
// as a preconditioner, and each shot's field as the start of its iteration.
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

  /// Keeps the fields of only these `shots`, which are in rising order. The fields may take half of
  /// the `memory` that the fullest step of the `schedule` leaves.
  void prepare(const std::vector<Index>& shots, const SurveySchedule& schedule, double memory) {
    room_ = memory / 2;
    for (const SurveyRound& round : schedule.rounds) {
      for (const SurveyStep& step : round) {
        // An iteration without a factor may end as GMRES, whose vectors take so much more.
        const double most = (step.plan.has_factor() ? 1 : 6) * step.plan.bytes;
        room_ = smaller(room_, (memory - larger(most, step.plan.fallback_bytes)) / 2);
      }
    }
    for (auto& [shot, field] : std::exchange(fields_, {})) {
      if (!std::binary_search(shots.begin(), shots.end(), shot) || field.bytes > room_) continue;
      room_ -= field.bytes;
      fields_[shot] = std::move(field);
    }
  }

  /// Keeps the factor of a solver whose model is out of date.
  void keep_inverse(const Solver& solver) {
    inverse_ = solver.solver_->inverse();
    of_inverse_ = {solver.frequency_, solver.matrix().slabs().grid(), solver.plan().direct};
  }

  /// Gives up that factor. Returns it if it suits a new solver, and else null.
  typename Solver::Inverse take_inverse(double frequency, const Extents& grid,
                                        const WavePlan& plan) {
    auto inverse = std::exchange(inverse_, nullptr);
    return of_inverse_ == std::tuple(frequency, grid, plan.direct) ? inverse : nullptr;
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

  /// By the shot's number in the survey.
  std::map<Index, LastField> fields_;
  /// The bytes that further fields may take.
  double room_ = 0;
  typename Solver::Inverse inverse_;
  /// Its frequency and its grid, and whether it is the direct method's.
  std::tuple<double, Extents, bool> of_inverse_;
};

}  // namespace lytikos
