// The operator of cells, the matched layer, and their preconditioners.
#include <lytikos/sparse/separable.hpp>

#include "sparse/src/waves/discretization.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

Phasors differenced(const Discretization& scheme, const Extents& grid, int axis, const Phasors& x) {
  const Tridiagonal T = scheme.axes()[axis].second_difference();
  const Index stride = Extents{grid[1] * grid[2], grid[2], 1}[axis];
  Phasors y(x.size());
  for (Index row = 0; row < static_cast<Index>(x.size()); ++row) {
    const Index at = row / stride % grid[axis];
    y[row] = T.centre[at] * x[row];
    if (at > 0) y[row] += T.lower[at] * x[row - stride];
    if (at + 1 < grid[axis]) y[row] += T.upper[at] * x[row + stride];
  }
  return y;
}

/// The weighted products of second differences, one axis at a time, less the mass.
Phasors product_by_definition(const Medium& medium, const Discretization& scheme,
                              const Phasors& x) {
  const Extents grid = medium.grid();
  Phasors y(x.size());
  for (Index row = 0; row < static_cast<Index>(x.size()); ++row) {
    const Phasor speed =
        std::apply(medium.speed,
                   scheme.node_of(row / grid[2] / grid[1], row / grid[2] % grid[1], row % grid[2]));
    y[row] = -scheme.mass(speed) * x[row];
  }
  for (int product = 1; product < 8; ++product) {
    Phasors term = x;
    for (int axis = 0; axis < 3; ++axis) {
      if ((product >> axis) % 2 == 1) term = differenced(scheme, grid, axis, term);
    }
    for (std::size_t row = 0; row < y.size(); ++row)
      y[row] += scheme.weights()[product] * term[row];
  }
  return y;
}

/// The entries of I and T in cell n, between its unknowns n − 1 + `row` and n − 1 + `column`.
std::array<Phasor, 2> entries_of_cell(const Axis& axis, Index n, Index row, Index column) {
  if (!axis.exists()) return {1, 0};
  const Range unknowns{0, axis.size()};
  if (!unknowns.contains(n - 1 + row) || !unknowns.contains(n - 1 + column)) return {};
  return {row == column ? 0.5 : 0, (row == column ? 1.0 : -1.0) / (axis.at(n) - axis.at(n - 1)) /
                                       std::sqrt(axis.cell(n - 1 + row)) /
                                       std::sqrt(axis.cell(n - 1 + column))};
}

/// The sum over the cells of g / ρ (L − d I⊗I⊗I), entry by entry.
Phasors product_by_cells(const Medium& medium, const Discretization& scheme, const Phasors& x) {
  const Extents grid = medium.grid();
  const Index rows = scheme.layout(1).sites(), run = grid[2] + 1;
  // For each axis, cell and entry, those of I and of T.
  std::array<std::vector<std::array<Phasor, 2>>, 3> factors;
  for (int a = 0; a < 3; ++a) {
    for (Index n = 0; n < 4 * scheme.layout(a).sites(); ++n)
      factors[a].push_back(entries_of_cell(scheme.axes()[a], n / 4, n / 2 % 2, n % 2));
  }
  Phasors y(x.size());
  for (Index at = 0; at < (grid[0] + 1) * rows * run; ++at) {
    const Extents cell{at / run / rows, at / run % rows, at % run},
        node = scheme.node_of(cell[0], cell[1], cell[2]);
    const Phasor speed = std::apply(medium.speed, node);
    const double density = medium.density ? std::apply(medium.density, node) : 1;
    const auto unknown = [&](int corner) {
      Index index = 0;
      for (int a = 0; a < 3; ++a) {
        const Index n = cell[a] - medium.has_axis(a) + (corner >> a) % 2;
        index = index < 0 || !Range{0, grid[a]}.contains(n) ? -1 : index * grid[a] + n;
      }
      return index;
    };
    const Phasor weight = scheme.density() / density / std::pow(scheme.gain(speed), 2),
                 mass = scheme.mass(speed);
    for (int pair = 0; pair < 64; ++pair) {
      const int row = pair / 8, column = pair % 8;
      const Index to = unknown(row), from = unknown(column);
      for (int product = 0; product < 8 && to >= 0 && from >= 0; ++product) {
        Phasor term = product == 0 ? -mass : scheme.weights()[product];
        for (int a = 0; a < 3; ++a) {
          const int entry = (row >> a) % 2 * 2 + (column >> a) % 2;
          term *= factors[a][4 * cell[a] + entry][(product >> a) % 2];
        }
        y[to] += weight * term * x[from];
      }
    }
  }
  return y;
}

template <class Scalar, class Definition>
void expect_product(const Medium& medium, const Definition& definition) {
  const Phasors x = random_phasors(medium.grid(), 1);
  Phasors expected;
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const HelmholtzOperator<Scalar> H(Exec(), slabs, medium, 0.15);
    if (expected.empty()) expected = definition(medium, H.scheme(), x);
    EXPECT_LT(relative_error(product_with(H, slabs, x), expected),
              1e-9 + 50 * unit_roundoff<Scalar>);
  });
}

TEST(SparseCompact, IsTheSumOverItsCellsOnAnyGrid) {
  std::vector<Medium> media = awkward_compact_media();
  media.push_back(media[3]);
  media.back().nodes = {3, 4, 3};
  media.back().subdivision = 2;
  for (const Medium& medium : media) {
    expect_product<ComplexDouble>(medium, product_by_cells);
    expect_product<ComplexFloat>(medium, product_by_cells);
  }
}

TEST(SparseCompact, AUniformMediumHasTheProductsOfSecondDifferences) {
  const Phasor speed(1.2, -0.02);
  for (Medium medium : awkward_compact_media()) {
    medium.speed = [=](Index, Index, Index) { return speed; };
    medium.density = nullptr;
    expect_product<ComplexDouble>(
        medium, [&](const Medium&, const Discretization& scheme, const Phasors& x) {
          Phasors y = product_by_definition(medium, scheme, x);
          for (Phasor& entry : y) entry /= std::pow(scheme.gain(speed), 2);
          return y;
        });
  }
}

TEST(SparseCompact, SevenPointsInAMatchedLayerEqualTheirDefinition) {
  for (Medium medium : awkward_compact_media()) {
    medium.stencil = 7;
    medium.density = nullptr;
    expect_product<ComplexDouble>(medium, product_by_definition);
    expect_product<ComplexFloat>(medium, product_by_definition);
  }
}

template <class Make>
void expect_one_symmetric_map(const Medium& medium, const Make& make) {
  const Phasors u = random_phasors(medium.grid(), 7), v = random_phasors(medium.grid(), 8);
  Phasors first;  // Rank 0 takes part in every cut.
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const auto M = make(HelmholtzOperator<ComplexDouble>(Exec(), slabs, medium, 0.15));
    const Phasors Mu = product_with(M, slabs, u), Mv = product_with(M, slabs, v);
    EXPECT_LT(std::abs(bilinear(v, Mu) / bilinear(u, Mv) - 1.0), 1e-10);
    if (first.empty()) first = Mu;
    EXPECT_LT(relative_error(Mu, first), 1e-10);
  });
}

TEST(SparseCompact, ItAndItsPreconditionersAreSymmetricAndTheSameOnEveryCut) {
  for (const Medium& medium : awkward_compact_media()) {
    expect_one_symmetric_map(medium, [](const auto& H) { return H; });
    expect_one_symmetric_map(medium, [](const auto& H) { return Multigrid(Exec(), H); });
    expect_one_symmetric_map(medium,
                             [](const auto& H) { return Separable<ComplexDouble>(Exec(), H); });
  }
}

TEST(SparseCompact, TheSeparablePreconditionerInvertsFlatLayers) {
  for (Medium medium : awkward_compact_media()) {
    medium.speed = [](Index, Index, Index k) { return Phasor(1 + 0.4 * (k % 3), -0.001); };
    if (medium.density) medium.density = [](Index, Index, Index k) { return k < 5 ? 1.0 : 2.3; };
    const Phasors x = random_phasors(medium.grid(), 2);
    on_each_cut(medium.grid(), [&](const Slabs& slabs) {
      const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, medium, 0.15);
      EXPECT_LT(relative_error(product_with(Separable<ComplexDouble>(Exec(), H), slabs,
                                            product_with(H, slabs, x)),
                               x),
                1e-6);
    });
  }
}

}  // namespace
}  // namespace lytikos::test
