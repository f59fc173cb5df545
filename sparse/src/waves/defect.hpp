// What a solution leaves of the equation on cells of half the size.
//
// The solution u is interpolated onto those cells and smoothed there, which gives ũ. The residual
// of ũ, brought back to the unknowns, is the source of the rest of the error e. So ũ + e is one
// step of a two-grid iteration towards the finer solution. No more than a few planes of the finer
// grid exist at a time.
#pragma once

#include "sparse/src/waves/host_field.hpp"
#include "sparse/src/waves/incident.hpp"

namespace lytikos {

/// A solution and its problem, as one rank has them.
struct SolvedShot {
  const Slabs& slabs;
  const Medium& medium;
  const Discretization& scheme;
  /// The model from which `medium` was averaged, or null.
  const Medium* original;
  HostField field;
  /// Their amplitudes are divided by the density at each.
  std::vector<PointSource> sources;
  /// If it is not null, it takes the place of the sources.
  const Incident* incident;
  double background_density;
};

struct Defect {
  /// The right-hand side of e over φ, on this rank's planes.
  std::vector<FastComplex> source;
  /// ũ at the receivers.
  std::vector<HostComplex> data;
};

/// Collective.
Defect defect_of(const SolvedShot& shot, const std::vector<Point>& receivers);

}  // namespace lytikos
