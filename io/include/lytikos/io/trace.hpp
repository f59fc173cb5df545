#pragma once

#include <lytikos/core/timeline.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// Writes every rank's timeline in Chrome's trace format, which Perfetto opens: a process for each
/// rank and a thread for each track. `start` is the rank's wall time at a barrier. Collective.
void write_trace(const OutputFile& file, const Timeline& timeline, double start);

}  // namespace lytikos::io
