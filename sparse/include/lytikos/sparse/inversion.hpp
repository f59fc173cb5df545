// Looks for the model whose data are those observed, by L-BFGS within bounds:
//
//   lytikos::InversionOptions options;
//   options.bounds = {1400, 5000};
//   auto result = lytikos::invert(exec, solver, observed, options);
//   auto speeds = solver.model().values();
#pragma once

#include <deque>

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// Where a stage started, or one of its iterations ended.
struct InversionStep {
  Index stage = 0, iteration = 0;
  /// The highest of the stage.
  double frequency = 0;
  /// ½ Σ |u − d|² over the stage's shots, and that over their ½ Σ |d|².
  double misfit = 0, relative_misfit = 0;
  /// The last, with the penalties. It is what falls within a stage.
  double objective = 0;
};

/// A step s that the model took, and the change y that this made in the gradient.
struct CorrectionPair {
  std::vector<double> s, y;
};

/// All that an inversion needs to go on. Arrays are on the model's even_share(), in C order.
struct InversionState {
  std::vector<double> values = {};
  std::vector<InversionStep> history = {};
  /// From the oldest.
  std::deque<CorrectionPair> pairs = {};
  /// Those that the stage's grids are made for.
  SpeedSurvey speeds = {};
};

struct InversionOptions {
  /// For each stage. There is a stage for each frequency, from the lowest to the highest.
  Index iterations = 20;
  /// A stage fits its own frequency and the next lower ones, so many in all.
  Index band = 3;
  /// On the speeds or indices.
  std::array<double, 2> bounds = {0, infinity};
  /// For each of the model's values(), whether it stays as it is. Empty if none does.
  std::vector<bool> fixed = {};
  /// The weights of the means of ½ |∇(m − m₀)|² and of |∇m|, where m is a value over the mean of
  /// the starting ones, and lengths are in the model's longest side.
  double smoothing = 0, total_variation = 0;
  bool estimates_amplitudes = false;
  /// Hears of each new entry of the history, on every rank. It may communicate, and throw on all.
  std::function<void(const InversionState&)> on_step = nullptr;
  /// Only the real parts of the values are inverted for. A model that has imaginary parts is
  /// refused unless this says that those are right, since the speeds would have to explain their
  /// error.
  bool absorption_is_known = false;
};

/// Why a stage ended.
enum class StageEnd {
  iterations,  ///< it took all its iterations
  fitted,      ///< the data are fitted as closely as the solves are accurate
  stalled,     ///< the line search found no step that lowers the objective
  failed,      ///< a solve did not meet its tolerance
  earlier      ///< the run whose state was given had ended it
};

const char* to_string(StageEnd end);

/// The misfit and its gradient are those of the model that was found, at all frequencies and
/// without penalties. The counts cover the whole inversion.
struct [[nodiscard]] InversionResult : Misfit {
  std::vector<InversionStep> history;
  /// Of a misfit with its gradient.
  Index evaluations = 0;
  /// One for each stage that was begun.
  std::vector<StageEnd> stage_ends = {};
};

using MisfitFunction = std::function<Misfit(const MisfitOptions&)>;

/// Starts from the model's values, or goes on from a `state` of a run that did, and leaves the
/// model with those that it found. A stage ends early where no step lowers its objective. The
/// status is that of the solves with the models that it kept, or `not_converged` if no stage could
/// take a step. Collective.
InversionResult invert(WaveModel& model, const std::vector<double>& frequencies,
                       const MisfitFunction& misfit, const InversionOptions& options,
                       InversionState state = {});

/// Checks an inversion of this survey as doubts_about does, and refuses data of which a whole
/// frequency is zero. Returns `options` with the model's faces fixed if the survey has plane waves,
/// since those need the background there. Collective.
InversionOptions options_for_survey(WaveModel& model, const Survey& survey,
                                    const SurveyData& observed, InversionOptions options,
                                    const InversionState& state);

template <class Scalar, class Exec>
InversionResult invert(const Exec& exec, SurveySolver<Scalar, Exec>& solver,
                       const SurveyData& observed, const InversionOptions& options = {},
                       InversionState state = {}) {
  const InversionOptions settled =
      options_for_survey(solver.model(), solver.survey(), observed, options, state);
  const auto misfit = [&](const MisfitOptions& which) {
    return solver.gradient(exec, observed, which);
  };
  return invert(solver.model(), solver.survey().frequencies(), misfit, settled, std::move(state));
}

}  // namespace lytikos
