#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <lytikos/sparse/settings.hpp>
#include <lytikos/sparse/tomography.hpp>

#include "bindings/common/option_reader.hpp"
#include "bindings/python/src/arrays.hpp"

namespace lytikos::bindings {
namespace {

Microscope microscope_of(OptionReader& reader) {
  const auto length = [&](const char* name) { return reader.real(name, -infinity).value_or(0); };
  return {length("wavelength"),
          length("pixel"),
          length("medium"),
          length("distance"),
          reader.real("aperture", DBL_MIN),
          reader.choice(rotation_setting)};
}

TomographyOptions refinement_of(OptionReader& reader) {
  TomographyOptions options;
  options.iterations = reader.integer("iterations", 0).value_or(options.iterations);
  options.batch = reader.integer("batch", 1);
  options.total_variation = reader.real("total-variation", 0).value_or(options.total_variation);
  options.refocuses = reader.choice(refocus_setting);
  options.held_out = reader.integer("held-out", 0).value_or(0);
  options.points_per_wavelength = reader.real("ppw", DBL_MIN);
  options.choice = {reader.choice(wave_method_setting()),
                    reader.choice(wave_preconditioner_setting())};
  return options;
}

/// Before each call of `on_step`, it writes the whole index to `model`. It returns the misfit, that
/// of Rytov's reconstruction, the distance, and the estimate of the fields' error.
nb::tuple reconstruct(const Ranks& ranks, const HostArray<const std::complex<float>>& fields,
                      const std::vector<double>& angles, const std::vector<double>& tilts,
                      const std::array<double, 2>& bounds, const OptionTexts& settings,
                      const HostArray<double>& model, nb::handle on_step) {
  std::array<double, 4> figures{};
  call_library([&](Warnings& warnings) {
    const Communicator& comm = ranks->all();
    OptionReader reader(comm, settings);
    const Microscope microscope = microscope_of(reader);
    TomographyOptions options = refinement_of(reader);
    reader.finish();
    options.bounds = bounds;
    const Sinogram sinogram{fields.ndim() == 3 ? static_cast<Index>(fields.shape(1)) : 0,
                            static_cast<Index>(fields.shape(fields.ndim() - 1)),
                            {fields.data(), fields.data() + fields.size()},
                            angles,
                            tilts};
    options.on_step = [&](Index steps, const std::vector<double>& index) {
      const Index first = Range{0, sinogram.columns}.share(comm.rank(), comm.size()).begin;
      std::fill_n(model.data(), model.size(), 0);
      std::copy(index.begin(), index.end(), model.data() + first * model.size() / sinogram.columns);
      comm.sum(model.data(), model.size());
      call_python([&] { on_step(steps); });
    };
    const Tomogram found = tomography(DefaultExecution(), comm, sinogram, microscope, options);
    pass_on(found.status, found.cause, found.warnings, warnings);
    figures = {found.misfit, found.rytov_misfit, found.distance, found.error_estimate};
  });
  return nb::make_tuple(figures[0], figures[1], figures[2], figures[3]);
}

}  // namespace

void bind_tomography(nb::module_& module) { module.def("tomography", reconstruct); }

}  // namespace lytikos::bindings
