// The compact Laplacian in the shape for hosts. With L = G + T_z H, where G and H reach across rows
// alone, the rows around are blended into two short buffers, and T_z is applied to one of those.
#pragma once

#include "sparse/src/grid/compact_lattice.hpp"

namespace lytikos {

/// G and H with any weights, from 3 x 3 rows, or 3 x 1 in 2D.
template <class Scalar, int Across>
class AnyRows {
 public:
  AnyRows(const CompactLattice<Scalar>& L, const Field<Scalar>& x, Index i, Index j) {
    for (int n = 0; n < 3 * Across; ++n) {
      const int a = n / Across, b = Across == 1 ? 1 : n % 3;
      rows_[n] = x.plane(i + a - 1, L.planes, L.plane_size()) + (j + L.step(j, b, L.ny)) * L.nz;
      const Scalar Tx = L.x.diagonals[a][i], Ty = L.y.diagonals[b][j];
      for (int part = 0; part < 2; ++part) {
        const Real<Scalar>* w = L.w + part * z_bit;
        Scalar& weight = weights_[part][n] = w[x_bit + y_bit] * Tx * Ty;
        if (b == 1) weight += w[x_bit] * Tx;
        if (a == 1) weight += w[y_bit] * Ty;
        if (a == 1 && b == 1) weight += w[0];
      }
    }
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void blend(Index k, Scalar* G, Scalar* H) const {
    Value real[2] = {}, imaginary[2] = {};
    for (int n = 0; n < 3 * Across; ++n) {
      const Value v = load<Value>(rows_[n] + k);
      for (int part = 0; part < 2; ++part) {
        real[part] += weights_[part][n].real() * v;
        imaginary[part] += weights_[part][n].imag() * v;
      }
    }
    store(G, real[0] + swapped(conjugate(imaginary[0])));
    store(H, real[1] + swapped(conjugate(imaginary[1])));
  }

 private:
  const Scalar* rows_[3 * Across];
  Scalar weights_[2][3 * Across];
};

/// The same where T_x and T_y are plain, so that the weights are real and come in pairs.
template <class Scalar>
class PlainRows {
 public:
  PlainRows(const CompactLattice<Scalar>& L, const Field<Scalar>& x, Index i, Index j) : nz_(L.nz) {
    for (int a = 0; a < 3; ++a) rows_[a] = x.plane(i + a - 1, L.planes, L.plane_size()) + j * nz_;
    for (int part = 0; part < 2; ++part) {
      const Real<Scalar>* w = L.w + part * z_bit;
      const auto along_x = w[x_bit] * L.x.coupling, along_y = w[y_bit] * L.y.coupling;
      corners_[part] = w[x_bit + y_bit] * L.x.coupling * L.y.coupling;
      x_pair_[part] = -along_x - 2 * corners_[part];
      y_pair_[part] = -along_y - 2 * corners_[part];
      centre_[part] = w[0] + 2 * (along_x + along_y) + 4 * corners_[part];
    }
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void blend(Index k, Scalar* G, Scalar* H) const {
    const auto at = [&](int a, Index b) { return load<Value>(rows_[a] + k + b * nz_); };
    const Value centre = at(1, 0), x_pair = at(0, 0) + at(2, 0), y_pair = at(1, -1) + at(1, 1),
                corners = (at(0, -1) + at(0, 1)) + (at(2, -1) + at(2, 1));
    for (int part = 0; part < 2; ++part) {
      store(part == 0 ? G : H, centre_[part] * centre + x_pair_[part] * x_pair +
                                   y_pair_[part] * y_pair + corners_[part] * corners);
    }
  }

 private:
  const Scalar* rows_[3];
  Index nz_;
  Real<Scalar> centre_[2], x_pair_[2], y_pair_[2], corners_[2];
};

/// `visit` is a copy, which no store can alias.
/// Calls visit(Value(), k) so that the values at those k cover `nodes`. The last may overlap the
/// one before it.
template <class Scalar, class Visit>
void for_each_overlapping(Range nodes, const Visit visit) {
  const bool fills_register = nodes.size() >= simd_size<Scalar>;
  for (Index k = nodes.begin; fills_register && k < nodes.end; k += simd_size<Scalar>)
    visit(Simd<Scalar>{}, smaller(k, nodes.end - simd_size<Scalar>));
  for (Index k = nodes.begin; !fills_register && k < nodes.end; ++k) visit(Scalar{}, k);
}

/// G x and H x on a run of a row, and on one more node at either end.
template <class Scalar>
class BlendedRun {
 public:
  static constexpr Index longest = 256;

  BlendedRun(const CompactLattice<Scalar>& L, const Field<Scalar>& x, Index i, Index j, Range run)
      : first_(run.begin - 1) {
    H_[0] = H_[run.size() + 1] = Scalar();
    const Range nodes{larger<Index>(first_, 0), smaller(run.end + 1, L.nz)};
    if (L.ny == 1) fill(AnyRows<Scalar, 1>(L, x, i, j), nodes);
    else if (L.x.plain.contains(i) && L.y.plain.contains(j))
      fill(PlainRows<Scalar>(L, x, i, j), nodes);
    else fill(AnyRows<Scalar, 3>(L, x, i, j), nodes);
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value laplacian(const AxisTable<Scalar>& z, Index k) const {
    const auto H = [&](int n) { return load<Value>(H_ + (k - first_) + n - 1); };
    Value sum = load<Value>(G_ + (k - first_));
    if (z.plain.begin <= k && k + entries_in<Value, Scalar> <= z.plain.end) {
      return sum + z.coupling * ((H(1) - H(0)) + (H(1) - H(2)));
    }
    for (int n = 0; n < 3; ++n) sum += load<Value>(z.diagonals[n] + k) * H(n);
    return sum;
  }

 private:
  template <class Rows>
  void fill(const Rows rows, Range nodes) {
    for_each_overlapping<Scalar>(nodes, [rows, this, first = first_](auto zero, Index k) {
      rows.template blend<decltype(zero)>(k, G_ + (k - first), H_ + (k - first));
    });
  }

  Index first_;
  // A union spares them being set to zero.
  union {
    Scalar G_[longest + 2];
  };
  union {
    Scalar H_[longest + 2];
  };
};

/// The body is a copy, which no store can alias.
template <class Run, class Scalar, class AnyLattice, class Body>
void for_runs(const AnyLattice& L, Index i, Index j, const Body body, Totals<Body>& totals) {
  const auto z = L.z;
  const Index row = (i * L.ny + j) * L.nz;
  for (Index k = 0; k < L.nz;) {
    const Range run = Range{0, L.nz}.piece(k, Run::longest);
    const Run blended(L, body.x, i, j, run);
    const auto visit = [&](auto& sums) {
      using Value = std::decay_t<decltype(sums.values[0])>;
      constexpr Index width = entries_in<Value, Scalar>;
      for (; k + width <= run.end; k += width) {
        body(CompactSite<Value>{{row + k},
                                load<Value>(body.x.data + row + k),
                                blended.template laplacian<Value>(z, k)},
             sums.values);
      }
      sums.add_to(totals);
    };
    Subtotals<Body, Simd<Scalar>> simd;
    Subtotals<Body, Scalar> single;
    visit(simd);
    visit(single);
  }
}

template <class Scalar, class Body>
void for_row(const CompactLattice<Scalar>& L, Index i, Index j, const Body& body,
             Totals<Body>& totals) {
  for_runs<BlendedRun<Scalar>, Scalar>(L, i, j, body, totals);
}

}  // namespace lytikos
