#include <numeric>
#include <set>

#include "sparse/src/grid/add_planes.hpp"
#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/survey/linearization.hpp"
#include "sparse/src/survey/share_results.hpp"
#include "sparse/src/survey/shot_scheduler.hpp"

namespace lytikos {
namespace {

std::vector<Index> numbers_in(Range range) {
  std::vector<Index> numbers(range.size());
  std::iota(numbers.begin(), numbers.end(), range.begin);
  return numbers;
}

Range shots_of(const Survey& survey) { return {0, static_cast<Index>(survey.shots.size())}; }

std::vector<std::vector<Index>> receivers_in(const Survey& survey, const SurveyStep& step) {
  std::vector<std::vector<Index>> receivers(step.shots.size());
  for (std::size_t n = 0; n < receivers.size(); ++n)
    receivers[n] = survey.receivers_of(step.shots[n]);
  return receivers;
}

void check_survey(const WaveModel& model, const Survey& survey, const SurveyOptions& options) {
  const Communicator& comm = model.comm();
  double frequencies = 0;
  comm.collectively([&] {
    for (const Shot& shot : survey.shots) {
      require(shot.frequency > 0 && std::isfinite(shot.frequency),
              "the frequency must be positive and finite");
      frequencies += shot.frequency;
    }
    require(
        survey.active_receivers.empty() || survey.active_receivers.size() == survey.shots.size(),
        "there must be a list of active receivers for each shot, or for none");
    for (const std::vector<Index>& some : survey.active_receivers) {
      for (const Index place : some)
        require(place >= 0 && place < static_cast<Index>(survey.receivers.size()),
                "an active receiver is not among the receivers");
    }
    const int groups = options.groups.value_or(1);
    require(groups > 0 && comm.size() % groups == 0,
            "the number of groups must divide that of the ranks, which is " +
                std::to_string(comm.size()));
    require(groups == 1 || options.weights.empty(), "ranks with weights form one group");
  });
  comm.require_same("the survey and its groups", survey.shots.size(), frequencies,
                    survey.receivers.size(), survey.active_receivers.size(),
                    options.groups.value_or(0), options.weights.size());
  for (const Shot& shot : survey.shots) check_shot(comm, model.shape(), shot);
  check_points(comm, model.shape(), "the receiver", survey.receivers);
}

void check_shot_numbers(const Communicator& comm, const Survey& survey,
                        const std::vector<Index>& shots) {
  comm.require_same("the shots", shots.size(),
                    std::accumulate(shots.begin(), shots.end(), Index{0}));
  require(std::adjacent_find(shots.begin(), shots.end(), std::greater_equal<>()) == shots.end() &&
              (shots.empty() || (shots.front() >= 0 && shots.back() < shots_of(survey).end)),
          "the shots must be among the survey's, in rising order");
}

void check_data(const Communicator& comm, const Survey& survey, const SurveyData& data) {
  comm.collectively([&] {
    require(data.size() == survey.shots.size(), "the data must have a row for each shot");
    for (std::size_t shot = 0; shot < data.size(); ++shot) {
      const std::string row = "the data of shot " + std::to_string(shot);
      require(static_cast<Index>(data[shot].size()) == survey.data_size(shot),
              row + " must have a value for each of its receivers");
      const auto bad = std::find_if(data[shot].begin(), data[shot].end(), [](HostComplex value) {
        return !std::isfinite(std::abs(value));
      });
      require(bad == data[shot].end(),
              row + " are not finite at receiver " + std::to_string(bad - data[shot].begin()));
    }
  });
}

void check_weights(const Communicator& comm, const SurveyData& data, const DataWeights& weights) {
  comm.collectively([&] {
    require(weights.empty() || weights.size() == data.size(),
            "the weights must have a row for each shot");
    for (std::size_t shot = 0; shot < weights.size(); ++shot) {
      const auto is_valid = [](double weight) { return weight >= 0 && std::isfinite(weight); };
      require(weights[shot].size() == data[shot].size() &&
                  std::all_of(weights[shot].begin(), weights[shot].end(), is_valid),
              "the weights of shot " + std::to_string(shot) +
                  " must be finite and not negative, with one for each of its receivers");
    }
  });
}

}  // namespace

std::vector<Index> Survey::receivers_of(Index shot) const {
  return active_receivers.empty() ? numbers_in({0, static_cast<Index>(receivers.size())})
                                  : active_receivers.at(shot);
}

Index Survey::data_size(Index shot) const {
  return static_cast<Index>(
      shots.at(shot).far_field.size() +
      (active_receivers.empty() ? receivers.size() : active_receivers.at(shot).size()));
}

std::vector<double> Survey::frequencies() const {
  std::set<double> distinct;
  for (const Shot& shot : shots) distinct.insert(shot.frequency);
  return {distinct.begin(), distinct.end()};
}

std::vector<Point> Survey::source_points() const {
  std::set<Point> distinct;
  for (const Shot& shot : shots) {
    for (const PointSource& source : shot.sources) distinct.insert(source.position);
  }
  return {distinct.begin(), distinct.end()};
}

template <class Scalar, class Exec>
SurveySolver<Scalar, Exec>::SurveySolver(const Exec& exec, WaveModel& model, Survey survey,
                                         const SurveyOptions& options) {
  check_survey(model, survey, options);
  scheduler_ =
      std::make_shared<ShotScheduler<Scalar, Exec>>(exec, model, std::move(survey), options);
}

template <class Scalar, class Exec>
WaveModel& SurveySolver<Scalar, Exec>::model() const {
  return scheduler_->model;
}

template <class Scalar, class Exec>
const Survey& SurveySolver<Scalar, Exec>::survey() const {
  return scheduler_->survey;
}

template <class Scalar, class Exec>
void SurveySolver<Scalar, Exec>::set_survey(const Exec& exec, Survey survey) {
  check_survey(model(), survey, scheduler_->options());
  scheduler_->set_survey(exec, std::move(survey));
}

template <class Scalar, class Exec>
SurveyReport SurveySolver<Scalar, Exec>::run(
    const Exec& exec, const std::function<void(const ShotResult<Scalar>&)>& take, Index first,
    Index fields) {
  const Index count = shots_of(survey()).end;
  model().comm().require_same("the first shot", first);
  require(first >= 0 && first <= count, "the survey has no shot " + std::to_string(first));
  std::map<Index, ShotResult<Scalar>> waiting;
  Index next = first;
  const auto put_in_order = [&](const ShotResult<Scalar>& result) {
    waiting[result.shot] = result;
    if (result.more_follow && result.shot >= fields) return;
    for (; waiting.count(next); ++next) {
      ShotResult<Scalar> due = std::move(waiting.extract(next).mapped());
      due.more_follow = waiting.count(next + 1);
      take(due);
    }
  };
  return run_shots(exec, put_in_order, numbers_in({first, count}), fields);
}

template <class Scalar, class Exec>
SurveyReport SurveySolver<Scalar, Exec>::run_shots(
    const Exec& exec, const std::function<void(const ShotResult<Scalar>&)>& take,
    const std::vector<Index>& shots, Index fields) {
  const Communicator& comm = model().comm();
  comm.require_same("the fields", fields);
  check_shot_numbers(comm, survey(), shots);
  ShotScheduler<Scalar, Exec>& scheduler = *scheduler_;
  std::vector<ShotResult<Scalar>> own;

  typename ShotScheduler<Scalar, Exec>::Work work;
  work.on_solved = [&](const SurveyStep& step, std::vector<HelmholtzReport>& reports) {
    for (std::size_t n = 0; n < reports.size(); ++n) {
      ShotResult<Scalar> result{
          step.shots[n], std::move(reports[n]),
          scheduler.solver().at_receivers(exec, survey().receivers_of(step.shots[n]), n)};
      result.report.error_estimate = scheduler.accuracy().error_estimate;
      result.misses_accuracy = !scheduler.accuracy().failure.empty();
      if (scheduler.leads()) own.push_back(std::move(result));
    }
  };
  work.after_round = [&](const SurveyRound& round) {
    std::map<Index, ShotResult<Scalar>> ended;
    share_results(comm, std::exchange(own, {}), ended);
    const std::vector<Index>& solved = round[scheduler.group()].shots;
    while (!ended.empty()) {
      ShotResult<Scalar> result = std::move(ended.extract(ended.begin()).mapped());
      result.more_follow = !ended.empty();
      if (result.shot < fields) {
        scheduler.within_groups([&] {
          const auto place = std::find(solved.begin(), solved.end(), result.shot);
          if (place == solved.end()) return;
          result.field = scheduler.solver().field(exec, place - solved.begin());
          result.planes = scheduler.solver().planes();
        });
      }
      take(result);
    }
  };
  work.fields = fields;
  return scheduler.work_through(exec, {survey(), shots, shots.size() > 1 && shots[1] < fields},
                                work);
}

template <class Scalar, class Exec>
Simulation SurveySolver<Scalar, Exec>::simulate(const Exec& exec) {
  SurveyData data(survey().shots.size());
  const SurveyReport report =
      run(exec, [&](const ShotResult<Scalar>& result) { data[result.shot] = result.data; });
  return {report, std::move(data)};
}

template <class Scalar, class Exec>
Simulation SurveySolver<Scalar, Exec>::jacobian(const Exec& exec,
                                                const std::vector<double>& change) {
  ShotScheduler<Scalar, Exec>& scheduler = *scheduler_;
  const Communicator& comm = model().comm();
  const Extents& nodes = model().shape().nodes;
  std::vector<double> own_change;
  std::optional<Linearization<Scalar, Exec>> linear;
  std::vector<ShotResult<Scalar>> own;

  typename ShotScheduler<Scalar, Exec>::Work work;
  work.on_start = [&] {
    own_change = add_planes(comm, nodes[1] * nodes[2], change, model().even_share(),
                            scheduler.own_model().even_share());
  };
  work.on_solved = [&](const SurveyStep& step, std::vector<HelmholtzReport>& reports) {
    if (!linear) {
      const HelmholtzOperator<Scalar, Exec>& H = scheduler.solver().matrix();
      linear.emplace(exec, scheduler.solver())
          .set_change(exec,
                      scheduler.own_model().speed_change(H.frequency(), H.slabs(), own_change));
    }
    SurveyData data;
    scheduler.count(
        step, linear->apply(exec, receivers_in(survey(), step), scheduler.options_for(step), data));
    for (std::size_t n = 0; n < data.size() && scheduler.leads(); ++n)
      own.push_back({step.shots[n], std::move(reports[n]), std::move(data[n])});
  };
  work.on_leaving = [&] { linear.reset(); };
  Simulation product{
      scheduler.work_through(exec, {survey(), numbers_in(shots_of(survey())), false, 2}, work),
      SurveyData(survey().shots.size())};
  std::map<Index, ShotResult<Scalar>> all;
  share_results(comm, own, all);
  for (auto& [shot, result] : all) product.data[shot] = std::move(result.data);
  return product;
}

template <class Scalar, class Exec>
ModelGradient SurveySolver<Scalar, Exec>::back_propagate(const Exec& exec,
                                                         const std::vector<Index>& shots,
                                                         const Weights& weights,
                                                         const MisfitOptions& options) {
  check_shot_numbers(model().comm(), survey(), shots);
  ShotScheduler<Scalar, Exec>& scheduler = *scheduler_;
  const Index plane = model().shape().nodes[1] * model().shape().nodes[2];
  std::optional<Linearization<Scalar, Exec>> linear;
  WaveModel::Derivatives sum;
  std::vector<double> illumination;

  typename ShotScheduler<Scalar, Exec>::Work work;
  work.on_start = [&] {
    model().comm().collectively([&] {
      sum.resize(scheduler.own_model().even_share().size() * plane);
      illumination.resize(options.finds_illumination ? sum.size() : 0);
    });
  };
  work.on_solved = [&](const SurveyStep& step, std::vector<HelmholtzReport>&) {
    if (!linear) linear.emplace(exec, scheduler.solver());
    const std::vector<std::vector<Index>> receivers = receivers_in(survey(), step);
    SurveyData sources(receivers.size());
    for (std::size_t n = 0; n < sources.size(); ++n)
      sources[n] = weights(step.shots[n], scheduler.solver().at_receivers(exec, receivers[n], n));
    scheduler.own_model().comm().collectively([&] {
      for (std::size_t n = 0; n < sources.size(); ++n) {
        require(static_cast<Index>(sources[n].size()) == survey().data_size(step.shots[n]),
                "there must be a weight for each of a shot's data");
      }
    });
    if (options.finds_illumination) linear->add_intensities(exec);
    scheduler.count(step,
                    linear->add_transpose(exec, receivers, sources, scheduler.options_for(step)));
  };
  work.on_leaving = [&] {
    const HelmholtzOperator<Scalar, Exec>& H = scheduler.solver().matrix();
    const WaveModel::Derivatives by_speeds = linear->sum(exec);
    if (options.finds_illumination) {
      const std::vector<double> term =
          add_planes(H.comm(), plane, linear->intensity(exec), scheduler.solver().planes(),
                     scheduler.own_model().even_share());
      for (std::size_t at = 0; at < term.size(); ++at) illumination[at] += term[at];
    }
    linear.reset();
    const WaveModel::Derivatives term =
        scheduler.own_model().derivatives_by_values(H.frequency(), H.slabs(), by_speeds);
    for (std::size_t at = 0; at < sum.size(); ++at) sum[at] += term[at];
  };
  work.checks_accuracy = options.check != AccuracyCheck::never;
  ModelGradient result{scheduler.work_through(exec, {survey(), shots, false, 2}, work), {}, {}};
  sum = add_planes(model().comm(), plane, sum, scheduler.own_model().even_share(),
                   model().even_share());
  if (options.finds_illumination) {
    result.illumination = add_planes(model().comm(), plane, illumination,
                                     scheduler.own_model().even_share(), model().even_share());
  }
  model().comm().collectively([&] {
    result.gradient = result.imaginary_gradient = std::vector<double>(sum.size());
    for (std::size_t at = 0; at < sum.size(); ++at) {
      result.gradient[at] = sum[at].real();
      result.imaginary_gradient[at] = -sum[at].imag();
    }
  });
  return result;
}

template <class Scalar, class Exec>
ModelGradient SurveySolver<Scalar, Exec>::jacobian_adjoint(const Exec& exec,
                                                           const SurveyData& data) {
  check_data(model().comm(), survey(), data);
  return back_propagate(exec, numbers_in(shots_of(survey())),
                        [&](Index shot, const std::vector<HostComplex>&) {
                          std::vector<HostComplex> weights = data[shot];
                          for (HostComplex& weight : weights) weight = std::conj(weight);
                          return weights;
                        });
}

template <class Scalar, class Exec>
Misfit SurveySolver<Scalar, Exec>::gradient(const Exec& exec, const SurveyData& observed,
                                            const MisfitOptions& options) {
  const Communicator& comm = model().comm();
  check_data(comm, survey(), observed);
  check_weights(comm, observed, options.weights);
  comm.require_same("the options of the misfit", options.estimates_amplitudes, options.lowest,
                    options.highest, static_cast<int>(options.check),
                    static_cast<int>(options.kind), options.weights.size(),
                    options.finds_illumination);
  std::vector<Index> shots = numbers_in(shots_of(survey()));
  std::set<double> seen;
  const auto is_left_out = [&](Index shot) {
    const double frequency = survey().shots[shot].frequency;
    return frequency < options.lowest || frequency > options.highest ||
           (options.check == AccuracyCheck::alone && !seen.insert(frequency).second);
  };
  shots.erase(std::remove_if(shots.begin(), shots.end(), is_left_out), shots.end());

  struct Fit {
    double misfit = 0, energy = 0;
    HostComplex amplitude = 0;
  };
  std::vector<Fit> fits(observed.size());
  const auto residuals = [&](Index shot, const std::vector<HostComplex>& u) {
    const ShotFit fit(options.kind, u, observed[shot],
                      options.weights.empty() ? std::vector<double>() : options.weights[shot],
                      options.estimates_amplitudes);
    if (scheduler_->leads()) fits[shot] = {fit.misfit, fit.energy, fit.amplitude};
    return fit.derivatives;
  };
  Misfit result{back_propagate(exec, shots, residuals, options), 0, 0,
                std::vector<HostComplex>(fits.size(), 1)};
  comm.sum(reinterpret_cast<double*>(fits.data()), 4 * fits.size());
  for (const Index shot : shots) {
    result.misfit += fits[shot].misfit;
    result.energy += fits[shot].energy;
    result.amplitudes[shot] = fits[shot].amplitude;
  }
  return result;
}

#define INSTANTIATE(Scalar, Exec) template class SurveySolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_COMPLEX_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
