// How simulated data u are compared with observed data d, which have the weights w.
#pragma once

#include <complex>
#include <vector>

#include <lytikos/core/setting.hpp>

namespace lytikos {

enum class MisfitKind {
  /// ½ Σ |w (u − d)|².
  l2,
  /// As `l2` up to a threshold, and linear in |w (u − d)| beyond it, so that outliers count little.
  /// The threshold is half the median of a shot's nonzero |w d|.
  huber,
  /// ½ Σ w² (|u| − |d|)², which ignores the phases.
  intensity
};

inline const ChoiceSetting<MisfitKind> misfit_setting{
    {"misfit", "", "huber resists outliers, and intensity ignores the phases"},
    {{"l2", MisfitKind::l2}, {"huber", MisfitKind::huber}, {"intensity", MisfitKind::intensity}}};

/// Holds for each shot a weight for each of its receivers. Empty means that all weights are 1.
using DataWeights = std::vector<std::vector<double>>;

/// Compares the data of one shot.
struct ShotFit {
  using Data = std::vector<std::complex<double>>;

  /// `weights` may be empty. If it `estimates_amplitude`, it scales u by the factor that fits best.
  ShotFit(MisfitKind kind, const Data& u, const Data& d, const std::vector<double>& weights,
          bool estimates_amplitude);

  /// The `energy` is the misfit of u = 0.
  double misfit = 0, energy = 0;
  std::complex<double> amplitude = 1;
  /// A small change δu changes the misfit by Re Σ derivatives δu.
  Data derivatives;
};

}  // namespace lytikos
