#pragma once

#include <vector>

#include <lytikos/io/gathers.hpp>

#include "drivers/helmholtz/model.hpp"

namespace lytikos::drivers {

/// The shots and the receivers that the options name, in the user's order.
struct Experiment : Survey {
  /// Collective.
  Experiment(const Communicator& world, const Options& options, UserModel& model);
  /// Takes them from shot gathers.
  Experiment(const Options& options, UserModel& model, const io::Gathers& gathers);

  /// Throws InvalidArgument, with that `name`, as `UserModel::locate` does.
  void add_receiver(UserModel& model, const std::string& name,
                    const std::vector<double>& coordinates);

  /// For each shot, its number in a `shot` column, or else its place among the sources or the plane
  /// waves.
  std::vector<double> labels;
  /// As the user gave them.
  std::vector<std::vector<double>> receiver_coordinates;

 private:
  void read_receivers(const Communicator& world, const Options& options, UserModel& model);
};

}  // namespace lytikos::drivers
