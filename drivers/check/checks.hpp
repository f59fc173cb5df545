#pragma once

#include <functional>
#include <string>
#include <vector>

#include <lytikos/comm/communicator.hpp>

namespace lytikos::drivers {

/// What the checks so far have found to work. The later ones stand on it, so that one fault fails
/// its own checks alone.
struct Footing {
  Communicator world;
  bool vendor_kernels_work = true;
};

/// One part of Lytikos against a known answer.
struct Check {
  std::string name;
  /// The option with which a user avoids that part; empty if there is none.
  std::string remedy;
  /// Throws Error, on all ranks, if the answer is wrong.
  std::function<void(const Footing&)> run;
  /// Makes later checks avoid the part.
  std::function<void(Footing&)> avoid = nullptr;
};

std::vector<Check> dense_checks();
std::vector<Check> krylov_checks();

/// Throws Error on all ranks unless the error, which may be NaN, is within the limit on all.
void expect_within(const Communicator& comm, double error, double limit);

}  // namespace lytikos::drivers
