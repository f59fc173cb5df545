// Which group of ranks solves for which shots, and when. The groups work in rounds, and meet after
// each, so that results can be written as they come.
#pragma once

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// A block of shots for one group. It has none while that group waits.
struct SurveyStep {
  std::vector<Index> shots = {};
  WavePlan plan = {};
  /// As planned, with the set-up if the group's last step had another frequency.
  double seconds = 0;
};

/// A step for each group.
using SurveyRound = std::vector<SurveyStep>;
double seconds_of(const SurveyRound& round);

struct SurveySchedule {
  int groups = 1;
  std::vector<SurveyRound> rounds = {};

  double seconds() const;
};

struct ScheduleRequest {
  const Survey& survey;
  /// In rising order.
  std::vector<Index> shots;
  /// Whether each round must continue where the last one ended.
  bool in_order = false;
  int solves_per_shot = 1;
};

/// The work of one frequency for so many right-hand sides, on all ranks.
using TaskMaker = std::function<WaveTask(double frequency, Index solves)>;

/// The quickest that `choice` and its memory allow. It does not communicate.
SurveySchedule schedule_survey(const ScheduleRequest& request, const TaskMaker& task_at,
                               const StrategyChoice& choice, std::optional<int> groups);

}  // namespace lytikos
