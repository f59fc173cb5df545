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

/// Describes one solve: either point sources that radiate together, or a plane wave.
struct Shot {
  double frequency = 0;
  std::vector<PointSource> sources = {};
  std::optional<PlaneWave> wave = {};
  /// Whether the field includes the plane wave, or is only what the model scatters.
  bool adds_incident = false;
};

/// Holds the user's options for plane waves. An empty member takes its default.
struct Illumination {
  /// Whether the field includes the wave. By default it is only what the model scatters.
  std::optional<bool> is_total = {};
  /// The background speed, or index if the model holds indices. It defaults to the first node's.
  std::optional<double> background = {};

  /// Returns the shot of a plane wave that travels along `direction`.
  Shot plane_wave(const WaveModel& model, double frequency, const Point& direction) const;
  /// Throws `InvalidArgument` if the scattered field is requested, which point sources do not give.
  void check_for_point_sources() const;
};

template <class Scalar, class Exec>
class Probe;
template <class Scalar, class Exec>
class Linearization;

/// Solves for the shots of one frequency, alone or in blocks. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class ShotSolver {
 public:
  /// Plans for `shots` shots. `weights` gives each rank's relative share of the grid's planes, and
  /// empty means equal shares. Makes the checks of `doubts_about`, whose warnings the reports
  /// carry. Throws `OutOfMemory` if the solves cannot fit.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency,
             const StrategyChoice& choice = {}, const std::vector<double>& weights = {},
             Index shots = 1);
  /// Follows a `plan` from `plan_waves`, and skips the checks. `progress` tracks the factorization.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency, const StrategyChoice& choice,
             const std::vector<double>& weights, const WavePlan& plan,
             const ProgressCallback& progress = nullptr);

  const HelmholtzOperator<Scalar, Exec>& matrix() const { return H_; }
  const Strategy& strategy() const { return solver_.strategy(); }
  const WavePlan& plan() const { return solver_.plan(); }

  /// Solves for `shot`. Throws `InvalidArgument` for another frequency, or both sources and a wave.
  HelmholtzReport solve(const Exec& exec, const Shot& shot, const KrylovOptions& options = {});
  /// Solves for several shots. Each keeps two vectors, so pass about `plan().block` at a time.
  std::vector<HelmholtzReport> solve_block(const Exec& exec, const std::vector<Shot>& shots,
                                           const KrylovOptions& options = {});

  /// Returns on every rank the field at `points`. `shot` is a position among the last solve's
  /// shots. Throws `InvalidArgument` if there is no such shot or a point lies outside the model.
  std::vector<std::complex<double>> at(const Exec& exec, const std::vector<Point>& points,
                                       Index shot = 0) const;
  /// Returns the field of one shot at the chosen receivers, far more quickly than `at`. `some`
  /// holds positions in the list given to `set_receivers`. Throws `InvalidArgument` for any other.
  std::vector<std::complex<double>> at_receivers(const Exec& exec, const std::vector<Index>& some,
                                                 Index shot = 0) const;
  void set_receivers(const Exec& exec, const std::vector<Point>& points);
  /// Returns the field of one shot on this rank's `planes()` of the model's own nodes, in C order.
  Array<Scalar, Kokkos::HostSpace> field(const Exec& exec, Index shot = 0) const;
  Range planes() const { return planes_; }

 private:
  friend class Linearization<Scalar, Exec>;

  /// What the checks before the solves have found.
  struct Review {
    WavePlan plan;
    Warnings warnings;
    /// The most steps of GMRES that fit.
    int restart;
  };
  static Review review(const Exec& exec, WaveModel& model, double frequency,
                       const StrategyChoice& choice, const std::vector<double>& weights,
                       Index shots);
  ShotSolver(const Exec& exec, WaveModel& model, double frequency, const StrategyChoice& choice,
             const std::vector<double>& weights, const Review& found);
  Warnings review_shot(const Shot& shot) const;

  std::vector<PointSource> for_the_grid(std::vector<PointSource> sources) const;
  /// A plane wave as the model's own nodes have it, over the same as the grid has it.
  std::complex<double> amplitude_on_grid(const PlaneWave& wave) const;
  /// The vectors of the last solve's shots.
  Tile<Scalar> block_in(const Array<Scalar, Exec>& storage) const;
  Array<Scalar, Exec> solution(Index shot) const;
  /// The incident wave that the shot's field includes.
  std::complex<double> incident_at(Index shot, const Point& point) const;

  HelmholtzOperator<Scalar, Exec> H_;
  HelmholtzSolver<Scalar, Exec> solver_;
  Medium nodes_;
  bool is_regridded_;
  Range planes_read_, planes_;
  std::optional<Review> review_;
  std::vector<Shot> shots_;
  Array<Scalar, Exec> b_, x_;
  std::vector<Point> receivers_;
  std::shared_ptr<const Probe<Scalar, Exec>> probe_;
};

}  // namespace lytikos
