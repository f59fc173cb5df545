#pragma once

namespace lytikos::test {

/// What this rank has asked of MPI so far, as its profiling interface sees it.
struct Traffic {
  /// Sends and reductions.
  long messages = 0;
  long reductions = 0;
  /// The times that it began to look for messages after it had started some.
  long waits = 0;
  bool has_started_any = false;

  void start() { has_started_any = true; }
  void poll() {
    waits += has_started_any ? 1 : 0;
    has_started_any = false;
  }
};

inline Traffic traffic;

}  // namespace lytikos::test
