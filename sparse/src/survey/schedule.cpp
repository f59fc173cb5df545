#include "sparse/src/survey/schedule.hpp"

#include <algorithm>
#include <map>

namespace lytikos {
namespace {

/// Shots that share an operator.
struct Batch {
  double frequency;
  std::vector<Index> shots;

  Index size() const { return static_cast<Index>(shots.size()); }
};

/// With `whole`, one for each frequency, and otherwise one for each run of shots that share theirs.
std::vector<Batch> batches_of(const ScheduleRequest& request, bool whole) {
  std::vector<Batch> batches;
  for (const Index shot : request.shots) {
    const double frequency = request.survey.shots[shot].frequency;
    const auto found =
        std::find_if(batches.end() - (whole ? batches.size() : !batches.empty()), batches.end(),
                     [&](const Batch& batch) { return batch.frequency == frequency; });
    if (found == batches.end()) batches.push_back({frequency, {shot}});
    else found->shots.push_back(shot);
  }
  return batches;
}

class Scheduler {
 public:
  Scheduler(const ScheduleRequest& request, const TaskMaker& task_at, const StrategyChoice& choice,
            int groups)
      : request_(request), task_at_(task_at), choice_(choice), groups_(groups) {}

  /// Every group sets up for every batch, and takes its turn at the blocks.
  SurveySchedule by_shots(const std::vector<Batch>& batches) {
    SurveySchedule schedule{groups_};
    for (const Batch& batch : batches) deal(batch, {0, groups_}, schedule.rounds.size(), schedule);
    return schedule;
  }

  /// Each batch goes to one group.
  SurveySchedule by_frequencies(const std::vector<Batch>& batches) {
    SurveySchedule schedule{groups_};
    std::size_t start = 0;
    for (std::size_t n = 0; n < batches.size(); ++n) {
      const auto group = static_cast<Index>(n % groups_);
      if (group == 0) start = schedule.rounds.size();
      deal(batches[n], {group, group + 1}, start, schedule);
    }
    return schedule;
  }

 private:
  const WavePlan& plan_for(double frequency, Index shots) {
    const auto [place, is_new] = plans_.try_emplace({frequency, shots});
    if (is_new) {
      WaveTask task = task_at_(frequency, shots * request_.solves_per_shot);
      task.ranks /= groups_;
      task.vectors = 2 * request_.solves_per_shot;
      place->second = plan_waves(task, choice_);
    }
    return place->second;
  }

  /// In blocks of one size, from the round `start` on.
  void deal(const Batch& batch, Range groups, std::size_t start, SurveySchedule& schedule) {
    const Index each = divide_up(batch.size(), groups.size());
    const WavePlan& plan = plan_for(batch.frequency, each);
    const Index block = divide_up(each, divide_up(each, plan.block));
    for (Index n = 0; n * block < batch.size(); ++n) {
      const std::size_t round = start + n / groups.size();
      if (round == schedule.rounds.size()) schedule.rounds.emplace_back(groups_);
      const Range some = Range{0, batch.size()}.piece(n * block, block);
      schedule.rounds[round][groups.begin + n % groups.size()] = {
          {batch.shots.begin() + some.begin, batch.shots.begin() + some.end},
          plan,
          (round == start ? plan.setup_seconds : 0) +
              some.size() * request_.solves_per_shot * plan.seconds_per_shot};
    }
  }

  const ScheduleRequest& request_;
  const TaskMaker& task_at_;
  const StrategyChoice& choice_;
  int groups_;
  std::map<std::pair<double, Index>, WavePlan> plans_;
};

template <class Predicate>
bool holds_for_all_plans(const SurveySchedule& schedule, const Predicate& predicate) {
  return std::all_of(schedule.rounds.begin(), schedule.rounds.end(), [&](const SurveyRound& round) {
    return std::all_of(round.begin(), round.end(), [&](const SurveyStep& step) {
      return step.shots.empty() || predicate(step.plan);
    });
  });
}

/// A result that comes out of order must be held until its turn, so that is done only where it
/// saves much.
SurveySchedule quickest_with(Scheduler scheduler, const ScheduleRequest& request) {
  SurveySchedule best = scheduler.by_shots(batches_of(request, false));
  if (request.in_order) return best;
  const std::vector<Batch> whole = batches_of(request, true);
  for (const SurveySchedule& other : {scheduler.by_shots(whole), scheduler.by_frequencies(whole)}) {
    if (other.seconds() < 0.8 * best.seconds()) best = other;
  }
  return best;
}

}  // namespace

double seconds_of(const SurveyRound& round) {
  double longest = 0;
  for (const SurveyStep& step : round) longest = larger(longest, step.seconds);
  return longest;
}

double SurveySchedule::seconds() const {
  double sum = 0;
  for (const SurveyRound& round : rounds) sum += seconds_of(round);
  return sum;
}

SurveySchedule schedule_survey(const ScheduleRequest& request, const TaskMaker& task_at,
                               const StrategyChoice& choice, std::optional<int> groups) {
  SurveySchedule best = quickest_with({request, task_at, choice, groups.value_or(1)}, request);
  if (groups || request.shots.empty()) return best;
  // An iterative method may end as GMRES, whose vectors take so much more.
  const auto fits = [&](const WavePlan& plan) {
    return (plan.has_factor() ? 1 : 6) * plan.bytes <= choice.memory.value_or(infinity);
  };
  const int ranks = task_at(request.survey.shots[request.shots.front()].frequency, 1).ranks;
  for (int count = 2; count <= smaller<Index>(ranks, request.shots.size()); ++count) {
    if (ranks % count != 0) continue;
    try {
      SurveySchedule other = quickest_with({request, task_at, choice, count}, request);
      if (holds_for_all_plans(other, fits) && other.seconds() < 0.98 * best.seconds())
        best = std::move(other);
    } catch (const OutOfMemory&) {
      break;
    }
  }
  return best;
}

}  // namespace lytikos
