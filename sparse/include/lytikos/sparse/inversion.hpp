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

/// Records the start of a stage or the end of one of its iterations.
struct InversionStep {
  Index stage = 0, iteration = 0;
  /// The highest frequency of the stage.
  double frequency = 0;
  /// `misfit` is that of the stage's shots. `relative_misfit` divides it by their `Misfit::energy`.
  double misfit = 0, relative_misfit = 0;
  /// The objective is the relative misfit plus the penalties. It decreases within a stage.
  double objective = 0;
};

/// Holds a step `s` that the model took, and the change `y` that it made in the gradient.
struct CorrectionPair {
  std::vector<double> s, y;
};

/// Holds what an inversion needs to resume. Arrays lie on the model's `even_share()`, in C order.
struct InversionState {
  std::vector<double> values = {};
  std::vector<InversionStep> history = {};
  /// The correction pairs of L-BFGS, oldest first.
  std::deque<CorrectionPair> pairs = {};
  /// The speeds that the current stage's grids are made for.
  VelocityStatistics speeds = {};
  /// How far the grid of each frequency has been refined, from the lowest up. It may be empty.
  std::vector<Refinement> refinements = {};
  /// The number of unknowns at each node. If it is 2, the sizes of the imaginary parts follow the
  /// real parts, in `values` and in the pairs.
  int unknowns = 1;
  /// The factor on each node's gradient in the current stage, if the stage `is_scaled`.
  std::vector<double> scaling = {};
  bool is_scaled = false;
};

/// Tells what an inversion looks for.
enum class Unknowns {
  /// As `speed`, but a model with imaginary parts is refused. The real parts would have to explain
  /// any error of those.
  automatic,
  /// The real parts of the speeds or indices. The imaginary parts are known.
  speed,
  /// Both parts. The imaginary ones may only absorb.
  speed_and_absorption
};

inline const ChoiceSetting<Unknowns> unknowns_setting{
    {"unknowns", "", "speed keeps the imaginary parts of a complex model; absorption finds them"},
    {{"auto", Unknowns::automatic},
     {"speed", Unknowns::speed},
     {"speed,absorption", Unknowns::speed_and_absorption}}};

inline const ChoiceSetting<bool> scaling_setting{
    {"scaling", "", "illumination takes longer steps where the waves are weak"},
    {{"illumination", true}, {"none", false}}};

struct InversionOptions {
  /// The most iterations of a stage. There is one stage for each frequency, from the lowest up.
  Index iterations = 20;
  /// The number of frequencies that a stage fits: its own and the next lower ones.
  Index band = 3;
  /// The lower and upper bounds on the speeds or indices.
  std::array<double, 2> bounds = {0, infinity};
  /// Marks each of the model's `values()` that must not change. Empty means that all may change.
  std::vector<bool> fixed = {};
  /// These weights multiply the means of ½ |∇(m − m₀)|² and of |∇m|. Here m is a value divided by
  /// the mean starting value, and the unit of length is the model's longest side.
  double smoothing = 0, total_variation = 0;
  bool estimates_amplitudes = false;
  /// Every rank calls this for each new entry of the history. It may communicate, or throw on all.
  std::function<void(const InversionState&)> on_step = nullptr;
  Unknowns unknowns = Unknowns::automatic;
  MisfitKind misfit = MisfitKind::l2;
  DataWeights weights = {};
  /// Whether each stage divides the gradient by the illumination of its first model.
  bool scales_by_illumination = true;
};

/// Tells why a stage ended.
enum class StageEnd {
  iterations,  ///< it took all its iterations
  fitted,      ///< the data are fitted as closely as the solves are accurate
  stalled,     ///< the line search found no step that lowers the objective
  failed,      ///< a solve did not meet its tolerance
  earlier      ///< the run whose state was given had ended it
};

const char* to_string(StageEnd end);

/// Holds the misfit and gradient of the model that was found, at all frequencies and without
/// penalties. The counts cover the whole inversion.
struct [[nodiscard]] InversionResult : Misfit {
  std::vector<InversionStep> history;
  /// The number of times that the misfit and its gradient were computed.
  Index evaluations = 0;
  /// Tells for each stage that was begun why it ended.
  std::vector<StageEnd> stage_ends = {};
  /// The estimated error of the fields at the start and the end of each of those stages, or NaN.
  std::vector<std::array<double, 2>> stage_errors = {};
};

using MisfitFunction = std::function<Misfit(const MisfitOptions&)>;

/// Minimizes `misfit` in one stage for each of the rising `frequencies`, and leaves the result in
/// `model`. It starts from the model's values, or resumes the `state` of a run that did. A stage
/// ends early if no step lowers its objective. The status is that of the solves with the accepted
/// models, or `not_converged` if no stage could take a step. Throws `InvalidArgument` for invalid
/// options, a start outside the bounds, or a model too slow for its grid. The call is collective.
InversionResult invert(WaveModel& model, const std::vector<double>& frequencies,
                       const MisfitFunction& misfit, const InversionOptions& options,
                       InversionState state = {});

/// Returns `options`, with the model's faces fixed if the survey needs the
/// background there. Each shot's `calibrated_at` is fixed too. Throws `InvalidArgument` as
/// `doubts_about` does, or if the `observed` data of a whole frequency are zero. The call is
/// collective.
InversionOptions options_for_survey(WaveModel& model, const Survey& survey,
                                    const SurveyData& observed, InversionOptions options,
                                    const InversionState& state);

/// Fits the solver's model to `observed`, by `options_for_survey` and then the general `invert`.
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
