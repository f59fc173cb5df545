#include "sparse/src/survey/refinement_rules.hpp"

#include <lytikos/core/message.hpp>
#include <lytikos/sparse/doubts.hpp>

namespace lytikos {
namespace {

constexpr int most_cells_factor = 16, most_layer_factor = 8;
constexpr const char* refined_to = ", so the grid was refined to ";
constexpr const char* does_not_fit = " would lower it, but does not fit in memory: ";

std::string percent(double error) {
  return (error < 0.995 ? two_digits(100 * error) : "over 100") + "%";
}

}  // namespace

/// A small part may be no more than the layer's share of an error of the bulk.
bool RefinementRules::is_from_layer(const FieldError& error) const {
  return error.layer > 0.5 * error.total ||
         (error.layer > *model_.gridding().accuracy && error.layer > 0.25 * error.total);
}

bool RefinementRules::asks_for_cause(double error) const {
  const Medium grid = model_.grid_at(frequency_);
  return error > *model_.gridding().accuracy && grid.layer != Extents{} && grid.has_cells();
}

std::string RefinementRules::excess(double error) const {
  return sentence("at frequency ", frequency_, " the error is estimated at ", percent(error),
                  ", above the accuracy of ", percent(*model_.gridding().accuracy));
}

/// An error that averaging leaves falls no faster than the square of the spacing.
std::string RefinementRules::remedy(double error, bool blames_layer) const {
  const Medium grid = model_.grid_at(frequency_);
  if (!grid.has_cells()) return the_setting("stencil=27");
  if (!grid.dispersion_correction) return the_setting("dispersion-correction=on");
  if (blames_layer) {
    if (grid.absorber == Absorber::sponge) return the_setting("absorber=pml");
    return the_setting(sentence("layer=", larger<Index>(2 * grid.layer[0], 8)));
  }
  const double points = model_.speeds().points_per_wavelength(grid, frequency_);
  const double factor = std::clamp(std::sqrt(error / *model_.gridding().accuracy), 1.2, 3.0);
  return the_setting(sentence("ppw=", std::ceil(points * factor)));
}

std::optional<Refinement> RefinementRules::next(const FieldError& error, Accuracy& accuracy) {
  const double limit = *model_.gridding().accuracy;
  accuracy.error_estimate = error.total < 0 ? NAN : error.total;
  errors_.push_back(error.total);
  if (errors_.size() > 1) {
    const Medium grid = model_.grid_at(frequency_);
    accuracy.change = sentence(excess(errors_.front()), refined_to, extents_text(grid, grid.grid()),
                               " with a layer of ", extents_text(grid, grid.layer),
                               error.total < 0 ? "" : ", which leaves " + percent(error.total));
  }
  if (error.total <= limit) return {};

  // The layer's part is a rough figure, so a step that does not help gives way to the other kind.
  const Refinement present = model_.refinement_at(frequency_);
  if (errors_.size() > 1 && error.total > 0.8 * errors_[errors_.size() - 2])
    ++(has_thickened_ ? failed_thickenings_ : failed_refinements_);
  const bool blames_layer = failed_thickenings_ == 0 &&
                            (is_from_layer(error) || (failed_refinements_ > 0 && error.layer > 0));
  if (!(blames_layer ? model_.may_thicken() : model_.may_refine())) {
    accuracy.warnings = {excess(error.total) + "; " + remedy(error.total, blames_layer) +
                         " would lower it"};
    return {};
  }

  Refinement next = present;
  has_thickened_ = blames_layer;
  if (blames_layer) {
    next.layer *= 2;
  } else {
    // The error falls with a power of the spacing from 2, at corners, to 6, in the bulk.
    const double factor = std::min(std::cbrt(1.5 * error.total / limit), 2.0);
    next.cells = larger(next.cells + 1, static_cast<int>(std::ceil(next.cells * factor)));
  }
  const bool stalls = present.has_stalled || failed_refinements_ > 1;
  if (!stalls && next.cells <= most_cells_factor && next.layer <= most_layer_factor) return next;
  model_.refine(frequency_, {present.cells, present.layer, stalls});
  give_up(stalls ? "finer grids have not lowered it, so the model may be near a resonance"
                 : "a better grid needs " + remedy(error.total, blames_layer),
          accuracy);
  return {};
}

void RefinementRules::lack_estimate(Accuracy& accuracy) const {
  const std::string cause = "the solve for the estimate of the error did not converge";
  if (errors_.size() == 1) accuracy.warnings = {sentence("at frequency ", frequency_, " ", cause)};
  else accuracy.failure = excess(errors_.front()) + "; on a better grid " + cause;
}

void RefinementRules::give_up(const std::string& cause, Accuracy& accuracy) const {
  accuracy.failure = excess(errors_.back()) + "; " + cause + "; a larger value of " +
                     the_setting("accuracy") + " would accept the field";
}

bool tells_of_refinement(const std::string& warning) {
  return warning.find(refined_to) != std::string::npos;
}

bool tells_of_memory(const std::string& failure) {
  return failure.find(does_not_fit) != std::string::npos;
}

std::string why_not_refined(const WaveModel& model, double frequency, const OutOfMemory& error) {
  const Medium grid = model.grid_at(frequency);
  return sentence("a grid of ", extents_text(grid, grid.grid()), does_not_fit, error.what());
}

}  // namespace lytikos
