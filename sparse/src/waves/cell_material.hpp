// From a medium's speeds and densities to the weight and the mass of each cell.
#pragma once

#include "sparse/src/grid/cell_stencil.hpp"
#include "sparse/src/waves/discretization.hpp"

namespace lytikos {

using Cell = CellTerms<FastComplex>;

/// One is for one thread.
class CellMaterial {
 public:
  /// `values` has the nodes of the scheme's model, or a node for each part of its blocks.
  CellMaterial(const Medium& values, const Discretization& scheme);

  /// The node of `values` whose material a cell has.
  Extents node_of(Index i, Index j, Index k) const {
    return {nodes_[0][i], nodes_[1][j], nodes_[2][k]};
  }
  HostComplex speed(const Extents& node) const { return std::apply(values_.speed, node); }
  double density(const Extents& node) const {
    return values_.density ? std::apply(values_.density, node) : 1;
  }

  /// The weight W = ρ₀ / (ρ g²), and the mass W d. Neither has the sponge.
  Cell law(HostComplex speed, double density);
  /// Their derivatives by the speed.
  Cell derivative(HostComplex speed, double density) const;

  Cell operator()(const Extents& node) { return law(speed(node), density(node)); }
  /// The cells of a row along z. They last until the next call.
  const std::vector<Cell>& row(Index i, Index j);

  /// Returns the terms of a cell as the matrix has them, with the sponge.
  template <class Scalar>
  CellTerms<Scalar> in_matrix(const Cell& cell, Index i, Index j, Index k) const {
    const double sponge = scheme_.sponge(0)[i] + scheme_.sponge(1)[j] + scheme_.sponge(2)[k];
    return {scalar_cast<Scalar>(cell.weight),
            scalar_cast<Scalar>(cell.mass * FastComplex(1, sponge))};
  }

 private:
  const Medium& values_;
  const Discretization& scheme_;
  std::array<std::vector<Index>, 3> nodes_;
  /// The last speed, and its terms for the density ρ₀.
  HostComplex speed_;
  Cell of_speed_;
  std::vector<Cell> row_;
  std::array<Index, 2> row_nodes_{-1, -1};
};

/// Returns what CellStencil::assemble needs for the cells of a medium, less a `background`.
template <class Scalar>
auto rows_of_cells(CellMaterial material, const Cell& background = {}) {
  return [material, background](Index i, Index j, CellTerms<Scalar>* terms) mutable {
    Index k = 0;
    for (const Cell& cell : material.row(i, j)) {
      const Cell excess{cell.weight - background.weight, cell.mass - background.mass};
      terms[k] = material.in_matrix<Scalar>(excess, i, j, k);
      ++k;
    }
  };
}

}  // namespace lytikos
