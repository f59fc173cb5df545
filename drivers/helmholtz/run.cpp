#include "drivers/helmholtz/run.hpp"

#include <lytikos/sparse/multigrid.hpp>

#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

SurveyOptions survey_options(const Options& given, const Medium& shape) {
  SurveyOptions options{{}, krylov_options(given)};
  StrategyChoice& choice = options.choice;
  choice.preconditioner = given.choice(wave_preconditioner_setting());
  if (given.given(method_setting.name)) choice.method = given.choice(wave_method_setting());
  else if (shape.has_constant_couplings()) choice.method = Method::cocg;
  choice.mixed = given.choice(wave_precision_setting);
  if (choice.mixed && choice.method.value_or(Method::direct) != Method::direct)
    given.refuse(wave_precision_setting.name, "it goes with --method=direct or --method=auto");
  if (given.given("block")) choice.block = given.integer("block", 1, 64);
  if (given.given("groups"))
    options.groups = static_cast<int>(given.integer("groups", 1, INT32_MAX));
  if (given.choice(wave_scalar_setting) && !given.given(tolerance_setting.name))
    options.krylov.tolerance = 1e-4;
  return options;
}

}  // namespace

std::vector<Option> wave_options() {
  constexpr Option::Role repeated = Option::Role::repeated;
  return {
      option_for(model_setting),
      {"n", "N|NXxNYxNZ|NXxNZ", "64", "Its grid, with the absorbing layer"},
      {"ppw", "POINTS", "", "Per shortest wavelength (default: 10, or a file's own nodes)"},
      input_file("velocity", "Speeds (nx, ny, nz) or (nx, nz), as .npy, SEG-Y or raw float32"),
      input_file("index", "Refractive indices, likewise"),
      input_file("density", "Densities, likewise"),
      {"quality", "Q|FILE", "", "Attenuation, as one quality factor or a file of them",
       Option::Role::input},
      {"shape", "NXxNYxNZ|NXxNZ", "", "Of raw floats, or of SEG-Y without line numbers"},
      option_for(order_setting),
      option_for(byte_order_setting),
      {"spacing", "H|HX,HY,HZ", "", "The distance between a file's nodes"},
      {"origin", "X,Y,Z", "", "Where its first node lies (default: 0)"},
      {"frequency", "F[,F...]", "", "In cycles per unit of time"},
      {"wavelength", "L[,L...]", "", "In vacuum, with --index"},
      option_for(stencil_setting, false),
      option_for(absorber_setting, false),
      {"layer", "CELLS", "", "The absorber's (default: about 10, or 1.5 wavelengths of sponge)"},
      {"free-surface", "FACE[,FACE...]", "", "Where the field is zero: xmin, xmax, ... zmax"},
      option_for(dispersion_setting),
      {"source", "X,Y,Z", "",
       "A unit point source; each use adds a solve (default: the model's own)", repeated},
      input_file("sources", "A table with x, y, z, and if wanted frequency, real, imag, shot"),
      {"plane-wave", "DX,DY,DZ", "", "Find what a plane wave in this direction scatters; likewise",
       repeated},
      input_file("plane-waves", "A table of directions x, y, z, and if wanted frequency, shot"),
      option_for(field_setting),
      {"background", "VALUE", "", "The plane wave's speed or index (default: the first node's)"},
      input_file("receivers", "A table with x, y, z, and if wanted shot"),
      option_for(wave_method_setting(), false),
      option_for(wave_preconditioner_setting()),
      option_for(wave_precision_setting),
      option_for(wave_scalar_setting),
      tolerance_option(),
      iterations_option(),
      restart_option(),
      {"block", "SHOTS", "",
       "Solved for together, up to 64 (default: by the method and the memory)"},
      {"groups", "COUNT", "", "Of ranks, each with its own shots (default: the quickest)"},
      {"cpu-ranks", "COUNT", "0", "In a GPU build, the ranks of each node that use CPU cores"},
      {"weights", "W0,W1,...|auto", "", "Each rank's share of the planes (default: equal)"}};
}

HelmholtzRun::HelmholtzRun(const Options& given, UserModel& of_user, const Experiment& shots)
    : model(of_user), experiment(shots), options(survey_options(given, of_user.shape())) {
  double most_nodes = 0;
  bool preconditioned = false;
  for (const double frequency : experiment.frequencies()) {
    const Medium medium = model.waves.grid_at(frequency);
    preconditioned = preconditioned || multigrid_pays(medium, model.waves.speeds(), frequency);
    const double nodes = 1.0 * medium.grid()[0] * medium.grid()[1] * medium.grid()[2];
    if (nodes > most_nodes) std::tie(most_nodes, largest_at) = std::pair(nodes, frequency);
  }
  const StrategyChoice& choice = options.choice;
  if (choice.preconditioner) preconditioned = choice.preconditioner != Preconditioning::none;
  const Medium largest = model.waves.grid_at(largest_at);
  job = {
      largest.grid(),
      choice.method == Method::direct ? Method::bicgstab : choice.method.value_or(Method::bicgstab),
      preconditioned,
      given.choice(wave_scalar_setting),
      largest.spacing,
      !largest.has_constant_couplings(),
      given.given("density"),
      options.krylov.restart};
}

}  // namespace lytikos::drivers
