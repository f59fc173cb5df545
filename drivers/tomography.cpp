#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/plot.hpp>
#include <lytikos/io/sinogram_file.hpp>
#include <lytikos/sparse/settings.hpp>

#include "drivers/frame/model_output.hpp"
#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/helmholtz/results.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

std::vector<Option> tomography_options() {
  const TomographyOptions usual;
  return {
      input_file("sinogram",
                 "Complex fields over the background's, as .npy: (views, [rows,] columns)"),
      input_file("angles", "One for each view, in radians, as .npy or a table"),
      {"wavelength", "LENGTH", "", "In vacuum"},
      {"pixel", "LENGTH", "", "The size of one, in the sample"},
      {"medium", "INDEX", "", "The refractive index around the sample"},
      {"distance", "LENGTH", "0", "Of the focal plane, downstream of the centre of rotation"},
      {"aperture", "NA", "", "The objective's numerical aperture (default: 0.95 of the medium)"},
      option_for(rotation_setting),
      {"iterations", "COUNT", std::to_string(usual.iterations),
       "Of the refinement; 0 gives Rytov's reconstruction"},
      {"batch", "VIEWS", "", "For each iteration (default: 8 in 2D, 2 in 3D)"},
      {"bounds", "LOW,HIGH", "", "On the index"},
      {"total-variation", "STRENGTH", "1", "Of the smoothing that keeps edges; 0 is none"},
      option_for(refocus_setting),
      {"held-out", "VIEWS", "0", "So many serve only to judge the result"},
      {"ppw", "POINTS", "", "Per wavelength, for the waves (default: 4 or more)"},
      option_for(wave_method_setting()),
      option_for(wave_preconditioner_setting()),
      output_file("output", "Write the index, as .npy: (x, z) or (x, y, z)"),
      output_file("plot", "Draw Rytov's reconstruction and the refined one, as .png")};
}

Microscope given_microscope(const Options& options) {
  Microscope microscope{options.positive("wavelength"), options.positive("pixel"),
                        options.positive("medium"), options.real("distance")};
  if (options.given("aperture")) microscope.aperture = options.positive("aperture");
  microscope.rotates = options.choice(rotation_setting);
  return microscope;
}

TomographyOptions given_refinement(const Options& options) {
  TomographyOptions settled{options.integer("iterations", 0)};
  if (options.given("batch")) settled.batch = options.integer("batch", 1);
  if (options.given("bounds")) {
    const std::vector<double> bounds = options.reals("bounds");
    if (bounds.size() != 2) options.refuse("bounds", "expected LOW,HIGH");
    settled.bounds = {bounds[0], bounds[1]};
  }
  settled.total_variation = options.real("total-variation");
  settled.refocuses = options.choice(refocus_setting);
  settled.held_out = options.integer("held-out", 0);
  if (options.given("ppw")) settled.points_per_wavelength = options.positive("ppw");
  settled.choice = {options.choice(wave_method_setting()),
                    options.choice(wave_preconditioner_setting())};
  return settled;
}

Status run_tomography(const Communicator& world, const Options& options) {
  for (const char* name : {"sinogram", "angles", "wavelength", "pixel", "medium"})
    require(options.given(name), std::string("tomography needs --") + name);
  std::optional<io::OutputFile> output, plot;
  if (options.given("output")) output.emplace(world, options.file("output", {".npy"}));
  if (options.given("plot")) plot.emplace(world, options.file("plot", {".png"}));
  if (plot && !io::can_plot())
    options.refuse("plot", "this build draws no pictures, because it was made without Cairo");
  const Microscope microscope = given_microscope(options);
  TomographyOptions settled = given_refinement(options);
  Warnings warnings;
  const Sinogram sinogram = io::read_sinogram(world, options.file("sinogram", {".npy"}),
                                              options.text("angles"), warnings);
  warn(world, warnings);

  const double begin = wall_time();
  std::vector<double> rytov;
  const Tomogram found = [&] {
    ProgressLine progress(world, options, "refining");
    settled.on_step = [&](Index steps, const std::vector<double>& index) {
      if (steps == 0 && plot) rytov = index;
      progress.callback()((steps + 1.0) / (settled.iterations + 3.0));
    };
    return tomography(DefaultExecution(), world, sinogram, microscope, settled);
  }();
  warn(world, found.warnings);
  warn(world, found.cause);
  const Medium grid = tomography_grid(sinogram, microscope);
  if (found && output) write_nodes(*output, grid, found.index);
  if (found && plot) plot->write_text(io::plot_tomogram(world, grid, rytov, found.index));
  Report()
      .add("status", found.status)
      .add("grid", extents_text(grid, grid.nodes))
      .add("views", sinogram.angles.size())
      .add("rytov_misfit", found.rytov_misfit)
      .add("misfit", found.misfit)
      .add("distance", found.distance)
      .add_all(error_report(found, options.flag("json")))
      .add("solves", found.solves)
      .add("seconds", wall_time() - begin)
      .add("peak_host_bytes", Bytes{peak_host_memory(world)})
      .print(world, options);
  return found.status;
}

}  // namespace

Subcommand tomography_subcommand() {
  return {"tomography", "Find a sample's refractive index from a microscope's fields",
          tomography_options(), run_tomography};
}

}  // namespace lytikos::drivers
