#include <algorithm>
#include <numeric>
#include <tuple>

#include "sparse/src/inversion/checks.hpp"
#include "sparse/src/inversion/roughness.hpp"
#include "sparse/src/inversion/unknowns.hpp"
#include "sparse/src/survey/refinement_rules.hpp"

namespace lytikos {
namespace {

/// The data's sensitivity to a node goes with its illumination, times the derivative of k² by its
/// value. A floor keeps the steps finite in shadows and at a free surface. It returns nothing if
/// the misfit gave no illumination. Collective.
std::vector<double> scaling_for(const WaveModel& model, const std::vector<double>& values,
                                std::vector<double> illumination) {
  constexpr double floor = 0.1;
  const Communicator& comm = model.comm();
  const double sum = comm.sum(std::accumulate(illumination.begin(), illumination.end(), 0.0));
  if (!(sum > 0 && sum < infinity)) return {};
  const double mean = sum / comm.sum(static_cast<double>(illumination.size()));
  for (std::size_t n = 0; n < illumination.size(); ++n)
    illumination[n] =
        std::pow(values[n], model.holds_indices() ? -1 : 3) / (illumination[n] / mean + floor);
  return illumination;
}

class Inversion {
 public:
  Inversion(WaveModel& model, const std::vector<double>& frequencies, const MisfitFunction& misfit,
            const InversionOptions& options, InversionState state)
      : model_(model),
        frequencies_(frequencies),
        misfit_(misfit),
        options_(options),
        unknowns_(model, options.unknowns),
        start_(unknowns_.get()),
        roughness_(model, start_, options),
        state_(std::move(state)) {
    check_inversion(model, start_, frequencies.size(), options, state_);
    for (std::size_t n = 0; n < std::min(state_.refinements.size(), frequencies.size()); ++n)
      model.refine(frequencies[n], state_.refinements[n]);
    if (!state_.history.empty()) return;
    state_ = {start_};
    state_.unknowns = unknowns_.parts();
    for (std::size_t at = 0; at < unknowns_.nodes() && options.iterations > 0; ++at) {
      if (!is_fixed(at))
        state_.values[at] = std::clamp(start_[at], options.bounds[0], options.bounds[1]);
    }
  }

  InversionResult run() {
    const Index stages = options_.iterations > 0 ? frequencies_.size() : 0;
    try {
      if (stages > 0 && !state_.history.empty())
        ends_.resize(state_.history.back().stage, StageEnd::earlier);
      while (static_cast<Index>(ends_.size()) < stages && counts_) {
        errors_.resize(ends_.size() + 1, {NAN, NAN});
        ends_.push_back(run_stage(ends_.size()));
      }
    } catch (...) {
      leave_model();
      throw;
    }
    leave_model();
    require_fit_to_grid(frequencies_.size() - 1);
    evaluate(between(0, infinity, AccuracyCheck::first));
    if (!errors_.empty() && static_cast<Index>(ends_.size()) == stages)
      errors_.back()[1] = last_.error_estimate;
    const bool is_stuck =
        !has_moved() && std::count(ends_.begin(), ends_.end(), StageEnd::stalled) > 0;
    InversionResult result{std::move(last_), std::move(state_.history), evaluations_, ends_,
                           errors_};
    if (!counts_) std::tie(result.status, result.cause) = std::tie(counts_.status, counts_.cause);
    if (!result) {
      result.cause +=
          "; so the inversion stopped, and its misfit and gradient are not to be trusted";
    } else if (is_stuck) {
      result.status = Status::not_converged;
      result.cause =
          "the inversion made no progress: no step from the starting model lowers the objective; "
          "the bounds or the mask may leave it no room, or the solves may be too inexact";
    }
    result.misses_accuracy = result && !accuracy_.failure.empty();
    add_accuracy(accuracy_, result);
    for (const std::string& warning : warnings_of(result, model_))
      result.warnings.push_back(warning);
    result.solves = counts_.solves;
    result.iterations = counts_.iterations;
    result.setup_seconds = counts_.setup_seconds;
    return result;
  }

 private:
  bool is_fixed(std::size_t at) const {
    return !options_.fixed.empty() && options_.fixed[at % unknowns_.nodes()];
  }

  bool has_moved() const {
    return std::any_of(state_.history.begin(), state_.history.end(),
                       [](const InversionStep& step) { return step.iteration > 0; });
  }

  /// A start that does not fit its grid is for the solver to refuse.
  void require_fit_to_grid(Index stage) const {
    if (has_moved() && !fits_its_grid(model_, frequencies_[stage]))
      throw InvalidArgument(why_too_slow(model_, frequencies_[stage]));
  }

  void leave_model() {
    model_.hold_grids({});
    if (!state_.history.empty()) unknowns_.set(state_.values);
  }

  /// A grid that cannot be refined enough does not stop the inversion, but decides its status.
  void evaluate(const MisfitOptions& which) {
    static_cast<void>(last_ = misfit_(which));
    evaluations_ += which.check != AccuracyCheck::alone;
    for (const std::string& warning : last_.warnings) {
      if (tells_of_refinement(warning)) accuracy_.warnings.push_back(warning);
    }
    if (std::exchange(last_.misses_accuracy, false)) {
      accuracy_.failure = std::exchange(last_.cause, {});
      last_.status = Status::ok;
    }
    counts_.solves += last_.solves;
    counts_.iterations += last_.iterations;
    counts_.setup_seconds += last_.setup_seconds;
  }

  MisfitOptions between(double lowest, double highest, AccuracyCheck check) const {
    return {
        options_.estimates_amplitudes, lowest, highest, check, options_.misfit, options_.weights};
  }

  MisfitOptions band_of(Index stage, AccuracyCheck check) const {
    return between(frequencies_[larger<Index>(0, stage + 1 - options_.band)], frequencies_[stage],
                   check);
  }

  /// The model has the values x.
  std::optional<Evaluation> objective(std::vector<double> x, const MisfitOptions& which) {
    evaluate(which);
    require(last_.energy > 0, "the observed data of a frequency are all zero");
    if (!last_) return {};
    Evaluation at{std::move(x), last_.misfit / last_.energy, unknowns_.gradient(last_)};
    for (double& entry : at.gradient) entry /= last_.energy;
    roughness_.add_to(at);
    for (std::size_t n = 0; n < at.x.size(); ++n) at.gradient[n] = is_fixed(n) ? 0 : at.gradient[n];
    return at;
  }

  /// A trial model may be too slow for the grid.
  std::optional<Evaluation> trial(Index stage, std::vector<double> x) {
    unknowns_.set(x);
    if (!fits_its_grid(model_, frequencies_[stage])) return {};
    return objective(std::move(x), band_of(stage, AccuracyCheck::never));
  }

  void record(Index stage, Index iteration, const Evaluation& at) {
    state_.values = at.x;
    state_.history.push_back({stage, iteration, frequencies_[stage], last_.misfit,
                              last_.misfit / last_.energy, at.value});
    state_.refinements.clear();
    for (const double frequency : frequencies_)
      state_.refinements.push_back(model_.refinement_at(frequency));
    if (options_.on_step) options_.on_step(state_);
  }

  /// Its grids stay as they are, so that its objective is smooth.
  StageEnd run_stage(Index stage) {
    const bool goes_on = !state_.history.empty() && state_.history.back().stage == stage;
    Index iteration = goes_on ? state_.history.back().iteration : 0;
    if (iteration >= options_.iterations) return StageEnd::iterations;
    unknowns_.set(state_.values);
    if (!goes_on) {
      state_.speeds = model_.speeds();
      state_.pairs.clear();
    }
    model_.hold_grids(state_.speeds);
    require_fit_to_grid(stage);
    const bool has_grids = goes_on && !state_.refinements.empty();
    MisfitOptions first = band_of(stage, has_grids ? AccuracyCheck::never : AccuracyCheck::first);
    first.finds_illumination = options_.scales_by_illumination && !goes_on;
    std::optional<Evaluation> at = objective(state_.values, first);
    if (!goes_on) {
      state_.scaling = scaling_for(model_, state_.values, std::move(last_.illumination));
      state_.is_scaled = model_.comm().any(!state_.scaling.empty());
    }
    errors_.back()[0] = last_.error_estimate;
    if (at && !goes_on) record(stage, 0, *at);

    BoundedLbfgs lbfgs(model_.comm(), {unknowns_.nodes(), options_.bounds, state_.scaling},
                       state_.pairs);
    const Objective tries = [&](std::vector<double> x) { return trial(stage, std::move(x)); };
    while (at && iteration < options_.iterations && lbfgs.step(tries, *at))
      record(stage, ++iteration, *at);
    std::tie(counts_.status, counts_.cause) = std::tie(last_.status, last_.cause);
    if (!last_) return StageEnd::failed;
    const double noise = larger(1e-5, 10 * last_.residual);
    // The last stage is checked with the result.
    if (model_.gridding().accuracy && stage + 1 < static_cast<Index>(frequencies_.size())) {
      unknowns_.set(state_.values);
      evaluate(band_of(stage, AccuracyCheck::alone));
      errors_.back()[1] = last_.error_estimate;
    }
    if (iteration == options_.iterations) return StageEnd::iterations;
    return state_.history.back().relative_misfit <= noise * noise ? StageEnd::fitted
                                                                  : StageEnd::stalled;
  }

  WaveModel& model_;
  const std::vector<double>& frequencies_;
  const MisfitFunction& misfit_;
  const InversionOptions& options_;
  ModelUnknowns unknowns_;
  std::vector<double> start_;
  Roughness roughness_;
  InversionState state_;
  std::vector<StageEnd> ends_;
  std::vector<std::array<double, 2>> errors_;
  /// What the checks of the stages have had to say.
  Accuracy accuracy_;
  Misfit last_;
  SurveyReport counts_;
  Index evaluations_ = 0;
};

}  // namespace

const char* to_string(StageEnd end) {
  constexpr std::array names{"iterations", "fitted", "stalled", "failed", "earlier"};
  return names.at(static_cast<std::size_t>(end));
}

InversionResult invert(WaveModel& model, const std::vector<double>& frequencies,
                       const MisfitFunction& misfit, const InversionOptions& options,
                       InversionState state) {
  return Inversion(model, frequencies, misfit, options, std::move(state)).run();
}

}  // namespace lytikos
