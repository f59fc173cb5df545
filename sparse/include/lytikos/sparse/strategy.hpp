// How the systems of one frequency are solved: what the caller may ask for, and what is planned.
#pragma once

#include <optional>

#include <lytikos/sparse/krylov.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

enum class Preconditioning { none, multigrid, separable };

const char* to_string(Preconditioning preconditioner);

struct Strategy {
  Method method;
  Preconditioning preconditioner;
};

/// The solver chooses what is left empty.
struct StrategyChoice {
  std::optional<Method> method = {};
  /// Giving one rules out the direct method.
  std::optional<Preconditioning> preconditioner = {};
  /// Whether the direct method factors in single precision.
  std::optional<bool> mixed = {};
  /// The right-hand sides that are solved for together, from 1 to 64.
  std::optional<Index> block = {};
  /// The bytes that each rank may take. Without it, its share of what is free.
  std::optional<double> memory = {};
};

/// The work of one frequency, for one group of ranks.
struct WaveTask {
  /// Its speeds are not read.
  Medium medium;
  SpeedSurvey speeds;
  /// As lateral_contrast() gives it.
  double contrast = 0;
  double frequency = 0;
  Index shots = 1;
  /// Complex float in place of complex double.
  bool single = false;
  int ranks = 1;
  bool device = false;
  /// Of each rank, on a host.
  Index threads = 1;
  /// The vectors that the caller holds for each right-hand side of a block.
  int vectors = 2;
  /// Whether the direct method may serve where it was not asked for.
  bool may_factor = true;
};

struct WavePlan {
  bool direct = false;
  /// As in StrategyChoice.
  bool mixed = false;
  Index block = 1;
  /// The most that a rank allocates at once, with the operator and the caller's vectors.
  double bytes = 0;
  /// Rough, and good for comparing plans alone.
  double setup_seconds = 0, seconds_per_shot = 0;
  /// Whether a factor in single precision that serves poorly may give way to one in double.
  bool may_widen = false;
  /// After so many iterations of one solve, an iterative method gives way to a factor. It is zero
  /// if no factor fits, or if the caller has chosen the method.
  Index iterations_before_factor = 0;
  /// Whether only a factor in single precision would fit then.
  bool has_room_only_for_mixed = false;

  double seconds(Index shots) const { return setup_seconds + shots * seconds_per_shot; }
};

/// The quickest way that `choice` allows, within `choice.memory` if that is given. Where the direct
/// method is asked for and does not fit, it throws OutOfMemory. It does not communicate.
WavePlan plan_waves(const WaveTask& task, const StrategyChoice& choice);

/// The root mean square over the model of what the means at each depth leave of ln k and of
/// ln ρ^(−1/2). Each plane is among the `planes` of one rank. Collective.
double lateral_contrast(const Communicator& comm, const Medium& medium, Range planes);

}  // namespace lytikos
