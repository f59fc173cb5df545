// What the V-cycle asks of a level. Each stencil brings its own kernels for these steps.
#pragma once

#include <lytikos/sparse/helmholtz.hpp>

namespace lytikos {

/// How far beyond its own planes a rank must start, to get through a visit to a level with no
/// halos. The first sweep needs no neighbours. The others, and the residual with its restriction,
/// or else the sweeps after the correction, use up a plane each.
constexpr Index overlap_for(int sweeps) { return sweeps - 1 + larger(sweeps, 2); }

/// A `margin` is the number of planes beyond the rank's own on which a step must be right. Only a
/// level that overlaps its neighbours has such planes. All calls are collective.
template <class Scalar, class Exec>
struct MultigridLevel {
  virtual ~MultigridLevel() = default;

  /// Completes this level, which has so many above it. Returns the next coarser one, which it owns,
  /// or null if it is the coarsest.
  virtual MultigridLevel* coarsen(const Exec& exec, int depth) = 0;
  /// On the finest level, these turn the operator's right-hand side into the level's, and the
  /// level's solution into the operator's.
  virtual const Scalar* enter(const Exec&, const Scalar* b) const { return b; }
  virtual void leave(const Exec&, Scalar*) const {}
  /// Sets x to the result of a Jacobi sweep from zero.
  virtual void first_sweep(const Exec& exec, const Scalar* b, Scalar* x, Index margin) const = 0;
  /// Sets `next` to the result of a sweep from x, whose halos may have come already.
  virtual void sweep(const Exec& exec, const Scalar* b, const Scalar* x, Scalar* next, Index margin,
                     bool has_halos) const = 0;
  /// Sets the coarser level's `rhs` to the restriction of b − Ax. It overwrites `scratch`.
  virtual void restrict_residual(const Exec& exec, const Scalar* b, const Scalar* x,
                                 Scalar* scratch) const = 0;
  /// Adds the coarser level's `solution` to x. Returns whether the halos of x got their share too.
  virtual bool correct(const Exec& exec, Scalar* x, Index margin) const = 0;

  /// The sweeps before the coarse correction, and again after it.
  int sweeps = 1;
  /// The finest level needs only `spare`, and works on the caller's vectors.
  Array<Scalar, Exec> spare, rhs, solution;
};

/// Returns the finest level for an operator with constant couplings, whose diagonal it shares.
template <class Scalar, class Exec>
std::shared_ptr<MultigridLevel<Scalar, Exec>> seven_point_level(
    const HelmholtzOperator<Scalar, Exec>& H);

/// Returns the finest level for any operator, in any precision.
template <class Scalar, class Other, class Exec>
std::shared_ptr<MultigridLevel<Scalar, Exec>> compact_level(
    const Exec& exec, const HelmholtzOperator<Other, Exec>& H);

}  // namespace lytikos
