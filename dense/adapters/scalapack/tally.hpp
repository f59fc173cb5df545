#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

namespace lytikos::scalapack {

/// What became of this rank's calls. It is told at the exit, if the user asks.
struct Tally {
  struct Calls {
    long count = 0;
    double seconds = 0;
  };
  struct Routine {
    Calls served, forwarded;
  };

  std::map<std::string, Routine> routines;
  long reblocked = 0;

  ~Tally() {
    const char* wish = std::getenv("LYTIKOS_SCALAPACK_REPORT");
    if (wish == nullptr || std::strcmp(wish, "1") != 0 || routines.empty()) return;
    long served = 0, forwarded = 0;
    for (const auto& [name, routine] : routines) {
      served += routine.served.count;
      forwarded += routine.forwarded.count;
    }
    std::fprintf(stderr, "lytikos: served %ld, forwarded %ld\n", served, forwarded);
    for (const auto& [name, routine] : routines) {
      std::fprintf(stderr, "lytikos:   %-8s %ld served in %.3f s, %ld forwarded in %.3f s\n",
                   name.c_str(), routine.served.count, routine.served.seconds,
                   routine.forwarded.count, routine.forwarded.seconds);
    }
    if (reblocked > 0) std::fprintf(stderr, "lytikos: re-blocked %ld\n", reblocked);
  }
};

inline Tally tally;

}  // namespace lytikos::scalapack
