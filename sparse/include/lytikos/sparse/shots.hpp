// From a model and its sources to the field, in the model's own coordinates:
//
//   lytikos::ShotSolver<Kokkos::complex<double>> waves(exec, model, frequency);
//   auto report = waves.solve(exec, {frequency, {{source}}});
//   auto data = waves.at(exec, receivers);
#pragma once

#include <lytikos/sparse/solver.hpp>
#include <lytikos/sparse/wave_model.hpp>
#include <lytikos/sparse/wavefield.hpp>

namespace lytikos {

/// Describes one solve: either point sources that radiate together, or a plane wave. Sources and
/// receivers may lie outside a model that is surrounded by its uniform background.
struct Shot {
  double frequency = 0;
  std::vector<PointSource> sources = {};
  std::optional<PlaneWave> wave = {};
  /// Whether the field includes the plane wave, or is only what the model scatters.
  bool adds_incident = false;
  /// The node whose speed has set the strength of the sources, if any. An inversion keeps it fixed.
  std::optional<Extents> calibrated_at = {};
  /// Whether the field of point sources leaves out what they would radiate in the background.
  bool removes_incident = false;
  /// The speed of the background of point sources. It defaults to that of the first node.
  std::optional<std::complex<double>> background = {};
  /// Unit vectors d. The shot's data end with the amplitude a of the far field in each direction.
  /// Far away, the field is a times that of a unit source at coordinate zero. A plane wave's far
  /// field is that of what the model scatters, and so is that of sources outside the model.
  std::vector<Point> far_field = {};

  /// Returns whether the field is only what the model scatters.
  bool is_scattered() const { return wave ? !adds_incident : removes_incident; }
};

/// Holds the user's options for the incident field. An empty member takes its default.
struct Illumination {
  /// Whether the field includes the incident one. By default it does so only for point sources.
  std::optional<bool> is_total = {};
  /// The background speed, or index if the model holds indices. It defaults to the first node's.
  std::optional<double> background = {};

  /// Returns the shot of a plane wave that travels along `direction`.
  Shot plane_wave(const WaveModel& model, double frequency, const Point& direction) const;
  /// Returns a `shot` of point sources with these options.
  Shot of_sources(const WaveModel& model, Shot shot) const;
};

/// Names a shot whose error is to be estimated, and what the caller wants of it.
struct Pilot {
  Shot shot;
  std::vector<Point> receivers = {};
  /// Whether the field on the model's nodes counts too. It always does if no receiver can.
  bool keeps_field = false;
};

/// Tells what the estimate of the error at one frequency has found.
struct [[nodiscard]] Accuracy {
  /// The largest relative error of any pilot, or NaN if there is no estimate.
  double error_estimate = NAN;
  /// Says why the error stays above the accuracy though the grid was not fixed, or is empty.
  std::string failure = {};
  /// Tells of an error that the caller's settings keep.
  Warnings warnings = {};
  /// Tells how the grid was changed, or is empty.
  std::string change = {};
  /// The report of the last pilot, whose solution the solver then holds as its shot 0.
  std::optional<HelmholtzReport> last = {};
  /// The factor on the caller's tolerance that the pilots' data need. It is 1 unless they are
  /// faint.
  double tightening = 1;
};

struct Incident;
struct Channels;
class FaintData;
template <class Scalar, class Exec>
class Detector;
template <class Scalar, class Exec>
class ErrorEstimate;
template <class Scalar, class Exec>
class Linearization;
template <class Scalar, class Exec>
class LastModel;

/// Solves for the shots of one frequency, alone or in blocks. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class ShotSolver {
 public:
  using Inverse = typename HelmholtzSolver<Scalar, Exec>::Inverse;

  /// Plans for `shots` shots. `weights` gives each rank's relative share of the grid's planes, and
  /// empty means equal shares. Makes the checks of `doubts_about`, whose warnings the reports
  /// carry. The first solve, and then one in 16, is a pilot for `keep_accuracy`. For that the
  /// solver keeps a copy of `model`, and may call its loader. Throws `OutOfMemory` if the solves
  /// cannot fit.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency,
             const StrategyChoice& choice = {}, const std::vector<double>& weights = {},
             Index shots = 1);
  /// Follows a `plan` from `plan_waves`, and skips the checks. `progress` tracks the factorization.
  /// `lagged` is as for `HelmholtzSolver`.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency, const StrategyChoice& choice,
             const std::vector<double>& weights, const WavePlan& plan,
             const ProgressCallback& progress = nullptr, Inverse lagged = nullptr);

  const HelmholtzOperator<Scalar, Exec>& matrix() const { return *H_; }
  const Strategy& strategy() const { return solver_->strategy(); }
  const WavePlan& plan() const { return solver_->plan(); }

  /// Solves for `shot`. Throws `InvalidArgument` for another frequency, or both sources and a wave.
  HelmholtzReport solve(const Exec& exec, const Shot& shot, const KrylovOptions& options = {});
  /// Solves for several shots. Each keeps two vectors, so pass about `plan().block` at a time.
  std::vector<HelmholtzReport> solve_block(const Exec& exec, const std::vector<Shot>& shots,
                                           const KrylovOptions& options = {});

  /// Solves for the `pilots` and estimates their error. While that exceeds the accuracy of the
  /// solver's `model`, it refines the grid or thickens the layer as far as the model's settings and
  /// the memory allow, and plans anew for so many `shots`. The `matrix()` and `planes()` then
  /// change. It solves more closely than `options` asks if a pilot's data are very faint.
  Accuracy keep_accuracy(const Exec& exec, WaveModel& model, const std::vector<Pilot>& pilots,
                         const KrylovOptions& options, Index shots);

  /// Returns on every rank the field at `points`. `shot` is a position among the last solve's
  /// shots. Throws `InvalidArgument` if there is no such shot, or if a point lies outside a model
  /// that is not surrounded by its background.
  std::vector<std::complex<double>> at(const Exec& exec, const std::vector<Point>& points,
                                       Index shot = 0) const;
  /// Returns the field of one shot at the chosen receivers, far more quickly than `at`. `some`
  /// holds positions in the list given to `set_receivers`. Throws `InvalidArgument` for any other.
  /// The shot's `far_field` follows.
  std::vector<std::complex<double>> at_receivers(const Exec& exec, const std::vector<Index>& some,
                                                 Index shot = 0) const;
  void set_receivers(const Exec& exec, const std::vector<Point>& points);
  /// Returns the field of one shot on this rank's `planes()` of the model's own nodes, in C order.
  Array<Scalar, Kokkos::HostSpace> field(const Exec& exec, Index shot = 0) const;
  Range planes() const { return planes_; }

 private:
  friend class ErrorEstimate<Scalar, Exec>;
  friend class Linearization<Scalar, Exec>;
  friend class LastModel<Scalar, Exec>;

  /// What a solver that makes its own checks has found.
  struct Review {
    WaveModel model;
    Index shots;
    Warnings warnings;
    Accuracy accuracy = {};
    Index shots_until_pilot = 0;
  };
  WavePlan plan_for(const Exec& exec, WaveModel& model, Index shots);
  /// Throws OutOfMemory unless the solves fit, and limits the steps of GMRES to those that do.
  void require_room(WaveModel& model);
  void make(const Exec& exec, WaveModel& model, const WavePlan& plan,
            const ProgressCallback& progress, Inverse lagged = nullptr);
  /// Changes to a better grid. Returns why there is no memory for that, or nothing.
  std::string change_grid(const Exec& exec, WaveModel& model, const Refinement& to, Index shots);
  /// Solves for a pilot as closely as its data need, and sets `report`. Returns nothing if it
  /// fails.
  std::optional<ErrorEstimate<Scalar, Exec>> solve_pilot(const Exec& exec, const Pilot& pilot,
                                                         KrylovOptions options, FaintData& faint,
                                                         HelmholtzReport& report);
  Warnings review_shot(const Shot& shot) const;
  /// `guess`, if there is one, sets the vector from which a shot's iteration starts.
  std::vector<HelmholtzReport> solve_unchecked(
      const Exec& exec, const std::vector<Shot>& shots, const KrylovOptions& options,
      const std::function<void(Index shot, const Array<Scalar, Exec>&)>& guess = nullptr);

  /// Sets the right-hand side of a shot, whose `incident_of()` is given.
  void set_source(const Exec& exec, const Shot& shot, const Incident* incident,
                  const Array<Scalar, Exec>& b) const;
  /// Returns the sources with their amplitudes divided by the density at each.
  std::vector<PointSource> over_densities(std::vector<PointSource> sources) const;
  std::complex<double> background_of(const Shot& shot) const;
  /// Returns null unless the unknowns of the shot are only what the model scatters.
  std::shared_ptr<const Incident> incident_of(const Shot& shot) const;
  /// Throws unless points may lie outside the model, if any of these does.
  void review_points(const Shot& shot, const std::string& what,
                     const std::vector<Point>& points) const;
  /// The vectors of the last solve's shots.
  Tile<Scalar> block_in(const Array<Scalar, Exec>& storage) const;
  Array<Scalar, Exec> solution(Index shot) const;
  /// Returns the data of one of the last solve's shots, with the incident field that they include.
  std::vector<std::complex<double>> record(const Exec& exec, const Detector<Scalar, Exec>& detector,
                                           const Channels& channels, Index shot) const;

  double frequency_;
  StrategyChoice choice_;
  std::vector<double> weights_;
  int longest_restart_ = INT32_MAX;
  std::optional<HelmholtzOperator<Scalar, Exec>> H_;
  std::optional<HelmholtzSolver<Scalar, Exec>> solver_;
  Medium nodes_;
  std::complex<double> first_speed_;
  bool is_regridded_ = false;
  Range planes_read_, planes_;
  std::optional<Review> review_;
  std::vector<Shot> shots_;
  std::vector<std::shared_ptr<const Incident>> incidents_;
  Array<Scalar, Exec> b_, x_;
  std::vector<Point> receivers_;
  std::shared_ptr<const Detector<Scalar, Exec>> detector_;
};

}  // namespace lytikos
