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

/// Solves for the shots of one frequency, one after another. All calls are collective.
template <class Scalar, class Exec = DefaultExecution>
class ShotSolver {
 public:
  /// `weights` are those of Slabs.
  ShotSolver(const Exec& exec, WaveModel& model, double frequency,
             const StrategyChoice& choice = {}, const std::vector<double>& weights = {});

  const HelmholtzOperator<Scalar, Exec>& matrix() const { return H_; }
  const Strategy& strategy() const { return solver_.strategy(); }

  HelmholtzReport solve(const Exec& exec, const Shot& shot, const KrylovOptions& options = {});

  /// The last shot's field at points in the model, on every rank.
  std::vector<std::complex<double>> at(const Exec& exec, const std::vector<Point>& points) const;
  /// The same on this rank's planes() of the model's own nodes, in C order.
  Array<Scalar, Kokkos::HostSpace> field(const Exec& exec) const;
  Range planes() const { return planes_; }

 private:
  std::vector<PointSource> for_the_grid(std::vector<PointSource> sources) const;

  HelmholtzOperator<Scalar, Exec> H_;
  HelmholtzSolver<Scalar, Exec> solver_;
  Medium nodes_;
  bool is_regridded_;
  Range planes_read_, planes_;
  Array<Scalar, Exec> x_;
  std::optional<PlaneWave> incident_;
};

}  // namespace lytikos
