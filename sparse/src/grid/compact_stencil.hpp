#pragma once

#include "sparse/src/grid/axis.hpp"
#include "sparse/src/grid/compact_rows.hpp"
#include "sparse/src/grid/stencil_matrix.hpp"
#include "sparse/src/kernels/host_numbers.hpp"

namespace lytikos {

/// The tables of a compact Laplacian, in the memory of the execution space.
template <class Scalar, class Exec>
class CompactLaplacian {
 public:
  /// The box starts at plane `first`. `difference` is one of the matrices of an Axis.
  CompactLaplacian(const Exec& exec, const Box& box, Index first, const std::array<Axis, 3>& axes,
                   const std::array<double, 8>& weights,
                   Tridiagonal (Axis::*difference)() const = &Axis::second_difference) {
    std::vector<std::vector<Scalar>> diagonals;
    std::array<Range, 3> plain;
    for (int a = 0; a < 3; ++a) {
      const Tridiagonal T = (axes[a].*difference)();
      plain[a] = axes[a].plain_rows();
      for (const auto* diagonal : {&T.lower, &T.centre, &T.upper})
        diagonals.push_back(from_host<Scalar>(*diagonal));
    }
    tables_ = {exec, diagonals};
    const auto table = [&](std::size_t a, Index from) {
      return AxisTable<Scalar>{
          {tables_[3 * a] + from, tables_[3 * a + 1] + from, tables_[3 * a + 2] + from},
          {plain[a].begin - from, plain[a].end - from},
          Real<Scalar>(std::pow(axes[a].step, -2))};
    };
    lattice = {box, table(0, first), table(1, 0), table(2, 0), {}};
    std::copy(weights.begin(), weights.end(), lattice.w);
  }

  CompactLattice<Scalar> lattice;

 private:
  Tables<Scalar, Exec> tables_;
};

/// A matrix L − D whose couplings vary only as the axes are stretched. It stores D itself.
template <class Scalar, class Exec>
struct CompactStencil final : RegularMatrix<Scalar, Exec> {
  /// Leaves D unset, and does not communicate.
  CompactStencil(const Exec& exec, const Slabs& on, const std::array<Axis, 3>& along,
                 const std::array<double, 8>& of_products, const Transport<Exec>& messages)
      : RegularMatrix<Scalar, Exec>(exec, Window(on), messages),
        axes(along),
        weights(of_products),
        L(exec, this->box(), this->held.begin, axes, weights),
        D(Vectors<Scalar, Exec>::make("lytikos::diagonal", this->size(), 5)) {}

  /// Runs a body without sums, whose field is field(x), with L or another Laplacian.
  template <class Body>
  void for_nodes_with_halos(const char* label, const Exec& exec, const Body& body,
                            const CompactLaplacian<Scalar, Exec>* other = nullptr) const {
    this->with_halos(exec, body.x.data, [&](Range planes) {
      for_nodes(label, exec, (other ? *other : L).lattice, planes, body);
    });
  }

  typename RegularMatrix<Scalar, Exec>::StoredDiagonal stored_diagonal() const override {
    return {D.data(), 0, 1};
  }
  void copy_main_diagonal(const Exec& exec, const Array<Scalar, Exec>& to) const override;
  std::unique_ptr<Directions<Scalar, Exec>> fused_directions(int sides) const override;
  void apply_on(const Exec& exec, Range planes, const Field<Scalar>& x, Scalar* y,
                Index columns) const override;
  /// D += (L w) / w. For the unknown w u with w = ρ^(−1/2), that turns −∇²u into −ρ ∇·(∇u / ρ).
  void fold_in_density(const Exec& exec, const Scalar* w);

  std::array<Axis, 3> axes;
  std::array<double, 8> weights;
  CompactLaplacian<Scalar, Exec> L;
  Array<Scalar, Exec> D;
};

}  // namespace lytikos
