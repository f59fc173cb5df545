// The level-3 routines under ScaLAPACK's names.
#include <algorithm>

#include <lytikos/core/scalar.hpp>

#include "dense/adapters/scalapack/dispatch.hpp"
#include "dense/adapters/scalapack/level3.hpp"

namespace lytikos::scalapack {
namespace {

using Int = const int*;
using Letter = const char*;

/// Fortran aligns a complex number as its parts.
template <class Scalar, class Given = Scalar>
Scalar number_at(const Real<Scalar>* parts) {
  return make_scalar<Scalar>(parts[0], is_complex<Given> ? parts[1] : 0);
}

template <class Scalar>
void gemm(const Route& route, Letter trans_a, Letter trans_b, Int m, Int n, Int k,
          const Real<Scalar>* alpha, void* a, Int ia, Int ja, Int da, void* b, Int ib, Int jb,
          Int db, const Real<Scalar>* beta, void* c, Int ic, Int jc, Int dc) {
  const auto op_a = op_named(*trans_a), op_b = op_named(*trans_b);
  const Submatrix A(a, *m, *k, op_a.value_or(Op::plain), *ia, *ja, da),
      B(b, *k, *n, op_b.value_or(Op::plain), *ib, *jb, db), C(c, *m, *n, Op::plain, *ic, *jc, dc);
  const bool can = op_a && op_b && A.suits(C) && B.suits(C) && C.suits(C);
  route.take(
      can ? prospect_at(C.whole, std::min({*m, *n, *k}), 2000) : Prospect::impossible,
      [&] {
        Level3<Scalar>::gemm(*op_a, *op_b, number_at<Scalar>(alpha), A.operand, B.operand,
                             number_at<Scalar>(beta), C.operand);
      },
      trans_a, trans_b, m, n, k, alpha, a, ia, ja, da, b, ib, jb, db, beta, c, ic, jc, dc);
}

/// The coefficients of HERK are real.
template <class Scalar, class Coefficient>
void rank_update(const Route& route, Letter uplo, Letter trans, Int n, Int k,
                 const Real<Scalar>* alpha, void* a, Int ia, Int ja, Int da,
                 const Real<Scalar>* beta, void* c, Int ic, Int jc, Int dc) {
  constexpr Op mirror = is_complex<Coefficient> ? Op::transpose : Op::adjoint;
  const auto triangle = triangle_named(*uplo);
  const auto op = op_named(*trans);
  const Submatrix A(a, *n, *k, op.value_or(Op::plain), *ia, *ja, da),
      C(c, *n, *n, Op::plain, *ic, *jc, dc);
  const Scalar factor = number_at<Scalar, Coefficient>(alpha);
  const bool can = triangle && op &&
                   (*op == Op::plain || *op == mirror || !is_complex<Scalar>)&&A.suits(C) &&
                   C.suits(C) && factor != Scalar(0);
  route.take(
      can ? prospect_at(C.whole, smaller(*n, *k), is_lower(*triangle) ? 2000 : 4000)
          : Prospect::impossible,
      [&] {
        Level3<Scalar>::rank_update(mirror, *triangle, *op, factor, A.operand,
                                    number_at<Scalar, Coefficient>(beta), C.operand);
      },
      uplo, trans, n, k, alpha, a, ia, ja, da, beta, c, ic, jc, dc);
}

template <class Scalar, bool Solves>
void with_triangle(const Route& route, Letter on, Letter uplo, Letter trans, Letter diag, Int m,
                   Int n, const Real<Scalar>* alpha, void* a, Int ia, Int ja, Int da, void* b,
                   Int ib, Int jb, Int db) {
  const auto side = side_named(*on);
  const auto triangle = triangle_named(*uplo, *diag);
  const auto op = op_named(*trans);
  const int order = side == Side::left ? *m : *n;
  const Submatrix T(a, order, order, Op::plain, *ia, *ja, da),
      B(b, *m, *n, Op::plain, *ib, *jb, db);
  const bool can = side && triangle && op && T.suits(B) && B.suits(B);
  const auto work = Solves ? Level3<Scalar>::trsm : Level3<Scalar>::trmm;
  route.take(
      can ? prospect_at(B.whole, smaller(*m, *n), Solves ? 1000 : 2000) : Prospect::impossible,
      [&] { work(*side, *triangle, *op, number_at<Scalar>(alpha), T.operand, B.operand); }, on,
      uplo, trans, diag, m, n, alpha, a, ia, ja, da, b, ib, jb, db);
}

template <class Scalar>
void trtri(const Route& route, Letter uplo, Letter diag, Int n, void* a, Int ia, Int ja, Int da,
           int* info) {
  const auto triangle = triangle_named(*uplo, *diag);
  const Submatrix T(a, *n, *n, Op::plain, *ia, *ja, da);
  route.take(
      triangle && da[0] == 1 && T.suits(T) ? prospect_at(T.whole, *n, 1000) : Prospect::impossible,
      [&] { *info = Level3<Scalar>::trtri(*triangle, T.operand); }, uplo, diag, n, a, ia, ja, da,
      info);
}

}  // namespace

#define DEFINE_RANK_UPDATE(name, Scalar, Coefficient)                                             \
  void name(Letter uplo, Letter trans, Int n, Int k, const Real<Scalar>* alpha, void* a, Int ia,  \
            Int ja, Int da, const Real<Scalar>* beta, void* c, Int ic, Int jc, Int dc) {          \
    static const Route route(__func__);                                                           \
    rank_update<Scalar, Coefficient>(route, uplo, trans, n, k, alpha, a, ia, ja, da, beta, c, ic, \
                                     jc, dc);                                                     \
  }

#define DEFINE_WITH_TRIANGLE(name, Scalar, solves)                                               \
  void name(Letter side, Letter uplo, Letter trans, Letter diag, Int m, Int n,                   \
            const Real<Scalar>* alpha, void* a, Int ia, Int ja, Int da, void* b, Int ib, Int jb, \
            Int db) {                                                                            \
    static const Route route(__func__);                                                          \
    with_triangle<Scalar, solves>(route, side, uplo, trans, diag, m, n, alpha, a, ia, ja, da, b, \
                                  ib, jb, db);                                                   \
  }

#define DEFINE_LEVEL3(prefix, Scalar)                                                             \
  void prefix##gemm_(Letter trans_a, Letter trans_b, Int m, Int n, Int k,                         \
                     const Real<Scalar>* alpha, void* a, Int ia, Int ja, Int da, void* b, Int ib, \
                     Int jb, Int db, const Real<Scalar>* beta, void* c, Int ic, Int jc, Int dc) { \
    static const Route route(__func__);                                                           \
    gemm<Scalar>(route, trans_a, trans_b, m, n, k, alpha, a, ia, ja, da, b, ib, jb, db, beta, c,  \
                 ic, jc, dc);                                                                     \
  }                                                                                               \
  void prefix##trtri_(Letter uplo, Letter diag, Int n, void* a, Int ia, Int ja, Int da,           \
                      int* info) {                                                                \
    static const Route route(__func__);                                                           \
    trtri<Scalar>(route, uplo, diag, n, a, ia, ja, da, info);                                     \
  }                                                                                               \
  DEFINE_RANK_UPDATE(prefix##syrk_, Scalar, Scalar)                                               \
  DEFINE_WITH_TRIANGLE(prefix##trmm_, Scalar, false)                                              \
  DEFINE_WITH_TRIANGLE(prefix##trsm_, Scalar, true)

extern "C" {
DEFINE_LEVEL3(ps, float)
DEFINE_LEVEL3(pd, double)
DEFINE_LEVEL3(pc, Kokkos::complex<float>)
DEFINE_LEVEL3(pz, Kokkos::complex<double>)
DEFINE_RANK_UPDATE(pcherk_, Kokkos::complex<float>, float)
DEFINE_RANK_UPDATE(pzherk_, Kokkos::complex<double>, double)
}

#undef DEFINE_LEVEL3
#undef DEFINE_RANK_UPDATE
#undef DEFINE_WITH_TRIANGLE

}  // namespace lytikos::scalapack
