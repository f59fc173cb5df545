// Each step of the refinement solves for a few views, and propagates what is left of their images
// back through the present model. It weights the waves as Rytov's reconstruction does, so the step
// is nearly Newton's for those views and needs no line search.
#include <algorithm>
#include <numeric>
#include <set>

#include <lytikos/comm/memory_check.hpp>
#include <lytikos/core/compat/math.hpp>

#include "sparse/src/inversion/backpropagation.hpp"
#include "sparse/src/inversion/denoise.hpp"
#include "sparse/src/inversion/sinogram_checks.hpp"

namespace lytikos {
namespace {

/// The share of Newton's step that is taken. A whole step overshoots where the sample bends the
/// light.
constexpr double relaxation = 0.4;
/// The steps shrink to zero over this last share of them, which averages the views' noise.
constexpr double settling_share = 1.0 / 3;
/// The weight of the total variation, in units of the sample's contrast times a wavelength.
/// A batch covers less of the spectrum in 3D.
constexpr double planar_smoothing = 0.022, spatial_smoothing = 0.007;

/// Returns so many of the numbers below `views`, evenly spread.
std::vector<Index> spread_views(Index count, Index views) {
  std::vector<Index> chosen(count);
  for (Index n = 0; n < count; ++n) chosen[n] = (2 * n + 1) * views / (2 * count);
  return chosen;
}

WaveModel empty_medium(const Communicator& comm, const Medium& grid, const Microscope& microscope,
                       const Gridding& gridding) {
  const auto load = [index = microscope.medium](Range planes) {
    return Material{planes, {{}, {}, index}, /*holds_indices=*/true};
  };
  return {comm, grid, load, gridding};
}

/// Returns the fewest points per wavelength that keep the phase across the sample.
double points_for_sample(const Medium& grid, const Microscope& microscope) {
  constexpr double tolerable_phase = 0.1;
  const double speed = 1 / microscope.medium, wavelength = microscope.wavelength * speed;
  double points = grid.planar ? 5 : 4;
  while (phase_error(regridded(grid, wavelength / points), {speed, speed, 0},
                     1 / microscope.wavelength) > tolerable_phase)
    points += 0.5;
  return points;
}

template <class Exec>
class Reconstruction {
 public:
  Reconstruction(const Exec& exec, const Communicator& comm, const Sinogram& sinogram,
                 const Microscope& microscope, const TomographyOptions& options)
      : exec_(exec),
        sinogram_(sinogram),
        microscope_(microscope),
        options_(options),
        grid_(tomography_grid(sinogram, microscope)),
        model_(empty_medium(
            comm, grid_, microscope,
            {options.points_per_wavelength.value_or(points_for_sample(grid_, microscope))})),
        solver_(exec, model_, {}, solver_options()) {
    const auto views = static_cast<Index>(sinogram.angles.size());
    judged_ =
        spread_views(options.held_out > 0 ? options.held_out : smaller<Index>(4, views), views);
    for (Index view = 0; view < views; ++view) {
      if (options.held_out == 0 || !std::binary_search(judged_.begin(), judged_.end(), view))
        fitted_.push_back(view);
    }
  }

  Tomogram run() {
    const Communicator& comm = model_.comm();
    std::vector<double> index;
    comm.collectively(
        [&] { index = rytov_index(cameras_of(fitted_), microscope_, grid_, model_.even_share()); });
    accept(index, 0);
    double squares = 0, sizes = 0;
    for (const double value : result_.index) {
      squares += std::pow(value - microscope_.medium, 2);
      sizes += std::abs(value - microscope_.medium);
    }
    contrast_ = comm.sum(squares) / larger(comm.sum(sizes), 1e-30);
    model_.hold_grids(model_.speeds());
    if (options_.on_step) options_.on_step(0, result_.index);
    result_.misfit = result_.rytov_misfit = misfit();
    for (Index step = 0; step < options_.iterations && result_; ++step) refine(step);
    if (options_.iterations > 0 && result_) result_.misfit = misfit();
    result_.distance = microscope_.distance;
    if (result_) judge_tomogram(comm, sinogram_, microscope_, options_, result_);
    return std::move(result_);
  }

 private:
  SurveyOptions solver_options() const {
    SurveyOptions options{options_.choice};
    options.krylov.tolerance = 2e-3;
    return options;
  }

  std::vector<Camera> cameras_of(const std::vector<Index>& views) const {
    std::vector<Camera> cameras;
    cameras.reserve(views.size());
    for (const Index view : views) cameras.emplace_back(sinogram_, microscope_, view);
    return cameras;
  }

  void look_through(const std::vector<Camera>& cameras) {
    Survey survey;
    for (const Camera& camera : cameras) {
      survey.shots.push_back(
          Illumination().plane_wave(model_, 1 / microscope_.wavelength, camera.light()));
      survey.shots.back().far_field = camera.directions();
    }
    solver_.set_survey(exec_, std::move(survey));
  }

  void count(const SurveyReport& report) {
    result_.solves += report.solves;
    result_.iterations += report.iterations;
    result_.setup_seconds += report.setup_seconds;
    result_.residual = larger(result_.residual, report.residual);
    std::tie(result_.status, result_.cause, result_.plan, result_.groups) =
        std::tie(report.status, report.cause, report.plan, report.groups);
  }

  /// Whether one of this rank's nodes lies in front of the detector in all views, and on no face.
  bool is_seen(Index at) const {
    const Extents& n = grid_.nodes;
    const Index i = model_.even_share().begin + at / n[2] / n[1], j = at / n[2] % n[1];
    const double middle = (n[0] - 1) / 2.0, x = i - middle, z = at % n[2] - middle;
    const double reach =
        microscope_.rotates == Rotation::sample ? x * x + z * z : larger(x * x, z * z);
    return reach < middle * middle && (grid_.planar || (j > 0 && j < n[1] - 1));
  }

  /// Smooths the index, keeps it within the bounds, and gives it to the model.
  void accept(const std::vector<double>& index, double smoothing) {
    const double medium = microscope_.medium;
    // The grid could not hold the waves of a far larger index.
    result_.index = denoised(
        model_, index, smoothing,

        {larger(options_.bounds[0], medium / 2), smaller(options_.bounds[1], 1.5 * medium)},
        edges_);
    for (std::size_t at = 0; at < index.size(); ++at)
      result_.index[at] = is_seen(at) ? result_.index[at] : medium;
    model_.set_values(result_.index);
  }

  /// Steps of the golden ratio keep the views of one batch, and of the next few, far apart.
  std::vector<Index> batch_of(Index step) const {
    const auto views = static_cast<Index>(fitted_.size());
    const Index size = smaller(options_.batch.value_or(grid_.planar ? 8 : 2), views);
    std::set<Index> places;
    for (Index n = step * size; n < (step + 1) * size; ++n) {
      auto place = static_cast<Index>(std::fmod(0.6180339887498949 * n, 1) * views);
      while (!places.insert(place).second) place = (place + 1) % views;
    }
    std::vector<Index> batch(places.begin(), places.end());
    for (Index& view : batch) view = fitted_[view];
    return batch;
  }

  static Image residual_of(const Camera& camera, const std::vector<HostComplex>& far_field) {
    Image residual = camera.record(far_field);
    const Image observed = camera.observed();
    for (std::size_t n = 0; n < residual.size(); ++n) residual[n] -= observed[n];
    return residual;
  }

  /// What the residuals of a batch say.
  struct Descent {
    /// The change of the index by which Born's approximation would fit them.
    std::vector<double> change;
    /// The share of that change which brings the index nearest to one that does fit.
    double share;
    /// Newton's step for the distance.
    double refocus;
  };

  Descent descent_for(const std::vector<Camera>& cameras) {
    const Communicator& comm = model_.comm();
    look_through(cameras);
    std::vector<std::vector<double>> weights;
    comm.collectively([&] {
      weights = backpropagation_weights(cameras, microscope_, grid_.planar, grid_.sides()[0]);
    });
    // The weighted squares of the residuals, and the misfit's slope and curvature in the distance.
    std::array<double, 3> sums{};
    const auto weighted_residual = [&](Index shot, const std::vector<HostComplex>& far_field) {
      const Image residual = residual_of(cameras[shot], far_field),
                  by_focus = cameras[shot].change_with_focus(far_field);
      for (std::size_t n = 0; n < residual.size(); ++n) {
        sums[1] += (std::conj(by_focus[n]) * residual[n]).real();
        sums[2] += std::norm(by_focus[n]);
      }
      std::vector<HostComplex> left = cameras[shot].far_field_of(residual);
      for (std::size_t n = 0; n < left.size(); ++n) {
        sums[0] += weights[shot][n] * std::norm(left[n]);
        left[n] = weights[shot][n] * std::conj(left[n]);
      }
      return left;
    };
    std::vector<Index> shots(cameras.size());
    std::iota(shots.begin(), shots.end(), 0);
    MisfitOptions unchecked;
    unchecked.check = AccuracyCheck::never;
    ModelGradient found = solver_.back_propagate(exec_, shots, weighted_residual, unchecked);
    count(found);
    comm.sum(sums.data(), sums.size());

    // The gradient is the back-propagated residual, times what a node of unit contrast scatters.
    const double of_node = 2 * microscope_.medium *
                           std::pow(2 * math::pi / microscope_.wavelength, 2) *
                           std::pow(microscope_.pixel, grid_.planar ? 2 : 3);
    double squares = 0;
    for (std::size_t at = 0; at < found.gradient.size(); ++at) {
      double& entry = found.gradient[at];
      entry = is_seen(at) ? -entry / of_node : 0;
      squares += entry * entry;
    }
    squares = comm.sum(squares) * of_node * comm.size() / found.groups;
    return {std::move(found.gradient), squares > 0 ? sums[0] / squares : 0,
            sums[2] > 0 ? -sums[1] / sums[2] : 0};
  }

  void refine(Index step) {
    const Descent descent = descent_for(cameras_of(batch_of(step)));
    if (!result_) return;
    const double fading = smaller(
                     1.0, (1 - static_cast<double>(step) / options_.iterations) / settling_share),
                 length = fading * relaxation * smaller(1.0, descent.share),
                 wavelength = microscope_.wavelength;

    if (options_.refocuses && microscope_.rotates == Rotation::sample)
      microscope_.distance += std::clamp(length * descent.refocus, -wavelength, wavelength);
    std::vector<double> index = result_.index;
    for (std::size_t at = 0; at < index.size(); ++at) index[at] += length * descent.change[at];
    const double smoothing =
        options_.total_variation * (grid_.planar ? planar_smoothing : spatial_smoothing);
    accept(index, length * smoothing * contrast_ * wavelength / microscope_.pixel);
    if (options_.on_step) options_.on_step(step + 1, result_.index);
  }

  double misfit() {
    const std::vector<Camera> cameras = cameras_of(judged_);
    look_through(cameras);
    const Simulation simulated = solver_.simulate(exec_);
    count(simulated);
    result_.error_estimate = simulated.error_estimate;
    double left = 0, energy = 0;
    for (std::size_t n = 0; n < cameras.size(); ++n) {
      for (const HostComplex value : residual_of(cameras[n], simulated.data[n]))
        left += std::norm(value);
      for (const HostComplex value : cameras[n].observed()) energy += std::norm(value);
    }
    return energy > 0 ? left / energy : 0;
  }

  const Exec& exec_;
  const Sinogram& sinogram_;
  /// Its distance follows the refinement.
  Microscope microscope_;
  const TomographyOptions& options_;
  Medium grid_;
  WaveModel model_;
  SurveySolver<Kokkos::complex<float>, Exec> solver_;
  /// The views that make the result, and those that give its misfit.
  std::vector<Index> fitted_, judged_;
  /// The typical difference of the sample's index from the medium's.
  double contrast_ = 0;
  EdgeField edges_;
  Tomogram result_;
};

}  // namespace

Medium tomography_grid(const Sinogram& sinogram, const Microscope& microscope) {
  Medium grid{{sinogram.columns, larger<Index>(sinogram.rows, 1), sinogram.columns}};
  grid.planar = sinogram.rows == 0;
  grid.spacing.fill(microscope.pixel);
  for (int axis = 0; axis < 3; ++axis) grid.origin[axis] = -grid.sides()[axis] / 2;
  return grid;
}

template <class Exec>
Tomogram tomography(const Exec& exec, const Communicator& comm, const Sinogram& sinogram,
                    const Microscope& microscope, const TomographyOptions& options) {
  check_tomography(comm, sinogram, microscope, options);
  // The averaging onto the waves' grid, and its derivatives, take most of this.
  constexpr double bytes_per_node = 200;
  const Extents n = tomography_grid(sinogram, microscope).nodes;
  require_memory(comm, {bytes_per_node * divide_up(n[0], comm.size()) * n[1] * n[2]});
  return Reconstruction<Exec>(exec, comm, sinogram, microscope, options).run();
}

#define INSTANTIATE(Exec)                                                         \
  template Tomogram tomography(const Exec&, const Communicator&, const Sinogram&, \
                               const Microscope&, const TomographyOptions&);
LYTIKOS_FOR_EACH_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
