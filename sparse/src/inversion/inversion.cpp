#include <algorithm>
#include <sstream>

#include "sparse/src/inversion/roughness.hpp"

namespace lytikos {
namespace {

void check_bounds(const WaveModel& model, const std::vector<double>& values,
                  const InversionOptions& options) {
  const auto [low, high] = options.bounds;
  const Extents& n = model.shape().nodes;
  for (Index at = 0; at < static_cast<Index>(values.size()); ++at) {
    if ((values[at] >= low && values[at] <= high) || (!options.fixed.empty() && options.fixed[at]))
      continue;
    // A bound that was typed may miss a value in single precision by its rounding.
    if (std::abs(std::clamp(values[at], low, high) / values[at] - 1) < 1e-7) continue;
    std::ostringstream text;
    text.precision(8);
    text << "the model has " << values[at] << " at [" << model.even_share().begin + at / n[2] / n[1]
         << ", ";
    if (!model.shape().planar) text << at / n[2] % n[1] << ", ";
    text << at % n[2] << "], outside the bounds " << low << " and " << high
         << "; widen them, or fix that node";
    throw InvalidArgument(text.str());
  }
}

void check_inversion(const WaveModel& model, const std::vector<double>& start, Index stages,
                     const InversionOptions& options, const InversionState& state) {
  model.comm().collectively([&] {
    require(options.iterations >= 0 && options.band > 0,
            "the iterations must be zero or more, and the band one or more");
    require(options.bounds[0] >= 0 && options.bounds[0] < options.bounds[1],
            "the lower bound must be zero or more, and below the upper one");
    for (const double weight : {options.smoothing, options.total_variation})
      require(weight >= 0 && std::isfinite(weight), "a penalty's weight must be zero or more");
    require(options.fixed.empty() || options.fixed.size() == start.size(),
            "the mask must have an entry for each of the model's values");
    check_bounds(model, start, options);
    const auto fits = [&](const CorrectionPair& pair) {
      return pair.s.size() == start.size() && pair.y.size() == start.size();
    };
    require(state.history.empty() || (Range{0, stages}.contains(state.history.back().stage) &&
                                      state.values.size() == start.size() &&
                                      std::all_of(state.pairs.begin(), state.pairs.end(), fits)),
            "the state is from another model or survey");
  });
  model.comm().require_same("the options and the state of the inversion", options.iterations,
                            options.band, options.bounds[0], options.bounds[1], options.smoothing,
                            options.total_variation, state.history.size(), state.pairs.size());
}

class Inversion {
 public:
  Inversion(WaveModel& model, const std::vector<double>& frequencies, const MisfitFunction& misfit,
            const InversionOptions& options, InversionState state)
      : model_(model),
        frequencies_(frequencies),
        misfit_(misfit),
        options_(options),
        start_(model.values()),
        roughness_(model, start_, options),
        state_(std::move(state)) {
    check_inversion(model, start_, frequencies.size(), options, state_);
    if (!state_.history.empty()) return;
    state_ = {start_};
    for (std::size_t at = 0; at < start_.size() && options.iterations > 0; ++at) {
      if (!is_fixed(at))
        state_.values[at] = std::clamp(start_[at], options.bounds[0], options.bounds[1]);
    }
  }

  InversionResult run() {
    const Index stages = options_.iterations > 0 ? frequencies_.size() : 0;
    try {
      Index stage = state_.history.empty() ? 0 : state_.history.back().stage;
      while (stage < stages && run_stage(stage)) ++stage;
    } catch (...) {
      leave_model();
      throw;
    }
    leave_model();
    evaluate({options_.estimates_amplitudes});
    InversionResult result{std::move(last_), std::move(state_.history), evaluations_};
    if (!counts_) result.status = counts_.status;
    result.solves = counts_.solves;
    result.iterations = counts_.iterations;
    result.setup_seconds = counts_.setup_seconds;
    return result;
  }

 private:
  bool is_fixed(std::size_t at) const { return !options_.fixed.empty() && options_.fixed[at]; }

  void leave_model() {
    model_.hold_grids({});
    if (!state_.history.empty()) model_.set_values(state_.values);
  }

  void evaluate(const MisfitOptions& which) {
    static_cast<void>(last_ = misfit_(which));
    ++evaluations_;
    counts_.solves += last_.solves;
    counts_.iterations += last_.iterations;
    counts_.setup_seconds += last_.setup_seconds;
  }

  std::optional<Evaluation> objective(Index stage, std::vector<double> x) {
    model_.set_values(x);
    evaluate({options_.estimates_amplitudes,
              frequencies_[larger<Index>(0, stage + 1 - options_.band)], frequencies_[stage]});
    require(last_.energy > 0, "the observed data of a frequency are all zero");
    if (!last_) return {};
    Evaluation at{std::move(x), last_.misfit / last_.energy, std::move(last_.gradient)};
    for (double& entry : at.gradient) entry /= last_.energy;
    roughness_.add_to(at);
    for (std::size_t n = 0; n < at.x.size(); ++n) at.gradient[n] = is_fixed(n) ? 0 : at.gradient[n];
    return at;
  }

  /// A trial model may be too slow for the grid.
  std::optional<Evaluation> trial(Index stage, std::vector<double> x) {
    try {
      return objective(stage, std::move(x));
    } catch (const InvalidArgument&) {
      return {};
    }
  }

  void record(Index stage, Index iteration, const Evaluation& at) {
    state_.values = at.x;
    state_.history.push_back({stage, iteration, frequencies_[stage], last_.misfit,
                              last_.misfit / last_.energy, at.value});
    if (options_.on_step) options_.on_step(state_);
  }

  /// Its grids stay as they are, so that its objective is smooth. Returns whether its solves
  /// succeeded.
  bool run_stage(Index stage) {
    const bool goes_on = !state_.history.empty() && state_.history.back().stage == stage;
    Index iteration = goes_on ? state_.history.back().iteration : 0;
    if (iteration >= options_.iterations) return true;
    if (!goes_on) {
      model_.set_values(state_.values);
      state_.speeds = model_.speeds();
      state_.pairs.clear();
    }
    model_.hold_grids(state_.speeds);
    std::optional<Evaluation> at = objective(stage, state_.values);
    counts_.status = last_.status;
    if (!at) return false;
    if (!goes_on) record(stage, 0, *at);

    BoundedLbfgs lbfgs(model_.comm(), options_.bounds, state_.pairs);
    const Objective tries = [&](std::vector<double> x) { return trial(stage, std::move(x)); };
    while (iteration < options_.iterations && lbfgs.step(tries, *at))
      record(stage, ++iteration, *at);
    counts_.status = last_.status;
    return static_cast<bool>(last_);
  }

  WaveModel& model_;
  const std::vector<double>& frequencies_;
  const MisfitFunction& misfit_;
  const InversionOptions& options_;
  std::vector<double> start_;
  Roughness roughness_;
  InversionState state_;
  Misfit last_;
  SurveyReport counts_;
  Index evaluations_ = 0;
};

}  // namespace

void check_observed(const Survey& survey, const SurveyData& observed) {
  for (const double frequency : survey.frequencies()) {
    bool heard = observed.size() != survey.shots.size();  // which the solver refuses
    for (std::size_t n = 0; n < observed.size() && !heard; ++n) {
      heard = survey.shots[n].frequency == frequency &&
              std::any_of(observed[n].begin(), observed[n].end(), [](auto d) { return d != 0.0; });
    }
    std::ostringstream text;
    text << "the observed data of the frequency " << frequency << " are all zero";
    require(heard, text.str());
  }
}

InversionResult invert(WaveModel& model, const std::vector<double>& frequencies,
                       const MisfitFunction& misfit, const InversionOptions& options,
                       InversionState state) {
  return Inversion(model, frequencies, misfit, options, std::move(state)).run();
}

}  // namespace lytikos
