#include "drivers/helmholtz/model.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "drivers/frame/memory_check.hpp"
#include "drivers/helmholtz/choices.hpp"
#include "io/src/text/numbers.hpp"

namespace lytikos::drivers {
namespace {

FreeSurfaces free_surfaces(const Options& options) {
  FreeSurfaces surfaces{};
  if (!options.given("free-surface")) return surfaces;
  const std::vector<std::string> names{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  for (const std::string& word : io::split(options.text("free-surface"), ',')) {
    const auto face = std::find(names.begin(), names.end(), word) - names.begin();
    if (face == 6) options.refuse("free-surface", "expected xmin, xmax, ymin, ymax, zmin or zmax");
    surfaces[face / 2][face % 2] = true;
  }
  return surfaces;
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

Point side_lengths(const Medium& medium) {
  Point sides{};
  for (int axis = 0; axis < 3; ++axis)
    sides[axis] = (medium.nodes[axis] - 1) * medium.spacing[axis];
  return sides;
}

}  // namespace

std::string extents_text(const Medium& medium, const Extents& extents) {
  return std::to_string(extents[0]) + (medium.planar ? "" : "x" + std::to_string(extents[1])) +
         "x" + std::to_string(extents[2]);
}

Point as_point(bool planar, const std::string& what, const std::vector<double>& coordinates) {
  require(coordinates.size() == (planar ? 2 : 3),
          what + (planar ? " needs x and z, since the model is 2D" : " needs x, y and z"));
  return {coordinates.front(), planar ? 0 : coordinates[1], coordinates.back()};
}

SpeedModel::SpeedModel(const Communicator& world, const Options& options) : world_(world) {
  if (options.given("layer")) layer_ = options.integer("layer", 0, INT32_MAX);
  if (options.given("velocity") || options.given("index")) open_file(options);
  else make_built_in(options);
  medium_.dispersion_correction = options.choice(dispersion_setting);
  if (options.given("background")) background_ = as_speed(options.positive("background"));
}

void SpeedModel::make_built_in(const Options& options) {
  for (const char* name : {"spacing", "frequency", "wavelength"}) {
    if (options.given(name)) {
      options.refuse(name, "it goes with --velocity or --index; a built-in model has --ppw");
    }
  }
  const std::vector<Index> sizes = options.integers("n", 'x', 1, INT64_C(1) << 40);
  if (sizes.size() > 3) options.refuse("n", "expected N, NXxNYxNZ, or NXxNZ for a 2D model");
  const ModelProblem problem =
      make_model(options.choice(model_setting), as_extents(sizes),
                 {options.positive("ppw"), layer_, free_surfaces(options), sizes.size() == 2});
  medium_ = problem.medium;
  speeds_ = problem.speeds;
  frequencies_ = {problem.frequency};
  default_source_ = problem.source;
  background_ = medium_.speed(0, 0, 0);
}

void SpeedModel::open_file(const Options& options) {
  holds_indices_ = options.given("index");
  const std::string name = holds_indices_ ? "index" : "velocity";
  for (const char* other : {"n", "model", "ppw"}) options.exclude(name, other);
  options.exclude("velocity", "index");
  options.exclude("velocity", "wavelength");
  options.exclude("frequency", "wavelength");
  if (options.given("frequency")) frequencies_ = positives(options, "frequency");
  if (options.given("wavelength")) frequencies_ = positives(options, "wavelength");
  for (double& value : frequencies_) value = options.given("wavelength") ? 1 / value : value;

  file_.emplace(world_, options.file(name, {".npy"}));
  const std::vector<Index>& sizes = file_->shape();
  if (sizes.size() != 2 && sizes.size() != 3) {
    options.refuse(
        name, "expected the shape (nx, ny, nz) or (nx, nz), not " + file_->header().shape_text());
  }
  medium_.planar = sizes.size() == 2;
  medium_.nodes = as_extents(sizes);
  medium_.free_surface = free_surfaces(options);
  if (!options.given("spacing")) options.refuse(name, "it needs --spacing");
  std::vector<double> spacing = positives(options, "spacing");
  if (spacing.size() == 1) spacing.resize(sizes.size(), spacing.front());
  medium_.spacing = as_point(medium_.planar, "--spacing, if not one number,", spacing);
  if (medium_.planar) medium_.spacing[1] = spacing.front();
  medium_.check();
  medium_.speed = [this](Index i, Index j, Index k) {
    const Index at = ((i - loaded_.begin) * medium_.nodes[1] + j) * medium_.nodes[2] + k;
    if (complexes_.empty()) return as_speed(reals_[at]);
    return as_speed({complexes_[at].real(), complexes_[at].imag()});
  };
  default_source_ = side_lengths(medium_);
  for (double& coordinate : default_source_) coordinate /= 2;

  const Range share = even_share();
  require_memory(world_, {bytes_to_load(share), 0});
  load(share);
  if (holds_indices_) world_.collectively([&] { check_indices(); });
  speeds_ = survey_speeds(world_, medium_, share);
  background_ = share.contains(0) ? medium_.speed(0, 0, 0) : 0;
  world_.sum(reinterpret_cast<double*>(&background_), 2);
}

std::complex<double> SpeedModel::as_speed(std::complex<double> value) const {
  return holds_indices_ ? std::conj(value) / std::norm(value) : value;
}

/// So that a message quotes the file, and not the speed that was made of it.
void SpeedModel::check_indices() const {
  const Extents& n = medium_.nodes;
  for (Index at = 0; at < loaded_.size() * n[1] * n[2]; ++at) {
    const Kokkos::complex<double> index = complexes_.empty() ? reals_[at] : complexes_[at];
    if (index.real() > 0 && index.imag() >= 0 && is_finite(index)) continue;
    std::ostringstream text;
    text << "the index at [" << loaded_.begin + at / n[2] / n[1] << ", ";
    if (!medium_.planar) text << at / n[2] % n[1] << ", ";
    text << at % n[2] << "] is " << index.real();
    if (index.imag() != 0) text << std::showpos << index.imag() << 'i';
    throw InvalidArgument(text.str() +
                          ", but must be positive and finite, and if complex must "
                          "absorb, with a positive imaginary part");
  }
}

Medium SpeedModel::medium(double frequency) const {
  Medium medium = medium_;
  for (int axis = 0; axis < 3 && file_; ++axis) {
    const double cells = 1.5 * speeds_.fastest / frequency / medium.spacing[axis];
    medium.layer[axis] = layer_.value_or(std::llround(std::min(cells, 1e15)));
  }
  return medium;
}

Point SpeedModel::locate(const std::string& what, const std::vector<double>& coordinates) const {
  Point point = as_point(medium_.planar, what, coordinates);
  if (file_) {
    medium_.check_inside(what, point);
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = std::clamp(point[axis], 0.0, side_lengths(medium_)[axis]);
    return point;
  }
  Medium unit_cube{{2, 2, 2}};
  unit_cube.planar = medium_.planar;
  unit_cube.check_inside(what, point);
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = std::clamp(point[axis], 0.0, 1.0) * side_lengths(medium_)[axis];
  }
  return point;
}

bool SpeedModel::ends_in_background() {
  const Range share = even_share();
  const Extents& n = medium_.nodes;
  load(share);
  double deviation = 0;
  for (Index i = share.begin; i < share.end; ++i) {
    for (Index j = 0; j < n[1]; ++j) {
      const bool on_face =
          i == 0 || i == n[0] - 1 || (!medium_.planar && (j == 0 || j == n[1] - 1));
      for (Index k = 0; k < n[2]; k += on_face ? 1 : larger<Index>(1, n[2] - 1)) {
        deviation = std::max(deviation, std::abs(medium_.speed(i, j, k) / background_ - 1.0));
      }
    }
  }
  return world_.max(deviation) < 1e-3;
}

io::Checksum SpeedModel::checksum() {
  const Range share = even_share();
  const Extents& n = medium_.nodes;
  load(share);
  std::vector<Index> planes(n[0]);
  for (Index i = share.begin; i < share.end; ++i) {
    io::Checksum plane;
    for (Index at = 0; at < n[1] * n[2]; ++at) {
      const std::complex<double> speed = medium_.speed(i, at / n[2], at % n[2]);
      plane.add(speed.real());
      if (speed.imag() != 0) plane.add(speed.imag());
    }
    planes[i] = static_cast<Index>(plane.value >> 1);
  }
  world_.all_reduce(Reduction::max, planes.data(), n[0]);
  return io::Checksum().add(n).add(planes.data(), planes.size() * sizeof(Index));
}

std::string SpeedModel::explain_layer(double frequency) {
  if (!file_ || layer_) return {};
  const Range share = even_share();
  const Extents& n = medium_.nodes;
  load(share);
  Index at = share.begin * n[1] * n[2];
  const auto node = [&] { return Extents{at / n[2] / n[1], at / n[2] % n[1], at % n[2]}; };
  const auto is_fastest = [&](const Extents& of) {
    return std::abs(medium_.speed(of[0], of[1], of[2])) >= speeds_.fastest;
  };
  while (node()[0] < share.end && !is_fastest(node())) ++at;
  at = world_.min(node()[0] < share.end ? at : n[0] * n[1] * n[2]);
  const Medium padded = medium(frequency);
  std::ostringstream text;
  text << "the grid is " << extents_text(padded, padded.grid()) << ", with a layer of "
       << extents_text(padded, padded.layer)
       << " cells, which is 1.5 wavelengths at the fastest speed, " << speeds_.fastest << " at ["
       << node()[0] << ", ";
  if (!medium_.planar) text << node()[1] << ", ";
  text << node()[2] << "]; --layer sets another";
  return text.str();
}

Range SpeedModel::even_share() const {
  return Range{0, medium_.nodes[0]}.share(world_.rank(), world_.size());
}

double SpeedModel::bytes_to_load(Range planes) const {
  if (!file_) return 0;
  return (file_->holds_complex() ? 16.0 : 8.0) * planes.size() * medium_.nodes[1] *
         medium_.nodes[2];
}

void SpeedModel::load(Range planes) {
  if (!file_) return;
  world_.collectively([&] {
    if (planes.begin >= loaded_.begin && planes.end <= loaded_.end) return;
    const Index ny = medium_.nodes[1], nz = medium_.nodes[2];
    const auto read_into = [&](auto& values) {
      values.clear();
      values.shrink_to_fit();
      values.resize(planes.size() * ny * nz);
      if (values.empty()) return;
      if (medium_.planar) file_->read({planes, {0, nz}}, values.data(), {nz, 1});
      else file_->read({planes, {0, ny}, {0, nz}}, values.data(), {ny * nz, nz, 1});
    };
    if (file_->holds_complex()) read_into(complexes_);
    else read_into(reals_);
    loaded_ = planes;
  });
}

}  // namespace lytikos::drivers
