#pragma once

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/device.hpp>

namespace lytikos::drivers {

/// A time by which all ranks stop. Its calls are collective.
class Deadline {
 public:
  Deadline(Communicator comm, double seconds)
      : comm_(std::move(comm)), end_(wall_time() + seconds) {}

  double seconds_left() const { return comm_.all_reduce(Reduction::min, end_ - wall_time()); }
  /// After that share of what is left.
  Deadline share(double part) const { return {comm_, part * seconds_left()}; }

 private:
  Communicator comm_;
  double end_;
};

/// A challenger must take less than this share of the time, so that noise changes no setting.
constexpr double winning_margin = 0.97;

}  // namespace lytikos::drivers
