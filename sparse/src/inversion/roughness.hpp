// The penalties of InversionOptions.
#pragma once

#include "sparse/src/inversion/lbfgs.hpp"

namespace lytikos {

class Roughness {
 public:
  /// `start` has the first value of each unknown. Losses are penalized as values are. Collective.
  Roughness(const WaveModel& model, const std::vector<double>& start,
            const InversionOptions& options);

  /// Adds to the value and the gradient. Collective.
  void add_to(Evaluation& at) const;

 private:
  /// Adds weight times the mean of φ(|∇m|²), where `penalty` gives φ and φ′. The `values` stand for
  /// the entries of x from `first` on.
  template <class Penalty>
  void add_term(double weight, const std::vector<double>& values, const Penalty& penalty,
                Evaluation& at, std::size_t first) const;

  const WaveModel& model_;
  const std::vector<double>& start_;
  int parts_;
  double smoothing_, total_variation_;
  /// What turns a difference of neighbours along each axis into a part of ∇m.
  Point factors_ = {};
  /// Below this |∇m|, the total variation is rounded off to a parabola.
  double corner_ = 0;
};

}  // namespace lytikos
