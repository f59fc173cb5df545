// From a model to its field, by any strategy and on any cut.
#include <lytikos/sparse/settings.hpp>
#include <lytikos/sparse/shots.hpp>

#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

Phasors whole_field(const ShotSolver<ComplexDouble>& solver, const WaveModel& model) {
  const Extents& n = model.shape().nodes;
  const auto own = solver.field(Exec());
  Phasors whole(n[0] * n[1] * n[2]);
  for (std::size_t at = 0; at < own.size(); ++at)
    whole[solver.planes().begin * n[1] * n[2] + at] = {own(at).real(), own(at).imag()};
  model.comm().sum(reinterpret_cast<double*>(whole.data()), 2 * whole.size());
  return whole;
}

TEST(SparseShots, EveryStrategyGivesOneField) {
  const Shot shot{0.15, {{{2.3, 1.6, 4.1}}}};
  Phasors first;
  on_ranks(2, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, awkward_compact_media().back(), {{}, 3});
    for (const auto& [word, preconditioner] : preconditioning_setting.choices) {
      for (const Method method : all_methods) {
        SCOPED_TRACE(word + " " + to_string(method));
        ShotSolver<ComplexDouble> solver(Exec(), model, shot.frequency, {method, preconditioner});
        const HelmholtzReport report = solver.solve(Exec(), shot, {1e-9});
        EXPECT_TRUE(report);
        EXPECT_EQ(report.strategy.method, method);
        EXPECT_EQ(report.strategy.preconditioner, preconditioner);
        if (first.empty()) first = whole_field(solver, model);
        EXPECT_LT(relative_error(whole_field(solver, model), first), 1e-7);
      }
    }
  });
}

TEST(SparseShots, AnAveragedModelGivesOneFieldOnEveryCut) {
  const Medium medium = surrounded(awkward_compact_media().back());
  const Shot shot{0.25, {}, PlaneWave{{1, 2, 2}, 1.3}, true};
  Phasors first;
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    WaveModel model = model_of(slabs.comm(), medium, {5, 2});
    ShotSolver<ComplexDouble> solver(Exec(), model, shot.frequency, {}, weights_of(slabs));
    EXPECT_NE(solver.matrix().medium().nodes, medium.nodes);
    EXPECT_TRUE(solver.solve(Exec(), shot, {1e-9}));
    const Phasors field = whole_field(solver, model);
    if (first.empty()) first = field;
    EXPECT_LT(relative_error(field, first), 1e-7);
    EXPECT_LT(relative_error(solver.at(Exec(), {{8, 4, 11}, {3, 0, 2}}),
                             {field.back(), field[3 * 5 * 12 + 2]}),
              1e-12);
  });
}

TEST(SparseShots, SourceAndReceiverMayChangePlacesBesideAFreeSurface) {
  on_ranks(3, {}, [](const Communicator& comm) {
    WaveModel model = model_of(comm, awkward_compact_media()[3], {{}, 3});
    ShotSolver<ComplexDouble> solver(Exec(), model, 0.15);
    const auto heard = [&](const Point& source, const Point& receiver) {
      EXPECT_TRUE(solver.solve(Exec(), {0.15, {{source}}}, {1e-11}));
      return solver.at(Exec(), {receiver});
    };
    const Point one{0.3, 1.7, 0.2}, other{5.1, 3.2, 4.6};
    EXPECT_LT(relative_error(heard(one, other), heard(other, one)), 1e-7);
    EXPECT_THROW((void)solver.solve(Exec(), {0.2, {{one}}}), InvalidArgument);
  });
}

}  // namespace
}  // namespace lytikos::test
