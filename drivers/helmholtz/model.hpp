#pragma once

#include <complex>
#include <optional>
#include <vector>

#include <lytikos/core/scalar.hpp>
#include <lytikos/io/checksum.hpp>
#include <lytikos/io/npy_reader.hpp>
#include <lytikos/sparse/medium.hpp>

#include "drivers/frame/options.hpp"

namespace lytikos::drivers {

/// The speeds that the options name, built in or from a file. Of a file, a rank holds some planes.
class SpeedModel {
 public:
  /// Looks at every speed once. Collective.
  SpeedModel(const Communicator& world, const Options& options);
  SpeedModel(const SpeedModel&) = delete;
  SpeedModel& operator=(const SpeedModel&) = delete;

  /// With the layer that suits `frequency`. Its speeds are those that were last loaded.
  Medium medium(double frequency) const;
  /// The same without regard to the layer.
  const Medium& shape() const { return medium_; }
  const SpeedSurvey& speeds() const { return speeds_; }
  /// From the options; a table of sources may bring its own.
  const std::vector<double>& frequencies() const { return frequencies_; }
  const Point& default_source() const { return default_source_; }
  std::complex<double> background() const { return background_; }

  /// Where the user's coordinates point: x, y and z, or in 2D x and z. It throws InvalidArgument,
  /// naming `what`, if they are not so many or lie outside the model.
  Point locate(const std::string& what, const std::vector<double>& coordinates) const;

  /// Whether the model's faces are the background, to a thousandth. Collective.
  bool ends_in_background();

  /// Of all speeds, and the same on any ranks. Collective.
  io::Checksum checksum();

  /// Tells how the grid comes from the fastest speed, if its layer does. Collective.
  std::string explain_layer(double frequency);

  /// What `load` allocates.
  double bytes_to_load(Range planes) const;
  /// Makes the speeds of these planes available. Collective.
  void load(Range planes);

 private:
  void make_built_in(const Options& options);
  void open_file(const Options& options);
  std::complex<double> as_speed(std::complex<double> value) const;
  void check_indices() const;
  Range even_share() const;

  Communicator world_;
  Medium medium_;
  SpeedSurvey speeds_{};
  std::vector<double> frequencies_;
  Point default_source_{};
  std::complex<double> background_ = 1;
  std::optional<Index> layer_;

  std::optional<io::NpyReader> file_;
  bool holds_indices_ = false;
  Range loaded_;
  /// One is in use, as the file is real or complex.
  std::vector<double> reals_;
  std::vector<Kokkos::complex<double>> complexes_;
};

/// As --n takes them.
std::string extents_text(const Medium& medium, const Extents& extents);

/// A point from x, y and z, or if `planar` from x and z.
Point as_point(bool planar, const std::string& what, const std::vector<double>& coordinates);

}  // namespace lytikos::drivers
