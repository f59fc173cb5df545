#include "dense/adapters/scalapack/dispatch.hpp"

#include <cmath>
#include <mutex>

#include <dlfcn.h>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/compat/spaces.hpp>

#include "comm/adapters/startup/guest.hpp"

namespace lytikos::scalapack {
namespace {

/// The calls that ScaLAPACK makes for one that it was given are left to it.
thread_local bool is_forwarding = false;

/// Returns the prospect from which on calls are served.
Prospect least_prospect() {
  static const std::string wish = [] {
    const char* const given = std::getenv("LYTIKOS_SCALAPACK_SERVE");
    return given == nullptr || *given == 0 ? "large" : given;
  }();
  require(wish == "large" || wish == "all",
          "LYTIKOS_SCALAPACK_SERVE must be large or all, not " + wish);
  return wish == "all" ? Prospect::slower : Prospect::quicker;
}

}  // namespace

Prospect prospect_at(const Descriptor& whole, int least, int crossover) {
  if (is_device<DefaultExecution>) crossover = smaller(crossover, 1500);
  // Within a block or two, a routine of ScaLAPACK may call on some of the processes alone.
  if (least < crossover || least <= 2 * whole.row_block) return Prospect::slower;
  const Place place(whole.context);
  return least >= crossover * std::sqrt(place.rows * place.columns / 2.0) ? Prospect::quicker
                                                                          : Prospect::slower;
}

Route::Route(const char* symbol)
    : name_(symbol, std::strlen(symbol) - 1), next_(dlsym(RTLD_NEXT, symbol)) {}

bool Route::choose(Prospect prospect, const std::function<void()>& serve,
                   const std::function<void()>& forward) const {
  if (is_forwarding && next_ != nullptr) return forward(), false;
  const double start = wall_time();
  bool serves = false;
  try {
    serves = prospect >= (next_ == nullptr ? Prospect::slower : least_prospect());
    require(serves || next_ != nullptr,
            "a bad argument, a submatrix that starts inside a block, or blocks that are not square "
            "need a shared ScaLAPACK after this library");
    if (serves) {
      const GuestCall guest;
      serve();
    } else {
      is_forwarding = true;
      forward();
      is_forwarding = false;
    }
  } catch (const std::exception& error) {
    // No value of `info` stands for this, and an exception cannot pass through Fortran.
    std::fprintf(stderr, "lytikos: %s: %s\n", name_.c_str(), error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  static std::mutex turn;
  const std::lock_guard lock(turn);
  Tally::Routine& routine = tally.routines[name_];
  Tally::Calls& calls = serves ? routine.served : routine.forwarded;
  calls = {calls.count + 1, calls.seconds + wall_time() - start};
  return serves;
}

}  // namespace lytikos::scalapack
