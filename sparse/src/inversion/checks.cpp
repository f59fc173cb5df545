#include "sparse/src/inversion/checks.hpp"

#include <algorithm>

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/doubts.hpp>

#include "sparse/src/survey/shot_checks.hpp"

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

void check_observed(const Survey& survey, const SurveyData& observed, const DataWeights& weights) {
  for (const double frequency : survey.frequencies()) {
    bool has_data = observed.size() != survey.shots.size();  // which the solver refuses
    for (std::size_t n = 0; n < observed.size() && !has_data; ++n) {
      for (std::size_t k = 0; k < observed[n].size() && survey.shots[n].frequency == frequency;
           ++k) {
        const bool has_weight = n >= weights.size() || k >= weights[n].size() || weights[n][k] != 0;
        has_data = has_data || (observed[n][k] != 0.0 && has_weight);
      }
    }
    std::ostringstream text;
    text << "the observed data of the frequency " << frequency << " are all zero"
         << (weights.empty() ? "" : ", or have no weight");
    require(has_data, text.str());
  }
}

double points_per_wavelength(const WaveModel& model, double frequency) {
  return model.speeds().points_per_wavelength(model.grid_at(frequency), frequency);
}

}  // namespace

void check_inversion(WaveModel& model, const std::vector<double>& start, Index stages,
                     const InversionOptions& options, const InversionState& state) {
  const int parts = options.unknowns == Unknowns::speed_and_absorption ? 2 : 1;
  const std::size_t nodes = start.size() / parts;
  model.comm().collectively([&] {
    require(options.iterations >= 0 && options.band > 0,
            "the iterations must be zero or more, and the band one or more");
    require(options.bounds[0] >= 0 && options.bounds[0] < options.bounds[1],
            "the lower bound must be zero or more, and below the upper one");
    for (const double weight : {options.smoothing, options.total_variation})
      require(weight >= 0 && std::isfinite(weight), "a penalty's weight must be zero or more");
    require(options.fixed.empty() || options.fixed.size() == nodes,
            "the mask must have an entry for each of the model's values");
    check_bounds(model, {start.begin(), start.begin() + nodes}, options);
    const auto fits = [&](const CorrectionPair& pair) {
      return pair.s.size() == start.size() && pair.y.size() == start.size();
    };
    require(
        state.history.empty() || (Range{0, stages}.contains(state.history.back().stage) &&
                                  state.values.size() == start.size() && state.unknowns == parts &&
                                  state.scaling.size() == (state.is_scaled ? nodes : 0) &&
                                  std::all_of(state.pairs.begin(), state.pairs.end(), fits)),
        "the state is from another model or survey");
  });
  model.comm().require_same("the options and the state of the inversion", options.iterations,
                            options.band, options.bounds[0], options.bounds[1], options.smoothing,
                            options.total_variation, state.history.size(), state.pairs.size(),
                            static_cast<int>(options.unknowns), options.scales_by_illumination);
  if (options.iterations == 0 || options.unknowns != Unknowns::automatic || !state.history.empty())
    return;
  const std::vector<double> imaginary = model.imaginary_parts();
  require(!model.comm().any(imaginary != std::vector<double>(nodes)),
          "the model has imaginary parts, and only its real parts are inverted for, which would "
          "have to explain any absorption that the start lacks; if the imaginary parts are right, "
          "say so with " +
              the_setting("unknowns=speed") + ", or else find them with " +
              the_setting("unknowns=speed,absorption"));
}

InversionOptions options_for_survey(WaveModel& model, const Survey& survey,
                                    const SurveyData& observed, InversionOptions options,
                                    const InversionState& state) {
  check_observed(survey, observed, options.weights);
  static_cast<void>(doubts_about(model, survey, !state.history.empty()));
  const Medium& shape = model.shape();
  const Extents& n = shape.nodes;
  const Range share = model.even_share();
  bool has_background = first_outside(shape, survey.receivers).has_value();
  for (const Shot& shot : survey.shots) {
    has_background = has_background || needs_background(shape, shot);
    if (options.fixed.empty() && (has_background || shot.calibrated_at))
      options.fixed.resize(share.size() * n[1] * n[2]);
    if (!shot.calibrated_at) continue;
    const auto [i, j, k] = *shot.calibrated_at;
    const Index at = ((i - share.begin) * n[1] + j) * n[2] + k;
    if (Range{0, static_cast<Index>(options.fixed.size())}.contains(at)) options.fixed[at] = true;
  }
  if (!has_background) return options;
  for (Index at = 0; at < static_cast<Index>(options.fixed.size()); ++at) {
    const Extents node{share.begin + at / n[2] / n[1], at / n[2] % n[1], at % n[2]};
    for (int axis = 0; axis < 3; ++axis) {
      if (shape.has_axis(axis) && (node[axis] == 0 || node[axis] == n[axis] - 1))
        options.fixed[at] = true;
    }
  }
  return options;
}

bool fits_its_grid(const WaveModel& model, double frequency) {
  // Averaging onto another grid may undershoot the least speed.
  return points_per_wavelength(model, frequency) >= (model.is_regridded_at(frequency) ? 2.3 : 2);
}

std::string why_too_slow(const WaveModel& model, double frequency) {
  return sentence(
      "the inversion has driven the least speed down to ", model.speeds().slowest,
      ", which the grid cannot hold at the frequency ", frequency,
      "; data with the time factor exp(+iwt) do that, and need the sign of their "
      "imaginary parts changed; otherwise start again from lower frequencies, or within ",
      the_setting("bounds"));
}

Warnings warnings_of(const InversionResult& result, const WaveModel& found) {
  Warnings warnings;
  if (!result || result.history.empty()) return warnings;
  const double points = points_per_wavelength(found, result.history.back().frequency);
  if (points < 4) {
    warnings.push_back(sentence("the model that was found has only ", points,
                                " points per wavelength where it is slowest, so its waves are not "
                                "accurate; a lower bound or a finer grid would mend that"));
  }
  if (result.misfit <= 0.25 * result.energy) return warnings;
  warnings.push_back(sentence(
      "the model leaves ", std::lround(smaller(1e9, 100 * result.misfit / result.energy)),
      "% of the data's energy unexplained; it may need more iterations, lower frequencies or a "
      "better start, or the data may have other amplitudes or the time factor exp(+iwt)"));
  return warnings;
}

}  // namespace lytikos
