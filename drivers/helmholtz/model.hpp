#pragma once

#include <lytikos/io/checksum.hpp>
#include <lytikos/sparse/doubts.hpp>
#include <lytikos/sparse/traces.hpp>

#include "drivers/helmholtz/material_files.hpp"

namespace lytikos::drivers {

/// The model that the options name, built in or from files.
struct UserModel {
  /// Null for a built-in model.
  std::shared_ptr<const MaterialFiles> files;
  WaveModel waves;
  /// From the options; a table of sources may bring its own.
  std::vector<double> frequencies;
  Point default_source;
  Illumination illumination = {};
  /// Whether the background has been found to surround the model.
  bool is_surrounded = false;

  const Medium& shape() const { return waves.shape(); }
  bool holds_indices() const { return waves.holds_indices(); }

  /// Where the user's coordinates point: x, y and z, or in 2D x and z. It throws InvalidArgument,
  /// naming `what`, if they are not so many or lie outside a model that no background surrounds.
  /// Collective.
  Point locate(const std::string& what, const std::vector<double>& coordinates);

  /// Of all speeds at a frequency and all densities, and the same on any ranks. Collective.
  io::Checksum checksum(double frequency);
};

/// What the traces in time of a run mean for its model.
struct UseOfTraces {
  /// If the run makes seismograms, this gives the frequencies and the damping.
  const TraceSynthesis* synthesis = nullptr;
  /// If it reads shot gathers, they end at this time.
  std::optional<double> record_length = {};
};

/// Looks at every node of a file once. Collective.
UserModel read_model(const Communicator& world, const Options& options, const UseOfTraces& traces);

/// A point from x, y and z, or if `planar` from x and z.
Point as_point(bool planar, const std::string& what, const std::vector<double>& coordinates);

}  // namespace lytikos::drivers
