// What an inversion needs of a WaveModel: new values, and derivatives by them.
#include <algorithm>

#include <lytikos/sparse/wave_model.hpp>

#include "sparse/src/grid/add_planes.hpp"
#include "sparse/src/waves/averaging.hpp"
#include "sparse/src/waves/sharpening.hpp"

namespace lytikos {

Material WaveModel::material_on(Range planes) const {
  const Extents& n = own_.nodes;
  const Index size = n[1] * n[2];
  std::vector<double> values, imaginary;
  if (values_) values = add_planes(comm_, size, *values_, even_share(), planes);
  if (imaginary_) imaginary = add_planes(comm_, size, *imaginary_, even_share(), planes);
  Material material{planes};
  comm_.collectively([&] {
    if (load_) material = load_(planes);
    ModelArray& speed = material.speed;
    for (Index at = planes.begin * size; !load_ && at < planes.end * size; ++at)
      speed.complexes.emplace_back(formula_(at / size, at / n[2] % n[1], at % n[2]));
    if (!values_) return;
    if (imaginary_) speed = {};
    for (const double part : imaginary) speed.complexes.emplace_back(0, part);
    if (speed.complexes.empty()) speed = {values};
    for (std::size_t at = 0; at < speed.complexes.size(); ++at)
      speed.complexes[at].real(values.at(at));
  });
  return material;
}

std::vector<double> WaveModel::values() {
  const Material material = material_on(even_share());
  std::vector<double> values(even_share().size() * own_.nodes[1] * own_.nodes[2]);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = material.speed[at].real();
  return values;
}

std::vector<double> WaveModel::imaginary_parts() {
  const Material material = material_on(even_share());
  std::vector<double> parts(even_share().size() * own_.nodes[1] * own_.nodes[2]);
  for (std::size_t at = 0; at < parts.size(); ++at) parts[at] = material.speed[at].imag();
  return parts;
}

void WaveModel::set_values(std::vector<double> values,
                           std::optional<std::vector<double>> imaginary) {
  WaveModel changed = *this;
  if (imaginary)
    changed.imaginary_ = std::make_shared<const std::vector<double>>(std::move(*imaginary));
  changed.values_ = std::make_shared<const std::vector<double>>(std::move(values));
  changed.loaded_.reset();
  changed.survey_nodes();
  ++changed.revision_;
  // Finer grids may help other values. An inversion's are too alike to try again.
  for (auto& [frequency, refinement] : changed.refinements_)
    refinement.has_stalled = refinement.has_stalled && holds_grids();
  *this = std::move(changed);
}

void WaveModel::hold_grids(const std::optional<VelocityStatistics>& speeds) {
  held_ = speeds;
  ++revision_;
}

WaveModel WaveModel::on_group(const Communicator& group) const {
  WaveModel copy = *this;
  copy.comm_ = group;
  for (auto* parts : {&copy.values_, &copy.imaginary_}) {
    if (!*parts) continue;
    *parts = std::make_shared<const std::vector<double>>(
        add_planes(comm_, own_.nodes[1] * own_.nodes[2], **parts, even_share(), copy.even_share()));
  }
  return copy;
}

/// A speed is its value, or the reciprocal, times a factor for Q. An absorption adds to the
/// reciprocal of that.
WaveModel::Derivatives WaveModel::speed_derivatives(double frequency) const {
  const Range share = even_share();
  const Extents& n = own_.nodes;
  const Material material = material_on(share);
  Derivatives derivatives;
  comm_.collectively([&] {
    const Medium medium = filled_with(own_, material);
    derivatives.resize(share.size() * n[1] * n[2]);
    for (Index at = 0; at < static_cast<Index>(derivatives.size()); ++at) {
      const std::complex<double> speed =
          medium.speed(share.begin + at / n[2] / n[1], at / n[2] % n[1], at % n[2]);
      derivatives[at] = speed / (material.holds_indices ? -material.speed[at] : material.speed[at]);
      if (!law_) continue;
      const auto ratio = law_->speed(speed, material.absorption[at].real(), frequency) / speed;
      derivatives[at] *= ratio * ratio;
    }
  });
  return derivatives;
}

WaveModel::Derivatives WaveModel::speed_change(double frequency, const Slabs& slabs,
                                               const std::vector<double>& change) {
  Derivatives own = speed_derivatives(frequency);
  comm_.collectively([&] {
    require(change.size() == own.size(), "the change must have a number for each of the values");
    for (std::size_t at = 0; at < own.size(); ++at) own[at] *= change[at];
  });
  const Range planes = planes_read(frequency, slabs);
  own = add_planes(comm_, own_.nodes[1] * own_.nodes[2], own, even_share(), planes);
  const Medium grid = grid_at(frequency);
  on_planes(planes, frequency);
  comm_.collectively([&] {
    const Range of_grid = grid.planes_read(slabs);
    if (is_regridded_at(frequency)) own = AveragingDerivatives(own_, grid, of_grid).apply(own);
    else if (is_sharpened()) own = sharpened_change(own_, of_grid, own);
  });
  return own;
}

WaveModel::Derivatives WaveModel::derivatives_by_values(double frequency, const Slabs& slabs,
                                                        const Derivatives& by_speeds) {
  const Range planes = planes_read(frequency, slabs);
  const Medium grid = grid_at(frequency);
  Derivatives own;
  on_planes(planes, frequency);
  comm_.collectively([&] {
    const Range of_grid = grid.planes_read(slabs);
    require(static_cast<Index>(by_speeds.size()) == of_grid.size() * grid.nodes[1] * grid.nodes[2],
            "there must be a derivative for each speed of the planes that this rank reads");
    if (is_regridded_at(frequency))
      own = AveragingDerivatives(own_, grid, of_grid).apply_transpose(by_speeds);
    else own = is_sharpened() ? derivatives_before_sharpening(own_, of_grid, by_speeds) : by_speeds;
  });
  own = add_planes(comm_, own_.nodes[1] * own_.nodes[2], own, planes, even_share());
  const Derivatives derivatives = speed_derivatives(frequency);
  for (std::size_t at = 0; at < own.size(); ++at) own[at] *= derivatives[at];
  return own;
}

}  // namespace lytikos
