// What `helmholtz` and `invert` share: their options for the model, the survey and the solver.
#pragma once

#include <lytikos/io/plot.hpp>
#include <lytikos/sparse/cost.hpp>

#include "drivers/helmholtz/experiment.hpp"

namespace lytikos::drivers {

std::vector<Option> wave_options();

struct HelmholtzRun {
  /// Settles how and where to solve, and warns of what looks wrong. Collective.
  HelmholtzRun(const Options& given, UserModel& of_user, const Experiment& shots);

  UserModel& model;
  const Experiment& experiment;
  SurveyOptions options;
  /// Complex float in place of complex double.
  bool single;
  /// Whether this rank computes on its device.
  bool on_device = false;
  bool keeps_fields = false;
  /// How the first solve is drawn, if it is.
  std::optional<io::FieldView> plot;

  /// The frequency whose grid is the largest by now, and that grid.
  double largest_at() const {
    return frequency_of_largest_grid(model.waves, experiment.frequencies());
  }
  Medium largest_grid() const { return model.waves.grid_at(largest_at()); }

  /// Calls work(exec, solver) with a SurveySolver of this rank's kind. Collective.
  template <class Work>
  void with_solver(const ProgressCallback& progress, const Work& work) const {
    SurveyOptions watched = options;
    watched.krylov.progress = progress;
    const auto in_space = [&](auto exec) {
      const auto as = [&](auto scalar) {
        SurveySolver<decltype(scalar), decltype(exec)> solver(exec, model.waves, experiment,
                                                              watched);
        work(exec, solver);
      };
      single ? as(Kokkos::complex<float>()) : as(Kokkos::complex<double>());
    };
    if (on_device) return in_space(DefaultExecution());
    in_space(HostExecution());
  }
};

}  // namespace lytikos::drivers
