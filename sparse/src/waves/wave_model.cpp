#include <algorithm>
#include <cmath>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/core/compat/math.hpp>
#include <lytikos/sparse/wave_model.hpp>

#include "sparse/src/waves/absorber.hpp"
#include "sparse/src/waves/axis_layout.hpp"
#include "sparse/src/waves/sharpening.hpp"

namespace lytikos {
namespace {

void check_accuracy(const Communicator& comm, std::optional<double> accuracy) {
  comm.require_same("the accuracy", accuracy.value_or(0));
  require(accuracy.value_or(1) > 0, "the accuracy must be positive");
}

/// That of a square or a cube as large as a cell.
double mean_spacing(const Medium& medium) {
  const Point& h = medium.spacing;
  return medium.planar ? std::sqrt(h[0] * h[2]) : std::cbrt(h[0] * h[1] * h[2]);
}

/// Leaves so many cells along an axis, unless the model itself has fewer.
double spacing_for(const Medium& model, int axis, double cells) {
  return std::max(model.sides()[axis] / cells, model.spacing[axis]);
}

/// The field between two free surfaces changes across that distance, however long its waves are.
double widest_in_guide(const Medium& model) {
  double widest = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (model.has_axis(axis) && model.free_surface[axis][0] && model.free_surface[axis][1])
      widest = std::min(widest, spacing_for(model, axis, 8));
  }
  return widest;
}

/// A wave much longer than the model must still see what is in it.
double widest_spacing(const Medium& model) {
  const Point sides = model.sides();
  const auto longest =
      static_cast<int>(std::max_element(sides.begin(), sides.end()) - sides.begin());
  return std::min(spacing_for(model, longest, 24), widest_in_guide(model));
}

}  // namespace

WaveModel::WaveModel(const Communicator& comm, Medium shape, Loader load, const Gridding& gridding)
    : comm_(comm), own_(std::move(shape)), load_(std::move(load)), gridding_(gridding) {
  comm.collectively([&] {
    own_.check();
    require(own_.subdivision == 1, "a WaveModel chooses the subdivision by itself");
    require(static_cast<bool>(load_), "the model has no speeds");
    const double points = gridding.points_per_wavelength.value_or(2);
    require(points >= 2 && std::isfinite(points),
            "fewer than 2 points per wavelength cannot hold a wave");
  });
  comm.require_same("the model and its gridding", own_.nodes[0], own_.nodes[1], own_.nodes[2],
                    gridding.points_per_wavelength.value_or(0), gridding.layer.value_or(-1));
  check_accuracy(comm, gridding.accuracy);
  const double own_nodes =
      1.0 * divide_up(own_.nodes[0], comm.size()) * own_.nodes[1] * own_.nodes[2];
  if (8 * own_nodes > bytes_worth_asking_for) require_memory(comm, {8 * own_nodes});
  survey_nodes();
}

void WaveModel::survey_nodes() {
  const Range share = even_share();
  speeds_ = velocity_statistics(comm_, on_planes(share), share);
  first_speed_ = share.contains(0) ? own_.speed(0, 0, 0) : 0;
  comm_.sum(reinterpret_cast<double*>(&first_speed_), 2);
  if (law_) first_absorption_ = material_on({0, 1}).absorption[0].real();
}

WaveModel::WaveModel(const Communicator& comm, const ModelProblem& problem,
                     std::optional<double> accuracy)
    : comm_(comm),
      own_(problem.medium),
      gridding_{{}, {}, accuracy},
      speeds_(problem.speeds),
      first_speed_(own_.speed(0, 0, 0)),
      formula_(own_.speed) {
  check_accuracy(comm, accuracy);
}

Range WaveModel::even_share() const {
  return Range{0, own_.nodes[0]}.share(comm_.rank(), comm_.size());
}

const Medium& WaveModel::on_planes(Range planes, double frequency) {
  const bool has_them = (!load_ && !values_) ||
                        (loaded_ && planes.begin >= loaded_->begin && planes.end <= loaded_->end &&
                         (!law_ || frequency == loaded_frequency_));
  if (!comm_.any(!has_them)) return own_;
  loaded_.reset();
  own_.speed = nullptr;
  own_.density = nullptr;
  Material material = material_on(planes);
  holds_indices_ = comm_.any(material.holds_indices);
  law_ = material.law;
  const auto bytes = [](const ModelArray& array) {
    return array.complexes.empty() ? array.reals.empty() ? 0 : 8 : 16;
  };
  bytes_per_node_ = comm_.max(1.0 * (bytes(material.speed) + bytes(material.density) +
                                     bytes(material.quality) + bytes(material.absorption)));
  comm_.collectively([&] { own_ = filled_with(own_, std::move(material), frequency); });
  loaded_ = planes;
  loaded_frequency_ = frequency;
  return own_;
}

double WaveModel::contrast() {
  return lateral_contrast(comm_, on_planes(even_share()), even_share());
}

std::optional<double> WaveModel::spacing_at(double frequency) const {
  if (gridding_.points_per_wavelength) {
    return std::min(rounded_speed(grid_speeds().slowest) / own_.modulus_of(frequency) /
                        *gridding_.points_per_wavelength,
                    widest_spacing(own_));
  }
  const double even = std::min(mean_spacing(own_), widest_in_guide(own_));
  const double coarsest = own_.coarsest_step(),
               k = 2 * math::pi * frequency / grid_speeds().slowest;
  if (!load_ || own_.stencil != 27 || mean_spacing(own_) > 0.99 * coarsest) return {};
  // No weights can make the amplitude the same along all axes.
  const double as_given = lytikos::phase_error(own_, grid_speeds(), frequency) +
                          k * k * (coarsest * coarsest - even * even) / 24;
  if (as_given <
      std::max(2e-3, 2 * lytikos::phase_error(regridded(own_, even), grid_speeds(), frequency)))
    return {};
  return even;
}

bool WaveModel::is_regridded_at(double frequency) const {
  return spacing_at(frequency).has_value();
}

Medium WaveModel::grid_at(double frequency) const {
  require(frequency > 0 && std::isfinite(frequency), "the frequency must be positive and finite");
  const std::optional<double> spacing = spacing_at(frequency);
  const Refinement refinement = refinement_at(frequency);
  Medium grid = spacing ? regridded(own_, *spacing / refinement.cells) : own_;
  if (!spacing) grid.subdivision *= refinement.cells;
  // They would keep the planes in memory.
  grid.speed = nullptr;
  if (grid.density) grid.density = [](Index, Index, Index) { return NAN; };
  // A sponge keeps its thickness, and a matched layer its cells.
  const int narrowing = own_.absorber == Absorber::sponge ? refinement.cells : 1;
  if (gridding_.layer) grid.layer.fill(*gridding_.layer * narrowing);
  else if (load_) grid.layer = usual_layer(grid, grid_speeds(), frequency);
  for (Index& cells : grid.layer) cells *= refinement.layer;
  if (load_ || held_) grid.fitted_to = std::make_shared<VelocityStatistics>(grid_speeds());
  return grid;
}

bool WaveModel::may_refine() const {
  return load_ && own_.has_cells() && own_.dispersion_correction &&
         !gridding_.points_per_wavelength;
}

bool WaveModel::may_thicken() const { return load_ && own_.has_cells() && !gridding_.layer; }

Refinement WaveModel::refinement_at(double frequency) const {
  const auto found = refinements_.find(frequency);
  return found == refinements_.end() ? Refinement() : found->second;
}

Range WaveModel::planes_read(double frequency, const Slabs& slabs) const {
  const Medium grid = grid_at(frequency);
  const Range planes = grid.planes_read(slabs);
  if (is_regridded_at(frequency)) return planes_averaged(own_, grid, planes);
  return is_sharpened() ? planes_sharpened(own_, planes) : planes;
}

Range WaveModel::planes_owned(double frequency, const Slabs& slabs) const {
  return AxisLayout(grid_at(frequency), 0).nodes_among(slabs.planes(), own_);
}

Medium WaveModel::medium_at(double frequency, const Slabs& slabs) {
  on_planes(planes_read(frequency, slabs), frequency);
  Medium medium = grid_at(frequency);
  comm_.collectively([&] {
    require(slabs.grid() == medium.grid(), "the slabs must divide the grid of that frequency");
    medium.speed = own_.speed;
    medium.density = own_.density;
    if (is_regridded_at(frequency)) medium = averaged_onto(own_, medium, medium.planes_read(slabs));
    else if (is_sharpened()) medium = sharpened(medium, medium.planes_read(slabs));
  });
  return medium;
}

double WaveModel::phase_error(double frequency) const {
  return lytikos::phase_error(grid_at(frequency), speeds_, frequency);
}

double WaveModel::points_for(double phase_error, double frequency) const {
  require(phase_error > 0, "the phase error must be positive");
  Medium compact = own_;
  compact.stencil = 27;
  compact.dispersion_correction = true;
  double points = 5;
  for (; points < 1000; ++points) {
    if (lytikos::phase_error(regridded(compact, speeds_.slowest / frequency / points), speeds_,
                             frequency) <= phase_error)
      break;
  }
  return points;
}

}  // namespace lytikos
