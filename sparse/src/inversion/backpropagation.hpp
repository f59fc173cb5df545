// To first order, the far field of a change δn is a sample of its Fourier transform:
//
//   a(d) = (2k² / n) ∫ δn(x) exp(−iK·x) dx,   K = k (d − light)
//
// So δn is a sum of plane waves, each weighted by the volume that its K stands for among those of
// all views. That volume is found from the K themselves, and so suits any set of views.
#pragma once

#include "sparse/src/inversion/camera.hpp"

namespace lytikos {

/// Returns for each wave of each camera the w for which δn = Re Σ w a exp(iK·x). No wave stands for
/// more than a sample of the given `size` allows.
std::vector<std::vector<double>> backpropagation_weights(const std::vector<Camera>& cameras,
                                                         const Microscope& microscope, bool planar,
                                                         double size);

/// Returns Rytov's reconstruction of the index on some `planes` of the `grid`.
std::vector<double> rytov_index(const std::vector<Camera>& cameras, const Microscope& microscope,
                                const Medium& grid, Range planes);

}  // namespace lytikos
