#include "bindings/common/waves.hpp"

#include "bindings/common/array_checksum.hpp"
#include "bindings/common/krylov_options.hpp"

namespace lytikos::bindings {
namespace {

template <class Number>
std::array<Number, 3> along_three_axes(const Number* values, bool planar, Number along_y) {
  return {values[0], planar ? along_y : values[1], values[planar ? 1 : 2]};
}

WaveModel model_of(const Communicator& comm, const WaveInput& input, OptionReader& reader) {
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
  require_same_entries(comm, "the origin", shape.origin.data(), 3);
  require_same_entries(comm, "the frequencies", input.frequencies.data(), input.frequencies.size());
  shape.stencil = reader.choice(stencil_setting);
  shape.absorber = reader.choice(absorber_setting);
  const auto surfaces = free_surfaces_named(reader.text("free-surface").value_or(""));
  if (!surfaces) reader.refuse("free-surface", "xmin, xmax, ymin, ymax, zmin or zmax");
  shape.free_surface = *surfaces;
  shape.damping = reader.real(damping_setting.name, 0).value_or(0);
  comm.collectively([&] { shape.check(); });
  Gridding gridding{reader.real("ppw", DBL_MIN), reader.integer("layer", 0), {}};
  if (reader.text(accuracy_setting.name) != "off")
    gridding.accuracy = reader.real(accuracy_setting.name, DBL_MIN).value_or(usual_accuracy);
  if (!input.has_absorption) return {comm, shape, input.load, gridding};
  const AbsorptionLaw law{reader.real(absorption_power_setting.name, 0).value_or(1),
                          reader.choice(units_setting)};
  const auto load = [law, arrays = input.load](Range planes) {
    Material material = arrays(planes);
    material.law = law;
    return material;
  };
  return {comm, shape, load, gridding};
}

SurveyOptions survey_options(OptionReader& reader) {
  SurveyOptions options{{reader.choice(wave_method_setting()),
                         reader.choice(wave_preconditioner_setting()),
                         reader.choice(wave_precision_setting),
                         reader.integer("block", 1, 64),
                         {},
                         reader.real(compression_setting.name, 0)},
                        krylov_options(reader)};
  if (const auto groups = reader.integer("groups", 1)) options.groups = static_cast<int>(*groups);
  return options;
}

void write_rows(const SurveyData& rows, Phasor* data) {
  for (const std::vector<Phasor>& row : rows) data = std::copy(row.begin(), row.end(), data);
}

}  // namespace

void require_same_entries(const Communicator& comm, const std::string& what, const double* entries,
                          Index count) {
  if (comm.size() == 1) return;
  const Index given = entries == nullptr ? 0 : count;
  comm.require_same(what, given,
                    checksum_of({entries, sizeof(double), {given}, {sizeof(double)}}) >> 12);
}

Waves::Waves(const Communicator& comm, const WaveInput& input, OptionTexts options)
    : Waves(comm, input, OptionReader(comm, std::move(options))) {}

Waves::Waves(const Communicator& comm, const WaveInput& input, OptionReader&& reader)
    : frequencies_(input.frequencies),
      model_(model_of(comm, input, reader)),
      options_(survey_options(reader)) {
  if (reader.text(field_setting.name)) illumination_.is_total = reader.choice(field_setting);
  illumination_.background = reader.real("background", DBL_MIN);
  reader.finish();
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
                                          const std::vector<double>& coordinates,
                                          bool or_around) const {
  std::vector<Point> points = points_of(coordinates);
  for (std::size_t n = 0; n < points.size(); ++n)
    points[n] = or_around ? placed_in_or_around(model_.shape(), what + std::to_string(n), points[n])
                          : placed_in(model_.shape(), what + std::to_string(n), points[n]);
  return points;
}

Shot Waves::shot_of(const ExtendedSource& source, double frequency) {
  using Kind = ExtendedSource::Kind;
  if (source.kind != Kind::points) {
    const std::vector<Point> points = points_of(source.points);
    const auto make = source.kind == Kind::disc ? Transducer::disc : Transducer::bowl;
    return make(points.at(0), points.at(1), source.aperture, source.amplitudes.at(0))
        .shot(model_, frequency);
  }
  Shot shot{frequency};
  for (const Point& point :
       points_in_model("the source's point ", source.points, /*or_around=*/true))
    shot.sources.push_back({point, source.amplitudes.at(shot.sources.size())});
  return shot;
}

Survey Waves::survey_of(const SurveyInput& input, std::vector<Shot> extended) const {
  Survey survey{std::move(extended),
                points_in_model("receiver ", input.receivers, /*or_around=*/true)};
  const std::vector<Point> places =
      input.are_plane_waves ? points_of(input.sources)
                            : points_in_model("source ", input.sources, /*or_around=*/true);
  require(input.amplitudes.empty() || !input.are_plane_waves, "plane waves take no amplitudes");
  for (const double frequency : frequencies_) {
    for (const Point& place : places) {
      survey.shots.push_back(input.are_plane_waves
                                 ? illumination_.plane_wave(model_, frequency, place)
                                 : illumination_.of_sources(model_, {frequency, {{place}}}));
    }
  }
  for (std::size_t row = 0; row < input.amplitudes.size(); ++row) {
    for (PointSource& source : survey.shots.at(row).sources)
      source.amplitude *= input.amplitudes[row];
  }
  if (input.dead.empty() && input.receivers_per_shot == 0) return survey;
  const std::size_t all = survey.receivers.size(),
                    width = input.receivers_per_shot > 0 ? input.receivers_per_shot : all;
  for (std::size_t row = 0; row < survey.shots.size(); ++row) {
    std::vector<Index>& active = survey.active_receivers.emplace_back();
    for (std::size_t at = row * width; at < (row + 1) * width; ++at) {
      if (input.dead.empty() || !input.dead.at(at)) active.push_back(at % all);
    }
  }
  return survey;
}

void Waves::set_survey(const SurveyInput& input) {
  model_.comm().require_same("the kind of shots", input.are_plane_waves);
  require_same_entries(model_.comm(), "the sources", input.sources.data(), input.sources.size());
  require_same_entries(model_.comm(), "the receivers", input.receivers.data(),
                       input.receivers.size());
  std::vector<Shot> extended;
  for (const double frequency : frequencies_) {
    for (const ExtendedSource& source : input.extended)
      extended.push_back(illumination_.of_sources(model_, shot_of(source, frequency)));
  }
  Survey survey;
  model_.comm().collectively([&] { survey = survey_of(input, std::move(extended)); });
  if (solver_) solver_->set_survey(DefaultExecution(), survey);
  else solver_.emplace(DefaultExecution(), model_, survey, options_);
  width_ = input.receivers_per_shot > 0 ? input.receivers_per_shot : survey.receivers.size();
}

template <class Call>
auto Waves::judged(Warnings& warnings, const Call& call) {
  auto result = call(DefaultExecution());
  static_cast<void>(report_ = result);
  pass_on(report_.misses_accuracy ? Status::ok : report_.status, report_.cause, report_.warnings,
          warnings);
  return result;
}

void Waves::require_accuracy() const {
  if (report_.misses_accuracy) throw Failed(report_.status, report_.cause);
}

void Waves::solve(Phasor* data, Phasor* fields, Warnings& warnings) {
  const Communicator& comm = model_.comm();
  comm.require_same("whether the fields are wanted", fields != nullptr);
  const auto take = [&](const ShotResult<Kokkos::complex<double>>& result) {
    if (data != nullptr)
      std::copy(result.data.begin(), result.data.end(), data + result.shot * result.data.size());
    if (fields == nullptr) return;
    Phasor* const field = fields + result.shot * node_count();
    if (comm.size() > 1) std::fill_n(field, node_count(), 0);
    std::copy_n(reinterpret_cast<const Phasor*>(result.field.data()), result.field.size(),
                field + result.planes.begin * plane_size());
    comm.sum(reinterpret_cast<double*>(field), 2 * node_count());
  };
  const Index kept = fields == nullptr ? 0 : solver_->survey().shots.size();
  static_cast<void>(
      judged(warnings, [&](const auto& exec) { return solver_->run(exec, take, 0, kept); }));
}

double Waves::gradient(const Phasor* observed, const MisfitOptions& options, double* gradient,
                       double* imaginary, Warnings& warnings) {
  const Misfit fit = judged(warnings, [&](const auto& exec) {
    return solver_->gradient(exec, rows_of(observed), options);
  });
  gather(fit.gradient, gradient);
  if (imaginary != nullptr) gather(fit.imaginary_gradient, imaginary);
  amplitudes_ = fit.amplitudes;
  return fit.misfit;
}

void Waves::jacobian(const double* change, Phasor* data, Warnings& warnings) {
  write_rows(
      judged(warnings, [&](const auto& exec) { return solver_->jacobian(exec, share_of(change)); })
          .data,
      data);
}

void Waves::jacobian_adjoint(const Phasor* data, double* gradient, Warnings& warnings) {
  gather(judged(warnings,
                [&](const auto& exec) { return solver_->jacobian_adjoint(exec, rows_of(data)); })
             .gradient,
         gradient);
}

InversionResult Waves::invert(const Phasor* observed, const InversionOptions& options,
                              Warnings& warnings) {
  InversionResult result = judged(warnings, [&](const auto& exec) {
    return lytikos::invert(exec, *solver_, rows_of(observed), options);
  });
  amplitudes_ = result.amplitudes;
  return result;
}

void Waves::set_values(const double* values, const double* imaginary) {
  require_same_entries(model_.comm(), "the model", values, node_count());
  require_same_entries(model_.comm(), "the model", imaginary, node_count());
  model_.set_values(share_of(values),
                    imaginary ? std::optional(share_of(imaginary)) : std::nullopt);
}

void Waves::gather(const std::vector<double>& share, double* whole) const {
  std::fill_n(whole, node_count(), 0);
  std::copy(share.begin(), share.end(), whole + model_.even_share().begin * plane_size());
  model_.comm().sum(whole, node_count());
}

}  // namespace lytikos::bindings
