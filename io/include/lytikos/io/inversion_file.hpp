// Checkpoints of an inversion, from which it can resume on any number of ranks.
#pragma once

#include <lytikos/io/output_file.hpp>
#include <lytikos/sparse/inversion.hpp>

namespace lytikos::io {

/// All settings that an inversion's steps depend on, as pairs of a name, such as "model", and a
/// line of text.
using InversionSettings = std::vector<std::pair<std::string, std::string>>;

/// Writes a checkpoint of `state`, with the `settings` that a resumed run must match. Throws
/// `InvalidArgument` if the state's arrays do not fit `model`, or if the file cannot be written.
/// The call is collective.
void write_inversion_state(const OutputFile& file, const WaveModel& model,
                           const InversionSettings& settings, const InversionState& state);

/// Reads a checkpoint, and returns this rank's share of the state for `model`. Throws
/// `InvalidArgument`, with the cause, if the file is missing or damaged, or was written with other
/// `settings` or for a model of another shape. The call is collective.
InversionState read_inversion_state(const std::string& path, const WaveModel& model,
                                    const InversionSettings& settings);

/// Returns the history of an inversion as CSV text, with a header line and one row for each step.
std::string history_table(const std::vector<InversionStep>& history);

}  // namespace lytikos::io
