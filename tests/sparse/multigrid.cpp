#include <lytikos/sparse/cost.hpp>
#include <lytikos/sparse/models.hpp>

#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

std::vector<Medium> awkward_media() {
  std::vector<Medium> media;
  for (const Extents& nodes :
       {Extents{16, 9, 12}, {9, 8, 7}, {7, 2, 1}, {2, 3, 1031}, {91, 6, 5}, {13, 1, 18}}) {
    media.push_back(rough_medium(nodes, 0));
  }
  media.back().planar = true;
  for (const Point& spacing : {Point{1, 0.3, 0.5}, {0.4, 1, 1}}) {
    media.push_back(rough_medium({10, 11, 12}, 1));
    media.back().spacing = spacing;
  }
  return media;
}

template <class Scalar>
void expect_one_symmetric_cycle(const Medium& medium) {
  const Phasors u = random_phasors(medium.grid(), 7), v = random_phasors(medium.grid(), 8);
  Phasors first;  // Rank 0 takes part in every cut.
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const Multigrid<Scalar> M(Exec(), HelmholtzOperator<Scalar>(Exec(), slabs, medium, 0.1));
    EXPECT_GT(M.levels(), 2);
    const Phasors Mu = product_with(M, slabs, u), Mv = product_with(M, slabs, v);
    EXPECT_LT(std::abs(bilinear(v, Mu) - bilinear(u, Mv)),
              100 * unit_roundoff<Scalar> * std::sqrt(u.size()));
    if (first.empty()) first = Mu;
    EXPECT_LT(relative_error(Mu, first), 20 * unit_roundoff<Scalar>);
  });
}

TEST(SparseMultigrid, IsSymmetricAndTheSameOnEveryCut) {
  for (const Medium& medium : awkward_media()) {
    expect_one_symmetric_cycle<ComplexDouble>(medium);
    expect_one_symmetric_cycle<ComplexFloat>(medium);
  }
}

TEST(PhysicsMultigrid, NeedsAtMostSixtyIterationsOnTheBuiltInModels) {
  on_ranks(2, {}, [](const Communicator& comm) {
    for (const Model model : {Model::uniform, Model::wedge, Model::sphere}) {
      const auto [medium, frequency, source, speeds] =
          make_model(model, {64, 64, 64}, classic_model);
      const Exec exec;
      const HelmholtzOperator<ComplexDouble> H(exec, Slabs(comm, medium.grid()), medium, frequency);
      const auto b = H.make_vector(exec), x = H.make_vector(exec);
      Wavefield(H).radiate(exec, {{source}}, b);
      const KrylovReport report = cocg(exec, H, Multigrid(exec, H), b, x, {1e-6, 60});
      EXPECT_TRUE(report);
      const Index typical = HelmholtzJob{medium.grid()}.typical_iterations();
      EXPECT_NEAR(report.iterations, typical, 0.15 * typical);
    }
  });
}

}  // namespace
}  // namespace lytikos::test
