// The estimate of a field's error, and the grids that follow from it.
#include <lytikos/sparse/inversion.hpp>

#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

/// Water of speed 1, which has 3 points per wavelength at the frequency 1 / 3.
Medium long_strip() {
  Medium medium{{120, 1, 12}};
  medium.planar = true;
  medium.speed = [](Index, Index, Index) { return 1; };
  return medium;
}

const Point strip_source{4.3, 0, 5.2};
const std::vector<Point> strip_receivers{{100, 0, 6}, {111.5, 0, 3.3}};

double error_in_strip(const Phasors& data, double frequency) {
  Phasors exact;
  for (const Point& at : strip_receivers) {
    const double kr =
        2 * math::pi * frequency * std::hypot(at[0] - strip_source[0], at[2] - strip_source[2]);
    exact.push_back(Phasor(0, 0.25) * Phasor(j0(kr), y0(kr)));
  }
  return relative_error(data, exact);
}

bool mentions(const Warnings& warnings, const std::string& part) {
  return std::any_of(warnings.begin(), warnings.end(),
                     [&](const std::string& text) { return text.find(part) != std::string::npos; });
}

TEST(SparseAccuracy, TheEstimateIsTheSameOnEveryCut) {
  const Medium medium = surrounded(awkward_compact_media().back());
  const std::vector<Point> receivers{{7.5, 3.1, 10}, {0.4, 2, 9.5}};
  for (const Shot& shot :
       {Shot{0.2, {{{2.3, 1.6, 1.1}}}}, Shot{0.2, {}, PlaneWave{{1, 2, 2}, 1.3}}}) {
    for (const Gridding& gridding : {Gridding{{}, 2, 1}, Gridding{4, 2, 1}}) {
      double first = 0;
      on_each_cut(medium.grid(), [&](const Slabs& slabs) {
        WaveModel model = model_of(slabs.comm(), medium, gridding);
        ShotSolver<ComplexDouble> solver(Exec(), model, 0.2, {Method::direct, {}, false},
                                         weights_of(slabs));
        const double error =
            solver.keep_accuracy(Exec(), model, {{shot, receivers, true}}, {}, 1).error_estimate;
        if (first == 0) first = error;
        EXPECT_GT(error, 1e-3);
        EXPECT_NEAR(error / first, 1, 1e-6);
      });
    }
  }
}

TEST(SparseAccuracy, AShotSolverRefinesItsGridAndSaysSo) {
  on_ranks(2, {}, [](const Communicator& comm) {
    const double frequency = 1 / 3.0;
    const auto solve = [&](const Gridding& gridding, double& error) {
      WaveModel model = model_of(comm, long_strip(), gridding);
      ShotSolver<ComplexDouble> solver(Exec(), model, frequency);
      HelmholtzReport report = solver.solve(Exec(), {frequency, {{strip_source}}});
      error = error_in_strip(solver.at(Exec(), strip_receivers), frequency);
      return report;
    };
    double error = 0;
    const HelmholtzReport unchecked = solve({{}, {}, {}}, error);
    EXPECT_TRUE(std::isnan(unchecked.error_estimate));
    EXPECT_GT(error, 0.02);

    const HelmholtzReport fixed = solve({3, {}, 0.01}, error);
    EXPECT_TRUE(fixed);
    EXPECT_GT(error, 0.02);
    EXPECT_TRUE(mentions(fixed.warnings, "above the accuracy of 1"));

    const HelmholtzReport refined = solve({{}, {}, 0.01}, error);
    EXPECT_TRUE(refined);
    EXPECT_LT(error, 0.01);
    EXPECT_LT(refined.error_estimate, 0.01);
    EXPECT_TRUE(mentions(refined.warnings, "refined"));
  });
}

TEST(SparseAccuracy, AnyGroupsRefineOnlyTheFrequenciesThatNeedIt) {
  Survey survey{{}, strip_receivers};
  for (int n = 0; n < 8; ++n) survey.shots.push_back({n % 2 ? 1 / 3.0 : 0.1, {{strip_source}}});
  on_ranks(4, {}, [&](const Communicator& comm) {
    for (const int groups : {1, 2, 4}) {
      WaveModel model = model_of(comm, long_strip(), {{}, {}, 0.01});
      const Simulation found =
          SurveySolver<ComplexDouble>(Exec(), model, survey, {{}, {}, groups}).simulate(Exec());
      EXPECT_TRUE(found);
      EXPECT_EQ(found.solves, 8);
      EXPECT_EQ(found.warnings.size(), 1U);
      EXPECT_LT(found.error_estimate, 0.01);
      EXPECT_EQ(model.refinement_at(0.1).cells, 1);
      EXPECT_EQ(model.refinement_at(1 / 3.0).cells, 2);
      for (std::size_t n = 0; n < survey.shots.size(); ++n)
        EXPECT_LT(error_in_strip(found.data[n], survey.shots[n].frequency), 0.01) << n;
    }
  });
}

TEST(SparseAccuracy, WithoutMemoryForAFinerGridTheDataComeAsInaccurate) {
  const Survey survey{{{1 / 3.0, {{strip_source}}}}, strip_receivers};
  on_ranks(2, {}, [&](const Communicator& comm) {
    const auto simulate = [&](std::optional<double> accuracy) {
      WaveModel model = model_of(comm, long_strip(), {{}, {}, accuracy});
      SurveyOptions options;
      options.choice.memory = 1e6;
      return SurveySolver<ComplexDouble>(Exec(), model, survey, options).simulate(Exec());
    };
    const Simulation found = simulate(0.01);
    EXPECT_EQ(found.status, Status::inaccurate);
    EXPECT_TRUE(found.misses_accuracy);
    EXPECT_GT(found.error_estimate, 0.01);
    EXPECT_TRUE(mentions({found.cause}, "does not fit in memory: it needs")) << found.cause;
    EXPECT_LT(relative_error(found.data[0], simulate({}).data[0]), 1e-10);
  });
}

TEST(SparseAccuracy, AnInversionChecksTheStartAndTheEndOfEachStage) {
  const Survey survey{{{0.1, {{strip_source}}}, {1 / 3.0, {{strip_source}}}}, strip_receivers};
  on_ranks(2, {}, [&](const Communicator& comm) {
    Medium truth = long_strip();
    truth.speed = [](Index, Index, Index) { return 1.001; };
    WaveModel true_model = model_of(comm, truth, {{}, {}, 0.01});
    const SurveyData observed =
        SurveySolver<ComplexDouble>(Exec(), true_model, survey).simulate(Exec()).data;
    WaveModel model = model_of(comm, long_strip(), {{}, {}, 0.01});
    SurveySolver<ComplexDouble> solver(Exec(), model, survey);
    InversionOptions options;
    options.iterations = 2;
    const InversionResult result = invert(Exec(), solver, observed, options);
    EXPECT_TRUE(result);
    EXPECT_TRUE(mentions(result.warnings, "refined"));
    ASSERT_EQ(result.stage_errors.size(), 2U);
    for (const auto& [start, end] : result.stage_errors) {
      EXPECT_LT(start, 0.01);
      EXPECT_LT(end, 0.01);
      EXPECT_NE(start, end);
    }
  });
}

}  // namespace
}  // namespace lytikos::test
