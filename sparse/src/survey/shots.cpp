#include <lytikos/core/message.hpp>
#include <lytikos/sparse/doubts.hpp>
#include <lytikos/sparse/shots.hpp>

#include "sparse/src/solver/rank_traits.hpp"
#include "sparse/src/solver/stacked.hpp"
#include "sparse/src/solver/wave_memory.hpp"
#include "sparse/src/survey/error_estimate.hpp"
#include "sparse/src/survey/faint_data.hpp"
#include "sparse/src/survey/refinement_rules.hpp"
#include "sparse/src/survey/shot_checks.hpp"
#include "sparse/src/survey/shot_fields.hpp"

namespace lytikos {

Shot Illumination::plane_wave(const WaveModel& model, double frequency,
                              const Point& direction) const {
  const HostComplex speed =
      of_sources(model, {frequency}).background.value_or(model.first_speed(frequency));
  return {frequency, {}, PlaneWave{direction, speed}, is_total.value_or(false)};
}

Shot Illumination::of_sources(const WaveModel& model, Shot shot) const {
  shot.removes_incident = !is_total.value_or(true);
  if (background) shot.background = model.holds_indices() ? 1 / *background : *background;
  return shot;
}

template <class Scalar, class Exec>
ShotSolver<Scalar, Exec>::ShotSolver(const Exec& exec, WaveModel& model, double frequency,
                                     const StrategyChoice& choice,
                                     const std::vector<double>& weights, Index shots)
    : frequency_(frequency), choice_(choice), weights_(weights) {
  Warnings warnings = doubts_about(model, {{Shot{frequency}}});
  WavePlan plan;
  try {
    plan = plan_for(exec, model, shots);
    require_room(model);
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(error.what() + why_so_large(model, frequency));
  }
  make(exec, model, plan, nullptr);
  review_.emplace(Review{model, shots, std::move(warnings)});
}

template <class Scalar, class Exec>
ShotSolver<Scalar, Exec>::ShotSolver(const Exec& exec, WaveModel& model, double frequency,
                                     const StrategyChoice& choice,
                                     const std::vector<double>& weights, const WavePlan& plan,
                                     const ProgressCallback& progress, Inverse lagged)
    : frequency_(frequency), choice_(choice), weights_(weights) {
  make(exec, model, plan, progress, std::move(lagged));
}

/// The first call settles the memory, while the solver holds none.
template <class Scalar, class Exec>
WavePlan ShotSolver<Scalar, Exec>::plan_for(const Exec& exec, WaveModel& model, Index shots) {
  WaveTask task{model.grid_at(frequency_), model.speeds(),   model.contrast(), frequency_,
                larger<Index>(shots, 1),   is_single<Scalar>};
  task.may_factor = weights_.empty();
  choice_ = settle_ranks(exec, model.comm(), choice_, task);
  return plan_waves(task, choice_);
}

template <class Scalar, class Exec>
void ShotSolver<Scalar, Exec>::require_room(WaveModel& model) {
  const int usual = KrylovOptions().restart;
  const int restart = require_wave_memory(
      model, frequency_, {choice_, weights_, is_single<Scalar>, is_device<Exec>, false}, usual);
  longest_restart_ = restart < usual ? restart : INT32_MAX;
}

template <class Scalar, class Exec>
void ShotSolver<Scalar, Exec>::make(const Exec& exec, WaveModel& model, const WavePlan& plan,
                                    const ProgressCallback& progress, Inverse lagged) {
  const Slabs slabs(model.comm(), model.grid_at(frequency_).grid(), weights_);
  H_.emplace(exec, slabs, model.medium_at(frequency_, slabs), frequency_);
  solver_.emplace(exec, *H_, choice_, plan, progress, std::move(lagged));
  nodes_ = model.shape();
  first_speed_ = model.first_speed(frequency_);
  is_regridded_ = model.is_regridded_at(frequency_);
  planes_read_ = model.planes_read(frequency_, slabs);
  planes_ = model.planes_owned(frequency_, slabs);
  if (detector_ || !receivers_.empty()) set_receivers(exec, std::vector(receivers_));
}

template <class Scalar, class Exec>
std::string ShotSolver<Scalar, Exec>::change_grid(const Exec& exec, WaveModel& model,
                                                  const Refinement& to, Index shots) {
  const Refinement before = model.refinement_at(frequency_);
  const WavePlan old_plan = plan();
  const auto release = [&] {
    shots_.clear();
    b_ = x_ = {};
    solver_.reset();
    H_.reset();
  };
  model.refine(frequency_, to);
  try {
    const WavePlan better = plan_for(exec, model, shots);
    // Ranks of two kinds have no common figure.
    if (*choice_.memory > 0 && better.bytes > *choice_.memory) {
      throw OutOfMemory("it needs " + format_bytes(better.bytes) + " on each rank, where " +
                        format_bytes(*choice_.memory) + " are available");
    }
    release();
    require_room(model);
    make(exec, model, better, nullptr);
    return {};
  } catch (const OutOfMemory& error) {
    std::string cause = why_not_refined(model, frequency_, error);
    model.refine(frequency_, before);
    if (shots_.empty()) {
      release();
      make(exec, model, old_plan, nullptr);
    }
    return cause;
  }
}

template <class Scalar, class Exec>
std::optional<ErrorEstimate<Scalar, Exec>> ShotSolver<Scalar, Exec>::solve_pilot(
    const Exec& exec, const Pilot& pilot, KrylovOptions options, FaintData& faint,
    HelmholtzReport& report) {
  std::function<void(Index, const Array<Scalar, Exec>&)> guess;
  for (Index iterations = 0;; iterations = report.iterations) {
    options.tolerance = faint.tolerance();
    static_cast<void>(report = solve_unchecked(exec, {pilot.shot}, options, guess).front());
    report.iterations += iterations;
    guess = nullptr;
    if (!report) {
      if (faint.asks_for_less()) continue;
      return {};
    }
    ErrorEstimate<Scalar, Exec> estimate(exec, *this, pilot, options);
    if (!faint.asks_for_more(estimate.shadow(), report.residual)) return estimate;
    guess = [](Index, const Array<Scalar, Exec>&) {};  // the last solution is still in its place
  }
}

template <class Scalar, class Exec>
Accuracy ShotSolver<Scalar, Exec>::keep_accuracy(const Exec& exec, WaveModel& model,
                                                 const std::vector<Pilot>& pilots,
                                                 const KrylovOptions& options, Index shots) {
  Accuracy accuracy;
  // A tolerance of zero asks for a number of iterations, and not for a field.
  if (!model.gridding().accuracy || options.tolerance == 0) return accuracy;
  RefinementRules rules(model, frequency_);
  while (true) {
    FieldError worst;
    FaintData faint(options.tolerance, unit_roundoff<Real<Scalar>>);
    bool has_solved = false;
    for (const Pilot& pilot : pilots) {
      auto estimate = solve_pilot(exec, pilot, options, faint, accuracy.last.emplace());
      if (!estimate) continue;
      has_solved = true;
      const double error = estimate->of_all();
      if (std::isnan(error) || error <= worst.total) continue;
      worst = {error, rules.asks_for_cause(error) ? estimate->of_layer() : 0};
    }
    const std::optional<Refinement> next = rules.next(worst, accuracy);
    if (has_solved && worst.total < 0) rules.lack_estimate(accuracy);
    if (next) {
      const std::string lack = change_grid(exec, model, *next, shots);
      if (lack.empty()) continue;
      rules.give_up(lack, accuracy);
      if (shots_.empty()) accuracy.last.reset();
    }
    faint.add_to(accuracy, frequency_);
    return accuracy;
  }
}

template <class Scalar, class Exec>
Warnings ShotSolver<Scalar, Exec>::review_shot(const Shot& shot) const {
  review_points(shot, "the source", positions_of(shot.sources));
  review_points(shot, "the receiver", receivers_);
  if (needs_background(nodes_, shot)) {
    const std::string cut = why_scatterer_is_cut(H_->comm(), nodes_, planes_, background_of(shot));
    require(cut.empty(), cut);
  }
  Warnings warnings;
  H_->comm().collectively(
      [&] { warnings = check_free_surfaces(nodes_, "source", Survey{{shot}}.source_points()); });
  warnings.insert(warnings.end(), review_->warnings.begin(), review_->warnings.end());
  return warnings;
}

template <class Scalar, class Exec>
Tile<Scalar> ShotSolver<Scalar, Exec>::block_in(const Array<Scalar, Exec>& storage) const {
  return {storage.data(), H_->local_size(), static_cast<Index>(shots_.size()), H_->local_size()};
}

template <class Scalar, class Exec>
Array<Scalar, Exec> ShotSolver<Scalar, Exec>::solution(Index shot) const {
  H_->comm().collectively([&] {
    require(Range{0, static_cast<Index>(shots_.size())}.contains(shot),
            "the last solve had no shot " + std::to_string(shot));
  });
  return column_of<Exec>(block_in(x_), shot);
}

template <class Scalar, class Exec>
HelmholtzReport ShotSolver<Scalar, Exec>::solve(const Exec& exec, const Shot& shot,
                                                const KrylovOptions& options) {
  return solve_block(exec, {shot}, options).front();
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> ShotSolver<Scalar, Exec>::solve_block(const Exec& exec,
                                                                   const std::vector<Shot>& shots,
                                                                   const KrylovOptions& options) {
  constexpr Index shots_for_a_pilot = 16;
  if (!review_ || shots.empty()) return solve_unchecked(exec, shots, options);
  H_->comm().require_same("the number of shots", shots.size());
  shots_.clear();
  std::vector<Warnings> warnings;
  for (const Shot& shot : shots) {
    check_shot(H_->comm(), nodes_, shot);
    warnings.push_back(review_shot(shot));
  }
  Accuracy& accuracy = review_->accuracy;
  accuracy.last.reset();
  accuracy.change.clear();
  const auto pilot = std::find_if(shots.begin(), shots.end(),
                                  [&](const Shot& shot) { return radiates(shot, nodes_); });
  if (review_->shots_until_pilot <= 0 && pilot != shots.end()) {
    static_cast<void>(accuracy = keep_accuracy(exec, review_->model, {{*pilot, receivers_}},
                                               options, review_->shots));
    review_->shots_until_pilot = std::isnan(accuracy.error_estimate) ? 0 : shots_for_a_pilot;
  }
  review_->shots_until_pilot -= shots.size();
  KrylovOptions closer = options;
  closer.tolerance *= accuracy.tightening;
  std::vector<HelmholtzReport> reports = accuracy.last && shots.size() == 1
                                             ? std::vector{*accuracy.last}
                                             : solve_unchecked(exec, shots, closer);
  for (std::size_t n = 0; n < reports.size(); ++n) {
    reports[n].warnings = std::move(warnings[n]);
    add_accuracy(accuracy, reports[n]);
  }
  return reports;
}

template <class Scalar, class Exec>
std::vector<HelmholtzReport> ShotSolver<Scalar, Exec>::solve_unchecked(
    const Exec& exec, const std::vector<Shot>& shots, const KrylovOptions& options,
    const std::function<void(Index, const Array<Scalar, Exec>&)>& guess) {
  const auto count = static_cast<Index>(shots.size());
  H_->comm().require_same("the number of shots", count);
  shots_.clear();
  H_->comm().collectively([&] {
    for (const Shot& shot : shots)
      require(shot.frequency == frequency_, "the shot has another frequency than the solver");
    if (static_cast<Index>(x_.size()) >= count * H_->local_size()) return;
    b_ = x_ = {};
    b_ = allocate<Scalar, Exec>("lytikos::vector", H_->local_size(), count);
    x_ = allocate<Scalar, Exec>("lytikos::vector", H_->local_size(), count);
  });
  const auto block_of = [&](const Array<Scalar, Exec>& storage) {
    return Tile<Scalar>{storage.data(), H_->local_size(), count, H_->local_size()};
  };
  incidents_.clear();
  for (Index n = 0; n < count; ++n) {
    check_shot(H_->comm(), nodes_, shots[n]);
    incidents_.push_back(incident_of(shots[n]));
    set_source(exec, shots[n], incidents_[n].get(), column_of<Exec>(block_of(b_), n));
    if (guess) guess(n, column_of<Exec>(block_of(x_), n));
  }
  KrylovOptions fitting = options;
  fitting.restart = smaller(options.restart, longest_restart_);
  std::vector<HelmholtzReport> reports =
      solver_->solve_columns(exec, block_of(b_), block_of(x_), fitting, guess != nullptr);
  shots_ = shots;  // only now, so that a refused shot leaves no field to read
  return reports;
}

#define INSTANTIATE(Scalar, Exec) template class ShotSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
