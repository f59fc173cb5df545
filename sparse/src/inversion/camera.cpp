#include "sparse/src/inversion/camera.hpp"

#include <lytikos/core/compat/math.hpp>

#include "sparse/src/inversion/unwrap.hpp"

namespace lytikos {
namespace {

/// The sum of plane waves repeats along the detector, so it needs room for what leaves sideways.
Index padded(Index pixels, const Microscope& microscope) {
  const double spread = 2 * std::abs(microscope.distance) / microscope.pixel;
  return pixels == 1 ? 1
                     : quick_length(pixels +
                                    std::llround(std::clamp<double>(spread, 0.5 * pixels, pixels)));
}

/// The frequency of entry n of a transform, in cycles per sample.
double cycles_at(Index n, Index length) {
  return static_cast<double>(2 * n < length ? n : n - length) / static_cast<double>(length);
}

}  // namespace

/// Waves that graze the focal plane would count without bound.
double widest_sine(const Microscope& microscope) {
  return smaller(0.95, microscope.aperture.value_or(infinity) / microscope.medium);
}

Camera::Camera(const Sinogram& sinogram, const Microscope& microscope, Index view)
    : field_(&sinogram.fields[view * larger<Index>(sinogram.rows, 1) * sinogram.columns]),
      rows_(larger<Index>(sinogram.rows, 1)),
      columns_(sinogram.columns),
      padded_rows_(padded(rows_, microscope)),
      padded_columns_(padded(columns_, microscope)),
      to_spectrum_(padded_rows_, padded_columns_, FourierSign::minus),
      to_image_(padded_rows_, padded_columns_, FourierSign::plus) {
  const double angle = sinogram.angles[view],
               tilt = sinogram.tilts.empty() ? 0 : sinogram.tilts[view];
  light_ = {-std::sin(angle) * std::cos(tilt), std::sin(tilt), std::cos(angle) * std::cos(tilt)};
  const bool follows_light = microscope.rotates == Rotation::sample;
  const double cosine = follows_light ? std::cos(angle) : 1,
               sine = follows_light ? std::sin(angle) : 0;
  const Point carrier = follows_light ? Point{0, 0, 1} : light_;

  const double pixel = microscope.pixel, wavelength = microscope.wavelength / microscope.medium,
               k = 2 * math::pi / wavelength,
               area = padded_columns_ * pixel * (sinogram.rows > 0 ? padded_rows_ * pixel : 1),
               width = larger(rows_, columns_) * pixel;
  // A steeper wave would miss the detector, and come back in from its other side.
  const double widest =
      smaller(widest_sine(microscope), width / std::hypot(width, microscope.distance));
  for (Index place = 0; place < padded_rows_ * padded_columns_; ++place) {
    const double u = cycles_at(place % padded_columns_, padded_columns_),
                 v = cycles_at(place / padded_columns_, padded_rows_);
    const double across = carrier[0] + u * wavelength / pixel,
                 up = carrier[1] + v * wavelength / pixel;
    if (std::hypot(across, up) > widest) continue;
    const double along = std::sqrt(1 - across * across - up * up),
                 to_first_pixel = -math::pi * (u * (columns_ - 1) + v * (rows_ - 1));
    directions_.push_back({across * cosine - along * sine, up, across * sine + along * cosine});
    const double rate = k * (along - carrier[2]);
    waves_.push_back({place, std::polar(1 / (2 * k * along * area), math::pi / 2 + to_first_pixel),
                      std::polar(1.0, rate * microscope.distance), rate});
  }
}

Image Camera::observed() const {
  Image image(field_, field_ + rows_ * columns_);
  for (HostComplex& value : image) value -= 1;
  return image;
}

Image Camera::record(const std::vector<HostComplex>& far_field) const {
  Image whole(padded_rows_ * padded_columns_), image(rows_ * columns_);
  for (std::size_t n = 0; n < waves_.size(); ++n)
    whole[waves_[n].place] = waves_[n].weyl * waves_[n].defocus * far_field[n];
  to_image_.transform(whole);
  for (Index row = 0; row < rows_; ++row)
    std::copy_n(&whole[row * padded_columns_], columns_, &image[row * columns_]);
  return image;
}

Image Camera::change_with_focus(std::vector<HostComplex> far_field) const {
  for (std::size_t n = 0; n < waves_.size(); ++n)
    far_field[n] *= HostComplex(0, waves_[n].phase_rate);
  return record(far_field);
}

Image Camera::padded_spectrum(const Image& image) const {
  Image whole(padded_rows_ * padded_columns_);
  for (Index row = 0; row < rows_; ++row)
    std::copy_n(&image[row * columns_], columns_, &whole[row * padded_columns_]);
  to_spectrum_.transform(whole);
  for (HostComplex& value : whole) value /= static_cast<double>(whole.size());
  return whole;
}

std::vector<HostComplex> Camera::far_field_of(const Image& image) const {
  const Image spectrum = padded_spectrum(image);
  std::vector<HostComplex> far_field(waves_.size());
  for (std::size_t n = 0; n < waves_.size(); ++n)
    far_field[n] = spectrum[waves_[n].place] / (waves_[n].weyl * waves_[n].defocus);
  return far_field;
}

std::vector<HostComplex> Camera::rytov_far_field() const {
  constexpr double darkest = 0.05;
  const Image spectrum = padded_spectrum(observed());
  Image focused(spectrum.size());
  for (const Wave& wave : waves_) focused[wave.place] = spectrum[wave.place] / wave.defocus;
  focused[0] += 1;
  to_image_.transform(focused);
  const std::vector<double> phases =
      unwrapped_phases(focused, padded_rows_, padded_columns_, (columns_ + padded_columns_) / 2);
  for (std::size_t n = 0; n < focused.size(); ++n)
    focused[n] = {std::log(larger(std::abs(focused[n]), darkest)), phases[n]};
  to_spectrum_.transform(focused);
  std::vector<HostComplex> far_field(waves_.size());
  for (std::size_t n = 0; n < waves_.size(); ++n)
    far_field[n] = focused[waves_[n].place] / waves_[n].weyl / static_cast<double>(focused.size());
  return far_field;
}

}  // namespace lytikos
