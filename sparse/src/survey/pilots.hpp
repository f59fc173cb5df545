// The shots of a survey whose error is estimated.
#pragma once

#include <algorithm>
#include <tuple>

#include <lytikos/sparse/survey.hpp>

#include "sparse/src/survey/shot_checks.hpp"

namespace lytikos {

inline bool operator==(const Pilot& a, const Pilot& b) {
  const auto same_source = [](const PointSource& one, const PointSource& other) {
    return one.position == other.position && one.amplitude == other.amplitude;
  };
  const auto wave = [](const Shot& shot) {
    const PlaneWave given = shot.wave.value_or(PlaneWave{});
    return std::tuple(given.direction, given.background, given.amplitude, shot.is_scattered(),
                      shot.background);
  };
  return a.receivers == b.receivers && a.keeps_field == b.keeps_field &&
         wave(a.shot) == wave(b.shot) &&
         std::equal(a.shot.sources.begin(), a.shot.sources.end(), b.shot.sources.begin(),
                    b.shot.sources.end(), same_source);
}

/// The pilots depend on the survey alone, so that groups of ranks and resumed runs get the same
/// grids. They are the frequency's first shot, and of many shots also the middle one and the last.
struct Pilots {
  /// The fields of the shots before number `fields` are kept.
  Pilots(const Survey& survey, const Medium& model, double frequency, Index fields) {
    constexpr Index shots_for_another = 32;
    std::vector<Index> shots;
    for (Index n = 0; n < static_cast<Index>(survey.shots.size()); ++n) {
      if (survey.shots[n].frequency == frequency) shots.push_back(n);
    }
    shot_count = static_cast<Index>(shots.size());
    const auto silent = std::stable_partition(
        shots.begin(), shots.end(), [&](Index n) { return radiates(survey.shots[n], model); });
    const Index candidates = larger<Index>(1, silent - shots.begin());
    first_shot = shots.front();
    // The first shot comes last, so that the solver is left with its solution.
    for (Index n = smaller<Index>(2, candidates / shots_for_another); n >= 0; --n) {
      const Index shot = shots[n * (candidates - 1) / 2];
      Pilot& pilot = list.emplace_back(Pilot{survey.shots[shot], {}, shot < fields});
      for (const Index place : survey.receivers_of(shot))
        pilot.receivers.push_back(survey.receivers[place]);
    }
  }

  std::vector<Pilot> list;
  Index first_shot, shot_count;
};

}  // namespace lytikos
