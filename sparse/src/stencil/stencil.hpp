#pragma once

#include "sparse/src/stencil/halos.hpp"
#include "sparse/src/stencil/nodes.hpp"
#include "sparse/src/stencil/site.hpp"

namespace lytikos {

/// A symmetric seven-point matrix in Regular Format, after Ortega, García and Garzón: the main
/// diagonal, and one constant for each axis.
template <class Scalar, class Exec>
struct Stencil : Halos<Scalar, Exec> {
  /// Leaves the diagonal unset, and does not communicate. The off-diagonals are −`coupling`.
  Stencil(const Exec& exec, const Window& window, const std::array<double, 3>& couplings,
          const Transport<Exec>& messages)
      : Halos<Scalar, Exec>(exec, window, messages),
        coupling(couplings),
        lattice{this->box(), Real<Scalar>(couplings[0]), Real<Scalar>(couplings[1]),
                Real<Scalar>(couplings[2])},
        diagonal(Vectors<Scalar, Exec>::make("lytikos::diagonal", window.size(), 5)) {}

  /// The main diagonal of the Laplacian alone.
  double centre() const { return 2 * (coupling[0] + coupling[1] + coupling[2]); }

  /// Runs a body without sums, whose one field is field(x), on this rank's planes and `margin`
  /// more.
  template <class Body>
  void for_nodes_with_halos(const char* label, const Exec& exec, const Body& body,
                            Index margin = 0) const {
    this->with_halos(
        exec, body.x.data, [&](Range planes) { for_nodes(label, exec, lattice, planes, body); },
        margin);
  }

  std::array<double, 3> coupling;
  Lattice<Scalar> lattice;
  Array<Scalar, Exec> diagonal;
};

}  // namespace lytikos
