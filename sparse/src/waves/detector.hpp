// The linear map from a solution x to a shot's data, and its transpose.
//
// A receiver in the model interpolates x. Outside the model the medium is the uniform background,
// whose matrix is A₀. There the field is what the sources A₀ x radiate, so a receiver sums those
// with the Green's function, and the far field sums them with a plane wave.
#pragma once

#include "sparse/src/waves/free_waves.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos {

/// What one shot records: first the field at some receivers, and then the far field.
struct Channels {
  /// Places among the detector's points.
  const std::vector<Index>& receivers;
  const std::vector<Point>& directions;
  HostComplex background;
};

/// All calls are collective, and take the operator with which it was made.
template <class Scalar, class Exec>
class Detector {
 public:
  using Matrix = HelmholtzOperator<Scalar, Exec>;

  Detector(const Exec& exec, const Matrix& H, std::vector<Point> points);

  const std::vector<Point>& points() const { return points_; }
  /// Serves the points that lie in the model.
  const Probe<Scalar, Exec>& probe() const { return probe_; }

  /// `incident` is as for Probe::sample.
  std::vector<HostComplex> sample(const Exec& exec, const Matrix& H, const Scalar* x,
                                  const Channels& channels,
                                  const IncidentOnGrid* incident = nullptr) const;
  /// Sets b to the transpose of `sample`, times `values`.
  void spread(const Exec& exec, const Matrix& H, const std::vector<HostComplex>& values,
              const Channels& channels, Scalar* b) const;

 private:
  struct Exterior;
  /// The receivers outside the model: their places in the data, and among the `outside_` points.
  struct Remote {
    std::vector<Index> in_data, waves;
  };

  Remote remote_among(const std::vector<Index>& receivers) const;
  Exterior& exterior(const Exec& exec, const Matrix& H, HostComplex background) const;

  std::vector<Point> points_, outside_;
  /// For each point, its place in `outside_` or −1.
  std::vector<Index> places_outside_;
  Probe<Scalar, Exec> probe_;
  mutable std::shared_ptr<Exterior> exterior_;
};

}  // namespace lytikos
