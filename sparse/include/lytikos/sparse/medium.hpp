#pragma once

#include <array>
#include <complex>
#include <functional>
#include <memory>

#include <lytikos/sparse/slabs.hpp>

namespace lytikos {

using Point = std::array<double, 3>;
/// For each axis, whether the field is zero on a model's first and on its last plane.
using FreeSurfaces = std::array<std::array<bool, 2>, 3>;

enum class Absorber {
  sponge,  ///< damps waves over a wavelength or more, and reflects those that graze it
  pml      ///< a perfectly matched layer, of about ten cells at any frequency
};

struct SpeedSurvey;

/// A model of wave speeds, and what surrounds it. Its node (i, j, k) lies (i hx, j hy, k hz) from
/// its origin. The grid of unknowns is the model with its absorbing layer, inside walls where the
/// field is zero.
struct Medium {
  Extents nodes = {};
  Point spacing = {1, 1, 1};
  /// Threads of the host call it at once, on each rank for its planes_read() alone. A negative
  /// imaginary part attenuates.
  std::function<std::complex<double>(Index i, Index j, Index k)> speed = nullptr;
  /// The cells that are added at both ends of each axis, where they continue the model's faces.
  Extents layer = {};
  /// There is no layer beyond such a face.
  FreeSurfaces free_surface = {};
  /// A 2D model in x and z. It has one node along y, where its spacing and layer do not count.
  bool planar = false;
  /// Whether to cancel the stencil's errors of phase and amplitude, on average over directions.
  bool dispersion_correction = true;
  /// 7 or 27 points, which are 5 or 9 in 2D. The wider one needs half as many nodes along each axis
  /// and is far more accurate.
  int stencil = 7;
  Absorber absorber = Absorber::sponge;
  /// Called as `speed` is. Null if it is uniform.
  std::function<double(Index i, Index j, Index k)> density = nullptr;
  Point origin = {};
  /// The speeds that the stencil and the matched layer are fitted to. Without them, its own.
  std::shared_ptr<const SpeedSurvey> fitted_to = nullptr;

  bool has_axis(int axis) const { return axis != 1 || !planar; }
  /// Whether all nodes are coupled alike to six neighbours, as with seven points, a sponge and no
  /// density. Those have the fastest kernels.
  bool has_constant_couplings() const {
    return stencil == 7 && absorber == Absorber::sponge && !density;
  }
  /// The unknowns beyond the model's first (0) or last (1) plane: −1 at a free surface.
  Index margin(int axis, int end) const;
  Extents grid() const;
  /// From the model's first node to its last.
  Point sides() const;
  /// The model's node whose speed applies at a node of the grid.
  Index nearest_node(int axis, Index on_grid) const;

  /// The model's planes whose speeds this rank needs.
  Range planes_read(const Slabs& slabs) const;
  /// This rank's share of the model's planes, each of which is in one share.
  Range planes_owned(const Slabs& slabs) const;

  /// Throws InvalidArgument if the sizes or spacings make no grid.
  void check() const;
  /// Whether a point lies in the model, but for rounding.
  bool contains(const Point& point) const;
  /// Throws InvalidArgument, naming `what`, if a point lies outside the model.
  void check_inside(const std::string& what, const Point& point) const;
};

struct SpeedSurvey {
  double slowest;
  double fastest;
  /// The largest −Im c / |c|.
  double attenuation;
  /// How much of the model has each of some evenly spaced slownesses, from the least to the
  /// greatest. Without them, half of it has either.
  std::vector<double> shares = {};
  /// The largest density over the least.
  double density_ratio = 1;

  /// On the coarsest axis, for the shortest wave.
  double points_per_wavelength(const Medium& medium, double frequency) const;
  /// Throws InvalidArgument if that is less than 2.
  void check_resolution(const Medium& medium, double frequency) const;
};

/// Looks at the model's `planes` on each rank. Collective. It throws InvalidArgument, with the
/// position, at a speed that is not positive and finite or that would amplify waves, and at such a
/// density.
SpeedSurvey survey_speeds(const Communicator& comm, const Medium& medium, Range planes);

/// At the nodes nearest to some points, but for those of a free surface; 1 without a density. Each
/// of the others must be among the `planes` of some rank. Collective.
std::vector<double> densities_at(const Communicator& comm, const Medium& medium, Range planes,
                                 const std::vector<Point>& points);

/// The cells that the medium's absorber needs.
Extents usual_layer(const Medium& medium, const SpeedSurvey& speeds, double frequency);

/// In radians, what the stencil gets wrong of the phase of a wave that crosses the model from
/// corner to corner, if it does so in the worst direction. While it is small, it is also the
/// relative error of the field. It leaves out what is lost at jumps of the speed.
double phase_error(const Medium& medium, const SpeedSurvey& speeds, double frequency);

}  // namespace lytikos
