#include "sparse/src/preconditioners/coarse_matrix.hpp"

#include <algorithm>

#include <lytikos/core/launch.hpp>

#include "sparse/src/grid/grid_matrix.hpp"
#include "sparse/src/waves/cell_material.hpp"

namespace lytikos {
namespace {

/// Corners, shapes and products of differences all have a bit for each axis.
constexpr int bit_sets = 8;

int bit_of(int set, int axis) { return (set >> axis) % 2; }

struct FittedStencil {
  StencilWeights weights;
  MassSeries mass;
  /// The share of its amplitude that a wave keeps in a transfer.
  double kept;
};

/// The stencils for a range of wavenumbers, and for each shape of cell. A shape has the bits of the
/// axes along which the cell is two fine cells long.
class FittedStencils {
 public:
  FittedStencils(const Discretization& scheme, int shapes)
      : largest_square_(std::pow(scheme.largest_wavenumber(), 2)), stencils_(bit_sets * bins) {
    for (int shape = 0; shape < bit_sets; ++shape) {
      for (int bin = 0; bin < bins && (shape & shapes) == shape; ++bin)
        stencils_[shape * bins + bin] =
            fit(scheme, shape, std::sqrt(largest_square_ * (bin + 1) / bins));
    }
  }

  const FittedStencil& of(int shape, double squared_wavenumber) const {
    const double bin =
        std::clamp(squared_wavenumber / largest_square_ * bins - 0.5, 0.0, bins - 1.0);
    return stencils_[shape * bins + static_cast<int>(bin)];
  }

 private:
  static constexpr int bins = 32;

  static FittedStencil fit(const Discretization& scheme, int shape, double k) {
    Steps steps{};
    double kept = 1;
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scheme.axes()[a];
      steps[a] = axis.exists() ? axis.step * (1 + bit_of(shape, a)) : 0;
      // The loss is greatest along the axis. This share of the phase gives about the mean.
      if (bit_of(shape, a) == 1) kept *= AxisHalving::gain(0.85 * k * axis.step);
    }
    const StencilWeights weights = shape == 0 ? scheme.weights() : fitted_weights(steps, k);
    return {weights, averaged_symbol(steps, weights), kept};
  }

  double largest_square_;
  std::vector<FittedStencil> stencils_;
};

struct CoarseCell {
  /// Of the products of differences. The first is the negative mass.
  std::array<FastComplex, bit_sets> weights;
  /// By how much the mass near each corner exceeds the cell's mean.
  std::array<FastComplex, bit_sets> excess;
  double kept;
};

/// Averages the material of some fine cells.
CoarseCell coarse_cell(const CellMaterial& material, const Discretization& scheme,
                       const FittedStencils& stencils, const std::array<Range, 3>& fine) {
  int shape = 0;
  for (int a = 0; a < 3; ++a) shape += fine[a].size() == 2 ? 1 << a : 0;
  const double share = 1.0 / (fine[0].size() * fine[1].size() * fine[2].size());
  CoarseCell cell{};
  double buoyancy = 0;
  FastComplex mass = 0;
  for (int part = 0; part < bit_sets; ++part) {
    if ((part & shape) != part) continue;
    Extents at{};
    double sponge = 0;
    for (int a = 0; a < 3; ++a) {
      at[a] = smaller(fine[a].begin + bit_of(part, a), scheme.layout(a).sites() - 1);
      sponge += scheme.sponge(a)[at[a]];
    }
    const Extents node = material.node_of(at[0], at[1], at[2]);
    const double own_buoyancy = share * scheme.density() / material.density(node);
    const FastComplex own_mass = own_buoyancy * FastComplex(1, sponge) *
                                 scheme.mass_of_speed().squared_wavenumber(material.speed(node));
    buoyancy += own_buoyancy;
    mass += own_mass;
    for (int corner = 0; corner < bit_sets; ++corner) {
      double nearness = 1;  // the corner's linear shape function, over its mean
      for (int a = 0; a < 3; ++a)
        nearness *= bit_of(shape, a) == 0 ? 1 : bit_of(part ^ corner, a) == 0 ? 1.5 : 0.5;
      cell.excess[corner] += (nearness - 1) * own_mass;
    }
  }
  const FastComplex square = mass / buoyancy;
  const FittedStencil& stencil = stencils.of(shape, square.real());
  const FastComplex weight = buoyancy / stencil.mass.derivative(square);
  for (int product = 1; product < bit_sets; ++product)
    cell.weights[product] = weight * stencil.weights[product];
  cell.weights[0] = -weight * stencil.mass(square);
  cell.kept = stencil.kept;
  return cell;
}

/// What one axis gives to a node's row from the cell on one side. The unknown has the scale of the
/// fine one beneath it.
struct HalfRow {
  /// The share of the volume, and the second difference's entries for the node and its neighbour.
  FastComplex volume = 0.5, own = 0, other = 0;
};

HalfRow half_row(const Axis& fine, const AxisHalving& axis, Index n, int side) {
  if (!fine.exists()) return {};
  const Index i = axis.fine_node(n), j = axis.fine_node(n - 1 + 2 * side);
  const HostComplex cell = fine.cell(i), length = fine.at(larger(i, j)) - fine.at(smaller(i, j));
  const HostComplex skipped = std::abs(i - j) == 2 ? fine.cell((i + j) / 2) : 0;
  const bool is_wall = !Range{0, fine.size()}.contains(j);
  return {(cell + skipped) / (2.0 * cell), 1.0 / (length * cell),
          is_wall ? 0 : -1.0 / (length * std::sqrt(cell) * std::sqrt(fine.cell(j)))};
}

/// Returns the entry of a cell's matrix that joins a node to the one across the axes in `away`.
FastComplex entry_of(const CoarseCell& cell, const std::array<HalfRow, 3>& rows, int away) {
  std::array<FastComplex, bit_sets> terms = cell.weights;
  for (int a = 3; a-- > 0;) {
    for (int rest = 0; rest < 1 << a; ++rest) {
      const FastComplex with_difference = terms[rest + (1 << a)];
      terms[rest] = bit_of(away, a) == 1
                        ? rows[a].other * with_difference
                        : rows[a].own * with_difference + rows[a].volume * terms[rest];
    }
  }
  return terms[0];
}

template <class Body>
void for_each_on_host(const Extents& grid, const Body& body) {
  const HostExecution host;
  const Index rows = grid[0] * grid[1];
  for_each_share("lytikos::coarse_matrix", host, {0, rows}, threads_for(host, rows),
                 [&](Range share, Index) {
                   for (Index row = share.begin; row < share.end; ++row) {
                     for (Index k = 0; k < grid[2]; ++k)
                       body(row * grid[2] + k, Extents{row / grid[1], row % grid[1], k});
                   }
                 });
  host.fence();
}

}  // namespace

CoarseMatrix::CoarseMatrix(const Medium& medium, const Discretization& scheme,
                           const std::array<AxisHalving, 3>& axes, Range planes) {
  if (planes.empty()) return;
  const Extents nodes{planes.size(), axes[1].size(), axes[2].size()}, first{planes.begin, 0, 0},
      sides{nodes[0] + 1, nodes[1] + 1, nodes[2] + 1};
  int shapes = 0;
  std::array<std::vector<std::array<HalfRow, 2>>, 3> half_rows;
  for (int a = 0; a < 3; ++a) {
    const Axis& fine = scheme.axes()[a];
    shapes += axes[a].size() < fine.size() ? 1 << a : 0;
    for (Index n = first[a]; n < first[a] + nodes[a]; ++n)
      half_rows[a].push_back({half_row(fine, axes[a], n, 0), half_row(fine, axes[a], n, 1)});
  }
  const FittedStencils stencils(scheme, shapes);
  const CellMaterial material(medium, scheme);
  const auto cells =
      allocate<CoarseCell, HostExecution>("lytikos::coarse_cells", sides[0], sides[1] * sides[2]);
  for_each_on_host(sides, [&](Index number, const Extents& at) {
    cells(number) = coarse_cell(material, scheme, stencils,
                                {axes[0].fine_cells(planes.begin + at[0]),
                                 axes[1].fine_cells(at[1]), axes[2].fine_cells(at[2])});
  });

  using Single = Kokkos::complex<float>;
  const Index count = nodes[0] * nodes[1] * nodes[2];
  entries = allocate<Single, HostExecution>("lytikos::coarse_matrix", count, stencil_points);
  gains = allocate<Single, HostExecution>("lytikos::coarse_matrix", count);
  for_each_on_host(nodes, [&](Index number, const Extents& at) {
    std::array<FastComplex, stencil_points> row{};
    double kept = 0;
    for (int side = 0; side < bit_sets; ++side) {
      Index place = 0;
      std::array<HalfRow, 3> rows;
      for (int a = 0; a < 3; ++a) {
        place = place * sides[a] + at[a] + bit_of(side, a);
        rows[a] = half_rows[a][at[a]][bit_of(side, a)];
      }
      const CoarseCell& cell = cells(place);
      for (int across = 0; across < bit_sets; ++across) {
        const auto away = [&](int a) { return bit_of(across, a) * (2 * bit_of(side, a) - 1); };
        row[stencil_point(away(0), away(1), away(2))] += entry_of(cell, rows, across);
      }
      row[0] -= cell.excess[bit_sets - 1 - side] * rows[0].volume * rows[1].volume * rows[2].volume;
      kept += cell.kept / bit_sets;
    }
    for (int point = 0; point < stencil_points; ++point)
      entries(point * count + number) = scalar_cast<Single>(row[point]);
    gains(number) = static_cast<float>(1 / kept);
  });
}

}  // namespace lytikos
