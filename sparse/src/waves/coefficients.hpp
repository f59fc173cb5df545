// A medium's values at the unknowns of the seven-point stencil, which lie on its nodes.
#pragma once

#include "sparse/src/grid/planes.hpp"
#include "sparse/src/kernels/host_numbers.hpp"
#include "sparse/src/waves/discretization.hpp"

namespace lytikos {

/// What a node of the grid has of the medium. The sponge turns a mass into mass · (1 + i sponge).
struct NodeSpeed {
  Kokkos::complex<double> speed;
  double sponge;
};

/// The coefficient offset + factor · f(speed), where f is one of MassOfSpeed's functions.
template <class Scalar>
struct SpeedCoefficient {
  enum Function { mass, mass_derivative, log_gain_derivative };

  MassOfSpeed law;
  Function function;
  double offset = 0, factor = 1;

  KOKKOS_INLINE_FUNCTION Kokkos::complex<double> of_speed(Kokkos::complex<double> speed) const {
    return factor * (function == mass              ? law.mass(speed)
                     : function == mass_derivative ? law.mass_derivative(speed)
                                                   : law.log_gain_derivative(speed));
  }
  /// The sponge damps the mass and its derivative, and leaves the gain alone.
  KOKKOS_INLINE_FUNCTION Scalar with_sponge(Kokkos::complex<double> term, double sponge) const {
    const Kokkos::complex<double> damping(1, function == log_gain_derivative ? 0 : sponge);
    return scalar_cast<Scalar>(offset + term * damping);
  }
};

template <class Scalar>
struct CoefficientsFromSpeeds {
  SpeedCoefficient<Scalar> coefficient;
  const NodeSpeed* nodes;
  Scalar* vector;

  KOKKOS_FUNCTION void operator()(Index n) const {
    vector[n] = coefficient.with_sponge(coefficient.of_speed(nodes[n].speed), nodes[n].sponge);
  }
};

/// Sets a vector to a coefficient. A device sums the series itself, so the host only looks the
/// speeds up. Collective.
template <class Scalar, class Exec>
void fill_by_speed(const Exec& exec, const Slabs& slabs, const Medium& medium,
                   const Discretization& scheme, Scalar* vector,
                   const SpeedCoefficient<Scalar>& coefficient) {
  const auto along_row = [&](Index i, Index j, auto set) {
    const double across = scheme.sponge(0)[i] + scheme.sponge(1)[j];
    for (Index k = 0; k < slabs.grid()[2]; ++k) {
      set(k, std::apply(medium.speed, scheme.node_of(i, j, k)), across + scheme.sponge(2)[k]);
    }
  };
  if (!has_device_shape<Exec>()) {
    return fill_rows(exec, slabs, vector, [&](Index i, Index j, Scalar* row) {
      auto term =
          remembering_last([&](HostComplex speed) { return to_host(coefficient.of_speed(speed)); });
      along_row(i, j, [&](Index k, HostComplex speed, double sponge) {
        row[k] = coefficient.with_sponge(term(speed), sponge);
      });
    });
  }
  stage_rows<NodeSpeed, Exec>(
      slabs.comm(), {slabs.grid(), slabs.planes()},
      [&](Index i, Index j, NodeSpeed* row) {
        along_row(i, j, [&](Index k, HostComplex speed, double sponge) {
          row[k] = {speed, sponge};
        });
      },
      [&](Range entries, const NodeSpeed* nodes) {
        for_each_index("lytikos::coefficients", exec, entries.size(),
                       CoefficientsFromSpeeds<Scalar>{coefficient, nodes, vector + entries.begin});
        exec.fence();
      });
}

/// Sets a vector to offset + factor · mass, with the sponge. Collective.
template <class Scalar, class Exec>
void fill_mass(const Exec& exec, const Slabs& slabs, const Medium& medium,
               const Discretization& scheme, Scalar* vector, double offset = 0, double factor = 1) {
  fill_by_speed(exec, slabs, medium, scheme, vector,
                {scheme.mass_of_speed(), SpeedCoefficient<Scalar>::mass, offset, factor});
}

/// Sets a vector to w = ρ^(−1/2). Collective.
template <class Scalar, class Exec>
void fill_root_buoyancy(const Exec& exec, const Slabs& slabs, const Medium& medium,
                        const Discretization& scheme, Scalar* vector) {
  fill_rows(exec, slabs, vector, [&](Index i, Index j, Scalar* row) {
    for (Index k = 0; k < slabs.grid()[2]; ++k) {
      row[k] = Real<Scalar>(1 / std::sqrt(std::apply(medium.density, scheme.node_of(i, j, k))));
    }
  });
}

}  // namespace lytikos
