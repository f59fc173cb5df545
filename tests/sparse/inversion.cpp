// The optimizer and the penalties, on misfits whose least points are known.
#include "sparse/src/inversion/roughness.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

/// ½ Σ w (x − target)², with weights from 1 to 30 and targets from 0.5 to 2.
struct Bowl {
  WaveModel& model;

  Index number(Index at) const {
    return model.even_share().begin * model.shape().nodes[1] * model.shape().nodes[2] + at;
  }
  double target(Index at) const { return 1.25 + 0.75 * std::cos(number(at)); }

  Misfit operator()(const MisfitOptions&) const {
    Misfit fit;
    fit.gradient = model.values();
    for (Index at = 0; at < static_cast<Index>(fit.gradient.size()); ++at) {
      const double weight = 1 + number(at) % 30, error = fit.gradient[at] - target(at);
      fit.misfit += weight * error * error / 2;
      fit.gradient[at] = weight * error;
    }
    fit.misfit = model.comm().sum(fit.misfit);
    fit.energy = 100;
    return fit;
  }
};

TEST(SparseInversion, ItFindsTheLeastPointWithinTheBoundsAndTheMask) {
  on_ranks(3, {}, [](const Communicator& comm) {
    WaveModel model = model_of(comm, compact_medium({2, 6, 7}, 2), {});
    const std::vector<double> start = model.values();
    const Bowl bowl{model};
    InversionOptions options{60, 1, {0.8, 1.7}, std::vector<bool>(start.size())};
    options.unknowns = Unknowns::speed;
    for (std::size_t at = 0; at < start.size(); at += 5) options.fixed[at] = true;
    const InversionResult result = invert(model, {0.1}, bowl, options);
    EXPECT_TRUE(result);
    EXPECT_EQ(result.misfit, bowl({}).misfit);
    const std::vector<double> found = model.values();
    for (std::size_t at = 0; at < found.size(); ++at) {
      if (options.fixed[at]) EXPECT_EQ(found[at], start[at]);
      else EXPECT_NEAR(found[at], std::clamp(bowl.target(at), 0.8, 1.7), 1e-5);
    }
  });
}

TEST(SparseInversion, AStateContinuesAsIfNothingHadHappened) {
  on_ranks(2, {}, [](const Communicator& comm) {
    WaveModel model = model_of(comm, compact_medium({5, 3, 4}, 2), {}), again = model;
    InversionOptions options{4};
    options.smoothing = options.total_variation = 0.1;
    options.unknowns = Unknowns::speed;
    std::vector<InversionState> states;
    options.on_step = [&](const InversionState& state) { states.push_back(state); };
    EXPECT_EQ(invert(model, {0.1, 0.2}, Bowl{model}, options).history.size(), 10);
    options.on_step = nullptr;
    for (const int cut : {2, 4, 5, 9}) {
      WaveModel resumed = again;
      EXPECT_EQ(invert(resumed, {0.1, 0.2}, Bowl{resumed}, options, states[cut]).history.size(),
                10);
      EXPECT_EQ(resumed.values(), model.values());
    }
  });
}

TEST(SparseInversion, ThePenaltiesHaveTheirValuesAndGradients) {
  on_ranks(3, {}, [](const Communicator& comm) {
    Medium medium = compact_medium({5, 3, 4}, 2);
    medium.spacing = {1, 0.5, 2};
    medium.speed = [](Index, Index, Index) { return 2; };
    WaveModel model = model_of(comm, medium, {});
    const std::vector<double> start = model.values();
    for (const bool smooths : {false, true}) {
      InversionOptions options;
      (smooths ? options.smoothing : options.total_variation) = 3;
      const Roughness roughness(model, start, options);
      const auto at_ramp = [&](double ripple) {
        Evaluation at{start, 0, std::vector<double>(start.size())};
        for (std::size_t n = 0; n < start.size(); ++n) {
          const Index plane = Bowl{model}.number(n) / 12;
          at.x[n] += plane + ripple * Bowl{model}.target(n);
        }
        roughness.add_to(at);
        return at;
      };
      // m rises by 1/2 in a sixth of the longest side, at four of five nodes.
      EXPECT_NEAR(at_ramp(0).value, 3 * 0.8 * (smooths ? 4.5 : 3), 0.03);
      const Evaluation at = at_ramp(0.3);
      double slope = 0;
      for (std::size_t n = 0; n < start.size(); ++n)
        slope += at.gradient[n] * Bowl{model}.target(n);
      EXPECT_NEAR((at_ramp(0.30001).value - at_ramp(0.29999).value) / 2e-5 / comm.sum(slope), 1,
                  1e-6);
    }
  });
}

}  // namespace
}  // namespace lytikos::test
