#include <lytikos/core/region.hpp>

#include "dense/internal/copy.hpp"
#include "dense/src/operands.hpp"
#include "dense/src/products/summa.hpp"
#include "dense/src/vendor/found.hpp"

namespace lytikos {
namespace {

/// Throws on every rank unless `c` can take the product of both.
template <class Scalar, class Exec>
void require_product(const Operand<Scalar, Exec>& left, const Operand<Scalar, Exec>& right,
                     const MatrixOn<Scalar, Exec>& c, const GemmOptions& options) {
  const Shape first(left.matrix, left.op), second(right.matrix, right.op);
  const bool in_place = left.triangle || right.triangle;
  const BlockCyclic &in_left = left.matrix.distribution().rows(),
                    &in_right = right.matrix.distribution().rows();
  c.grid().all().require_same("the matrices of a product", in_left.block, in_left.first,
                              in_right.block, in_right.first, c.distribution().rows().block,
                              first.columns, c.rows(), c.columns());
  c.grid().all().collectively([&] {
    require(first.columns == second.rows && c.rows() == first.rows && c.columns() == second.columns,
            "a matrix of " + first.text() + " times one of " + second.text() +
                " does not give one of " + Shape(c).text());
    require(options.kernels != Kernels::vendor || static_cast<bool>(found_vendor(is_device<Exec>)),
            "the vendor's kernels were asked for, and this build found no vendor's library");
    for (const auto* operand : {&left, &right}) {
      require_one_grid(operand->matrix, c);
      if (operand->triangle || !in_place) require_apart(operand->matrix.tile(), c.tile());
    }
  });
}

/// The lower triangle of C = alpha op(A) mirror(op(A)) + beta C.
template <class Scalar, class Exec>
void update_with_mirror(const Exec& exec, Op mirror, Op op, Scalar alpha,
                        const MatrixOn<Scalar, Exec>& a, Scalar beta, MatrixOn<Scalar, Exec>& c,
                        const GemmOptions& options) {
  const Region region("lytikos::product");
  c.grid().all().require_same("the product's arguments", op, real_part(alpha),
                              imaginary_part(alpha), real_part(beta), imaginary_part(beta));
  require(op == Op::plain || op == mirror || !is_complex<Scalar>,
          mirror == Op::adjoint ? "a complex Hermitian product takes Op::plain or Op::adjoint"
                                : "a complex symmetric product takes Op::plain or Op::transpose");
  const Operand<Scalar, Exec> left{a, op}, right{a, op == Op::plain ? mirror : Op::plain};
  require_product(left, right, c, options);
  Summa<Scalar, Exec> summa(exec, left, right, c, options);
  if (beta != Scalar(1))
    scale_lower(exec, beta, c.tile(), {c.distribution().rows(), c.distribution().columns()});
  summa.for_each_term([&](const auto& term) { summa.add(term, alpha, Structure::hermitian); });
}

}  // namespace

template <class Scalar, class Exec>
void gemm(const Exec& exec, Op op_a, Op op_b, Coefficient<Scalar> alpha,
          const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b,
          Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& c, const GemmOptions& options) {
  const Region region("lytikos::product");
  c.grid().all().require_same("the product's arguments", op_a, op_b, real_part(alpha),
                              imaginary_part(alpha), real_part(beta), imaginary_part(beta));
  const Operand<Scalar, Exec> left{a, op_a}, right{b, op_b};
  require_product(left, right, c, options);
  if (c.grid().all().size() == 1 && !a.tile().empty()) {
    Queue<Scalar, Exec>(exec, options.kernels)
        .gemm(op_a, op_b, alpha, a.tile(), b.tile(), beta, c.tile(), {false, options.gemm3m});
    return exec.fence();
  }
  Summa<Scalar, Exec> summa(exec, left, right, c, options);
  scale_tile(exec, beta, c.tile());
  summa.for_each_term([&](const auto& term) { summa.add(term, alpha); });
}

template <class Scalar, class Exec>
void herk(const Exec& exec, Op op, double alpha, const MatrixOn<Scalar, Exec>& a, double beta,
          MatrixOn<Scalar, Exec>& c, const GemmOptions& options) {
  update_with_mirror<Scalar>(exec, Op::adjoint, op, make_scalar<Scalar>(alpha, 0.0), a,
                             make_scalar<Scalar>(beta, 0.0), c, options);
  make_diagonal_real(exec, c.tile(), {c.distribution().rows(), c.distribution().columns()});
  exec.fence();
}

template <class Scalar, class Exec>
void syrk(const Exec& exec, Op op, Coefficient<Scalar> alpha, const MatrixOn<Scalar, Exec>& a,
          Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& c, const GemmOptions& options) {
  update_with_mirror<Scalar>(exec, is_complex<Scalar> ? Op::transpose : Op::adjoint, op, alpha, a,
                             beta, c, options);
  exec.fence();
}

template <class Scalar, class Exec>
void trmm(const Exec& exec, Side side, Triangle triangle, Op op, Coefficient<Scalar> alpha,
          const MatrixOn<Scalar, Exec>& t, MatrixOn<Scalar, Exec>& b, const GemmOptions& options) {
  const Region region("lytikos::product");
  b.grid().all().require_same("the product's arguments", side, triangle, op, real_part(alpha),
                              imaginary_part(alpha));
  require_square(t, "the triangular matrix");
  const bool on_left = side == Side::left;
  const Operand<Scalar, Exec> factor{t, op, triangle}, old{b};
  const Operand<Scalar, Exec>&left = on_left ? factor : old, &right = on_left ? old : factor;
  require_product(left, right, b, options);
  // In this order, each panel of B is read before any term is added to it.
  Summa<Scalar, Exec> summa(exec, left, right, b, options, on_left == acts_as_lower(triangle, op));
  summa.for_each_term([&](const auto& term) {
    set_to_zero(exec, on_left ? b.tile().rows_in(b.distribution().rows().local(term.inner))
                              : b.tile().columns_in(b.distribution().columns().local(term.inner)));
    summa.add(term, alpha);
  });
}

#define INSTANTIATE(S, Exec)                                                                  \
  template void gemm<S>(const Exec&, Op, Op, S, const MatrixOn<S, Exec>&,                     \
                        const MatrixOn<S, Exec>&, S, MatrixOn<S, Exec>&, const GemmOptions&); \
  template void herk<S>(const Exec&, Op, double, const MatrixOn<S, Exec>&, double,            \
                        MatrixOn<S, Exec>&, const GemmOptions&);                              \
  template void syrk<S>(const Exec&, Op, S, const MatrixOn<S, Exec>&, S, MatrixOn<S, Exec>&,  \
                        const GemmOptions&);                                                  \
  template void trmm<S>(const Exec&, Side, Triangle, Op, S, const MatrixOn<S, Exec>&,         \
                        MatrixOn<S, Exec>&, const GemmOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
