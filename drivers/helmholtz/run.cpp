#include "drivers/helmholtz/run.hpp"

#include <lytikos/comm/memory_check.hpp>

#include "drivers/frame/program.hpp"
#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

SurveyOptions survey_options(const Options& given) {
  SurveyOptions options{{}, krylov_options(given)};
  StrategyChoice& choice = options.choice;
  choice.preconditioner = given.choice(wave_preconditioner_setting());
  choice.method = given.choice(wave_method_setting());
  choice.mixed = given.choice(wave_precision_setting);
  if (given.given("block")) choice.block = given.integer("block", 1, 64);
  if (given.given(compression_setting.name))
    choice.compression = given.real(compression_setting.name);
  if (given.given("groups"))
    options.groups = static_cast<int>(given.integer("groups", 1, INT32_MAX));
  if (given.choice(wave_scalar_setting) && !given.given(tolerance_setting.name))
    options.krylov.tolerance = 1e-4;
  return options;
}

std::vector<double> timed_weights(const Communicator& world, const HelmholtzRun& run) {
  // The rest is for the model's speeds, the field on its way out, and MPI.
  constexpr double usable_on_device = 0.95, usable_on_host = 0.85;
  const HelmholtzJob job = job_for(task_for(run.model.waves, run.largest_at(), run.single),
                                   run.options.choice, run.options.krylov.restart);
  const double free = free_memory_per_rank(world.node().split(run.on_device, 0), run.on_device);
  if (run.on_device) return balance_slabs(DefaultExecution(), world, job, usable_on_device * free);
  return balance_slabs(HostExecution(), world, job, usable_on_host * free);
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
      {"absorption", "DB|FILE", "",
       "Attenuation of sound in dB/cm at 1 MHz, as one number or a file", Option::Role::input},
      option_for(absorption_power_setting, "POWER", "1"),
      option_for(units_setting),
      {"shape", "NXxNYxNZ|NXxNZ", "", "Of raw floats, or of SEG-Y without line numbers"},
      option_for(order_setting),
      option_for(byte_order_setting),
      {"line-bytes", "INLINE,CROSSLINE", "189,193", "Where SEG-Y has the line numbers of a trace"},
      option_for(segy_format_setting),
      {"spacing", "H|HX,HY,HZ", "", "The distance between a file's nodes"},
      {"origin", "X,Y,Z", "", "Where its first node lies (default: 0)"},
      {"frequency", "F[,F...]", "", "In cycles per unit of time"},
      {"wavelength", "L[,L...]", "", "In vacuum, with --index"},
      option_for(damping_setting, "RATE"),
      {accuracy_setting.name, "ERROR|off", "0.05", accuracy_setting.help},
      option_for(stencil_setting),
      option_for(absorber_setting, false),
      {"layer", "CELLS", "", "The absorber's (default: about 10, or 1.5 wavelengths of sponge)"},
      {"free-surface", "FACE[,FACE...]", "", "Where the field is zero: xmin, xmax, ... zmax"},
      option_for(dispersion_setting),
      {"source", "X,Y,Z", "",
       "A unit point source; each use adds a solve (default: the model's own)", repeated},
      input_file("sources", "A table with x, y, z, and if wanted frequency, real, imag, shot"),
      {"disc", "X,Y,Z,DX,DY,DZ,DIAMETER", "",
       "A flat transducer, by its centre and direction; likewise", repeated},
      {"bowl", "X,Y,Z,FX,FY,FZ,APERTURE", "",
       "A focused transducer, by its apex and focus; likewise", repeated},
      {"pressure", "VALUE", "1", "At the surface of a disc or a bowl"},
      {"plane-wave", "DX,DY,DZ", "", "Find what a plane wave in this direction scatters; likewise",
       repeated},
      input_file("plane-waves", "A table of directions x, y, z, and if wanted frequency, shot"),
      option_for(field_setting, false),
      {"background", "VALUE", "",
       "The speed or index around the model (default: the first node's)"},
      input_file("receivers", "A table with x, y, z, and if wanted shot"),
      option_for(wave_method_setting()),
      option_for(wave_preconditioner_setting()),
      option_for(wave_precision_setting),
      {compression_setting.name, "TOLERANCE", "",
       compression_setting.help + std::string(" (default: where it pays)")},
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
    : model(of_user),
      experiment(shots),
      options(survey_options(given)),
      single(given.choice(wave_scalar_setting)) {
  const Communicator& world = model.waves.comm();
  // The solver would give these only with its results.
  warn(world, doubts_about(model.waves, experiment));
  // Devices are dealt out from a node's first rank on, so its last ranks take the CPUs.
  const Communicator node = world.node();
  const Index cpu_ranks = given.integer("cpu-ranks", 0);
  on_device = is_device<DefaultExecution> && node.rank() < node.size() - cpu_ranks;
  if (given.text("weights") == "auto") options.weights = timed_weights(world, *this);
  else if (given.given("weights")) options.weights = given.reals("weights");
}

}  // namespace lytikos::drivers
