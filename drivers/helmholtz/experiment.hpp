#pragma once

#include <map>
#include <vector>

#include <lytikos/sparse/shots.hpp>

#include "drivers/helmholtz/model.hpp"

namespace lytikos::drivers {

/// The shots and the receivers that the options name, in the user's order.
struct Experiment {
  /// Collective.
  Experiment(const Communicator& world, const Options& options, const UserModel& model);

  /// Each once, from the lowest.
  std::vector<double> frequencies() const;
  /// Each once.
  std::vector<Point> source_points() const;
  /// The receivers that listen to a shot.
  std::vector<Index> listeners(Index shot) const;

  std::vector<Shot> shots;
  /// For each, its number in a `shot` column, or else its place among the sources or the plane
  /// waves.
  std::vector<double> labels;
  std::vector<Point> receivers;
  /// As the user gave them.
  std::vector<std::vector<double>> receiver_coordinates;
  /// By label. Empty if all receivers listen to all shots.
  std::map<double, std::vector<Index>> receivers_of;
};

}  // namespace lytikos::drivers
