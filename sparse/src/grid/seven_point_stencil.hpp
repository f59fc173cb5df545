#pragma once

#include "sparse/src/grid/site.hpp"
#include "sparse/src/grid/stencil_matrix.hpp"

namespace lytikos {

/// A symmetric seven-point matrix in Regular Format, after Ortega, García and Garzón: the main
/// diagonal, and one constant for each axis.
template <class Scalar, class Exec>
struct SevenPointStencil final : RegularMatrix<Scalar, Exec> {
  /// Leaves the diagonal unset, and does not communicate. The off-diagonals are −`coupling`.
  SevenPointStencil(const Exec& exec, const Window& window, const std::array<double, 3>& couplings,
                    const Transport<Exec>& messages)
      : RegularMatrix<Scalar, Exec>(exec, window, messages),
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

  typename RegularMatrix<Scalar, Exec>::StoredDiagonal stored_diagonal() const override {
    return {diagonal.data(), centre(), -1};
  }
  void copy_main_diagonal(const Exec& exec, const Array<Scalar, Exec>& to) const override;
  std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int sides) const override;
  void apply_on(const Exec& exec, Range planes, const Field<Scalar>& x, Scalar* y,
                Index columns) const override;

  std::array<double, 3> coupling;
  Lattice<Scalar> lattice;
  Array<Scalar, Exec> diagonal;
};

}  // namespace lytikos
