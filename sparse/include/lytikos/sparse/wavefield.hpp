// Between physics and the vectors of a HelmholtzOperator H. All calls are collective, and take
// the same sources and points on every rank. A solution x of Hx = b is not yet the field: it
// includes the layer, is scaled, and need not lie on the model's nodes.
#pragma once

#include <complex>
#include <optional>
#include <vector>

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// Radiates amplitude · exp(ikr) / (4πr) in a uniform medium, or amplitude · (i/4) H₀(kr) in 2D.
struct PointSource {
  Point position;
  std::complex<double> amplitude = 1;
};

/// Describes amplitude · exp(ik d·x), for the unit vector d along `direction` and k of the
/// `background` speed.
struct PlaneWave {
  Point direction;
  std::complex<double> background = 1;
  std::complex<double> amplitude = 1;

  /// Throws `InvalidArgument` for an invalid direction or background, or for any free surface.
  void check(const Medium& medium) const;
  /// Returns the wave at `point`. It is `amplitude` at the model's point nearest to coordinate
  /// zero.
  std::complex<double> at(const Medium& medium, const Point& point, double frequency) const;
  /// Returns the wave's factor for one axis. The wave at a point is the product of its three.
  std::complex<double> along(const Medium& medium, int axis, double coordinate,
                             double frequency) const;
  /// Returns for each axis that factor at each node.
  std::array<std::vector<std::complex<double>>, 3> along_axes(const Medium& medium,
                                                              double frequency) const;
};

/// Turns sources into right-hand sides of `H`, and solutions into fields. All calls are collective,
/// and throw `InvalidArgument` for a vector of the wrong length or a point outside the model.
template <class Scalar, class Exec = DefaultExecution>
class Wavefield {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  explicit Wavefield(const HelmholtzOperator<Scalar, Exec>& H) : H_(H) {}

  /// Sets `b` for `sources`. A source is spread over eight unknowns along each axis.
  void radiate(const Exec& exec, const std::vector<PointSource>& sources, const Vector& b) const;
  /// Sets `b` so that the field is what the model scatters from `wave` where it differs from the
  /// background. The background has the density of the first node.
  void illuminate(const Exec& exec, const PlaneWave& wave, const Vector& b) const;

  /// Returns on every rank the field of the solution `x` at `points`. It is `radiate` transposed.
  /// If `x` is scattered from a `wave`, pass that too, or the field is less accurate beside
  /// interfaces.
  std::vector<std::complex<double>> sample(const Exec& exec, const ConstVector& x,
                                           const std::vector<Point>& points,
                                           const std::optional<PlaneWave>& wave = {}) const;
  /// Returns the field of the solution `x` on this rank's `Medium::planes_owned()`, in C order.
  /// `wave` is as for `sample`.
  Array<Scalar, Kokkos::HostSpace> on_model(const Exec& exec, const ConstVector& x,
                                            const std::optional<PlaneWave>& wave = {}) const {
    return on_grid(exec, x, H_.medium(), H_.medium().planes_owned(H_.slabs()), wave);
  }
  /// Returns the field of the solution `x` on `planes` of the grid `onto`, in C order. That grid
  /// must lie within the model, and only its nodes, spacing and origin count.
  Array<Scalar, Kokkos::HostSpace> on_grid(const Exec& exec, const ConstVector& x,
                                           const Medium& onto, Range planes,
                                           const std::optional<PlaneWave>& wave = {}) const;

 private:
  void check_length(std::size_t length) const;

  HelmholtzOperator<Scalar, Exec> H_;
};

}  // namespace lytikos
