// What follows from an estimate of the error: a better grid, a warning, or a failure.
#pragma once

#include <algorithm>
#include <cmath>

#include <lytikos/sparse/shots.hpp>

namespace lytikos {

/// A relative error, and the part of it that arises in the layer. A negative one is no estimate.
struct FieldError {
  double total = -1, layer = 0;
};

/// One is for one frequency, from its first estimate to its last. It does not communicate.
class RefinementRules {
 public:
  RefinementRules(WaveModel& model, double frequency) : model_(model), frequency_(frequency) {}

  /// Whether `next` needs the layer's part of this error.
  bool asks_for_cause(double error) const;
  /// Returns the grid to try next, or else nothing. Either way it brings `accuracy` up to date.
  std::optional<Refinement> next(const FieldError& error, Accuracy& accuracy);
  /// Notes that the present grid's error is unknown, though its pilots were solved.
  void lack_estimate(Accuracy& accuracy) const;
  /// Notes that the run ends above its accuracy, for a `cause`.
  void give_up(const std::string& cause, Accuracy& accuracy) const;

 private:
  bool is_from_layer(const FieldError& error) const;
  std::string excess(double error) const;
  std::string remedy(double error, bool blames_layer) const;

  WaveModel& model_;
  double frequency_;
  /// The estimates so far. The last is negative if it failed.
  std::vector<double> errors_;
  /// The kind of the last step, and how many of each kind have hardly lowered the error.
  bool has_thickened_ = false;
  int failed_thickenings_ = 0, failed_refinements_ = 0;
};

/// Tells that the model's present grid does not fit in memory.
std::string why_not_refined(const WaveModel& model, double frequency, const OutOfMemory& error);

/// Whether a warning is an Accuracy's `change`, which no later call repeats.
bool tells_of_refinement(const std::string& warning);
/// Whether an Accuracy's `failure` is for want of memory.
bool tells_of_memory(const std::string& failure);

/// Adds what was found to the report of a shot or of a survey. It says nothing twice.
template <class Report>
void add_accuracy(const Accuracy& accuracy, Report& report) {
  report.error_estimate = std::fmax(report.error_estimate, accuracy.error_estimate);
  Warnings told = accuracy.warnings;
  if (!accuracy.change.empty()) told.insert(told.begin(), accuracy.change);
  for (const std::string& warning : told) {
    if (std::count(report.warnings.begin(), report.warnings.end(), warning) == 0)
      report.warnings.push_back(warning);
  }
  if (!report || accuracy.failure.empty()) return;
  report.status = Status::inaccurate;
  report.cause = accuracy.failure;
}

}  // namespace lytikos
