#pragma once

#include <lytikos/sparse/shots.hpp>

namespace lytikos {

/// A flat disc or a spherical bowl whose surface moves along its normal, everywhere alike. In a 2D
/// model it is a strip or an arc. It radiates as in Rayleigh's integral, and is transparent.
struct Transducer {
  /// The middle of its surface.
  Point apex;
  /// The direction in which it faces. That of a bowl leads from the apex to the focus.
  Point axis;
  /// The diameter of its rim.
  double aperture;
  /// The amplitude of the plane wave that its surface would make if it were flat and endless.
  std::complex<double> pressure = 1;
  bool is_focused = false;

  static Transducer disc(const Point& centre, const Point& direction, double diameter,
                         std::complex<double> pressure = 1) {
    return {centre, direction, diameter, pressure};
  }
  static Transducer bowl(const Point& apex, const Point& focus, double aperture,
                         std::complex<double> pressure = 1) {
    return {apex,
            {focus[0] - apex[0], focus[1] - apex[1], focus[2] - apex[2]},
            aperture,
            pressure,
            true};
  }

  /// Returns the shot whose point sources cover the surface. Their strength follows from the
  /// model's present speed at the apex. Throws `InvalidArgument` for an impossible shape, or one
  /// that leaves the model. The call is collective.
  Shot shot(WaveModel& model, double frequency) const;
};

}  // namespace lytikos
