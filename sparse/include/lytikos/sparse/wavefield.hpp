// Between physics and the vectors of a HelmholtzOperator H. All calls are collective, and take
// the same sources and points on every rank. A solution x of Hx = b is not yet the field: it
// includes the layer, and lacks the correction of its amplitude.
#pragma once

#include <complex>
#include <vector>

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// In a uniform medium its field is amplitude · exp(ikr) / (4πr); in 2D, amplitude · (i/4) H₀(kr).
struct PointSource {
  Point position;
  std::complex<double> amplitude = 1;
};

/// exp(ik d·x), with d the unit vector along `direction` and k that of the `background` speed.
struct PlaneWave {
  Point direction;
  std::complex<double> background = 1;

  /// Throws InvalidArgument if it cannot fall on this medium.
  void check(const Medium& medium) const;
  /// It is 1 at the model's point that is nearest to coordinate zero.
  std::complex<double> at(const Medium& medium, const Point& point, double frequency) const;
  /// At a node of the model it is the product of one of these for each axis.
  std::array<std::vector<std::complex<double>>, 3> along_axes(const Medium& medium,
                                                              double frequency) const;
};

template <class Scalar, class Exec = DefaultExecution>
class Wavefield {
 public:
  using Vector = Array<Scalar, Exec>;
  using ConstVector = Array<const Scalar, Exec>;

  explicit Wavefield(const HelmholtzOperator<Scalar, Exec>& H) : H_(H) {}

  /// Sets b. A source between nodes is spread over eight of them along each axis.
  void radiate(const Exec& exec, const std::vector<PointSource>& sources, const Vector& b) const;
  /// Sets b so that the field is what the model, where it differs from the background, scatters.
  /// The background has the density of the first node.
  void illuminate(const Exec& exec, const PlaneWave& wave, const Vector& b) const;

  /// The field at points in the model, on every rank. It is the transpose of `radiate`.
  std::vector<std::complex<double>> sample(const Exec& exec, const ConstVector& x,
                                           const std::vector<Point>& points) const;
  /// The field on this rank's Medium::planes_owned(), in C order.
  Array<Scalar, Kokkos::HostSpace> on_model(const Exec& exec, const ConstVector& x) const;
  /// The field on some `planes` of another grid within the model, in C order. Of `onto`, only the
  /// nodes, the spacing and the origin count.
  Array<Scalar, Kokkos::HostSpace> on_grid(const Exec& exec, const ConstVector& x,
                                           const Medium& onto, Range planes) const;

 private:
  void check_length(std::size_t length) const;

  HelmholtzOperator<Scalar, Exec> H_;
};

}  // namespace lytikos
