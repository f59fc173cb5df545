// What an inversion refuses, and what it warns of. Calls that take a mutable model are collective.
#pragma once

#include <lytikos/sparse/inversion.hpp>

namespace lytikos {

/// Throws InvalidArgument unless the options and the state suit the model, whose values are
/// `start`.
void check_inversion(WaveModel& model, const std::vector<double>& start, Index stages,
                     const InversionOptions& options, const InversionState& state);

/// Whether the model's slowest waves still fit its grid at this frequency.
bool fits_its_grid(const WaveModel& model, double frequency);
/// Says why an inversion cannot go on with a model that does not.
std::string why_too_slow(const WaveModel& model, double frequency);

/// The warnings that the model which was `found` deserves.
Warnings warnings_of(const InversionResult& result, const WaveModel& found);

}  // namespace lytikos
