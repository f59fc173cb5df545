#include "sparse/src/inversion/backpropagation.hpp"

#include <algorithm>

#include "sparse/src/waves/free_waves.hpp"

namespace lytikos {
namespace {

/// Counts weighted samples near each point, with a quadratic spline on a grid of unit cells.
class SampleDensity {
 public:
  explicit SampleDensity(const std::vector<Point>& samples) {
    for (const Point& sample : samples) {
      for (int axis = 0; axis < 3; ++axis)
        half_[axis] = larger<Index>(half_[axis], std::llround(std::abs(sample[axis])) + 1);
    }
    cells_.resize((2 * half_[0] + 1) * (2 * half_[1] + 1) * (2 * half_[2] + 1));
  }

  void clear() { std::fill(cells_.begin(), cells_.end(), 0); }
  void add(const Point& sample, double weight) {
    for_each_cell(sample, [&](Index cell, double share) {
      cells_[cell] += static_cast<float>(weight * share);
    });
  }
  /// A real index makes each sample stand for its mirror image too.
  double with_mirror_images(const Point& sample) const {
    double sum = 0;
    for_each_cell(sample, [&](Index cell, double share) {
      sum += share * (cells_[cell] + cells_[cells_.size() - 1 - cell]);
    });
    return sum;
  }

 private:
  template <class Visit>
  void for_each_cell(const Point& sample, const Visit& visit) const {
    Index first = 0;
    std::array<Point, 3> shares{};
    for (int axis = 0; axis < 3; ++axis) {
      const double nearest = std::round(sample[axis]), t = sample[axis] - nearest;
      first = first * (2 * half_[axis] + 1) + static_cast<Index>(nearest) + half_[axis] - 1;
      shares[axis] = {(0.5 - t) * (0.5 - t) / 2, 0.75 - t * t, (0.5 + t) * (0.5 + t) / 2};
    }
    for (int n = 0; n < 27; ++n) {
      const int i = n / 9, j = n / 3 % 3, k = n % 3;
      visit(first + (i * (2 * half_[1] + 1) + j) * (2 * half_[2] + 1) + k,
            shares[0][i] * shares[1][j] * shares[2][k]);
    }
  }

  Extents half_{};
  std::vector<float> cells_;
};

/// The density of a lone sample at its own place, along one axis: on average, and on a cell's
/// centre.
constexpr double usual_peak = 0.55, central_peak = 0.59375;

double wavenumber_in(const Microscope& microscope) {
  return 2 * math::pi * microscope.medium / microscope.wavelength;
}

/// Returns d − light for each wave.
std::vector<Point> deflections(const Camera& camera) {
  std::vector<Point> all = camera.directions();
  for (Point& d : all) {
    for (int axis = 0; axis < 3; ++axis) d[axis] -= camera.light()[axis];
  }
  return all;
}

}  // namespace

/// The volumes are those that make the smoothed density 1, by the iteration of Pipe and Menon
/// (1999).
std::vector<std::vector<double>> backpropagation_weights(const std::vector<Camera>& cameras,
                                                         const Microscope& microscope, bool planar,
                                                         double size) {
  constexpr int passes = 6;
  const double k = wavenumber_in(microscope), cell = usual_peak * 2 * math::pi / size;
  std::vector<Point> samples;
  for (const Camera& camera : cameras) {
    for (const Point& d : deflections(camera))
      samples.push_back({d[0] * k / cell, d[1] * k / cell, d[2] * k / cell});
  }
  std::vector<double> volumes(samples.size(), 1);
  SampleDensity density(samples);
  for (int pass = 0; pass < passes; ++pass) {
    density.clear();
    for (std::size_t n = 0; n < samples.size(); ++n) density.add(samples[n], volumes[n]);
    for (std::size_t n = 0; n < samples.size(); ++n)
      volumes[n] /= density.with_mirror_images(samples[n]);
  }
  const double step = cell / (2 * math::pi),
               factor = microscope.medium / (k * k) * step * step * (planar ? central_peak : step);
  std::vector<std::vector<double>> weights;
  auto volume = volumes.begin();
  for (const Camera& camera : cameras) {
    for (double& weight : weights.emplace_back(camera.directions().size()))
      weight = factor * *volume++;
  }
  return weights;
}

std::vector<double> rytov_index(const std::vector<Camera>& cameras, const Microscope& microscope,
                                const Medium& grid, Range planes) {
  const auto row = [&](int axis, Range nodes) {
    return PointRow{nodes.size(), grid.origin[axis] + nodes.begin * grid.spacing[axis],
                    grid.spacing[axis]};
  };
  const PointBox box{row(0, planes), row(1, {0, grid.nodes[1]}), row(2, {0, grid.nodes[2]})};
  const auto weights = backpropagation_weights(cameras, microscope, grid.planar, grid.sides()[0]);
  const HostExecution host;
  const auto term = allocate<FastComplex, HostExecution>("lytikos::free_waves", box.size());
  std::vector<double> index(box.size(), microscope.medium);
  for (std::size_t view = 0; view < cameras.size(); ++view) {
    std::vector<HostComplex> amplitudes = cameras[view].rytov_far_field();
    for (std::size_t n = 0; n < amplitudes.size(); ++n) amplitudes[n] *= weights[view][n];
    PlaneWaves<HostExecution>(host, box, -wavenumber_in(microscope), deflections(cameras[view]))
        .synthesize(host, amplitudes.data(), term.data());
    for (Index at = 0; at < box.size(); ++at) index[at] += term[at].real();
  }
  return index;
}

}  // namespace lytikos
