// Models that come as arrays, of which a rank holds some planes.
#pragma once

#include <memory>
#include <vector>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/medium.hpp>

namespace lytikos {

/// A property at the nodes of some planes of a model, in C order, or one value for all of them.
struct ModelArray {
  /// At most one of them is in use.
  std::vector<double> reals = {};
  std::vector<Kokkos::complex<double>> complexes = {};
  double constant = 0;

  bool is_given() const { return constant != 0 || !reals.empty() || !complexes.empty(); }
  std::complex<double> operator[](Index at) const {
    if (!complexes.empty()) return {complexes[at].real(), complexes[at].imag()};
    return reals.empty() ? constant : reals[at];
  }
};

struct Material {
  Range planes = {};
  ModelArray speed = {};
  /// Whether `speed` holds refractive indices, which are the reciprocals of speeds.
  bool holds_indices = false;
  /// Whether the model has densities, also if this rank has none of its planes.
  bool has_density = false;
  ModelArray density = {};
  /// The quality factor Q, if it is given. It multiplies the speed by 1 − i / 2Q.
  ModelArray quality = {};
};

/// `shape` with the speeds and densities of `material`, which it keeps alive. Throws
/// InvalidArgument, with the position, at an index or a Q that no material has.
Medium filled_with(Medium shape, Material material);

/// A grid that covers `model` with one spacing, or as nearly as fits between two free surfaces. It
/// has no speeds yet.
Medium regridded(const Medium& model, double spacing);

/// The planes of `model` that `averaged_onto` reads for some `planes` of `grid`.
Range planes_averaged(const Medium& model, const Medium& grid, Range planes);

/// `grid` with the averages of `model` on some of its planes. A jump in the model keeps its place
/// between the new nodes, and reflects as strongly.
Medium averaged_onto(const Medium& model, const Medium& grid, Range planes);

}  // namespace lytikos
