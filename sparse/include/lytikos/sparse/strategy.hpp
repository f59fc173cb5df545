// How the systems of one frequency are solved: what the caller may ask for, and what is planned.
#pragma once

#include <optional>

#include <lytikos/comm/machine.hpp>
#include <lytikos/sparse/krylov.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

enum class Preconditioning { none, multigrid, separable, two_grid };

const char* to_string(Preconditioning preconditioner);

struct Strategy {
  Method method;
  Preconditioning preconditioner;
};

/// Holds the caller's choices of how to solve. The solver chooses whatever is left empty.
struct StrategyChoice {
  std::optional<Method> method = {};
  /// Giving a preconditioner rules out the direct method.
  std::optional<Preconditioning> preconditioner = {};
  /// Whether the direct method factors in single precision.
  std::optional<bool> mixed = {};
  /// The number of right-hand sides that are solved together, from 1 to 64.
  std::optional<Index> block = {};
  /// The bytes that each rank may take. The default is the rank's share of the free memory.
  std::optional<double> memory = {};
  /// The tolerance to which a factor is compressed, as in `DirectOptions`, or zero for none. By
  /// default the direct method compresses only a factor that would not fit otherwise.
  std::optional<double> compression = {};
};

/// Describes the work of one frequency for one group of ranks.
struct WaveTask {
  /// Only the medium's grid matters. The planner does not read its speeds.
  Medium medium;
  VelocityStatistics speeds;
  /// The model's `lateral_contrast()`.
  double contrast = 0;
  double frequency = 0;
  Index shots = 1;
  /// Whether the scalar is complex float rather than complex double.
  bool single = false;
  int ranks = 1;
  bool device = false;
  /// The number of threads of each rank on a host.
  Index threads = 1;
  /// The number of vectors that the caller holds for each right-hand side of a block.
  int vectors = 2;
  /// Whether the planner may choose the direct method when the caller did not ask for it.
  bool may_factor = true;
  /// `machine` describes one rank with all its threads, and defaults to a typical machine.
  /// `multigrid_efficiency` is the figure of that name in a `MachineFile`.
  std::optional<Machine> machine = {};
  double multigrid_efficiency = 1;
};

struct WavePlan {
  bool direct = false;
  /// Whether the direct method factors in single precision.
  bool mixed = false;
  Index block = 1;
  /// The peak bytes that a rank allocates, including the operator and the caller's vectors.
  double bytes = 0;
  /// These times are rough, and serve only to compare plans.
  double setup_seconds = 0, seconds_per_shot = 0;
  /// Whether the solver may replace a poor single-precision factor by one in double precision.
  bool may_turn_to_double = false;
  /// An iterative method gives way to a factor after this many iterations of one solve. Zero means
  /// never, because no factor fits or the caller has chosen the method.
  Index iterations_before_factor = 0;
  /// Whether that fallback factor fits in memory only in single precision.
  bool has_room_only_for_mixed = false;
  /// Whether an iterative method starts with the two-grid preconditioner.
  bool two_grid = false;
  /// The tolerance to which the direct method's factor and the coarse one are compressed, or zero.
  double compression = 0, coarse_compression = 0;
  /// The factor of a slightly different model serves as a preconditioner while no solve takes more
  /// iterations than this. Zero means that a new factor is quicker, or that there is no room.
  Index lagged_iterations = 0;

  /// What `bytes` would be with the factor that an iterative method gives way to, or zero.
  double fallback_bytes = 0;
  /// Whether the direct method's factor keeps its analysis, for the solver of the next model.
  bool keeps_analysis = false;

  bool has_factor() const { return direct || two_grid; }
  double seconds(Index shots) const { return setup_seconds + shots * seconds_per_shot; }
};

/// Returns the quickest plan that `choice` allows, without communicating. Throws `InvalidArgument`
/// for conflicting choices, and `OutOfMemory` if a requested factor exceeds `choice.memory`.
WavePlan plan_waves(const WaveTask& task, const StrategyChoice& choice);

}  // namespace lytikos
