// A model that was averaged onto its nodes has a mean of both materials at each node that an
// interface cuts. Read as uniform blocks, such nodes split the jump in two, which weakens its
// reflection. Sharpening moves a little of the compressibility κ = 1 / ρc², and of 1 / ρ, from one
// neighbour of a cut node to the other. The jump then has the second moment of a single step.
//
// Steps, flat beds, extrema and ramps have no cut nodes, so they stay exactly as they are.
#pragma once

#include <complex>
#include <vector>

#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// Returns the planes of `model` that the functions below read for `planes`.
Range planes_sharpened(const Medium& model, Range planes);

/// Returns `model` with its interfaces sharpened, on `planes`.
Medium sharpened(const Medium& model, Range planes);

using SpeedChanges = std::vector<std::complex<double>>;

/// Maps a small change of the speeds on planes_sharpened() to that of sharpened()'s on `planes`.
SpeedChanges sharpened_change(const Medium& model, Range planes, const SpeedChanges& change);

/// Applies the transpose of that map, for the product Re Σ h δc.
SpeedChanges derivatives_before_sharpening(const Medium& model, Range planes,
                                           const SpeedChanges& derivatives);

}  // namespace lytikos
