#include "dense/src/solve/condition.hpp"

#include <lytikos/dense/norms.hpp>

namespace lytikos {
namespace {

enum class Probe { even, unit, alternating };

/// A vector of 1-norm `scale`.
template <class Scalar>
struct ProbeEntry {
  Probe probe;
  double scale;
  double n;
  Index position;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index) const {
    const double ramp = (i % 2 == 0 ? 1 : -1) * (1 + double(i) / larger(n - 1, 1.0)) / (1.5 * n);
    const double entry = probe == Probe::even ? 1 / n : probe == Probe::unit ? i == position : ramp;
    return make_scalar<Scalar>(scale * entry, 0.0);
  }
};

template <class Scalar, class Exec>
void replace_by_signs(const Exec& exec, Tile<Scalar> x, double scale) {
  for_each_entry(
      "lytikos::signs", exec, x.rows, x.columns, KOKKOS_LAMBDA(Index i, Index j) {
        const double size = modulus(x(i, j));
        x(i, j) = size == 0 ? make_scalar<Scalar>(scale, 0.0)
                            : make_scalar<Scalar>(real_part(x(i, j)) / size * scale,
                                                  imaginary_part(x(i, j)) / size * scale);
      });
}

template <class Scalar, class Exec>
Index position_of_largest(const Exec& exec, const MatrixOn<Scalar, Exec>& x) {
  const double nearly_most = column_maxima<Scalar>(exec, x)[0] * (1 - 1e-14);
  const BlockCyclic rows = x.distribution().rows();
  const Tile<Scalar> tile = x.tile();
  Index position = rows.size;
  Kokkos::parallel_reduce(
      "lytikos::position_of_largest", Indices<Exec>(exec, 0, tile.size()),
      KOKKOS_LAMBDA(Index i, Index & first) {
        if (modulus(tile(i, 0)) >= nearly_most) first = smaller(first, rows.global(i));
      },
      Kokkos::Min<Index>(position));
  return x.grid().all().min(position);
}

}  // namespace

template <class Scalar, class Exec>
double estimate_norm(const Exec& exec, MatrixOn<Scalar, Exec>& x, double scale,
                     const std::function<void(Op)>& apply) {
  const auto growth_of = [&](Probe probe, Index position = 0) {
    x.fill(exec, ProbeEntry<Scalar>{probe, scale, static_cast<double>(x.rows()), position});
    apply(Op::plain);
    return norm<Scalar>(exec, x, Norm::one);
  };

  double estimate = growth_of(Probe::even);
  for (Index step = 0, tried = -1; step < 4; ++step) {
    // The gradient of ‖B x‖₁ points to the column of B to try next.
    replace_by_signs(exec, x.tile(), scale);
    apply(Op::adjoint);
    const Index column = position_of_largest<Scalar>(exec, x);
    if (std::exchange(tried, column) == column) break;
    const double growth = column < x.rows() ? growth_of(Probe::unit, column) : NAN;
    if (std::isnan(growth)) return NAN;
    if (growth <= estimate) break;
    estimate = growth;
  }
  return larger(growth_of(Probe::alternating), estimate);
}

#define INSTANTIATE(S, Exec)                                                \
  template double estimate_norm<S>(const Exec&, MatrixOn<S, Exec>&, double, \
                                   const std::function<void(Op)>&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
