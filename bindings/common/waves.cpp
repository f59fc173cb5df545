#include "bindings/common/waves.hpp"

#include <cstring>

#include "bindings/common/krylov_words.hpp"

namespace lytikos::bindings {
namespace {

template <class Number>
std::array<Number, 3> along_three_axes(const Number* values, bool planar, Number along_y) {
  return {values[0], planar ? along_y : values[1], values[planar ? 1 : 2]};
}

WaveModel model_of(const Communicator& comm, const WaveInput& input, WordReader& words) {
  Medium shape;
  comm.collectively([&] {
    const std::size_t axes = input.nodes.size();
    require(axes == 2 || axes == 3, "the model must have the shape (nx, nz) or (nx, ny, nz)");
    require(input.spacing.size() == axes && input.origin.size() == axes,
            "the spacing and the origin need a number for each of the model's axes");
    require(!input.frequencies.empty(), "there must be a frequency");
    for (const double frequency : input.frequencies)
      require(frequency > 0 && std::isfinite(frequency),
              "the frequency must be positive and finite");
    shape.planar = axes == 2;
    shape.nodes = along_three_axes<Index>(input.nodes.data(), shape.planar, 1);
    shape.spacing = along_three_axes(input.spacing.data(), shape.planar, input.spacing[0]);
    shape.origin = along_three_axes(input.origin.data(), shape.planar, 0.0);
  });
  comm.require_same("the model's shape and spacing", shape.nodes[0], shape.nodes[1], shape.nodes[2],
                    shape.spacing[0], shape.spacing[1], shape.spacing[2], input.holds_indices);
  shape.stencil = words.choice(stencil_setting, 27);
  shape.absorber = words.choice(absorber_setting);
  const auto surfaces = free_surfaces_named(words.text("free-surface").value_or(""));
  if (!surfaces) words.refuse("free-surface", "xmin, xmax, ymin, ymax, zmin or zmax");
  shape.free_surface = *surfaces;
  comm.collectively([&] { shape.check(); });
  return {comm, shape, input.load, {words.real("ppw", DBL_MIN), words.integer("layer", 0)}};
}

SurveyOptions survey_options(WordReader& words) {
  SurveyOptions options{
      {words.choice(wave_method_setting()), words.choice(wave_preconditioner_setting()),
       words.choice(wave_precision_setting), words.integer("block", 1, 64)},
      krylov_options(words)};
  if (const auto groups = words.integer("groups", 1)) options.groups = static_cast<int>(*groups);
  return options;
}

void write_rows(const SurveyData& rows, Phasor* data) {
  for (const std::vector<Phasor>& row : rows) data = std::copy(row.begin(), row.end(), data);
}

}  // namespace

void require_same_entries(const Communicator& comm, const std::string& what, const double* entries,
                          Index count) {
  if (comm.size() == 1) return;
  std::string sample;
  for (Index n = 0; n < count; n += 1 + count / 100000 * 2)
    sample.append(reinterpret_cast<const char*>(entries + n), sizeof(double));
  comm.require_same(what, count, std::hash<std::string>()(sample) >> 12);
}

Waves::Waves(const Communicator& comm, const WaveInput& input, Words options)
    : Waves(comm, input, WordReader(comm, std::move(options))) {}

Waves::Waves(const Communicator& comm, const WaveInput& input, WordReader&& words)
    : frequencies_(input.frequencies),
      model_(model_of(comm, input, words)),
      source_{true, input.holds_indices, words.text("layer").has_value()},
      options_(survey_options(words)),
      gives_total_field_(words.choice(field_setting)),
      background_(words.real("background", DBL_MIN)) {
  words.finish();
  if (background_ && input.holds_indices) background_ = 1 / *background_;
}

std::vector<Point> Waves::points_of(const std::vector<double>& coordinates) const {
  const bool planar = model_.shape().planar;
  const std::size_t axes = planar ? 2 : 3;
  std::vector<Point> points(coordinates.size() / axes);
  for (std::size_t n = 0; n < points.size(); ++n)
    points[n] = along_three_axes(&coordinates[n * axes], planar, 0.0);
  return points;
}

std::vector<Point> Waves::points_in_model(const std::string& what,
                                          const std::vector<double>& coordinates) const {
  const Medium& shape = model_.shape();
  std::vector<Point> points = points_of(coordinates);
  for (std::size_t n = 0; n < points.size(); ++n) {
    try {
      shape.check_inside(what + std::to_string(n), points[n]);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(error.what() + why_outside(shape, points[n]));
    }
    for (int axis = 0; axis < 3; ++axis)
      points[n][axis] =
          std::clamp(points[n][axis], shape.origin[axis], shape.origin[axis] + shape.sides()[axis]);
  }
  return points;
}

Survey Waves::survey_of(const SurveyInput& input) const {
  Survey survey{{}, points_in_model("receiver ", input.receivers)};
  const std::vector<Point> places =
      input.are_plane_waves ? points_of(input.sources) : points_in_model("source ", input.sources);
  require(input.amplitudes.empty() || !input.are_plane_waves, "plane waves take no amplitudes");
  const Phasor background = background_ ? *background_ : model_.first_speed();
  for (const double frequency : frequencies_) {
    for (std::size_t n = 0; n < places.size(); ++n) {
      const std::size_t row = survey.shots.size(), width = survey.receivers.size();
      Shot& shot = survey.shots.emplace_back(Shot{frequency});
      if (input.are_plane_waves)
        shot = {frequency, {}, PlaneWave{places[n], background}, gives_total_field_};
      else shot.sources = {{places[n], input.amplitudes.empty() ? 1 : input.amplitudes.at(row)}};
      if (input.dead.empty()) continue;
      std::vector<Index>& listeners = survey.listeners.emplace_back();
      for (std::size_t k = 0; k < width; ++k) {
        if (!input.dead.at(row * width + k)) listeners.push_back(k);
      }
    }
  }
  return survey;
}

void Waves::set_survey(const SurveyInput& input, Warnings& warnings) {
  require_same_entries(model_.comm(), "the sources", input.sources.data(), input.sources.size());
  require_same_entries(model_.comm(), "the receivers", input.receivers.data(),
                       input.receivers.size());
  Survey survey;
  model_.comm().collectively([&] { survey = survey_of(input); });
  if (solver_) solver_->set_survey(DefaultExecution(), survey);
  else solver_.emplace(DefaultExecution(), model_, survey, options_);
  for (const std::string& doubt : doubts_about(model_, source_, survey)) warnings.push_back(doubt);
}

SurveyData Waves::rows_of(const Phasor* data) const {
  const Survey& survey = solver_->survey();
  require_same_entries(model_.comm(), "the data", reinterpret_cast<const double*>(data),
                       2 * survey.shots.size() * survey.receivers.size());
  SurveyData rows(survey.shots.size());
  for (std::size_t n = 0; n < rows.size(); ++n) {
    for (const Index k : survey.listeners_of(n))
      rows[n].push_back(data[n * survey.receivers.size() + k]);
  }
  return rows;
}

template <class Call>
auto Waves::judged(const Call& call) {
  try {
    auto result = call(DefaultExecution());
    static_cast<void>(report_ = result);
    require_converged(report_.status, report_.iterations, report_.residual);
    return result;
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(
        error.what() +
        why_so_large(model_, source_, *std::max_element(frequencies_.begin(), frequencies_.end())));
  }
}

void Waves::solve(Phasor* data, Phasor* fields) {
  const Communicator& comm = model_.comm();
  comm.require_same("whether the fields are wanted", fields != nullptr);
  const auto take = [&](const ShotResult<Kokkos::complex<double>>& result) {
    if (data != nullptr)
      std::copy(result.heard.begin(), result.heard.end(), data + result.shot * result.heard.size());
    if (fields == nullptr) return;
    Phasor* const field = fields + result.shot * node_count();
    if (comm.size() > 1) std::fill_n(field, node_count(), 0);
    std::copy_n(reinterpret_cast<const Phasor*>(result.field.data()), result.field.size(),
                field + result.planes.begin * plane_size());
    comm.sum(reinterpret_cast<double*>(field), 2 * node_count());
  };
  const Index kept = fields == nullptr ? 0 : solver_->survey().shots.size();
  static_cast<void>(judged([&](const auto& exec) { return solver_->run(exec, take, 0, kept); }));
}

double Waves::gradient(const Phasor* observed, bool estimates_amplitudes, double* gradient,
                       double* imaginary) {
  const Misfit fit = judged([&](const auto& exec) {
    return solver_->gradient(exec, rows_of(observed), {estimates_amplitudes});
  });
  gather(fit.gradient, gradient);
  if (imaginary != nullptr) gather(fit.imaginary_gradient, imaginary);
  amplitudes_ = fit.amplitudes;
  return fit.misfit;
}

void Waves::jacobian(const double* change, Phasor* data) {
  write_rows(
      judged([&](const auto& exec) { return solver_->jacobian(exec, share_of(change)); }).data,
      data);
}

void Waves::jacobian_adjoint(const Phasor* data, double* gradient) {
  gather(judged([&](const auto& exec) {
           return solver_->jacobian_adjoint(exec, rows_of(data));
         }).gradient,
         gradient);
}

InversionResult Waves::invert(const Phasor* observed, const InversionOptions& options,
                              Warnings& warnings) {
  InversionResult result = judged([&](const auto& exec) {
    return lytikos::invert(exec, *solver_, rows_of(observed), options);
  });
  for (const std::string& doubt : doubts_about(result, model_)) warnings.push_back(doubt);
  amplitudes_ = result.amplitudes;
  return result;
}

void Waves::set_values(const double* values) {
  require_same_entries(model_.comm(), "the model", values, node_count());
  model_.set_values(share_of(values));
}

void Waves::gather(const std::vector<double>& share, double* whole) const {
  std::fill_n(whole, node_count(), 0);
  std::copy(share.begin(), share.end(), whole + model_.even_share().begin * plane_size());
  model_.comm().sum(whole, node_count());
}

}  // namespace lytikos::bindings
