// An inversion's state on disk, from which it goes on, on any number of ranks.
#pragma once

#include <lytikos/io/output_file.hpp>
#include <lytikos/sparse/inversion.hpp>

namespace lytikos::io {

/// All that the steps depend on, as lines of text by names such as "model".
using InversionSettings = std::vector<std::pair<std::string, std::string>>;

/// Collective.
void write_inversion_state(const OutputFile& file, const WaveModel& model,
                           const InversionSettings& settings, const InversionState& state);

/// It refuses, with the cause, a file that is damaged or has other settings. Collective.
InversionState read_inversion_state(const std::string& path, const WaveModel& model,
                                    const InversionSettings& settings);

/// As CSV.
std::string history_table(const std::vector<InversionStep>& history);

}  // namespace lytikos::io
