// The launches of the direct method on a device. Listing a front's phases touches no entry, so they
// can be counted for a grid whose factor no test could hold.
#include <lytikos/sparse/solver.hpp>

#include "sparse/src/direct/subtree.hpp"
#include "sparse/src/grid/dissection.hpp"
#include "tests/harness/tools.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

struct FrontLaunches {
  explicit FrontLaunches(const Extents& grid)
      : tree(dissect(grid, 0, 1, /*clusters=*/false, [](const GridNode&) { return 0; }).tree),
        schedule(tree.fronts, blocking) {
    ComplexDouble entry;
    Pivot<ComplexDouble> pivot{};
    const FrontTables<ComplexDouble> tables{
        schedule.fronts.data(), tree.places.data(), &entry, 0, &pivot, blocking.panel, {}};
    const FrontVectors<ComplexDouble> vectors{tables, {&entry, 1, 1, 1}, &entry, 0};
    factoring = count(schedule.factoring, FrontElimination<ComplexDouble>{tables, {}, &entry, 0});
    solving = count(schedule.solving, ForwardSweep<ComplexDouble>{vectors, nullptr}) +
              count(schedule.solving, BackwardSweep<ComplexDouble>{vectors, {}});
  }

  template <class Work>
  Index count(const std::vector<FrontSchedule::Step>& steps, const Work& work) const {
    Index launches = 0;
    for (const FrontSchedule::Step& step : steps) {
      launches += !step.small.empty();
      const PhaseList<ComplexDouble> list(
          work, schedule.fronts, schedule.order.data() + step.large.begin, step.large.size());
      for (const auto& phase : list.phases()) {
        launches += phase.threads > 0;
        for (const auto& product : phase.for_vendor) launches += product.lower ? vendor_strips : 1;
      }
    }
    return launches;
  }

  FrontBlocking blocking{/*device_shape=*/true, 1};
  AssemblyTree tree;
  FrontSchedule schedule;
  Index factoring = 0, solving = 0;
};

TEST(PhysicsLaunches, TheCountIsThatOfARealFactorization) {
  const ForceDeviceShape shape;
  on_ranks(1, {}, [](const Communicator& comm) {
    const Medium medium = rough_medium({15, 15, 15}, 0);
    const HelmholtzOperator<ComplexDouble> H(Exec(), Slabs(comm, medium.grid()), medium, 0.15);
    const Observer observer;
    const HelmholtzSolver<ComplexDouble> solver(Exec(), H, {Method::direct, {}, false});
    const auto is_elimination = [](const auto& each) {
      return each.label == "lytikos::eliminate_fronts";
    };
    EXPECT_EQ(std::count_if(observer.launches.begin(), observer.launches.end(), is_elimination),
              FrontLaunches(medium.grid()).factoring);
  });
}

TEST(PhysicsLaunches, ALargeGridNeedsFew) {
  const FrontLaunches launches({128, 128, 128});
  EXPECT_LE(launches.factoring, 5000);
  EXPECT_LE(launches.solving, 1000);
}

}  // namespace
}  // namespace lytikos::test
