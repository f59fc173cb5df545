#pragma once

#include <lytikos/sparse/wave_model.hpp>

namespace lytikos {

/// The dual variable of the total variation, which is about ∇u / |∇u|, for each axis and node.
using EdgeField = std::vector<std::array<float, 3>>;

/// Returns nearly the u within the `bounds` that minimizes ½ Σ (u − values)² + weight Σ |∇u|, where
/// ∇ takes differences of neighbours. Both lie on the model's `even_share()`, and the result does
/// not depend on the ranks. The iteration starts from the dual that the `last` call left, or from
/// zero if that is empty. Collective.
std::vector<double> denoised(const WaveModel& model, const std::vector<double>& values,
                             double weight, const std::array<double, 2>& bounds, EdgeField& last);

}  // namespace lytikos
