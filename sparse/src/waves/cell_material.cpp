#include "sparse/src/waves/cell_material.hpp"

namespace lytikos {

CellMaterial::CellMaterial(const Medium& values, const Discretization& scheme)
    : values_(values), scheme_(scheme) {
  for (int axis = 0; axis < 3; ++axis) {
    const AxisLayout& layout = scheme.layout(axis);
    for (Index site = 0; site < layout.sites(); ++site)
      nodes_[axis].push_back(layout.part_of(site) / (layout.parts() / values.nodes[axis]));
  }
}

Cell CellMaterial::law(HostComplex speed, double density) {
  if (speed != speed_) {
    const MassOfSpeed& mass = scheme_.mass_of_speed();
    const FastComplex weight = reciprocal(mass.squared_gain(speed));
    of_speed_ = {weight, weight * mass.mass(speed)};
    speed_ = speed;
  }
  const double buoyancy = scheme_.density() / density;
  return {buoyancy * of_speed_.weight, buoyancy * of_speed_.mass};
}

Cell CellMaterial::derivative(HostComplex speed, double density) const {
  const MassOfSpeed& mass = scheme_.mass_of_speed();
  const FastComplex weight = scheme_.density() / density * reciprocal(mass.squared_gain(speed));
  const FastComplex of_weight = -2.0 * weight * mass.log_gain_derivative(speed);
  return {of_weight, of_weight * mass.mass(speed) + weight * mass.mass_derivative(speed)};
}

const std::vector<Cell>& CellMaterial::row(Index i, Index j) {
  const std::array nodes{nodes_[0][i], nodes_[1][j]};
  if (std::exchange(row_nodes_, nodes) == nodes) return row_;
  const std::vector<Index>& along_z = nodes_[2];
  row_.resize(along_z.size());
  for (std::size_t k = 0; k < row_.size(); ++k) {
    const bool repeats = k > 0 && along_z[k] == along_z[k - 1];
    row_[k] = repeats ? row_[k - 1] : (*this)({nodes[0], nodes[1], along_z[k]});
  }
  return row_;
}

}  // namespace lytikos
