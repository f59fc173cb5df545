#include <lytikos/sparse/models.hpp>

#include "tests/harness/refusal.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

struct Coupling {
  Index row, column;
  Phasor value;
};

/// The operator from its definition, with the correction in closed form.
std::vector<Coupling> assemble(const Medium& medium, double frequency) {
  const Extents grid = medium.grid(), stride{grid[1] * grid[2], grid[2], 1};
  const double h = *std::min_element(medium.spacing.begin(), medium.spacing.end());
  std::vector<Coupling> entries;
  for (Index row = 0; row < grid[0] * stride[0]; ++row) {
    Extents node;
    double centre = 0, absorption = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Index at = row / stride[axis] % grid[axis];
      const Index in_model = medium.free_surface[axis][0] ? at + 1 : at - medium.layer[axis];
      node[axis] = std::clamp<Index>(in_model, 0, medium.nodes[axis] - 1);
      absorption += 1.25 * std::pow((in_model - node[axis]) / (medium.layer[axis] + 1.0), 2);
      const double coupling = std::pow(h / medium.spacing[axis], 2);
      centre += 2 * coupling;
      if (at > 0) entries.push_back({row, row - stride[axis], -coupling});
      if (at + 1 < grid[axis]) entries.push_back({row, row + stride[axis], -coupling});
    }
    const Phasor k = 2 * math::pi * frequency / medium.speed(node[0], node[1], node[2]);
    Phasor symbol = 0;
    for (const double d : medium.spacing)
      symbol += 2.0 * (1.0 - std::sin(k * d) / (k * d)) / (d * d);
    const Phasor mass = h * h * (medium.dispersion_correction ? symbol : k * k);
    entries.push_back({row, row, centre - mass * Phasor(1, absorption)});
  }
  return entries;
}

template <class Scalar>
void expect_assembled_product(const Medium& medium, double frequency) {
  const Phasors x = random_phasors(medium.grid(), 1);
  Phasors expected(x.size());
  for (const auto& [row, column, value] : assemble(medium, frequency)) {
    expected[row] += value * x[column];
  }
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const HelmholtzOperator<Scalar> H(Exec(), slabs, medium, frequency);
    EXPECT_LT(relative_error(product_with(H, slabs, x), expected), 20 * unit_roundoff<Scalar>);
  });
}

TEST(SparseOperator, EqualsTheAssembledMatrixOnAnyGrid) {
  for (const Extents& nodes :
       {Extents{1, 1, 1}, {2, 3, 2}, {3, 1, 7}, {9, 4, 1}, {11, 5, 14}, {2, 90, 203}}) {
    expect_assembled_product<ComplexDouble>(rough_medium(nodes, 0), 0.1);
    expect_assembled_product<ComplexFloat>(rough_medium(nodes, 0), 0.1);
  }
}

TEST(SparseOperator, HasTheLayerSurfacesAndSpacingsOfItsMedium) {
  Medium medium = rough_medium({5, 4, 6}, 3);
  medium.layer[1] = 2;
  medium.spacing = {0.9, 0.5, 1};
  medium.free_surface = {{{true, false}, {false, false}, {false, true}}};
  EXPECT_EQ(medium.grid(), (Extents{7, 8, 8}));
  expect_assembled_product<ComplexDouble>(medium, 0.49);
  medium.dispersion_correction = false;
  expect_assembled_product<ComplexDouble>(medium, 0.1);
}

TEST(SparseOperator, ReadsOnlyItsOwnPlanesAndOwnsEachOnce) {
  for (const bool surface : {false, true}) {
    Medium medium = rough_medium({6, 3, 3}, 4);
    medium.free_surface[0] = {surface, surface};
    on_each_cut(medium.grid(), [&](const Slabs& slabs) {
      Medium guarded = medium;
      guarded.speed = [&, read = medium.planes_read(slabs)](Index i, Index j, Index k) {
        EXPECT_TRUE(read.contains(i));
        return medium.speed(i, j, k);
      };
      const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, guarded, 0.1);
      const auto field = Wavefield(H).on_model(Exec(), H.make_vector(Exec()));
      EXPECT_EQ(slabs.comm().sum(field.size()), 6 * 3 * 3);
    });
  }
}

TEST(SparseOperator, RefusesBadInputOnEveryRank) {
  on_ranks(3, {}, [](const Communicator& comm) {
    const Medium good = rough_medium({6, 4, 5}, 1);
    const Slabs slabs(comm, good.grid());
    const auto make = [&](const Medium& medium, double frequency) {
      return HelmholtzOperator<ComplexDouble>(Exec(), slabs, medium, frequency);
    };
    for (const Phasor speed :
         {Phasor(0), Phasor(-1), Phasor(NAN), Phasor(infinity), Phasor(1, 1)}) {
      Medium bad = good;
      bad.speed = [&](Index i, Index j, Index k) { return i == 5 && j == 2 && k == 3 ? speed : 1; };
      expect_refusal("[5, 2, 3]", [&] { make(bad, 0.1); });
    }
    expect_refusal("fewer than 2", [&] { make(good, 0.6); });
    expect_refusal("frequency", [&] { make(good, 0); });
    expect_refusal("frequency", [&] { make(good, comm.rank() == 1 ? 0.1 : 0.2); });
    expect_refusal("divide", [&] { make(rough_medium({6, 4, 4}, 1), 0.1); });
    expect_refusal("one weight for each", [&] { Slabs(comm, {4, 4, 4}, {1, 1}); });
    expect_refusal("not all zero", [&] { Slabs(comm, {4, 4, 4}, {0, 0, 0}); });
    expect_refusal("weights", [&] { Slabs(comm, {40, 4, 4}, {1, 1, 1.0 + comm.rank()}); });

    const auto H = make(good, 0.1);
    const auto b = H.make_vector(Exec());
    expect_refusal("(1, 3.5, 1)", [&] { Wavefield(H).radiate(Exec(), {{{1, 3.5, 1}}}, b); });
    expect_refusal("overlap", [&] { (void)bicg(Exec(), H, b, b); });
    const auto x = allocate<ComplexDouble, Exec>("test", b.size() + (comm.rank() == 2));
    expect_refusal("entries", [&] { (void)bicg(Exec(), H, b, x); });
  });
}

TEST(SparseModels, AreAsDocumented) {
  const auto [wedge, frequency, source, speeds] = make_model(Model::wedge, {118, 118, 118});
  EXPECT_EQ(wedge.nodes, (Extents{101, 101, 101}));
  EXPECT_DOUBLE_EQ(frequency, 10);
  EXPECT_DOUBLE_EQ(source[1], 0.55);
  // At x = 0.5 and y = 1 the interfaces lie at z = 0.5 and 0.65.
  for (const auto& [k, speed] : {std::pair{49, 1.5}, {51, 1}, {64, 1}, {66, 2}}) {
    EXPECT_EQ(wedge.speed(50, 100, k), speed);
  }
  const ModelProblem sphere = make_model(Model::sphere, {118, 118, 118});
  EXPECT_EQ(sphere.medium.speed(50, 84, 50), 1 / 1.05);
  EXPECT_EQ(sphere.medium.speed(50, 86, 50), 1.0);
  EXPECT_DOUBLE_EQ(sphere.frequency, 10 / 1.05);
  EXPECT_EQ(make_model(Model::sphere, {32, 32, 40}, classic_model).medium.nodes,
            (Extents{16, 16, 10}));
  EXPECT_EQ(sphere.medium.grid(), (Extents{118, 118, 118}));
}

}  // namespace
}  // namespace lytikos::test
