// Models that come as arrays, of which a rank holds some planes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// Holds a property at the nodes of some planes of a model, in C order, or one value for all nodes.
struct ModelArray {
  /// At most one of `reals` and `complexes` is filled. If neither is, `constant` applies.
  std::vector<double> reals = {};
  std::vector<Kokkos::complex<double>> complexes = {};
  double constant = 0;

  bool is_given() const { return constant != 0 || !reals.empty() || !complexes.empty(); }
  std::complex<double> operator[](Index at) const {
    if (!complexes.empty()) return {complexes[at].real(), complexes[at].imag()};
    return reals.empty() ? constant : reals[at];
  }
};

/// Tells what an absorption in dB/(cm MHz^power) means in a model's units.
struct AbsorptionLaw {
  double power = 1;
  /// The model's unit of length in metres, and its unit of time in seconds.
  std::array<double, 2> units = {1, 1};

  /// Returns the complex speed at `frequency` of a material with that `absorption`.
  std::complex<double> speed(std::complex<double> without, double absorption,
                             double frequency) const;
};

struct Material {
  Range planes = {};
  ModelArray speed = {};
  /// Whether `speed` holds refractive indices, which are the reciprocals of speeds.
  bool holds_indices = false;
  /// Whether the model has densities. Set it even on a rank that holds no planes.
  bool has_density = false;
  ModelArray density = {};
  /// The quality factor Q, if it is given. It multiplies the speed by 1 − i / 2Q.
  ModelArray quality = {};
  /// The model absorbs by this law, if it has one. Set it even on a rank that holds no planes.
  std::optional<AbsorptionLaw> law = {};
  ModelArray absorption = {};
};

/// Returns `shape` with the speeds and densities of `material`, which the result keeps alive.
/// The speeds include the material's `absorption` at `frequency`, unless that is zero. Throws
/// `InvalidArgument` for an array of the wrong size, or an unphysical value.
Medium filled_with(Medium shape, Material material, double frequency = 0);

/// Returns a grid without speeds that covers `model` with one `spacing`. Between two free surfaces
/// it takes the nearest spacing that fits.
Medium regridded(const Medium& model, double spacing);

/// Returns the planes of `model` that `averaged_onto` reads for `planes` of `grid`.
Range planes_averaged(const Medium& model, const Medium& grid, Range planes);

/// Returns `grid` with the averages of `model` on the grid's `planes`. A jump in the model keeps
/// its place between the new nodes, and reflects as strongly.
Medium averaged_onto(const Medium& model, const Medium& grid, Range planes);

}  // namespace lytikos
