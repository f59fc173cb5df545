// A survey's data in any groups, and their derivatives against differences.
#include <lytikos/core/compat/math.hpp>
#include <lytikos/sparse/survey.hpp>

#include "tests/harness/tools.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

using Surveyor = SurveySolver<ComplexDouble>;

Phasors flat(const SurveyData& data) {
  Phasors all;
  for (const Phasors& row : data) all.insert(all.end(), row.begin(), row.end());
  return all;
}

/// Its frequencies alternate. A source and a receiver lie on a face, and others between nodes.
Survey survey_in(const Medium& medium, bool with_wave) {
  const auto at = [&](double x, double y, double z) {
    const Point sides = medium.sides();
    return Point{x * sides[0], y * sides[1], z * sides[2]};
  };
  Survey survey{{}, {at(1, 0.5, 0.4), at(0.2, 0.7, 0), at(0.31, 0.4, 0.52)}};
  for (int n = 0; n < 5; ++n) {
    survey.shots.push_back({n % 2 ? 0.11 : 0.16, {{at(0.2 * n + 0.2, 0.4, 0.5), {1.0, 0.5 * n}}}});
    survey.active_receivers.push_back(n == 1 ? std::vector<Index>{2} : std::vector<Index>{0, 1, 2});
  }
  if (with_wave)
    survey.shots[2] = {0.16, {}, PlaneWave{{1, medium.planar ? 0.0 : 2, 2}, 1.3}, true};
  return survey;
}

TEST(SparseSurvey, AnyGroupsGiveTheDataOfOneShotAtATime) {
  const Medium medium = surrounded(awkward_compact_media().back());
  const Survey survey = survey_in(medium, true);
  on_ranks(4, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, {{}, 3});
    SurveyData expected(survey.shots.size());
    for (std::size_t n = 0; n < expected.size(); ++n) {
      ShotSolver<ComplexDouble> solver(Exec(), model, survey.shots[n].frequency, {Method::gmres});
      EXPECT_TRUE(solver.solve(Exec(), survey.shots[n], {1e-10}));
      for (const Index place : survey.active_receivers[n])
        expected[n].push_back(solver.at(Exec(), {survey.receivers[place]})[0]);
    }
    for (const Method method : {Method::direct, Method::bicgstab}) {
      for (const int groups : {1, 2, 4}) {
        std::vector<double> shares;
        Surveyor solver(
            Exec(), model, survey,
            {{method}, {1e-10, 999, [&](double share) { shares.push_back(share); }}, groups});
        const Simulation simulation = solver.simulate(Exec());
        EXPECT_TRUE(simulation);
        EXPECT_EQ(simulation.solves, 5);
        EXPECT_EQ(simulation.groups, groups);
        EXPECT_LT(relative_error(flat(simulation.data), flat(expected)), 1e-8);
        EXPECT_NEAR(shares.back(), 1, 1e-9);
      }
    }
  });
}

TEST(SparseSurvey, ResultsComeInOrderWithTheFieldsAskedFor) {
  const Medium medium = awkward_compact_media()[2];
  on_ranks(4, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, {{}, 3});
    Surveyor solver(Exec(), model, survey_in(medium, false), {{}, {}, 2});
    Index next = 1;
    const auto take = [&](const ShotResult<ComplexDouble>& result) {
      EXPECT_EQ(result.shot, next++);
      EXPECT_EQ(comm.sum(result.field.size()), result.shot < 4 ? 14 * 9 : 0);
    };
    EXPECT_TRUE(solver.run(Exec(), take, 1, 4));
    EXPECT_EQ(next, 5);
  });
}

TEST(SparseSurvey, AnotherSurveyKeepsTheFactor) {
  const Medium medium = awkward_compact_media()[2];
  Survey first = survey_in(medium, false);
  for (Shot& shot : first.shots) shot.frequency = 0.16;
  Survey second = first;
  std::swap(second.shots[0], second.shots[4]);
  std::swap(second.receivers[0], second.receivers[1]);
  on_ranks(2, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, {{}, 3});
    for (const int groups : {1, 2}) {
      const SurveyOptions options{{Method::direct}, {1e-10}, groups};
      Surveyor solver(Exec(), model, first, options);
      EXPECT_GT(solver.simulate(Exec()).setup_seconds, 0);
      solver.set_survey(Exec(), second);
      const Simulation again = solver.simulate(Exec());
      EXPECT_EQ(again.setup_seconds, 0);
      const SurveyData expected = Surveyor(Exec(), model, second, options).simulate(Exec()).data;
      EXPECT_LT(relative_error(flat(again.data), flat(expected)), 1e-9);
    }
  });
}

TEST(SparseSurvey, OneRankInterruptsAllAtAnyMoment) {
  const Medium medium = awkward_compact_media()[2];
  const Survey survey = survey_in(medium, false);
  int questions_left = 1000000;
  TransportOptions options;
  options.interrupted = [&] { return --questions_left < 0; };
  on_ranks(4, options, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, {{}, 3});
    for (const Method method : {Method::direct, Method::bicgstab}) {
      for (const int groups : {1, 2}) {
        const SurveyOptions how{{method}, {1e-10}, groups};
        const SurveyData expected = Surveyor(Exec(), model, survey, how).simulate(Exec()).data;
        Surveyor solver(Exec(), model, survey, how);
        for (const int moment : {0, 2, 5}) {
          if (comm.rank() == 3) questions_left = moment;
          EXPECT_THROW(static_cast<void>(solver.simulate(Exec())), Interrupted);
          questions_left = 1000000;
        }
        EXPECT_LT(relative_error(flat(solver.simulate(Exec()).data), flat(expected)), 1e-8);
      }
    }
  });
}

void expect_exact_derivatives(WaveModel& model, const Survey& survey, int groups) {
  const Communicator& comm = model.comm();
  model.hold_grids(model.speeds());
  Surveyor solver(Exec(), model, survey, {{Method::direct, {}, false}, {1e-12}, groups});
  SurveyData observed = solver.simulate(Exec()).data;
  double turn = 0;
  for (Phasors& row : observed) {
    for (Phasor& value : row) value *= std::polar(1.2, turn += 0.4);
  }
  const std::vector<double> start = model.values();
  const Extents& n = model.shape().nodes;
  const Phasors noise = random_phasors(n, 7);
  std::vector<double> change(start.size());
  for (std::size_t at = 0; at < change.size(); ++at)
    change[at] = noise[model.even_share().begin * n[1] * n[2] + at].real();
  const auto along = [&](const std::vector<double>& gradient) {
    return comm.sum(std::inner_product(gradient.begin(), gradient.end(), change.begin(), 0.0));
  };

  const Phasors product = flat(solver.jacobian(Exec(), change).data), d = flat(observed);
  double identity = 0;
  for (std::size_t at = 0; at < d.size(); ++at) identity += (std::conj(d[at]) * product[at]).real();
  EXPECT_NEAR(along(solver.jacobian_adjoint(Exec(), observed).gradient) / identity, 1, 1e-9);
  const std::array derivatives{along(solver.gradient(Exec(), observed).gradient),
                               along(solver.gradient(Exec(), observed, {true}).gradient)};

  std::array<double, 2> differences{};
  Phasors difference(d.size());
  for (const double step : {1e-5, -1e-5}) {
    std::vector<double> values = start;
    for (std::size_t at = 0; at < values.size(); ++at) values[at] += step * change[at];
    model.set_values(values);
    const Phasors u = flat(solver.simulate(Exec()).data);
    for (std::size_t at = 0; at < u.size(); ++at) {
      difference[at] += u[at] / (2 * step);
      differences[0] += std::norm(u[at] - d[at]) / (4 * step);
    }
    differences[1] += solver.gradient(Exec(), observed, {true}).misfit / (2 * step);
  }
  EXPECT_LT(relative_error(product, difference), 1e-7);
  EXPECT_NEAR(derivatives[0] / differences[0], 1, 1e-6);
  EXPECT_NEAR(derivatives[1] / differences[1], 1, 1e-6);
}

TEST(SparseSurvey, DerivativesAreThoseOfTheDiscreteProblem) {
  const std::vector<Medium> compact = awkward_compact_media();
  Medium sponge = compact[0];
  sponge.absorber = Absorber::sponge;
  Medium seven = compact[4];
  seven.stencil = 7;
  const std::vector<std::pair<Medium, Gridding>> cases{{compact[2], {{}, 3}},
                                                       {compact[2], {5, 3}},
                                                       {compact[3], {{}, 2}},
                                                       {compact[4], {{}, 2}},
                                                       {compact[4], {5, 2}},
                                                       {sponge, {{}, 2}},
                                                       {rough_medium({6, 5, 7}, 2), {{}, 2}},
                                                       {rough_medium({6, 5, 7}, 2), {8, 2}},
                                                       {seven, {{}, 2}}};
  for (std::size_t n = 0; n < cases.size(); ++n) {
    SCOPED_TRACE(n);
    const bool with_wave = n != 1 && cases[n].first.free_surface == FreeSurfaces{};
    const Medium medium = with_wave ? surrounded(cases[n].first) : cases[n].first;
    on_ranks(n % 2 ? 3 : 4, {}, [&](const Communicator& comm) {
      WaveModel model = model_of(comm, medium, unchecked(cases[n].second));
      expect_exact_derivatives(model, survey_in(medium, with_wave), n % 2 ? 1 : 2);
    });
  }
}

TEST(SparseSurvey, DerivativesAreExactOnARefinedGrid) {
  Medium medium = awkward_compact_media()[2];
  medium.free_surface[2][1] = true;
  medium.density = [](Index i, Index, Index k) { return i > k ? 2.5 : 1.0; };
  on_ranks(3, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, unchecked({{}, 3}));
    model.refine(0.11, {2});
    model.refine(0.16, {3});
    expect_exact_derivatives(model, survey_in(medium, false), 1);
  });
}

TEST(SparseSurvey, DerivativesAreExactBesideNodesThatAnInterfaceCuts) {
  Medium medium = compact_medium({12, 6, 7}, 2);
  const auto share = [](Index i, Index j, Index k) {
    return std::clamp(0.71 * i + 0.33 * j + 0.52 * k - 5.9, 0.0, 1.0);
  };
  medium.density = [=](Index i, Index j, Index k) { return 1 + 2 * share(i, j, k); };
  medium.speed = [=](Index i, Index j, Index k) {
    return std::complex(1.03 + 1.4 * share(i, j, k), -0.02);
  };
  on_ranks(3, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, unchecked({{}, 2}));
    const Slabs slabs(comm, model.grid_at(0.11).grid());
    const Medium sharp = model.medium_at(0.11, slabs);
    double change = 0;
    for (Index i = sharp.planes_read(slabs).begin; i < sharp.planes_read(slabs).end; ++i)
      change += std::abs(sharp.speed(i, 2, 3) - medium.speed(i, 2, 3));
    EXPECT_GT(comm.max(change), 0.01);
    expect_exact_derivatives(model, survey_in(medium, false), 1);
  });
}

TEST(SparseSurvey, DerivativesAreExactWithPointsOutsideTheModel) {
  for (const int n : {2, 4}) {
    Medium medium = surrounded(awkward_compact_media()[n]);
    medium.damping = n == 2 ? 0.05 : 0;
    const double y = medium.planar ? 0 : 0.6;
    Survey survey = survey_in(medium, true);
    survey.receivers[1] = {-30, 7 * y, 2};
    survey.shots[0].sources.push_back({{3, y, -1.2}, 2});
    survey.shots[3].removes_incident = true;
    survey.shots[2].far_field =
        survey.shots[4].far_field = {{0, y, std::sqrt(1 - y * y)}, {1, 0, 0}, {0, 0, -1}};
    on_ranks(4, {}, [&](const Communicator& comm) {
      WaveModel model = model_of(comm, medium, unchecked({{}, 2}));
      for (Shot& shot : survey.shots) shot.background = 1.3;
      expect_exact_derivatives(model, survey, n / 2);
    });
  }
}

TEST(SparseSurvey, TheFarFieldIsTheFieldFarAway) {
  const Medium medium = surrounded(awkward_compact_media()[4]);
  const double far = 1e7, k = 2 * math::pi * 0.16 / 1.3;
  const Point direction{0.48, 0.6, -0.64};
  Survey survey{{{0.16, {}, PlaneWave{{1, 2, 2}, 1.3}}}, {{0.48 * far, 0.6 * far, -0.64 * far}}};
  survey.shots[0].far_field = {{1, 0, 0}, direction};
  on_ranks(3, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, unchecked({{}, 3}));
    const Phasors data = Surveyor(Exec(), model, survey).simulate(Exec()).data[0];
    EXPECT_LT(relative_error({data[2] * std::polar(1 / (4 * math::pi * far), k * far)}, {data[0]}),
              1e-4);
  });
}

TEST(SparseSurvey, EachFrequencyKeepsItsAnalysisFromModelToModel) {
  const Medium medium = awkward_compact_media()[2];
  const Survey survey = survey_in(medium, false);
  on_ranks(2, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, unchecked({{}, 3}));
    model.hold_grids(model.speeds());
    const SurveyOptions options{{Method::direct}, {1e-10}, 1};
    Surveyor solver(Exec(), model, survey, options);
    EXPECT_TRUE(solver.simulate(Exec()));
    std::vector<double> values = model.values();
    for (std::size_t at = 0; at < values.size(); at += 2) values[at] *= 1.2;
    model.set_values(values);
    std::optional<Observer> observer(std::in_place);
    const Phasors data = flat(solver.simulate(Exec()).data);
    const std::vector<std::string> made = observer->allocations;
    observer.reset();
    EXPECT_GT(made.size(), 0);
    EXPECT_EQ(std::count(made.begin(), made.end(), "lytikos::fronts"), 0);
    EXPECT_LT(
        relative_error(data, flat(Surveyor(Exec(), model, survey, options).simulate(Exec()).data)),
        1e-8);
  });
}

TEST(SparseSurvey, MisuseThrowsOnAllRanks) {
  const Medium medium = awkward_compact_media()[2];
  on_ranks(3, {}, [&](const Communicator& comm) {
    WaveModel model = model_of(comm, medium, {{}, 3});
    Survey survey = survey_in(medium, false);
    EXPECT_THROW(Surveyor(Exec(), model, survey, {{}, {}, 2}), InvalidArgument);
    Surveyor solver(Exec(), model, survey, {{}, {}, 3});
    SurveyData data = solver.simulate(Exec()).data;
    if (comm.rank() == 1) data[3][1] = NAN;
    EXPECT_THROW((void)solver.gradient(Exec(), data), InvalidArgument);
    EXPECT_THROW((void)solver.jacobian(Exec(), {1, 2}), InvalidArgument);
    // One group alone has the frequency that the grid cannot hold.
    survey.shots.back().frequency = 0.9;
    EXPECT_THROW((void)Surveyor(Exec(), model, survey, {{}, {}, 3}).simulate(Exec()),
                 InvalidArgument);
    survey.active_receivers[0] = {3};
    EXPECT_THROW(Surveyor(Exec(), model, survey), InvalidArgument);
  });
}

}  // namespace
}  // namespace lytikos::test
