#include "sparse/src/inversion/sinogram_checks.hpp"

#include <algorithm>
#include <numeric>

#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/message.hpp>

#include "sparse/src/inversion/camera.hpp"

namespace lytikos {
namespace {

void check_microscope(const Microscope& microscope) {
  const auto is_positive = [](double value) { return value > 0 && value < infinity; };
  require(is_positive(microscope.wavelength) && is_positive(microscope.pixel) &&
              is_positive(microscope.medium),
          "the wavelength, the pixel and the medium's index must be positive and finite");
  require(std::isfinite(microscope.distance), "the distance must be finite");
  require(is_positive(microscope.aperture.value_or(1)), "the aperture must be positive and finite");
  const double pixels = microscope.wavelength / microscope.pixel;
  require(pixels > 0.1 && pixels < 200,
          sentence("a wavelength is ", pixels,
                   " pixels long; the two must be in the same unit, and the "
                   "pixel's size is that in the sample"));
}

void check_angles(const Sinogram& sinogram, const Microscope& microscope) {
  const std::vector<double>&angles = sinogram.angles, &tilts = sinogram.tilts;
  const bool turns_light = microscope.rotates == Rotation::light;
  require(tilts.empty() || (turns_light && sinogram.rows > 0 && tilts.size() == angles.size()),
          "two angles for each view go with a 3D sinogram and " + the_setting("rotates=light"));
  for (std::size_t view = 0; view < angles.size(); ++view) {
    const double angle = angles[view], tilt = tilts.empty() ? 0 : tilts[view];
    require(std::abs(angle) + std::abs(tilt) <= 6 * math::pi,
            sentence("view ", view, " has the angle ", angle,
                     ", but angles are in radians, and within three turns"));
    const double cosine = std::cos(angle) * std::cos(tilt);
    require(!turns_light || (larger(std::abs(angle), std::abs(tilt)) < math::pi / 2 &&
                             std::sqrt(1 - cosine * cosine) <= widest_sine(microscope)),
            sentence("the light of view ", view,
                     " misses the aperture; its angles are in radians, in the medium"));
  }
}

void check_fields(const Sinogram& sinogram) {
  const auto views = static_cast<Index>(sinogram.angles.size()),
             count = static_cast<Index>(sinogram.fields.size());
  require(sinogram.columns >= 8 && (sinogram.rows == 0 || sinogram.rows >= 8),
          "a view must have at least 8 pixels along each axis");
  const Index size = larger<Index>(sinogram.rows, 1) * sinogram.columns;
  require(views > 0 && count == views * size,
          sentence("the sinogram has ", count / size, " views along its first axis, but there are ",
                   views, " angles"));
  std::vector<float> at_edges;
  for (Index at = 0; at < count; ++at) {
    const std::complex<float> value = sinogram.fields[at];
    if (!std::isfinite(value.real() + value.imag()))
      throw InvalidArgument(sentence("view ", at / size, " of the sinogram is not finite"));
    if ((at + 1) % sinogram.columns < 2) at_edges.push_back(std::abs(value - 1.0F));
  }
  const auto middle = at_edges.begin() + at_edges.size() / 2;
  std::nth_element(at_edges.begin(), middle, at_edges.end());
  require(*middle < 0.3,
          sentence("at its edges the sinogram differs from 1 by ", two_digits(*middle),
                   "; it must be the field divided by the background's, with the medium on both "
                   "sides of the sample"));
}

}  // namespace

void check_tomography(const Communicator& comm, const Sinogram& sinogram,
                      const Microscope& microscope, const TomographyOptions& options) {
  comm.collectively([&] {
    check_microscope(microscope);
    check_fields(sinogram);
    check_angles(sinogram, microscope);
    require(options.iterations >= 0 && options.batch.value_or(1) > 0,
            "the iterations must be zero or more, and the batch one or more");
    require(Range{0, static_cast<Index>(sinogram.angles.size())}.contains(options.held_out),
            "fewer views must be held out than the sinogram has");
    require(options.total_variation >= 0 && options.total_variation < infinity,
            "the weight of the total variation must be zero or more");
    require(options.bounds[0] <= microscope.medium && microscope.medium <= options.bounds[1] &&
                options.bounds[0] < options.bounds[1],
            "the bounds must differ, and include the medium's index");
    require(options.points_per_wavelength.value_or(4) >= 3,
            "the waves need 3 points per wavelength or more");
  });
  const auto sum_of = [](const auto& values, auto zero) {
    return std::accumulate(values.begin(), values.end(), zero);
  };
  comm.require_same("the sinogram, the microscope and the options", sinogram.rows, sinogram.columns,
                    std::abs(sum_of(sinogram.fields, std::complex<float>())),
                    sum_of(sinogram.angles, 0.0), sum_of(sinogram.tilts, 0.0),
                    sinogram.angles.size(), microscope.wavelength, microscope.pixel,
                    microscope.medium, microscope.distance, widest_sine(microscope),
                    static_cast<int>(microscope.rotates), options.iterations,
                    options.batch.value_or(0), options.bounds[0], options.bounds[1],
                    options.total_variation, options.held_out, options.refocuses);
}

void judge_tomogram(const Communicator& comm, const Sinogram& sinogram,
                    const Microscope& microscope, const TomographyOptions& options,
                    Tomogram& result) {
  const std::string suspects =
      "check the sense and the centre of the rotation, the sign of the phase, the distance, and " +
      the_setting("rotates");
  const std::string rise =
      sentence("the refinement has raised the misfit from ", two_digits(result.rytov_misfit),
               " to ", two_digits(result.misfit), "; ");
  Warnings& warnings = result.warnings;
  if (!(result.misfit <= 2 * result.rytov_misfit + 0.01)) {
    result.status = Status::not_converged;
    result.cause =
        rise +
        "the data may have outliers, the bounds or the smoothing may be too strict, or else " +
        suspects;
  } else if (result.misfit > 0.1) {
    warnings.push_back(sentence("the result leaves ", std::lround(100 * result.misfit),
                                "% of the scattered fields' energy unexplained; ", suspects));
  } else if (result.misfit > larger(result.rytov_misfit, 0.01)) {
    warnings.push_back(rise + suspects);
  }
  const auto [least, most] = std::minmax_element(sinogram.angles.begin(), sinogram.angles.end());
  if (microscope.rotates == Rotation::sample && *most - *least < math::pi / 2)
    warnings.push_back(sentence("the sample turns by only ", two_digits(*most - *least),
                                " radians, which resolves little along z"));
  double excess = 0;
  for (const double value : result.index) excess += value - microscope.medium;
  if (comm.sum(excess) < 0 && options.bounds[1] == infinity) {
    warnings.push_back(
        "the sample's index is below the medium's on average, as it is if a delay has a negative "
        "phase; an upper bound in " +
        the_setting("bounds") + " says that this is meant");
  }
  if (result.error_estimate > usual_accuracy) {
    warnings.push_back(sentence("the simulations are estimated to be ",
                                two_digits(100 * result.error_estimate), "% off; a larger ",
                                the_setting("ppw"), " would mend that"));
  }
}

}  // namespace lytikos
