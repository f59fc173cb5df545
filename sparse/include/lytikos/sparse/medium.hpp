#pragma once

#include <array>
#include <complex>
#include <functional>
#include <memory>

#include <lytikos/sparse/slabs.hpp>

namespace lytikos {

using Point = std::array<double, 3>;
/// Tells for each axis whether the field is zero on a model's first and on its last plane.
using FreeSurfaces = std::array<std::array<bool, 2>, 3>;

enum class Absorber {
  sponge,  ///< damps waves over a wavelength or more, and reflects those that graze it
  pml      ///< a perfectly matched layer, of about ten cells at any frequency
};

struct VelocityStatistics;

/// Describes a model of wave speeds and its surroundings. Node (i, j, k) lies at (i hx, j hy, k hz)
/// from `origin`, in the middle of a block of uniform material. The grid of unknowns covers the
/// model and its absorbing layer, inside walls where the field is zero.
struct Medium {
  Extents nodes = {};
  Point spacing = {1, 1, 1};
  /// Returns the speed at a node. A negative imaginary part attenuates. Host threads call it
  /// concurrently, on each rank only for its `planes_read()`.
  std::function<std::complex<double>(Index i, Index j, Index k)> speed = nullptr;
  /// The number of absorbing cells at both ends of each axis. They continue the model's faces.
  Extents layer = {};
  /// A face that is a free surface has no layer beyond it.
  FreeSurfaces free_surface = {};
  /// Whether the model is 2D, in x and z. Then y has one node, and no spacing or layer.
  bool planar = false;
  /// Whether to cancel the stencil's errors of phase and amplitude, on average over directions.
  bool dispersion_correction = true;
  /// The stencil has 27 or 7 points, which are 9 or 5 in 2D. With 27 the matrix is assembled cell
  /// by cell, and the unknowns lie at the cells' corners. With 7 the unknowns lie on the model's
  /// nodes, which is far less accurate.
  int stencil = 27;
  Absorber absorber = Absorber::pml;
  /// Returns the density at a node, and is called as `speed` is. Null means a uniform density.
  std::function<double(Index i, Index j, Index k)> density = nullptr;
  Point origin = {};
  /// The speeds that the stencil and the matched layer are fitted to. Null means the medium's own.
  std::shared_ptr<const VelocityStatistics> fitted_to = nullptr;
  /// The number of cells that each block is cut into along each axis. More than 1 needs 27 points.
  int subdivision = 1;
  /// The imaginary part of the angular frequency. The fields are then the Fourier transforms of
  /// signals that are multiplied by exp(−damping t).
  double damping = 0;

  /// Returns 2π `frequency` + i `damping`.
  std::complex<double> angular(double frequency) const;
  /// Returns the modulus of that over 2π, which tells how quickly a field varies in space.
  double modulus_of(double frequency) const;
  bool has_axis(int axis) const { return axis != 1 || !planar; }
  /// Returns whether all nodes are coupled alike to six neighbours, which takes seven points, a
  /// sponge and no density. Such media have the fastest kernels.
  bool has_constant_couplings() const {
    return stencil == 7 && absorber == Absorber::sponge && !density;
  }
  /// Returns whether the matrix is assembled cell by cell.
  bool has_cells() const { return stencil == 27; }
  /// Returns the distance between two unknowns along `axis`, or 0 along the y of a 2D model.
  double step(int axis) const { return has_axis(axis) ? spacing[axis] / subdivision : 0; }
  double finest_step() const;
  double coarsest_step() const;
  /// Counts the layer's cells beyond the first (`end` = 0) or last (1) plane. A free surface gives
  /// −1.
  Index margin(int axis, int end) const;
  /// Returns the number of unknowns along each axis.
  Extents grid() const;
  /// Returns the distance from the model's first node to its last along each axis.
  Point sides() const;

  /// Returns the model's planes whose speeds this rank needs.
  Range planes_read(const Slabs& slabs) const;
  /// Returns this rank's share of the model's planes. Each plane belongs to exactly one rank.
  Range planes_owned(const Slabs& slabs) const;

  /// Throws `InvalidArgument` if the sizes, spacings or stencil make no grid.
  void check() const;
  /// Returns whether `point` lies in the model, allowing for rounding.
  bool contains(const Point& point) const;
  /// Throws `InvalidArgument` if `point` lies outside the model. The message calls it `what`.
  void check_inside(const std::string& what, const Point& point) const;
};

struct VelocityStatistics {
  double slowest;
  double fastest;
  /// The attenuation is the largest −Im c / |c| of any speed c.
  double attenuation;
  /// The fractions of the model that have each of some evenly spaced slownesses, from the least to
  /// the greatest. Empty means that half of the model has each extreme.
  std::vector<double> shares = {};
  /// The largest density divided by the least.
  double density_ratio = 1;
  /// The geometric mean of those two densities.
  double density = 1;

  /// Returns the points per wavelength of the shortest wave on the coarsest axis.
  double points_per_wavelength(const Medium& medium, double frequency) const;
  /// Throws `InvalidArgument` if `points_per_wavelength` is less than 2.
  void check_resolution(const Medium& medium, double frequency) const;
};

/// Returns the statistics of the model, of which this rank reads `planes`. Throws
/// `InvalidArgument`, with the position, for a speed or density that is not positive and finite, or
/// a speed that would amplify waves. The call is collective.
VelocityStatistics velocity_statistics(const Communicator& comm, const Medium& medium,
                                       Range planes);

/// Returns the density at the node nearest to each point, or 1 without a density. Seven points skip
/// the nodes on a free surface. Each of those nodes must lie in the `planes` of some rank. The call
/// is collective.
std::vector<double> densities_at(const Communicator& comm, const Medium& medium, Range planes,
                                 const std::vector<Point>& points);

/// Returns the root mean square deviation of ln k and of ln ρ^(−1/2) from their means at each
/// depth. Each plane must be among the `planes` of exactly one rank. The call is collective.
double lateral_contrast(const Communicator& comm, const Medium& medium, Range planes);

/// Returns the number of cells that the medium's absorber needs along each axis.
Extents usual_layer(const Medium& medium, const VelocityStatistics& speeds, double frequency);

/// Returns the stencil's phase error, in radians, for a wave that travels the length of the model's
/// diagonal in the worst direction. A small phase error is also the field's relative error. The
/// figure leaves out interfaces and the layer, which a report's `error_estimate` covers.
double phase_error(const Medium& medium, const VelocityStatistics& speeds, double frequency);

}  // namespace lytikos
