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

/// What one solve is for: sources that radiate together, or a plane wave.
struct Shot {
  double frequency = 0;
  std::vector<PointSource> sources = {};
  std::optional<PlaneWave> wave = {};
  /// Whether the field includes that wave, or is only what the model scatters.
  bool adds_incident = false;
};

/// What a user may say of plane waves. What is left empty takes its default.
struct Illumination {
  /// Whether the field includes the wave. By default it is only what the model scatters.
  std::optional<bool> is_total = {};
  /// A speed, or an index if the model holds indices. By default it is the first node's.
  std::optional<double> background = {};

  Shot plane_wave(const WaveModel& model, double frequency, const Point& direction) const;
  /// Throws InvalidArgument if the scattered field is asked for, which point sources do not give.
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
  /// `weights` are those of Slabs. It plans for so many `shots`. It makes the checks of
  /// doubts_about, whose warnings its reports carry, and throws OutOfMemory if the solves cannot
  /// fit.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency,
             const StrategyChoice& choice = {}, const std::vector<double>& weights = {},
             Index shots = 1);
  /// With a plan, as HelmholtzSolver takes it, and without those checks.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency, const StrategyChoice& choice,
             const std::vector<double>& weights, const WavePlan& plan,
             const ProgressCallback& progress = nullptr);

  const HelmholtzOperator<Scalar, Exec>& matrix() const { return H_; }
  const Strategy& strategy() const { return solver_.strategy(); }
  const WavePlan& plan() const { return solver_.plan(); }

  HelmholtzReport solve(const Exec& exec, const Shot& shot, const KrylovOptions& options = {});
  /// It keeps two vectors for each shot, so give it about plan().block at a time.
  std::vector<HelmholtzReport> solve_block(const Exec& exec, const std::vector<Shot>& shots,
                                           const KrylovOptions& options = {});

  /// The field of a shot of the last solve, at points in the model, on every rank.
  std::vector<std::complex<double>> at(const Exec& exec, const std::vector<Point>& points,
                                       Index shot = 0) const;
  /// The same at `some` of the points that listen_at was given, which is far quicker.
  std::vector<std::complex<double>> heard(const Exec& exec, const std::vector<Index>& some,
                                          Index shot = 0) const;
  void listen_at(const Exec& exec, const std::vector<Point>& points);
  /// The same on this rank's planes() of the model's own nodes, in C order.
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
