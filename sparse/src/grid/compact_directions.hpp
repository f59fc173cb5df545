// A BiCG step with the compact stencil, in two passes over memory. A product costs more here than
// keeping it, so q = Ap follows the recurrence of p, and each side is multiplied once. In complex
// double each pass moves 96 bytes for an unknown and a side.
#pragma once

#include <lytikos/core/operator.hpp>

#include "sparse/src/grid/compact_lattice.hpp"
#include "sparse/src/grid/stencil_matrix.hpp"

namespace lytikos {

/// p = z + β p and q = A z + β q, with the terms of p̃ᵀq. The field x is z.
template <class Scalar>
struct CompactRenewal {
  static constexpr int sums = 1;
  Field<Scalar> x;
  const Scalar* D;
  Scalar beta;
  Scalar *p, *q;
  const Scalar* shadow;

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    const auto product = at.laplacian - at(D) * at.here + beta * at(q);
    at.set(p, at.here + beta * at(p));
    at.set(q, product);
    sum[0] += at(shadow) * product;
  }
};

template <class Scalar>
struct CompactAdvance {
  static constexpr int sums = 3;
  Scalar length, alpha;
  Scalar* x;
  const Scalar* p;
  Scalar* r[2];
  const Scalar* q[2];

  template <class At>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Value* sum) const {
    const auto residual = at(r[0]) - alpha * at(q[0]);
    auto shadow = residual;
    if (r[1] != r[0]) at.set(r[1], shadow = at(r[1]) - alpha * at(q[1]));
    at.set(x, at(x) + length * at(p));
    at.set(r[0], residual);
    add_products(shadow, residual, sum);
  }
};

/// `Stencil` is a CompactStencil or a CellStencil.
template <class Stencil, class Scalar, class Exec>
class CompactDirections final : public QueuedDirections<Scalar, Exec> {
  using Number = Kokkos::complex<double>;
  using Pair = typename Directions<Scalar, Exec>::Pair;
  using Local = Vectors<Scalar, Exec>;
  using Sum = SweepSums<2, Exec>;

 public:
  CompactDirections(const Stencil& A, int sides)
      : A_(A), sides_(sides), curvature_{Sum(A.box()), Sum(A.box()), Sum(A.box()), Sum(A.box())} {
    for (int s = 0; s < sides; ++s) {
      p_[s] = Local::make("lytikos::direction", A.size(), 3 + s);
      q_[s] = Local::make("lytikos::direction", A.size(), 8 + s);
    }
  }

  void clear(const Exec& exec) override {
    for (int s = 0; s < sides_; ++s) {
      Local::clear(exec, p_[s]);
      Local::clear(exec, q_[s]);
    }
  }

  /// The shadow goes first, and its sums are overwritten.
  Number renew(const Exec& exec, const Pair& z, Number beta) override {
    std::size_t parts = 0;
    for (int s = sides_ - 1; s >= 0; --s) {
      const CompactRenewal<Scalar> body{
          A_.field(z[s].data()), A_.D.data(),  scalar_cast<Scalar>(beta),
          p_[s].data(),          q_[s].data(), p_[sides_ - 1].data()};
      parts = 0;
      A_.with_halos(exec, z[s].data(), [&](Range planes) {
        for_nodes("lytikos::renew", exec, A_.L.lattice, planes, body, &curvature_[parts++]);
      });
      exec.fence();
    }
    Sums<2> sum;
    while (parts > 0) sum += curvature_[--parts].total();
    return {sum[0], sum[1]};
  }

  std::function<Products()> queue_advance(const Exec& exec, Number length,
                                          const Array<Scalar, Exec>& x, Number alpha,
                                          const Pair& r) override {
    const CompactAdvance<Scalar> body{
        scalar_cast<Scalar>(length), scalar_cast<Scalar>(alpha),  x.data(), p_[0].data(),
        {r[0].data(), r[1].data()},  {q_[0].data(), q_[1].data()}};
    for_entries<Scalar>("lytikos::advance", exec, {0, A_.size()}, body, products_);
    return [this] { return as_products(products_()); };
  }

 private:
  const Stencil& A_;
  int sides_;
  Pair p_, q_;
  /// Of the parts into which the halos cut a pass.
  std::array<Sum, 4> curvature_;
  PinnedSums<6, Exec> products_ = make_pinned_sums<6, Exec>();
};

}  // namespace lytikos
