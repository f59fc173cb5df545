#include "drivers/helmholtz/layout.hpp"

#include <lytikos/io/checksum.hpp>

#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

std::string text_of(const io::Checksum& checksum) { return std::to_string(checksum.value); }

io::Checksum checksum_of_sources(const std::vector<Shot>& shots) {
  io::Checksum sum;
  for (const Shot& shot : shots) {
    sum.add(static_cast<Index>(shot.sources.size()));
    for (const PointSource& source : shot.sources) sum.add(source.position).add(source.amplitude);
    if (shot.wave) sum.add(shot.wave->direction).add(shot.wave->background).add(shot.adds_incident);
    if (shot.removes_incident) sum.add(shot.removes_incident);
    if (shot.background) sum.add(*shot.background);
  }
  return sum;
}

}  // namespace

io::SurveyLayout layout_of(const HelmholtzRun& run) {
  const Medium& medium = run.model.shape();
  const Experiment& experiment = run.experiment;
  io::Checksum frequencies, grids, layers, receivers;
  for (const Shot& shot : experiment.shots) frequencies.add(shot.frequency);
  // The files of 0.1.0 name no damping, so it counts among their frequencies.
  if (medium.damping > 0) frequencies.add(medium.damping);
  // Two frequencies tell an absorption and its power.
  io::Checksum model = run.model.checksum(experiment.frequencies().back());
  if (run.model.waves.has_absorption_law())
    model.add(run.model.checksum(experiment.frequencies().back() / 2).value);
  for (const double frequency : experiment.frequencies()) {
    const Medium grid = run.model.waves.grid_at(frequency);
    grids.add(grid.spacing);
    layers.add(grid.layer);
  }
  for (const Point& receiver : experiment.receivers) receivers.add(receiver);
  for (std::size_t shot = 0; shot < experiment.active_receivers.size(); ++shot) {
    for (const Index place : experiment.active_receivers[shot]) receivers.add(shot).add(place);
  }
  // The usual layer follows from the rest, and by rules that may improve.
  const bool has_given_layer = run.model.waves.gridding().layer.has_value();
  // They are compared in this order, so that a cause is named before what follows from it.
  std::vector<std::pair<std::string, std::string>> settings{
      {"model", text_of(model)},
      {"spacing", text_of(io::Checksum().add(medium.spacing))},
      {"origin", text_of(io::Checksum().add(medium.origin))},
      {"sources", text_of(checksum_of_sources(experiment.shots))},
      {"damping", text_of(io::Checksum().add(medium.damping))},
      {"frequencies", text_of(frequencies)},
      {"receivers", text_of(receivers)},
      {"free surfaces", text_of(io::Checksum().add(medium.free_surface))},
      {"stencil", stencil_setting.word_for(medium.stencil)},
      {"absorber", absorber_setting.word_for(medium.absorber)},
      {"points per wavelength", text_of(grids)},
      {"choice of a layer", has_given_layer ? "given" : "usual"},
      {"dispersion correction", dispersion_setting.word_for(medium.dispersion_correction)},
      {"scalar", wave_scalar_setting.word_for(run.single)},
      {"method", wave_method_setting().word_for(run.options.choice.method)},
      {"preconditioner", wave_preconditioner_setting().word_for(run.options.choice.preconditioner)},
      {"tolerance", text_of(io::Checksum().add(run.options.krylov.tolerance))},
      {"accuracy", text_of(io::Checksum().add(run.model.waves.gridding().accuracy.value_or(0)))},
      {"limit on iterations", std::to_string(run.options.krylov.max_iterations)}};
  if (has_given_layer) settings.emplace_back("layer", text_of(layers));
  Medium nodes{medium.nodes, medium.spacing};
  nodes.planar = medium.planar;
  nodes.origin = medium.origin;
  return {nodes, static_cast<Index>(experiment.shots.size()), run.single,
          experiment.receiver_coordinates, settings};
}

}  // namespace lytikos::drivers
