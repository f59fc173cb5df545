// Optical diffraction tomography: from the fields that a microscope records to the refractive
// index.
//
//   auto found = lytikos::tomography(exec, comm, sinogram, {0.55, 0.1, 1.333});
#pragma once

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// Holds a field divided by the background's for each view. It is the same on every rank.
struct Sinogram {
  /// The pixels along y and along the detector's axis. A 2D sinogram has no rows.
  Index rows = 0, columns = 0;
  /// In the order view, row, column. The time factor is exp(−iωt), so a delay is a positive phase.
  std::vector<std::complex<float>> fields = {};
  /// At the angle φ, in radians, the light travels along (−sin φ, cos φ) in (x, z).
  std::vector<double> angles = {};
  /// The angles by which the light is tilted from that direction towards y. Empty means none.
  std::vector<double> tilts = {};
};

/// Tells what turns from one view to the next.
enum class Rotation {
  sample,  ///< the detector faces the light, and its axis is (cos φ, sin φ)
  light    ///< the detector faces z, and its axis is x
};

inline const ChoiceSetting<Rotation> rotation_setting{
    {"rotates", "", "What the angles turn; the detector stays fixed if it is the light"},
    {{"sample", Rotation::sample}, {"light", Rotation::light}}};

inline const ChoiceSetting<bool> refocus_setting{
    {"refocus", "", "Correct the distance during the refinement, if the sample rotates"},
    {{"on", true}, {"off", false}}};

/// All lengths are in one unit.
struct Microscope {
  /// The wavelength in vacuum, the size of a pixel in the sample, and the medium's index.
  double wavelength = 0, pixel = 0, medium = 0;
  /// How far the focal plane lies downstream of the centre of rotation.
  double distance = 0;
  /// The objective's numerical aperture. At most 0.95 of the medium's index is used.
  std::optional<double> aperture = {};
  Rotation rotates = Rotation::sample;
};

struct TomographyOptions {
  /// The steps of the refinement. Zero leaves the Rytov reconstruction.
  Index iterations = 80;
  /// The views that each step solves for. The default is 8 in 2D, and 2 in 3D.
  std::optional<Index> batch = {};
  /// The lower and upper bounds on the index.
  std::array<double, 2> bounds = {0, infinity};
  /// The strength of the smoothing that follows each step, and that keeps edges. Zero is none.
  double total_variation = 1;
  /// Whether the refinement corrects the distance too, if the sample rotates. With a fixed sample,
  /// another distance would only move the result along z.
  bool refocuses = true;
  /// The number of views, evenly spread, that serve only to judge the result.
  Index held_out = 0;
  /// The points per wavelength of the waves' grid. The default is 4, or more for a large sample.
  std::optional<double> points_per_wavelength = {};
  StrategyChoice choice = {};
  /// Every rank calls this before the first step and after each, with the number of steps and the
  /// index so far. It may communicate, or throw on all ranks.
  std::function<void(Index steps, const std::vector<double>& index)> on_step = nullptr;
};

/// The counts cover all solves. The status is that of a solve that failed, or `not_converged` if
/// the refinement has more than doubled the misfit.
struct [[nodiscard]] Tomogram : SurveyReport {
  /// The index on this rank's planes of `tomography_grid`, which are shared evenly, in C order.
  std::vector<double> index = {};
  /// The share of the scattered fields' energy that the full wave equation leaves unexplained, for
  /// the result and for the Rytov reconstruction. The views are those held out, or else four
  /// others.
  double misfit = NAN, rytov_misfit = NAN;
  /// The distance of the focal plane that the refinement ended with.
  double distance = 0;
};

/// Returns the nodes of the result: one for each pixel, with as many along z as along x. The centre
/// of rotation is their middle, at coordinate zero.
Medium tomography_grid(const Sinogram& sinogram, const Microscope& microscope);

/// Reconstructs the index by Rytov's approximation, and refines it by the full wave equation on a
/// few views at a time. Throws `InvalidArgument` for invalid input, and `OutOfMemory` if the solves
/// cannot fit. The call is collective.
template <class Exec>
Tomogram tomography(const Exec& exec, const Communicator& comm, const Sinogram& sinogram,
                    const Microscope& microscope, const TomographyOptions& options = {});

}  // namespace lytikos
