#include <numeric>

#include "bindings/c/call.hpp"
#include "bindings/common/waves.hpp"

struct lytikos_helmholtz : lytikos::bindings::Waves {
  using Waves::Waves;
};

namespace lytikos::bindings {
namespace {

WaveInput input_of(const lytikos_model& model, double frequency) {
  require(model.axes == 2 || model.axes == 3, "the model must have 2 or 3 axes");
  const std::vector<Index> nodes(model.nodes, model.nodes + model.axes);
  double count = 1;
  for (const Index size : nodes) count *= larger<double>(size, 0);
  require(count > 0 && count < 0x1p56,
          "the model needs a positive number of nodes along each axis");
  const Index plane = static_cast<Index>(count) / nodes[0];
  const auto copy = [&](const double* values) {
    return std::make_shared<const std::vector<double>>(
        values, values + (values == nullptr ? 0 : nodes[0] * plane));
  };
  const auto load = [values = copy(&given(model.values, "the model's array of values")),
                     density = copy(model.density), quality = copy(model.quality),
                     indices = model.holds_indices != 0, plane](Range planes) {
    const auto part = [&](const std::vector<double>& whole) -> ModelArray {
      if (whole.empty()) return {};
      return {{whole.begin() + planes.begin * plane, whole.begin() + planes.end * plane}};
    };
    return Material{planes,         part(*values), indices, !density->empty(),
                    part(*density), part(*quality)};
  };
  return {nodes,
          {model.spacing, model.spacing + model.axes},
          {model.origin, model.origin + model.axes},
          {frequency},
          model.holds_indices != 0,
          load};
}

void set_survey(Waves& waves, const lytikos_survey* survey) {
  const auto coordinates = [&](const double* points, Index count, const std::string& name) {
    require(count >= 0, "the number of " + name + " is negative");
    require(points != nullptr || count == 0, "the array of " + name + " is NULL");
    return std::vector<double>(points, points + count * (waves.model().shape().planar ? 2 : 3));
  };
  SurveyInput input;
  check_arguments(waves.model().comm(), [&] {
    given(survey, "the survey");
    input = {coordinates(survey->sources, survey->shots, "sources"), survey->plane_waves != 0,
             coordinates(survey->receivers, survey->listeners, "receivers")};
  });
  waves.set_survey(input);
}

}  // namespace

extern "C" {

lytikos_status lytikos_helmholtz_create(MPI_Comm comm, const lytikos_model* model, double frequency,
                                        const char* options, lytikos_helmholtz** waves) {
  if (waves != nullptr) *waves = nullptr;
  return call_from_c([&](Warnings&) {
    const Communicator ranks = enter(comm);
    WaveInput input{};
    OptionTexts texts;
    check_arguments(ranks, [&] {
      given(waves, "the place for the handle");
      input = input_of(given(model, "the model"), frequency);
      texts = options_in(options);
    });
    const Index count =
        std::accumulate(input.nodes.begin(), input.nodes.end(), Index{1}, std::multiplies<>());
    require_same_entries(ranks, "the model", model->values, count);
    require_same_entries(ranks, "the density", model->density, count);
    require_same_entries(ranks, "the quality", model->quality, count);
    *waves = new lytikos_helmholtz(ranks, input, texts);
  });
}

void lytikos_helmholtz_destroy(lytikos_helmholtz* waves) { destroy(waves); }

lytikos_status lytikos_helmholtz_solve(lytikos_helmholtz* waves, const lytikos_survey* survey,
                                       void* data, void* fields) {
  return call_from_c([&](Warnings& warnings) {
    set_survey(given(waves, "the handle"), survey);
    waves->solve(static_cast<Phasor*>(data), static_cast<Phasor*>(fields), warnings);
    waves->require_accuracy();
  });
}

lytikos_status lytikos_helmholtz_gradient(lytikos_helmholtz* waves, const lytikos_survey* survey,
                                          const void* observed, double* misfit, double* gradient) {
  return call_from_c([&](Warnings& warnings) {
    set_survey(given(waves, "the handle"), survey);
    check_arguments(waves->model().comm(), [&] {
      require(observed != nullptr && misfit != nullptr && gradient != nullptr,
              "the observed data, the misfit or the gradient is NULL");
    });
    *misfit =
        waves->gradient(static_cast<const Phasor*>(observed), {}, gradient, nullptr, warnings);
    waves->require_accuracy();
  });
}

double lytikos_helmholtz_error_estimate(const lytikos_helmholtz* waves) {
  return waves == nullptr ? NAN : waves->report().error_estimate;
}

lytikos_status lytikos_helmholtz_set_values(lytikos_helmholtz* waves, const double* values) {
  return call_from_c([&](Warnings&) {
    check_arguments(given(waves, "the handle").model().comm(),
                    [&] { given(values, "the array of values"); });
    waves->set_values(values);
  });
}
}

}  // namespace lytikos::bindings
