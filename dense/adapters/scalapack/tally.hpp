#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace lytikos::scalapack {

/// What became of this rank's calls. It is told at the exit, if the user asks.
struct Tally {
  long served = 0;
  long forwarded = 0;
  long reblocked = 0;

  ~Tally() {
    const char* wish = std::getenv("LYTIKOS_SCALAPACK_REPORT");
    if (wish == nullptr || std::strcmp(wish, "1") != 0 || served + forwarded == 0) return;
    std::fprintf(stderr, "lytikos: served %ld, forwarded %ld\n", served, forwarded);
    if (reblocked > 0) std::fprintf(stderr, "lytikos: re-blocked %ld\n", reblocked);
  }
};

inline Tally tally;

}  // namespace lytikos::scalapack
