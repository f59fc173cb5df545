// The two-grid preconditioner, and what an inversion keeps from one model for the next.
#include "sparse/src/preconditioners/two_grid.hpp"

#include <lytikos/sparse/survey.hpp>

#include "tests/harness/refusal.hpp"
#include "tests/sparse/known_columns.hpp"

namespace lytikos::test {
namespace {

/// A dense, fast lens in sediments, at 6 points per wavelength for the frequency 1/6.
Medium lens_in_sediments(Index wavelengths, double lens_speed = 3) {
  const Index n = 6 * wavelengths;
  const auto is_lens = [n](Index i, Index k) {
    return std::hypot((i - 0.52 * n) / 0.3, (k - 0.5 * n) / 0.2) < n;
  };
  Medium medium{{n, 1, n}};
  medium.planar = true;
  medium.speed = [=](Index i, Index, Index k) {
    return is_lens(i, k) ? lens_speed : 1 + 1.3 * larger(0.0, 1.0 * k / n - 0.1);
  };
  medium.density = [=](Index i, Index, Index k) { return is_lens(i, k) ? 2.0 : 1.0; };
  medium.layer = {11, 0, 11};
  return medium;
}

const StrategyChoice by_two_grid{Method::cocg, Preconditioning::two_grid};

TEST(SparseTwoGrid, TheCycleIsSymmetricAndTheSameOnEveryCut) {
  for (const Medium& medium : awkward_compact_media()) {
    const Phasors u = random_phasors(medium.grid(), 1), v = random_phasors(medium.grid(), 2);
    const auto cycle_on = [&](const Slabs& slabs) {
      return two_grid(Exec(), HelmholtzOperator<ComplexDouble>(Exec(), slabs, medium, 0.15), 0,
                      nullptr);
    };
    const Slabs alone(Communicator(MPI_COMM_SELF), medium.grid());
    const Phasors expected = product_with(*cycle_on(alone), alone, u);
    on_each_cut(medium.grid(), [&](const Slabs& slabs) {
      const auto M = cycle_on(slabs);
      EXPECT_LT(relative_error(product_with(*M, slabs, u), expected), 1e-4);
      const Phasor one_way = bilinear(v, expected), other = bilinear(u, product_with(*M, slabs, v));
      EXPECT_LT(std::abs(one_way / other - 1.0), 1e-3);
    });
  }
}

TEST(SparseTwoGrid, BlocksOfKnownColumnsAreSolvedInBothPrecisions) {
  for (const Medium& medium : awkward_compact_media()) {
    on_ranks(3, {}, [&](const Communicator& comm) {
      const Slabs slabs(comm, medium.grid(), {2, 0, 1});
      EXPECT_LT(expect_known_columns<ComplexDouble>(slabs, medium, by_two_grid, 1e-10, 1e-7), 40);
      expect_known_columns<ComplexFloat>(slabs, medium, by_two_grid, 1e-5, 1e-3);
    });
  }
}

TEST(PhysicsTwoGrid, TheIterationsHardlyGrowWithTheFrequency) {
  on_ranks(2, {}, [](const Communicator& comm) {
    std::vector<Index> iterations;
    for (const Index wavelengths : {12, 48}) {
      const Medium medium = lens_in_sediments(wavelengths);
      const HelmholtzOperator<ComplexDouble> H(Exec(), Slabs(comm, medium.grid()), medium, 1 / 6.0);
      const auto b = H.make_vector(Exec());
      Wavefield<ComplexDouble>(H).radiate(Exec(), {{{2.0 * wavelengths, 0, 4}}}, b);
      const HelmholtzReport report =
          HelmholtzSolver(Exec(), H, by_two_grid).solve(Exec(), b, H.make_vector(Exec()));
      EXPECT_TRUE(report);
      iterations.push_back(report.iterations);
    }
    EXPECT_LE(iterations[1], 25);
    EXPECT_LE(iterations[1], 1.5 * iterations[0]);
  });
}

WaveTask cube_task(Index nodes, Index shots) {
  return {compact_medium({nodes, nodes, nodes}, 9), {1, 3, 0}, /*contrast=*/0.3, 1 / 6.0, shots};
}

TEST(SparseTwoGrid, ThePlanFollowsTheShotsAndTheMemory) {
  const auto within = [](double bytes, std::optional<Method> method = {}) {
    return StrategyChoice{method, {}, {}, {}, bytes};
  };
  const WavePlan many = plan_waves(cube_task(120, 64), within(16e9));
  EXPECT_TRUE(many.two_grid && many.block == 16 && many.bytes < 16e9);
  EXPECT_FALSE(plan_waves(cube_task(120, 1), within(16e9)).has_factor());
  EXPECT_FALSE(plan_waves(cube_task(120, 64), within(2e9)).has_factor());

  const WavePlan roomy = plan_waves(cube_task(80, 1), within(1e12, Method::direct));
  EXPECT_EQ(roomy.compression, 0);
  EXPECT_GT(plan_waves(cube_task(80, 1), within(0.9 * roomy.bytes, Method::direct)).compression, 0);
}

TEST(SparseTwoGrid, AGridThatItCannotServeIsRefused) {
  WaveTask task = cube_task(30, 1);
  StrategyChoice cramped = by_two_grid;
  cramped.memory = 1e6;
  expect_refusal<OutOfMemory>("two-grid preconditioner needs",
                              [&] { return plan_waves(task, cramped); });
  task.frequency = 0.25;
  expect_refusal("this grid has 4", [&] { return plan_waves(task, by_two_grid); });
  task.medium = classic(task.medium);
  expect_refusal("27 points", [&] { return plan_waves(task, by_two_grid); });
}

TEST(SparseTwoGrid, TheSpeedsThatAGridIsFittedToDecideItsHalving) {
  WaveTask task = cube_task(30, 1);
  const WavePlan before = plan_waves(task, by_two_grid);
  task.medium.fitted_to = std::make_shared<VelocityStatistics>(task.speeds);
  task.speeds.slowest = 0.7;
  EXPECT_EQ(plan_waves(task, by_two_grid).bytes, before.bytes);
  EXPECT_EQ(halved_axes(task.medium, task.speeds, task.frequency), (std::array{true, true, true}));
}

TEST(SparseLastModel, ALaggedFactorServesUntilTheModelHasChangedMuch) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const Slabs slabs(comm, lens_in_sediments(5).grid());
    const auto operator_for = [&](double speed) {
      Medium medium = lens_in_sediments(5, speed);
      medium.fitted_to = std::make_shared<VelocityStatistics>(VelocityStatistics{1, 3, 0});
      return HelmholtzOperator<ComplexDouble>(Exec(), slabs, medium, 1 / 6.0);
    };
    const StrategyChoice choice{Method::direct};
    const HelmholtzSolver first(Exec(), operator_for(3), choice);
    WavePlan plan = first.plan();
    plan.lagged_iterations = 8;
    for (const double speed : {2.97, 1.2}) {
      const auto H = operator_for(speed);
      HelmholtzSolver solver(Exec(), H, choice, plan, nullptr, first.inverse());
      const Phasors known = random_phasors(slabs.grid(), 3);
      const auto b = own_part<ComplexDouble>(slabs, product_with(H, slabs, known)),
                 x = H.make_vector(Exec());
      const auto column = [](const auto& v) {
        return Tile<ComplexDouble>::contiguous(v.data(), v.size(), 1);
      };
      const HelmholtzReport report = solver.solve_columns(Exec(), column(b), column(x), {1e-9})[0];
      EXPECT_TRUE(report && report.residual < 1e-9);
      EXPECT_LT(relative_error(whole_of(slabs, x), known), 1e-7);
      EXPECT_EQ(solver.inverse() == first.inverse(), speed > 2);
    }
  });
}

TEST(SparseLastModel, AnInversionStartsFromItsLastFields) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const Survey survey{{{1 / 6.0, {{{8, 0, 3}}}}, {1 / 6.0, {{{20, 0, 3}}}}},
                        {{5, 0, 25}, {22, 0, 25}}};
    const SurveyData observed(2, Phasors(2, 0.01));
    const auto second_gradient = [&](bool has_first) {
      WaveModel model = model_of(comm, lens_in_sediments(5), unchecked({}));
      model.hold_grids(model.speeds());
      SurveySolver<ComplexDouble> solver(Exec(), model, survey, {by_two_grid, {1e-9}, 1});
      if (has_first) {
        EXPECT_TRUE(solver.gradient(Exec(), observed));
      }
      std::vector<double> values = model.values();
      for (double& speed : values) speed *= 1.00001;
      model.set_values(values);
      return solver.gradient(Exec(), observed);
    };
    const Misfit cold = second_gradient(false), warm = second_gradient(true);
    EXPECT_LT(warm.iterations, 0.9 * cold.iterations);
    EXPECT_LT(relative_error({warm.gradient.begin(), warm.gradient.end()},
                             {cold.gradient.begin(), cold.gradient.end()}),
              1e-6);
  });
}

}  // namespace
}  // namespace lytikos::test
