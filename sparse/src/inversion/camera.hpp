// The image of a scattered field in the focal plane. It is a sum of the plane waves that pass the
// aperture. By Weyl's formula, the one in direction d has the amplitude a(d) i / 2k cos θ, where a
// is the far field and θ is the angle from the optical axis.
#pragma once

#include <lytikos/sparse/tomography.hpp>

#include "sparse/src/kernels/fourier.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

/// The scattered field over the background's, in C order.
using Image = std::vector<HostComplex>;

/// The sine of the widest angle from the optical axis that is recorded.
double widest_sine(const Microscope& microscope);

/// One view of a sinogram. One is for one thread.
class Camera {
 public:
  Camera(const Sinogram& sinogram, const Microscope& microscope, Index view);

  /// The unit vectors of the incident wave and of the waves that are recorded.
  const Point& light() const { return light_; }
  const std::vector<Point>& directions() const { return directions_; }

  /// Returns what the sinogram holds, less the background.
  Image observed() const;
  /// Returns the image of a far field in those directions.
  Image record(const std::vector<HostComplex>& far_field) const;
  /// Returns the derivative of that image by the distance of the focal plane.
  Image change_with_focus(std::vector<HostComplex> far_field) const;
  /// Returns the far field whose image is nearest to `image`, and zero around it.
  std::vector<HostComplex> far_field_of(const Image& image) const;
  /// Returns what Rytov's approximation makes of the observed image: the far field whose image is
  /// the logarithm of the field, in the plane through the centre of rotation.
  std::vector<HostComplex> rytov_far_field() const;

 private:
  struct Wave {
    /// In the transform of the padded image.
    Index place;
    /// From the far field to that transform at the centre, and from there to the focal plane.
    HostComplex weyl, defocus;
    /// The phase of `defocus` for a unit of distance.
    double phase_rate;
  };

  Image padded_spectrum(const Image& image) const;

  const std::complex<float>* field_;
  Index rows_, columns_, padded_rows_, padded_columns_;
  Fourier to_spectrum_, to_image_;
  Point light_{};
  std::vector<Point> directions_;
  std::vector<Wave> waves_;
};

}  // namespace lytikos
