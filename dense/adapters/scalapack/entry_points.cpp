// The factorizations under ScaLAPACK's names.
#include <algorithm>
#include <array>

#include <lytikos/core/scalar.hpp>

#include "dense/adapters/scalapack/dispatch.hpp"
#include "dense/adapters/scalapack/routines.hpp"

namespace lytikos::scalapack {
namespace {

Prospect prospect_of(const Call& call) {
  if (!call.fits_blocks()) return Prospect::impossible;
  const int order = smaller(call.a.rows, call.a.columns);
  if (call.task == Task::keep_factors && call.b)
    return prospect_at(*call.a.whole, smaller(order, call.b->columns), 1000);
  if (call.kind == Factorization::lu) return prospect_at(*call.a.whole, order, 1500);
  // The upper triangle takes two transpositions.
  const bool inverts = call.task == Task::invert_factors;
  return prospect_at(*call.a.whole, order, inverts && !call.has_letter('U') ? 2000 : 4000);
}

/// Sets `info`, or has the next library that has the routine do so from the same `arguments`.
/// Returns whether it did so itself.
template <class Scalar, class... Arguments>
bool answer(const Route& route, const Call& call, int* info, Arguments... arguments) {
  const auto serve = [&] {
    *info = call.check();
    if (*info == 0) *info = perform<Scalar>(call);
    if (*info < 0) call.complain(*info);
  };
  return route.take(prospect_of(call), serve, arguments..., info);
}

/// The caller's workspace is not used, so one element of each kind is the least and the best.
template <class Scalar>
void tell_workspace(Real<Scalar>* work, int length, int* integers, int integer_length) {
  if (length != 0)
    std::copy_n(std::array<Real<Scalar>, 2>{1, 0}.data(), is_complex<Scalar> ? 2 : 1, work);
  if (integer_length != 0) *integers = 1;
}

using Int = const int*;
using Letter = const char*;
using Layout = const Descriptor*;
constexpr Factorization by_lu = Factorization::lu, by_cholesky = Factorization::cholesky;

}  // namespace

#define DEFINE_ROUTINES(prefix, Scalar)                                                           \
  void prefix##getrf_(Int m, Int n, void* a, Int ia, Int ja, Layout da, int* ipiv, int* info) {   \
    static const Route route(__func__);                                                           \
    const Operand A{a, *m, *n, *ia, *ja, da, {1, 2, 6}};                                          \
    answer<Scalar>(route, {__func__, by_lu, Task::factor, A, {}, ipiv, 'N'}, info, m, n, a, ia,   \
                   ja, da, ipiv);                                                                 \
  }                                                                                               \
  void prefix##getrs_(Letter trans, Int n, Int nrhs, void* a, Int ia, Int ja, Layout da,          \
                      int* ipiv, void* b, Int ib, Int jb, Layout db, int* info) {                 \
    static const Route route(__func__);                                                           \
    const Operand A{a, *n, *n, *ia, *ja, da, {2, 2, 7}},                                          \
        B{b, *n, *nrhs, *ib, *jb, db, {2, 3, 12}};                                                \
    answer<Scalar>(route, {__func__, by_lu, Task::keep_factors, A, B, ipiv, *trans}, info, trans, \
                   n, nrhs, a, ia, ja, da, ipiv, b, ib, jb, db);                                  \
  }                                                                                               \
  void prefix##gesv_(Int n, Int nrhs, void* a, Int ia, Int ja, Layout da, int* ipiv, void* b,     \
                     Int ib, Int jb, Layout db, int* info) {                                      \
    static const Route route(__func__);                                                           \
    const Operand A{a, *n, *n, *ia, *ja, da, {1, 1, 6}},                                          \
        B{b, *n, *nrhs, *ib, *jb, db, {1, 2, 11}};                                                \
    answer<Scalar>(route, {__func__, by_lu, Task::factor, A, B, ipiv, 'N'}, info, n, nrhs, a, ia, \
                   ja, da, ipiv, b, ib, jb, db);                                                  \
  }                                                                                               \
  void prefix##getri_(Int n, void* a, Int ia, Int ja, Layout da, int* ipiv, Real<Scalar>* work,   \
                      Int lwork, int* iwork, Int liwork, int* info) {                             \
    static const Route route(__func__);                                                           \
    const Operand A{a, *n, *n, *ia, *ja, da, {1, 1, 5}};                                          \
    const Task task = *lwork == -1 || *liwork == -1 ? Task::keep_factors : Task::invert_factors;  \
    if (answer<Scalar>(route, {__func__, by_lu, task, A, {}, ipiv, 'N'}, info, n, a, ia, ja, da,  \
                       ipiv, work, lwork, iwork, liwork))                                         \
      tell_workspace<Scalar>(work, *lwork, iwork, *liwork);                                       \
  }                                                                                               \
  DEFINE_ON_TRIANGLE(prefix##potrf_, Scalar, Task::factor)                                        \
  DEFINE_ON_TRIANGLE(prefix##potri_, Scalar, Task::invert_factors)                                \
  DEFINE_CHOLESKY_SOLVE(prefix##potrs_, Scalar, Task::keep_factors)                               \
  DEFINE_CHOLESKY_SOLVE(prefix##posv_, Scalar, Task::factor)

#define DEFINE_ON_TRIANGLE(name, Scalar, task)                                                    \
  void name(Letter uplo, Int n, void* a, Int ia, Int ja, Layout da, int* info) {                  \
    static const Route route(__func__);                                                           \
    const Operand A{a, *n, *n, *ia, *ja, da, {2, 2, 6}};                                          \
    answer<Scalar>(route, {__func__, by_cholesky, task, A, {}, nullptr, *uplo}, info, uplo, n, a, \
                   ia, ja, da);                                                                   \
  }

#define DEFINE_CHOLESKY_SOLVE(name, Scalar, task)                                              \
  void name(Letter uplo, Int n, Int nrhs, void* a, Int ia, Int ja, Layout da, void* b, Int ib, \
            Int jb, Layout db, int* info) {                                                    \
    static const Route route(__func__);                                                        \
    const Operand A{a, *n, *n, *ia, *ja, da, {2, 2, 7}},                                       \
        B{b, *n, *nrhs, *ib, *jb, db, {2, 3, 11}};                                             \
    answer<Scalar>(route, {__func__, by_cholesky, task, A, B, nullptr, *uplo}, info, uplo, n,  \
                   nrhs, a, ia, ja, da, b, ib, jb, db);                                        \
  }

extern "C" {
DEFINE_ROUTINES(ps, float)
DEFINE_ROUTINES(pd, double)
DEFINE_ROUTINES(pc, Kokkos::complex<float>)
DEFINE_ROUTINES(pz, Kokkos::complex<double>)
}

#undef DEFINE_ROUTINES
#undef DEFINE_ON_TRIANGLE
#undef DEFINE_CHOLESKY_SOLVE

}  // namespace lytikos::scalapack
