#include "drivers/frame/interleaved_timing.hpp"

#include <algorithm>

#include <lytikos/core/compat/device.hpp>

namespace lytikos::drivers {

std::vector<double> time_interleaved(const Communicator& comm,
                                     const std::vector<std::function<void()>>& works,
                                     double duration) {
  const auto time_of = [&](const std::function<void()>& work, Index calls) {
    comm.barrier();
    const double start = wall_time();
    for (Index call = 0; call < calls; ++call) work();
    return comm.max(wall_time() - start) / double(calls);
  };
  // A turn is long enough for the clock and the barrier not to count.
  std::vector<Index> calls;
  for (const auto& work : works) {
    time_of(work, 1);
    calls.push_back(static_cast<Index>(std::clamp(2e-3 / time_of(work, 1), 1.0, 1e4)));
  }
  std::vector<std::vector<double>> times(works.size());
  for (double spent = 0; spent < duration || times.front().size() < 3;) {
    for (std::size_t i = 0; i < works.size(); ++i) {
      times[i].push_back(time_of(works[i], calls[i]));
      spent += std::max(times[i].back() * double(calls[i]), 2e-3);
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& turns : times) {
    std::sort(turns.begin(), turns.end());
    medians.push_back(turns[turns.size() / 2]);
  }
  return medians;
}

}  // namespace lytikos::drivers
