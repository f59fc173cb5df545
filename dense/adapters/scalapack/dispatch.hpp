// Whether Lytikos serves a call, or the next library that has the routine. The choice reads only
// arguments that all ranks share.
#pragma once

#include <functional>

#include "dense/adapters/scalapack/call.hpp"
#include "dense/adapters/scalapack/tally.hpp"

namespace lytikos::scalapack {

enum class Prospect {
  /// Only ScaLAPACK takes these arguments.
  impossible,
  slower,
  quicker
};

/// Whether a call with this `least` of its sizes is quicker here. ScaLAPACK has less to set up, and
/// wins below the size `crossover` on two processes. More processes need a larger call.
Prospect prospect_at(const Descriptor& whole, int least, int crossover);

/// One exported routine.
class Route {
 public:
  /// `symbol` is such as "pdgesv_".
  explicit Route(const char* symbol);

  /// Calls `serve`, or else the next library with the `arguments`. Returns whether it did the
  /// first.
  template <class... Arguments>
  bool take(Prospect prospect, const std::function<void()>& serve, Arguments... arguments) const {
    // A Fortran caller passes the length of each string last. A C caller often does not, so those
    // are never read.
    using Length = std::size_t;
    return choose(prospect, serve, [&] {
      reinterpret_cast<void (*)(Arguments..., Length, Length, Length, Length)>(next_)(arguments...,
                                                                                      1, 1, 1, 1);
    });
  }

 private:
  bool choose(Prospect prospect, const std::function<void()>& serve,
              const std::function<void()>& forward) const;

  std::string name_;
  void* next_;
};

}  // namespace lytikos::scalapack
