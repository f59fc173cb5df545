// Between a model and the entries of x that L-BFGS moves.
#pragma once

#include <lytikos/sparse/inversion.hpp>

namespace lytikos {

/// x has the model's values, and with two parts then their losses. A loss is the size of an
/// imaginary part, which is positive for an index that absorbs, and negative for a speed.
class ModelUnknowns {
 public:
  ModelUnknowns(WaveModel& model, Unknowns unknowns)
      : model_(model),
        parts_(unknowns == Unknowns::speed_and_absorption ? 2 : 1),
        nodes_(model.even_share().size() * model.shape().nodes[1] * model.shape().nodes[2]) {}

  int parts() const { return parts_; }
  /// On this rank.
  std::size_t nodes() const { return nodes_; }

  /// These two are collective.
  std::vector<double> get() const {
    std::vector<double> values = model_.values();
    return parts_ == 1 ? values : joined(std::move(values), model_.imaginary_parts());
  }
  void set(const std::vector<double>& x) const {
    if (parts_ == 1) return model_.set_values(x);
    std::vector<double> imaginary(x.begin() + nodes_, x.end());
    for (double& part : imaginary) part *= sign();
    model_.set_values({x.begin(), x.begin() + nodes_}, std::move(imaginary));
  }

  std::vector<double> gradient(const ModelGradient& of) const {
    return parts_ == 1 ? of.gradient : joined(of.gradient, of.imaginary_gradient);
  }

 private:
  double sign() const { return model_.holds_indices() ? 1 : -1; }

  std::vector<double> joined(std::vector<double> real, const std::vector<double>& imaginary) const {
    for (const double part : imaginary) real.push_back(sign() * part);
    return real;
  }

  WaveModel& model_;
  int parts_;
  std::size_t nodes_;
};

}  // namespace lytikos
