// The groups of ranks that work through a survey's schedule, and the solver that each has made.
#pragma once

#include <set>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/message.hpp>
#include <lytikos/sparse/doubts.hpp>

#include "sparse/src/solver/rank_traits.hpp"
#include "sparse/src/solver/wave_memory.hpp"
#include "sparse/src/survey/last_model.hpp"
#include "sparse/src/survey/pilots.hpp"
#include "sparse/src/survey/refinement_rules.hpp"
#include "sparse/src/survey/schedule.hpp"
#include "sparse/src/survey/share_results.hpp"

namespace lytikos {

/// Calls are collective over all ranks unless they say otherwise.
template <class Scalar, class Exec>
class ShotScheduler {
 public:
  ShotScheduler(const Exec& exec, WaveModel& all, Survey given, SurveyOptions options)
      : model(all), survey(std::move(given)), options_(std::move(options)) {
    options_.choice = settle_ranks(exec, model.comm(), options_.choice, task_);
    task_.single = is_single<Scalar>;
    if (!options_.weights.empty()) options_.groups = 1;
    // A tolerance of zero asks for a number of iterations, and weights for a share of each.
    task_.may_factor = options_.krylov.tolerance > 0 && options_.weights.empty();
  }

  WaveModel& model;
  Survey survey;

  void set_survey(const Exec& exec, Survey other) {
    const bool moved = other.receivers != std::exchange(survey, {}).receivers;
    survey = std::move(other);
    reviewed_.reset();
    last_model_.forget_fields();
    if (!moved) return;
    auto solver = std::move(solver_);  // and lost, if the receivers are refused
    within_groups([&] {
      if (solver) solver->set_receivers(exec, survey.receivers);
    });
    solver_ = std::move(solver);
  }
  const SurveyOptions& options() const { return options_; }

  /// What a call does with a schedule. `on_solved` and `on_leaving` run within a group.
  struct Work {
    /// The groups are formed.
    std::function<void()> on_start = [] {};
    /// The solver has the solutions of the step's shots.
    std::function<void(const SurveyStep&, std::vector<HelmholtzReport>&)> on_solved;
    /// The group is done with its solver's frequency.
    std::function<void()> on_leaving = [] {};
    std::function<void(const SurveyRound&)> after_round = [](const SurveyRound&) {};
    /// The fields of the shots before this one are brought to the host.
    Index fields = 0;
    bool checks_accuracy = true;
  };

  SurveyReport work_through(const Exec& exec, const ScheduleRequest& request, const Work& work) {
    review(request);
    try {
      require_room(!request.shots.empty() && request.shots.front() < work.fields);
      return work_in_rounds(exec, request, work);
    } catch (const OutOfMemory& error) {
      if (survey.shots.empty()) throw;
      throw OutOfMemory(error.what() + why_so_large(model, frequency_of_largest_grid(
                                                               model, survey.frequencies())));
    }
  }

  /// Runs work that communicates within groups alone. What it throws in one reaches all.
  void within_groups(const std::function<void()>& work) const {
    if (own_model_) model.comm().collectively(work);
    else work();
  }

  /// The rest concerns this rank's group, and does not communicate.
  int group() const { return model.comm().rank() / (model.comm().size() / groups_); }
  bool leads() { return own_model().comm().rank() == 0; }
  WaveModel& own_model() { return own_model_ ? *own_model_ : model; }
  ShotSolver<Scalar, Exec>& solver() { return *solver_; }
  /// What the check of the solver's frequency has found.
  const Accuracy& accuracy() const { return checks_.at(solver_->matrix().frequency()).accuracy; }

  /// For the next solve with the shots of a step.
  KrylovOptions options_for(const SurveyStep& step) {
    KrylovOptions options = options_.krylov;
    options.tolerance = tolerance();
    if (options.progress)
      options.progress = progress_over(step.shots.size() * step.plan.seconds_per_shot);
    return options;
  }

  void count(const SurveyStep& step, const std::vector<HelmholtzReport>& reports) {
    for (std::size_t n = 0; n < reports.size(); ++n) {
      const HelmholtzReport& one = reports[n];
      if (report_) std::tie(report_.status, report_.cause) = std::tie(one.status, one.cause);
      for (const std::string& note : one.notes) {
        if (report_.notes.size() == most_notes) break;
        report_.notes.push_back(sentence(note, ", in solve ", step.shots[n]));
      }
      ++report_.solves;
      report_.iterations += one.iterations;
      if (!(one.residual <= report_.residual)) report_.residual = one.residual;
    }
  }

 private:
  static constexpr std::size_t most_notes = 10;

  /// An inversion holds the grids while it tries models, which need no review of their own.
  void review(const ScheduleRequest& request) {
    const bool is_trial = request.solves_per_shot > 1 && model.revision() > 0;
    const std::pair state(model.revision(), is_trial);
    if (reviewed_ == state || (is_trial && model.holds_grids())) return;
    warnings_ = doubts_about(model, survey, is_trial);
    reviewed_ = state;
  }

  /// What is free now lacks what the last solver holds, so only a grid that has grown is checked
  /// again.
  void require_room(bool keeps_fields) {
    if (survey.shots.empty()) return;
    const double frequency = frequency_of_largest_grid(model, survey.frequencies());
    const Extents grid = model.grid_at(frequency).grid();
    const double nodes = 1.0 * grid[0] * grid[1] * grid[2];
    if (nodes <= 1.1 * nodes_that_fit_) return;
    solver_.reset();
    last_model_.forget();
    options_.krylov.restart = require_wave_memory(
        model, frequency,
        {options_.choice, options_.weights, is_single<Scalar>, is_device<Exec>, keeps_fields},
        options_.krylov.restart);
    nodes_that_fit_ = nodes;
  }

  SurveyReport work_in_rounds(const Exec& exec, ScheduleRequest request, const Work& work) {
    SurveySchedule schedule = plan(request, options_.groups);
    form_groups(schedule.groups);
    if (model.holds_grids())
      last_model_.prepare(survey, request.shots, schedule, *options_.choice.memory);
    else last_model_.forget();
    static_cast<void>(report_ = {});  // nvcc takes the assignment's result for a discarded report
    done_ = shown_ = 0;
    total_ = schedule.seconds();
    work.on_start();
    checked_.clear();
    has_begun_ = false;
    for (auto round = schedule.rounds.begin(); round != schedule.rounds.end();) {
      if (work_in_round(exec, *round, request.solves_per_shot, work)) {
        ++round;
        continue;
      }
      request.shots.clear();
      for (; round != schedule.rounds.end(); ++round) {
        for (const SurveyStep& step : *round)
          request.shots.insert(request.shots.end(), step.shots.begin(), step.shots.end());
      }
      std::sort(request.shots.begin(), request.shots.end());
      schedule = plan(request, groups_);
      round = schedule.rounds.begin();
      total_ = done_ + schedule.seconds();
    }
    within_groups([&] { leave_frequency(work); });
    for (const double frequency : checked_) {
      Accuracy& accuracy = checks_.at(frequency).accuracy;
      const bool was_ok = report_.status == Status::ok;
      add_accuracy(accuracy, report_);
      report_.misses_accuracy = report_.misses_accuracy || (was_ok && !report_);
      accuracy.change.clear();
    }
    return joint_report();
  }

  /// Returns false if a group has changed its grid instead, so that the rest needs a new plan.
  bool work_in_round(const Exec& exec, const SurveyRound& round, int solves_per_shot,
                     const Work& work) {
    const SurveyStep& step = round[group()];
    const double round_end = done_ + seconds_of(round),
                 frequency = step.shots.empty() ? 0 : survey.shots[step.shots[0]].frequency;
    KrylovOptions options;
    std::optional<HelmholtzReport> of_pilot;
    within_groups([&] {
      if (step.shots.empty()) return;
      if (!solver_ || solver_->matrix().frequency() != frequency || outgrows_solver(step.plan)) {
        leave_frequency(work);
        make_solver(exec, frequency, step.plan);
      }
      options = options_for(step);
      if (work.checks_accuracy && checked_.insert(frequency).second)
        of_pilot = check_accuracy(exec, step, solves_per_shot, work.fields, options);
      options.tolerance = tolerance();
    });
    if (share_refinements(frequency)) return false;
    within_groups([&] {
      if (step.shots.empty()) return;
      std::vector<Shot> shots(step.shots.size());
      for (std::size_t n = 0; n < shots.size(); ++n) shots[n] = survey.shots[step.shots[n]];
      std::vector<HelmholtzReport> reports =
          of_pilot              ? std::vector{*of_pilot}
          : model.holds_grids() ? last_model_.solve(exec, *solver_, step, shots, options)
                                : solver_->solve_block(exec, shots, options);
      has_begun_ = true;
      count(step, reports);
      work.on_solved(step, reports);
      report_.plan = step.plan;
      report_.plan.direct = solver_->plan().direct;
      report_.plan.two_grid = solver_->plan().two_grid;
      report_.plan.mixed = solver_->plan().mixed;
    });
    work.after_round(round);
    done_ = round_end;
    progress_over(0)(0);
    return true;
  }

  /// For the solver's frequency.
  double tolerance() const {
    const auto check = checks_.find(solver_->matrix().frequency());
    return options_.krylov.tolerance *
           (check == checks_.end() ? 1 : check->second.accuracy.tightening);
  }

  void leave_frequency(const Work& work) {
    if (std::exchange(has_begun_, false)) work.on_leaving();
  }

  /// Returns the pilot's report if that is the step's one shot, and the solver holds its solution.
  std::optional<HelmholtzReport> check_accuracy(const Exec& exec, const SurveyStep& step,
                                                int solves_per_shot, Index fields,
                                                KrylovOptions options) {
    const double frequency = solver_->matrix().frequency();
    options.tolerance = options_.krylov.tolerance;
    const Pilots pilots(survey, model.shape(), frequency, fields);
    Check& check = checks_[frequency];
    if (check.pilots == pilots.list) return {};
    check.pilots.clear();
    auto solver = std::move(solver_);  // and lost, if it throws between two grids
    static_cast<void>(check.accuracy =
                          solver->keep_accuracy(exec, own_model(), pilots.list, options,
                                                solves_per_shot * pilots.shot_count));
    solver_ = std::move(solver);
    check.pilots = pilots.list;
    if (groups_ > 1 && tells_of_memory(check.accuracy.failure))
      check.accuracy.failure += ", and " + the_setting("groups=1") + " would give it more memory";
    has_refined_ = !check.accuracy.change.empty();
    return step.shots == std::vector{pilots.first_shot} ? check.accuracy.last : std::nullopt;
  }

  /// Gives the model the grids that groups have just refined. Returns whether there are any.
  bool share_refinements(double frequency) {
    struct Refined {
      double frequency;
      Refinement to;
    };
    const bool has_refined = std::exchange(has_refined_, false);
    if (!own_model_) return has_refined;
    bool any = false;
    for (const Refined& refined : model.comm().all_gather(
             Refined{has_refined ? frequency : 0, own_model_->refinement_at(frequency)})) {
      if (refined.frequency > 0) model.refine(refined.frequency, refined.to);
      any = any || refined.frequency > 0;
    }
    return any;
  }

  SurveySchedule plan(const ScheduleRequest& request, std::optional<int> groups) {
    if (revision_ != model.revision()) {
      if (solver_) last_model_.keep_inverse(*solver_);
      solver_.reset();
      own_model_.reset();
      checks_.clear();
      task_.speeds = model.speeds();
      task_.contrast = model.contrast();
      revision_ = model.revision();
    }
    const auto task_at = [&](double frequency, Index solves) {
      WaveTask task = task_;
      task.medium = model.grid_at(frequency);
      task.frequency = frequency;
      task.shots = solves;
      return task;
    };
    return schedule_survey(request, task_at, options_.choice, groups);
  }

  /// The solver may have been made for a survey of far fewer shots.
  bool outgrows_solver(const WavePlan& plan) const {
    return plan.has_factor() && ((plan.direct && !planned_.direct) || !planned_.has_factor() ||
                                 plan.block > 4 * planned_.block);
  }

  void form_groups(int groups) {
    if (std::exchange(groups_, groups) != groups) {
      solver_.reset();
      last_model_.forget();
      own_model_.reset();
      checks_.clear();
    }
    if (groups > 1 && !own_model_)
      own_model_.emplace(model.on_group(model.comm().split(group(), 0)));
  }

  void make_solver(const Exec& exec, double frequency, WavePlan plan) {
    const double begin = wall_time();
    plan.keeps_analysis = model.holds_grids();
    if (solver_ && plan.keeps_analysis) last_model_.keep_inverse(*solver_);
    solver_.reset();
    auto inverse = last_model_.take_inverse(frequency, own_model().grid_at(frequency).grid(), plan);
    auto solver = std::make_unique<ShotSolver<Scalar, Exec>>(
        exec, own_model(), frequency, options_.choice, options_.weights, plan,
        progress_over(plan.setup_seconds), std::move(inverse));
    planned_ = plan;
    solver->set_receivers(exec, survey.receivers);
    solver_ = std::move(solver);
    exec.fence();
    report_.setup_seconds += wall_time() - begin;
  }

  /// For the next piece of work, which is planned to take so long.
  ProgressCallback progress_over(double seconds) {
    const double begin = std::exchange(done_, done_ + seconds);
    return [this, begin, seconds](double share) {
      shown_ = larger(shown_, smaller(1.0, (begin + share * seconds) / total_));
      if (options_.krylov.progress) options_.krylov.progress(shown_);
    };
  }

  SurveyReport joint_report() {
    const std::vector<SurveyReport> all = share_reports(model.comm(), leads() ? &report_ : nullptr);
    SurveyReport joint{Status::ok, 0, 0, 0, 0, groups_, all.front().plan, {}, warnings_};
    for (const SurveyReport& part : all) {
      if (joint || (joint.misses_accuracy && !part && !part.misses_accuracy)) {
        std::tie(joint.status, joint.cause, joint.misses_accuracy) =
            std::tie(part.status, part.cause, part.misses_accuracy);
      }
      add_accuracy({part.error_estimate, {}, part.warnings}, joint);
      joint.solves += part.solves;
      joint.iterations += part.iterations;
      if (!(part.residual <= joint.residual)) joint.residual = part.residual;
      joint.setup_seconds = larger(joint.setup_seconds, part.setup_seconds);
      joint.notes.insert(joint.notes.end(), part.notes.begin(), part.notes.end());
    }
    return joint;
  }

  SurveyOptions options_;
  WaveTask task_{};
  /// The model's, when the task and the solver were made.
  std::optional<Index> revision_;
  /// The model's revision when the warnings were found, and whether it counted as a trial.
  std::optional<std::pair<Index, bool>> reviewed_;
  Warnings warnings_;
  double nodes_that_fit_ = 0;
  int groups_ = 1;
  /// With several groups.
  std::optional<WaveModel> own_model_;
  std::unique_ptr<ShotSolver<Scalar, Exec>> solver_;
  /// The plan with which the solver was made.
  WavePlan planned_;
  LastModel<Scalar, Exec> last_model_;
  SurveyReport report_;
  /// Whether the group has solved anything with its solver in this call.
  bool has_begun_ = false, has_refined_ = false;
  /// The group's last check of each frequency for the model's present values.
  struct Check {
    std::vector<Pilot> pilots;
    Accuracy accuracy;
  };
  std::map<double, Check> checks_;
  /// The frequencies whose checks belong to this call.
  std::set<double> checked_;
  /// In planned seconds.
  double done_ = 0, total_ = 0;
  /// The last share that was reported, which a new plan does not take back.
  double shown_ = 0;
};

}  // namespace lytikos
