// For each pair of modes along x and y, the matrix is tridiagonal in z: g W + h T_z − D, where g
// and h follow from the two eigenvalues. Entry (y mode, z, x mode) is stored in that order, so that
// neighbouring threads, or the lanes of a register, take neighbouring x modes.
#pragma once

#include "sparse/src/grid/compact_lattice.hpp"

namespace lytikos {

/// Elimination needs no pivoting if it starts at an end that absorbs.
template <class Scalar>
struct DepthSystems {
  Index nx, nz;
  const Scalar *x_values, *y_values;
  /// In the order of elimination. `before` couples a node with the one before it.
  const Scalar *W, *centre, *before, *D;
  bool upwards;
  Real<Scalar> w[8];
  /// The reciprocals.
  Scalar* pivots;

  /// g for `part` 0, and h for z_bit.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value factor(int part, Index i, Index j) const {
    return spread<Value>(w[part] + w[part + y_bit] * y_values[j]) +
           (w[part + x_bit] + w[part + x_bit + y_bit] * y_values[j]) * load<Value>(x_values + i);
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Entry<Value> at(Index i, Index j, Index n) const {
    return {(j * nz + (upwards ? nz - 1 - n : n)) * nx + i};
  }
};

template <class Scalar>
struct FactorDepths {
  DepthSystems<Scalar> systems;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const Scalar g = systems.template factor<Scalar>(0, i, j),
                 h = systems.template factor<Scalar>(z_bit, i, j);
    Scalar pivot = 0;
    for (Index n = 0; n < systems.nz; ++n) {
      const Scalar coupling = h * systems.before[n];
      pivot = reciprocal(g * systems.W[n] + h * systems.centre[n] - systems.D[n] -
                         coupling * coupling * pivot);
      systems.template at<Scalar>(i, j, n).set(systems.pivots, pivot);
    }
  }
};

/// A Value takes as many x modes as it holds.
template <class Scalar, class Value>
struct SolveDepths {
  DepthSystems<Scalar> systems;
  Scalar* x;

  KOKKOS_FUNCTION void operator()(Index group, Index j) const {
    const Index i = group * entries_in<Value, Scalar>;
    const Value h = systems.template factor<Value>(z_bit, i, j);
    Value last{};
    for (Index n = 0; n < systems.nz; ++n) {
      const auto at = systems.template at<Value>(i, j, n);
      at.set(x, last = at(systems.pivots) * (at(x) - (systems.before[n] * h) * last));
    }
    for (Index n = systems.nz - 1; n > 0; --n) {
      const auto at = systems.template at<Value>(i, j, n - 1);
      at.set(x, last = at(x) - (at(systems.pivots) * (systems.before[n] * h)) * last);
    }
  }
};

/// Solves in place, for `ny` modes along y.
template <class Scalar, class Exec>
void solve_depths(const Exec& exec, const DepthSystems<Scalar>& systems, Index ny, Scalar* x) {
  if constexpr (!is_device<Exec>) {
    if (!has_device_shape<Exec>()) {
      const Index groups = systems.nx / simd_size<Scalar>, rest = groups * simd_size<Scalar>;
      return for_each_share("lytikos::solve_depths", exec, {0, ny}, threads_for(exec, ny),
                            [&](Range share, Index) {
                              for (Index j = share.begin; j < share.end; ++j) {
                                for (Index n = 0; n < groups; ++n)
                                  SolveDepths<Scalar, Simd<Scalar>>{systems, x}(n, j);
                                for (Index i = rest; i < systems.nx; ++i)
                                  SolveDepths<Scalar, Scalar>{systems, x}(i, j);
                              }
                            });
    }
  }
  for_each_entry("lytikos::solve_depths", exec, systems.nx, ny,
                 SolveDepths<Scalar, Scalar>{systems, x});
}

}  // namespace lytikos
