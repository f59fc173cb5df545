// The 27-point stencil, the matched layer, and their preconditioners.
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
    const Phasor speed = medium.speed(medium.nearest_node(0, row / grid[2] / grid[1]),
                                      medium.nearest_node(1, row / grid[2] % grid[1]),
                                      medium.nearest_node(2, row % grid[2]));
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

template <class Scalar>
void expect_product_by_definition(const Medium& medium) {
  const Phasors x = random_phasors(medium.grid(), 1);
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const HelmholtzOperator<Scalar> H(Exec(), slabs, medium, 0.15);
    EXPECT_LT(
        relative_error(product_with(H, slabs, x), product_by_definition(medium, H.scheme(), x)),
        1e-9 + 50 * unit_roundoff<Scalar>);
  });
}

TEST(SparseCompact, EqualsItsDefinitionOnAnyGrid) {
  for (Medium medium : awkward_compact_media()) {
    if (medium.density) medium.stencil = 7;
    medium.density = nullptr;
    expect_product_by_definition<ComplexDouble>(medium);
    expect_product_by_definition<ComplexFloat>(medium);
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
