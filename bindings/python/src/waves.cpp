#include "bindings/common/waves.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/sparse/settings.hpp>

#include "bindings/python/src/arrays.hpp"

namespace lytikos::bindings {
namespace {

using PythonWaves = Held<Waves>;

/// From None, or an array of float64 or complex128 in C order.
ModelArray model_array(nb::handle given) {
  ModelArray array;
  if (given.is_none()) return array;
  if (HostArray<const double> reals; nb::try_cast(given, reals, false)) {
    array.reals.assign(reals.data(), reals.data() + reals.size());
  } else {
    const auto complexes = nb::cast<HostArray<const Phasor>>(given, false);
    array.complexes.assign(complexes.data(), complexes.data() + complexes.size());
  }
  return array;
}

/// `load(begin, end)` gives the values, densities, Q and absorptions of some planes. Its caller
/// keeps it alive.
PythonWaves waves_of(const Ranks& ranks, const std::vector<Index>& nodes,
                     const std::vector<double>& spacing, const std::vector<double>& origin,
                     const std::vector<double>& frequencies, bool holds_indices, nb::handle load,
                     bool has_absorption, const OptionTexts& options) {
  const auto material_on = [load, holds_indices](Range planes) {
    Material material{planes, {}, holds_indices};
    call_python([&] {
      const nb::object arrays = load(planes.begin, planes.end);
      material.speed = model_array(arrays[0]);
      material.has_density = !arrays[1].is_none();
      material.density = model_array(arrays[1]);
      material.quality = model_array(arrays[2]);
      material.absorption = model_array(arrays[3]);
    });
    return material;
  };
  return PythonWaves::from([&] {
    return new Waves(
        ranks->all(),
        {nodes, spacing, origin, frequencies, holds_indices, material_on, has_absorption}, options);
  });
}

/// The number of an ExtendedSource's kind, and its other members.
using SourceTuple = std::tuple<int, std::vector<double>, std::vector<Phasor>, double>;
using GivenWeights = std::optional<HostArray<const double>>;

void set_survey_of(const PythonWaves& waves, const std::vector<double>& sources,
                   bool are_plane_waves, const std::vector<double>& receivers,
                   const std::vector<Phasor>& amplitudes, const std::vector<bool>& dead,
                   const std::vector<SourceTuple>& extended, Index receivers_per_shot) {
  call_library([&](Warnings&) {
    SurveyInput input{sources, are_plane_waves,   receivers, amplitudes, dead,
                      {},      receivers_per_shot};
    for (const auto& [kind, points, strengths, aperture] : extended)
      input.extended.push_back(
          {static_cast<ExtendedSource::Kind>(kind), points, strengths, aperture});
    waves->set_survey(input);
  });
}

void solve_survey(const PythonWaves& waves, bool for_fields, const HostArray<Phasor>& result) {
  call_library([&](Warnings& warnings) {
    // NumPy's zeros take their memory only as they are written.
    if (result.nbytes() > bytes_worth_asking_for)
      require_memory(waves->model().comm(), {static_cast<double>(result.nbytes())});
    waves->solve(for_fields ? nullptr : result.data(), for_fields ? result.data() : nullptr,
                 warnings);
  });
}

double gradient_of(const PythonWaves& waves, const HostArray<const Phasor>& observed,
                   const GivenWeights& weights, const OptionTexts& settings,
                   const HostArray<double>& by_real_parts,
                   const std::optional<HostArray<double>>& by_imaginary_parts) {
  double misfit = 0;
  call_library([&](Warnings& warnings) {
    OptionReader reader(waves->model().comm(), settings);
    MisfitOptions options{reader.flag("estimate-amplitudes")};
    options.kind = reader.choice(misfit_setting);
    if (weights) options.weights = waves->rows_of(weights->data());
    misfit = waves->gradient(observed.data(), options, by_real_parts.data(),
                             by_imaginary_parts ? by_imaginary_parts->data() : nullptr, warnings);
  });
  return misfit;
}

/// Before each call of `on_step`, it writes the model to `values` and `imaginary`. It returns the
/// last misfit, and why each stage ended.
nb::tuple invert_data(const PythonWaves& waves, const HostArray<const Phasor>& observed,
                      const GivenWeights& weights, const std::array<double, 2>& bounds,
                      const std::optional<HostArray<const bool>>& fixed,
                      const OptionTexts& settings, const HostArray<double>& values,
                      const std::optional<HostArray<double>>& imaginary, nb::handle on_step) {
  double misfit = 0;
  std::vector<std::string> ends;
  call_library([&](Warnings& warnings) {
    InversionOptions options;
    OptionReader reader(waves->model().comm(), settings);
    options.iterations = reader.integer("iterations", 0).value_or(options.iterations);
    options.band = reader.integer("band", 1).value_or(options.band);
    options.smoothing = reader.real("smoothing", 0).value_or(0);
    options.total_variation = reader.real("total-variation", 0).value_or(0);
    options.estimates_amplitudes = reader.flag("estimate-amplitudes");
    options.unknowns = reader.choice(unknowns_setting);
    options.scales_by_illumination = reader.choice(scaling_setting);
    options.misfit = reader.choice(misfit_setting);
    if (weights) options.weights = waves->rows_of(weights->data());
    options.bounds = bounds;
    if (fixed) options.fixed = waves->share_of(fixed->data());
    options.on_step = [&](const InversionState& state) {
      waves->gather(waves->model().values(), values.data());
      if (imaginary) waves->gather(waves->model().imaginary_parts(), imaginary->data());
      const InversionStep& step = state.history.back();
      call_python([&] {
        on_step(step.stage, step.iteration, step.frequency, step.misfit, step.relative_misfit,
                step.objective);
      });
    };
    const InversionResult result = waves->invert(observed.data(), options, warnings);
    misfit = result.misfit;
    for (const StageEnd end : result.stage_ends) ends.emplace_back(to_string(end));
  });
  return nb::make_tuple(misfit, ends);
}

nb::tuple last_report(const PythonWaves& waves) {
  const SurveyReport& report = waves->report();
  return nb::make_tuple(report.plan.direct, report.solves, report.iterations, report.residual,
                        waves->amplitudes(), report.error_estimate);
}

}  // namespace

void bind_waves(nb::module_& module) {
  using Reals = HostArray<double>;
  using GivenReals = HostArray<const double>;
  nb::class_<PythonWaves>(module, "Waves")
      .def(nb::new_(&waves_of))
      .def("set_survey", set_survey_of)
      .def("solve", solve_survey)
      .def("gradient", gradient_of)
      .def("invert", invert_data)
      .def("report", last_report)
      .def("require_accuracy",
           [](const PythonWaves& waves) {
             call_library([&](Warnings&) { waves->require_accuracy(); });
           })
      .def("jacobian",
           [](const PythonWaves& waves, const GivenReals& change, const HostArray<Phasor>& data) {
             call_library([&](Warnings& warnings) {
               waves->jacobian(change.data(), data.data(), warnings);
             });
           })
      .def(
          "jacobian_adjoint",
          [](const PythonWaves& waves, const HostArray<const Phasor>& data, const Reals& gradient) {
            call_library([&](Warnings& warnings) {
              waves->jacobian_adjoint(data.data(), gradient.data(), warnings);
            });
          })
      .def(
          "values",
          [](const PythonWaves& waves, const Reals& values) {
            call_library([&](Warnings&) { waves->gather(waves->model().values(), values.data()); });
          })
      .def("imaginary_parts",
           [](const PythonWaves& waves, const Reals& parts) {
             call_library(
                 [&](Warnings&) { waves->gather(waves->model().imaginary_parts(), parts.data()); });
           })
      .def("set_values", [](const PythonWaves& waves, const GivenReals& values,
                            const std::optional<GivenReals>& imaginary) {
        call_library([&](Warnings&) {
          waves->set_values(values.data(), imaginary ? imaginary->data() : nullptr);
        });
      });
}

}  // namespace lytikos::bindings
