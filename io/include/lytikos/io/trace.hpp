#pragma once

#include <lytikos/core/timeline.hpp>
#include <lytikos/io/output_file.hpp>

namespace lytikos::io {

/// Writes every rank's `timeline` in Chrome's trace format, which Perfetto opens. Each rank appears
/// as a process, and each track as a thread. `start` is this rank's `wall_time()` at a common
/// barrier, and becomes time zero.
///
/// Throws `InvalidArgument` if the file cannot be written. The call is collective.
void write_trace(const OutputFile& file, const Timeline& timeline, double start);

}  // namespace lytikos::io
