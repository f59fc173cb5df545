#pragma once

#include <string>
#include <vector>

#include <lytikos/core/index.hpp>

namespace lytikos {

/// One timed interval of a rank's work.
struct Span {
  /// Where an interval was spent. `bulk` is the caller's execution space instance, and `urgent` the
  /// high-priority one beside it. `network` is a message in flight. `idle` is time in which the
  /// host thread only waited.
  enum class Track { bulk, urgent, network, idle };

  /// The name of the phase. The string must outlive the span.
  const char* phase;
  Track track;
  /// The step of the algorithm that the interval belongs to.
  Index step;
  /// The start, in seconds of `wall_time()`.
  double begin;
  /// The end, in seconds of `wall_time()`.
  double end;
};

/// The intervals that one rank recorded. They may overlap.
using Timeline = std::vector<Span>;

/// Returns the seconds during which at least one span of `phase` was running. Overlapping spans
/// count once.
double seconds_in(const Timeline& timeline, const std::string& phase);

}  // namespace lytikos
