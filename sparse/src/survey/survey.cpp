#include <numeric>
#include <set>

#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/stencil/add_planes.hpp"
#include "sparse/src/survey/crew.hpp"
#include "sparse/src/survey/linearization.hpp"
#include "sparse/src/survey/share_results.hpp"

namespace lytikos {
namespace {

std::vector<Index> numbers_in(Range range) {
  std::vector<Index> numbers(range.size());
  std::iota(numbers.begin(), numbers.end(), range.begin);
  return numbers;
}

Range shots_of(const Survey& survey) { return {0, static_cast<Index>(survey.shots.size())}; }

std::vector<std::vector<Index>> listeners_in(const Survey& survey, const SurveyStep& step) {
  std::vector<std::vector<Index>> listeners(step.shots.size());
  for (std::size_t n = 0; n < listeners.size(); ++n)
    listeners[n] = survey.listeners_of(step.shots[n]);
  return listeners;
}

void check_survey(const WaveModel& model, const Survey& survey, const SurveyOptions& options) {
  const Communicator& comm = model.comm();
  double frequencies = 0;
  comm.collectively([&] {
    for (const Shot& shot : survey.shots) {
      require(shot.frequency > 0 && std::isfinite(shot.frequency),
              "the frequency must be positive and finite");
      frequencies += shot.frequency;
      if (shot.wave) shot.wave->check(model.shape());
      for (const PointSource& source : shot.sources)
        model.shape().check_inside("the source", source.position);
    }
    for (const Point& receiver : survey.receivers)
      model.shape().check_inside("the receiver", receiver);
    require(survey.listeners.empty() || survey.listeners.size() == survey.shots.size(),
            "there must be a list of listeners for each shot, or for none");
    for (const std::vector<Index>& some : survey.listeners) {
      for (const Index place : some)
        require(place >= 0 && place < static_cast<Index>(survey.receivers.size()),
                "a listener is not among the receivers");
    }
    const int groups = options.groups.value_or(1);
    require(groups > 0 && comm.size() % groups == 0,
            "the number of groups must divide that of the ranks, which is " +
                std::to_string(comm.size()));
    require(groups == 1 || options.weights.empty(), "ranks with weights form one group");
  });
  comm.require_same("the survey and its groups", survey.shots.size(), frequencies,
                    survey.receivers.size(), survey.listeners.size(), options.groups.value_or(0),
                    options.weights.size());
}

void check_data(const Communicator& comm, const Survey& survey, const SurveyData& data) {
  comm.collectively([&] {
    require(data.size() == survey.shots.size(), "the data must have a row for each shot");
    for (std::size_t shot = 0; shot < data.size(); ++shot) {
      const std::string row = "the data of shot " + std::to_string(shot);
      require(data[shot].size() == survey.listeners_of(shot).size(),
              row + " must have a value for each of its listeners");
      const auto bad = std::find_if(data[shot].begin(), data[shot].end(), [](HostComplex value) {
        return !std::isfinite(std::abs(value));
      });
      require(bad == data[shot].end(),
              row + " are not finite at listener " + std::to_string(bad - data[shot].begin()));
    }
  });
}

/// The α that makes ‖α u − d‖ least.
HostComplex best_amplitude(const std::vector<HostComplex>& u, const std::vector<HostComplex>& d) {
  HostComplex product = 0;
  double square = 0;
  for (std::size_t n = 0; n < u.size(); ++n) {
    product += std::conj(u[n]) * d[n];
    square += std::norm(u[n]);
  }
  return square > 0 ? product / square : 1;
}

}  // namespace

std::vector<Index> Survey::listeners_of(Index shot) const {
  return listeners.empty() ? numbers_in({0, static_cast<Index>(receivers.size())})
                           : listeners.at(shot);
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
  crew_ = std::make_shared<SurveyCrew<Scalar, Exec>>(exec, model, std::move(survey), options);
}

template <class Scalar, class Exec>
WaveModel& SurveySolver<Scalar, Exec>::model() const {
  return crew_->model;
}

template <class Scalar, class Exec>
const Survey& SurveySolver<Scalar, Exec>::survey() const {
  return crew_->survey;
}

template <class Scalar, class Exec>
void SurveySolver<Scalar, Exec>::set_survey(const Exec& exec, Survey survey) {
  check_survey(model(), survey, crew_->options());
  crew_->set_survey(exec, std::move(survey));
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
  comm.require_same("the shots and the fields", shots.size(),
                    std::accumulate(shots.begin(), shots.end(), Index{0}), fields);
  require(std::adjacent_find(shots.begin(), shots.end(), std::greater_equal<>()) == shots.end() &&
              (shots.empty() || (shots.front() >= 0 && shots.back() < shots_of(survey()).end)),
          "the shots must be among the survey's, in rising order");
  SurveyCrew<Scalar, Exec>& crew = *crew_;
  std::vector<ShotResult<Scalar>> own;

  typename SurveyCrew<Scalar, Exec>::Work work;
  work.on_solved = [&](const SurveyStep& step, std::vector<HelmholtzReport>& reports) {
    for (std::size_t n = 0; n < reports.size(); ++n) {
      std::vector<HostComplex> heard =
          crew.solver().heard(exec, survey().listeners_of(step.shots[n]), n);
      if (crew.leads()) own.push_back({step.shots[n], std::move(reports[n]), std::move(heard)});
    }
  };
  work.after_round = [&](const SurveyRound& round) {
    std::map<Index, ShotResult<Scalar>> ended;
    share_results(comm, std::exchange(own, {}), ended);
    const std::vector<Index>& solved = round[crew.group()].shots;
    while (!ended.empty()) {
      ShotResult<Scalar> result = std::move(ended.extract(ended.begin()).mapped());
      result.more_follow = !ended.empty();
      if (result.shot < fields) {
        crew.within_groups([&] {
          const auto place = std::find(solved.begin(), solved.end(), result.shot);
          if (place == solved.end()) return;
          result.field = crew.solver().field(exec, place - solved.begin());
          result.planes = crew.solver().planes();
        });
      }
      take(result);
    }
  };
  work.keeps_fields = !shots.empty() && shots.front() < fields;
  return crew.work_through(exec, {survey(), shots, shots.size() > 1 && shots[1] < fields}, work);
}

template <class Scalar, class Exec>
Simulation SurveySolver<Scalar, Exec>::simulate(const Exec& exec) {
  SurveyData data(survey().shots.size());
  const SurveyReport report =
      run(exec, [&](const ShotResult<Scalar>& result) { data[result.shot] = result.heard; });
  return {report, std::move(data)};
}

template <class Scalar, class Exec>
Simulation SurveySolver<Scalar, Exec>::jacobian(const Exec& exec,
                                                const std::vector<double>& change) {
  SurveyCrew<Scalar, Exec>& crew = *crew_;
  const Communicator& comm = model().comm();
  const Extents& nodes = model().shape().nodes;
  std::vector<double> own_change;
  std::optional<Linearization<Scalar, Exec>> linear;
  std::vector<ShotResult<Scalar>> own;

  typename SurveyCrew<Scalar, Exec>::Work work;
  work.on_start = [&] {
    own_change = add_planes(comm, nodes[1] * nodes[2], change, model().even_share(),
                            crew.own_model().even_share());
  };
  work.on_solved = [&](const SurveyStep& step, std::vector<HelmholtzReport>& reports) {
    if (!linear) {
      const HelmholtzOperator<Scalar, Exec>& H = crew.solver().matrix();
      linear.emplace(exec, crew.solver())
          .set_change(exec, crew.own_model().speed_change(H.frequency(), H.slabs(), own_change));
    }
    SurveyData data;
    crew.count(step,
               linear->apply(exec, listeners_in(survey(), step), crew.options_for(step), data));
    for (std::size_t n = 0; n < data.size() && crew.leads(); ++n)
      own.push_back({step.shots[n], std::move(reports[n]), std::move(data[n])});
  };
  work.on_leaving = [&] { linear.reset(); };
  Simulation product{
      crew.work_through(exec, {survey(), numbers_in(shots_of(survey())), false, 2}, work),
      SurveyData(survey().shots.size())};
  std::map<Index, ShotResult<Scalar>> all;
  share_results(comm, own, all);
  for (auto& [shot, result] : all) product.data[shot] = std::move(result.heard);
  return product;
}

template <class Scalar, class Exec>
ModelGradient SurveySolver<Scalar, Exec>::back_propagate(const Exec& exec,
                                                         const std::vector<Index>& shots,
                                                         const Weights& weights) {
  SurveyCrew<Scalar, Exec>& crew = *crew_;
  const Index plane = model().shape().nodes[1] * model().shape().nodes[2];
  std::optional<Linearization<Scalar, Exec>> linear;
  WaveModel::Slopes sum;

  typename SurveyCrew<Scalar, Exec>::Work work;
  work.on_start = [&] {
    model().comm().collectively([&] { sum.resize(crew.own_model().even_share().size() * plane); });
  };
  work.on_solved = [&](const SurveyStep& step, std::vector<HelmholtzReport>&) {
    if (!linear) linear.emplace(exec, crew.solver());
    const std::vector<std::vector<Index>> listeners = listeners_in(survey(), step);
    SurveyData sources(listeners.size());
    for (std::size_t n = 0; n < sources.size(); ++n)
      sources[n] = weights(step.shots[n], crew.solver().heard(exec, listeners[n], n));
    crew.count(step, linear->add_transpose(exec, listeners, sources, crew.options_for(step)));
  };
  work.on_leaving = [&] {
    const HelmholtzOperator<Scalar, Exec>& H = crew.solver().matrix();
    const WaveModel::Slopes by_speeds = linear->sum(exec);
    linear.reset();
    const WaveModel::Slopes term =
        crew.own_model().slopes_by_values(H.frequency(), H.slabs(), by_speeds);
    for (std::size_t at = 0; at < sum.size(); ++at) sum[at] += term[at];
  };
  ModelGradient result{crew.work_through(exec, {survey(), shots, false, 2}, work), {}, {}};
  sum = add_planes(model().comm(), plane, sum, crew.own_model().even_share(), model().even_share());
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

/// With r = α u − d the misfit changes by Re Σ conj(r) α δu. A best α adds nothing to that, since
/// the misfit is stationary in it.
template <class Scalar, class Exec>
Misfit SurveySolver<Scalar, Exec>::gradient(const Exec& exec, const SurveyData& observed,
                                            const MisfitOptions& options) {
  const Communicator& comm = model().comm();
  check_data(comm, survey(), observed);
  comm.require_same("the options of the misfit", options.estimates_amplitudes, options.lowest,
                    options.highest);
  std::vector<Index> shots = numbers_in(shots_of(survey()));
  const auto is_left_out = [&](Index shot) {
    return survey().shots[shot].frequency < options.lowest ||
           survey().shots[shot].frequency > options.highest;
  };
  shots.erase(std::remove_if(shots.begin(), shots.end(), is_left_out), shots.end());

  struct Fit {
    double misfit = 0, energy = 0;
    HostComplex amplitude = 0;
  };
  std::vector<Fit> fits(observed.size());
  const auto residuals = [&](Index shot, std::vector<HostComplex> u) {
    const std::vector<HostComplex>& d = observed[shot];
    Fit fit{0, 0, options.estimates_amplitudes ? best_amplitude(u, d) : 1};
    for (std::size_t n = 0; n < u.size(); ++n) {
      const HostComplex r = fit.amplitude * u[n] - d[n];
      fit.misfit += std::norm(r) / 2;
      fit.energy += std::norm(d[n]) / 2;
      u[n] = std::conj(r) * fit.amplitude;
    }
    if (crew_->leads()) fits[shot] = fit;
    return u;
  };
  Misfit result{back_propagate(exec, shots, residuals), 0, 0,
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
