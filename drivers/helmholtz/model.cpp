#include "drivers/helmholtz/model.hpp"

#include <algorithm>

#include <lytikos/comm/memory_check.hpp>

#include "drivers/helmholtz/choices.hpp"

namespace lytikos::drivers {
namespace {

FreeSurfaces free_surfaces(const Options& options) {
  const auto surfaces = free_surfaces_named(options.text("free-surface"));
  if (!surfaces) options.refuse("free-surface", "expected xmin, xmax, ymin, ymax, zmin or zmax");
  return *surfaces;
}

std::vector<double> positives(const Options& options, const std::string& name) {
  std::vector<double> values = options.reals(name);
  for (const double value : values) {
    if (value <= 0) options.refuse(name, "expected positive numbers");
  }
  return values;
}

Extents as_extents(const std::vector<Index>& sizes) {
  return {sizes.front(), sizes.size() == 2 ? 1 : sizes[sizes.size() / 2], sizes.back()};
}

std::optional<Index> given_layer(const Options& options) {
  if (!options.given("layer")) return {};
  return options.integer("layer", 0, INT32_MAX);
}

std::optional<double> given_accuracy(const Options& options) {
  if (options.text(accuracy_setting.name) == "off") return {};
  return options.positive(accuracy_setting.name);
}

double given_damping(const Options& options) {
  const double damping =
      options.given(damping_setting.name) ? options.real(damping_setting.name) : 0;
  if (damping < 0) options.refuse(damping_setting.name, "expected zero or more");
  return damping;
}

UserModel make_built_in(const Communicator& world, const Options& options) {
  for (const char* name : {"spacing", "frequency", "wavelength"}) {
    if (options.given(name)) {
      options.refuse(name, "it goes with --velocity or --index; a built-in model has --ppw");
    }
  }
  for (const char* name : {"origin", "density", "quality", "absorption", "absorption-power",
                           "units", "shape", "order", "byte-order", "line-bytes", "segy-format"}) {
    if (options.given(name)) options.refuse(name, "it goes with --velocity or --index");
  }
  const std::vector<Index> sizes = options.integers("n", 'x', 1, INT64_C(1) << 40);
  if (sizes.size() > 3) options.refuse("n", "expected N, NXxNYxNZ, or NXxNZ for a 2D model");
  ModelOptions asked{options.given("ppw") ? options.positive("ppw") : 10, given_layer(options),
                     free_surfaces(options), sizes.size() == 2};
  asked.stencil = options.choice(stencil_setting);
  if (options.given(absorber_setting.name)) asked.absorber = options.choice(absorber_setting);
  ModelProblem problem = make_model(options.choice(model_setting), as_extents(sizes), asked);
  problem.medium.dispersion_correction = options.choice(dispersion_setting);
  problem.medium.damping = given_damping(options);
  return {nullptr, {world, problem, given_accuracy(options)}, {problem.frequency}, problem.source};
}

Medium shape_of(const Options& options, const MaterialFiles& files) {
  const std::vector<Index>& sizes = files.shape();
  Medium shape{as_extents(sizes)};
  shape.planar = sizes.size() == 2;
  shape.free_surface = free_surfaces(options);
  if (!options.given("spacing"))
    options.refuse(files.holds_indices() ? "index" : "velocity", "it needs --spacing");
  std::vector<double> spacing = positives(options, "spacing");
  if (spacing.size() == 1) spacing.resize(sizes.size(), spacing.front());
  shape.spacing = as_point(shape.planar, "--spacing, if not one number,", spacing);
  if (shape.planar) shape.spacing[1] = spacing.front();
  if (options.given("origin"))
    shape.origin = as_point(shape.planar, "--origin", options.reals("origin"));
  shape.dispersion_correction = options.choice(dispersion_setting);
  shape.stencil = options.choice(stencil_setting);
  if (options.given(absorber_setting.name)) shape.absorber = options.choice(absorber_setting);
  shape.check();
  return shape;
}

UserModel read_files(const Communicator& world, const Options& options, const UseOfTraces& traces) {
  for (const char* other : {"n", "model"})
    options.exclude(options.given("index") ? "index" : "velocity", other);
  options.exclude("velocity", "index");
  options.exclude("velocity", "wavelength");
  options.exclude("frequency", "wavelength");
  std::vector<double> frequencies;
  if (options.given("frequency")) frequencies = positives(options, "frequency");
  if (options.given("wavelength")) frequencies = positives(options, "wavelength");
  for (double& value : frequencies) value = options.given("wavelength") ? 1 / value : value;
  if (traces.synthesis) frequencies = traces.synthesis->frequencies();
  Gridding gridding{{}, given_layer(options), given_accuracy(options)};
  if (options.given("ppw")) gridding.points_per_wavelength = options.positive("ppw");

  const auto files =
      std::make_shared<const MaterialFiles>(world, options, traces.record_length.has_value());
  Medium shape = shape_of(options, *files);
  shape.damping = traces.synthesis ? traces.synthesis->damping() : given_damping(options);
  // What arrives after the end of the record is in the computed data, and not in the observed ones.
  if (traces.record_length && !options.given(damping_setting.name))
    shape.damping = 3 / *traces.record_length;
  Point centre = shape.origin;
  for (int axis = 0; axis < 3; ++axis) centre[axis] += shape.sides()[axis] / 2;
  require_memory(world,
                 {files->bytes_of(Range{0, shape.nodes[0]}.share(world.rank(), world.size())), 0});
  return {files,
          {world, shape, [files](Range planes) { return files->read(planes); }, gridding},
          frequencies,
          centre};
}

}  // namespace

Point as_point(bool planar, const std::string& what, const std::vector<double>& coordinates) {
  require(coordinates.size() == (planar ? 2 : 3),
          what + (planar ? " needs x and z, since the model is 2D" : " needs x, y and z"));
  return {coordinates.front(), planar ? 0 : coordinates[1], coordinates.back()};
}

UserModel read_model(const Communicator& world, const Options& options, const UseOfTraces& traces) {
  require(options.given("velocity") || !(traces.synthesis || traces.record_length),
          "traces in time need --velocity");
  if (traces.record_length && options.choice(units_setting)[1] != 1)
    options.refuse("units", "the times of SEG-Y are in seconds");
  UserModel model = options.given("velocity") || options.given("index")
                        ? read_files(world, options, traces)
                        : make_built_in(world, options);
  if (options.given(field_setting.name))
    model.illumination.is_total = options.choice(field_setting);
  if (options.given("background")) model.illumination.background = options.positive("background");
  return model;
}

Point UserModel::locate(const std::string& what, const std::vector<double>& coordinates) {
  const Medium& medium = shape();
  Point point = as_point(medium.planar, what, coordinates);
  if (files) {
    point = placed_in_or_around(medium, what, point);
    if (!medium.contains(point) && !std::exchange(is_surrounded, true))
      require_background_at(waves, illumination, what, point);
    return point;
  }
  Medium unit_cube{{2, 2, 2}};
  unit_cube.planar = medium.planar;
  unit_cube.check_inside(what, point);
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = std::clamp(point[axis], 0.0, 1.0) * medium.sides()[axis];
  return point;
}

io::Checksum UserModel::checksum(double frequency) {
  const Range share = waves.even_share();
  const Medium& medium = waves.on_planes(share, frequency);
  const Extents& n = medium.nodes;
  std::vector<Index> planes(n[0]);
  for (Index i = share.begin; i < share.end; ++i) {
    io::Checksum plane;
    for (Index at = 0; at < n[1] * n[2]; ++at) {
      const std::complex<double> speed = medium.speed(i, at / n[2], at % n[2]);
      plane.add(speed.real());
      if (speed.imag() != 0) plane.add(speed.imag());
      if (medium.density) plane.add(medium.density(i, at / n[2], at % n[2]));
    }
    planes[i] = static_cast<Index>(plane.value >> 1);
  }
  waves.comm().all_reduce(Reduction::max, planes.data(), n[0]);
  return io::Checksum().add(n).add(planes.data(), planes.size() * sizeof(Index));
}

}  // namespace lytikos::drivers
