#include "dense/adapters/scalapack/routines.hpp"

#include <numeric>

#include "dense/adapters/scalapack/context.hpp"
#include "dense/adapters/scalapack/resident.hpp"
#include "dense/src/factorization.hpp"
#include "dense/src/kernels/copy.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos::scalapack {
namespace {

Blocking blocking_of(const Operand& a) {
  return {a.whole->row_block, whole_rows(a).owner(a.top - 1), whole_columns(a).owner(a.left - 1)};
}

/// IPIV holds, for each local row of the whole matrix, a row of that matrix counted from 1.
class PivotArray {
 public:
  PivotArray(const Call& call, const Distribution& layout)
      : entries_(call.pivots + whole_rows(call.a).local(call.a.top - 1)),
        offset_(call.a.top),
        layout_(layout) {}

  void write(const std::vector<Index>& pivots) const {
    const BlockCyclic& rows = layout_.rows();
    for (Index i = 0; i < rows.local(pivots.size()); ++i) {
      entries_[i] = static_cast<int>(pivots[rows.global(i)] + offset_);
    }
  }

  /// Nothing if one lies outside the submatrix. Collective.
  std::optional<std::vector<Index>> read() const {
    const BlockCyclic& rows = layout_.rows();
    std::vector<double> all(rows.size);
    Index sound = 1;
    for (Index i = 0; i < rows.local_size(); ++i) {
      const Index pivot = Index{entries_[i]} - offset_;
      if (!Range{0, rows.size}.contains(pivot)) sound = 0;
      all[rows.global(i)] = static_cast<double>(pivot);
    }
    if (layout_.grid().all().min(sound) == 0) return std::nullopt;
    layout_.grid().along_column().sum(all.data(), rows.size);
    return std::vector<Index>(all.begin(), all.end());
  }

 private:
  int* entries_;
  Index offset_;
  const Distribution& layout_;
};

/// A = UᴴU is the lower factorization of Aᴴ, which no rank needs another's help to form.
template <class Scalar>
Failure factor_upper(Context& context, Resident<Scalar>& a) {
  const DefaultExecution exec;
  const BlockCyclic &rows = a.matrix().distribution().rows(),
                    &columns = a.matrix().distribution().columns();
  DenseMatrix<Scalar> adjoint(Distribution(context.transposed_grid(), rows.size, rows.size,
                                           {rows.block, columns.first, rows.first}),
                              Uninitialized{});
  copy_adjoint(exec, a.matrix().tile(), adjoint.tile());
  const auto factor = cholesky(exec, std::move(adjoint));
  copy_adjoint(exec, factor.matrix().tile(), a.matrix().tile());
  exec.fence();
  return factor.failure();
}

template <class Scalar>
Failure factor(const Call& call, Context& context, Resident<Scalar>& a) {
  if (call.has_letter('U')) return factor_upper(context, a);
  const auto factor = factorize<Scalar>(DefaultExecution(), call.kind, a.lend(), {});
  if (call.kind == Factorization::lu) {
    std::vector<Index> unswapped(smaller(call.a.rows, call.a.columns));
    std::iota(unswapped.begin(), unswapped.end(), 0);  // for a matrix that was left unchanged
    PivotArray(call, a.matrix().distribution())
        .write(factor.pivots().empty() ? unswapped : factor.pivots());
  }
  return factor.failure();
}

template <class Scalar>
int solve(const Call& call, Resident<Scalar>& a, const Operand& right) {
  const DefaultExecution exec;
  const Distribution& layout = a.matrix().distribution();
  Resident<Scalar> b(layout.with_columns(right.columns, right.whole->column_block,
                                         whole_columns(right).owner(right.left - 1)),
                     right);
  if (call.has_letter('U')) {
    solve_with<Scalar>(exec, a.matrix(),
                       {{Triangle::upper, Op::adjoint}, {Triangle::upper, Op::plain}}, b.matrix());
  } else {
    typename Factor<Scalar>::Findings findings;
    if (call.kind == Factorization::lu) {
      const auto pivots = PivotArray(call, layout).read();
      if (!pivots) return -(call.a.positions.descriptor + 1);
      findings.pivots = *pivots;
    }
    const Op op = call.has_letter('T')   ? Op::transpose
                  : call.has_letter('C') ? Op::adjoint
                                         : Op::plain;
    Factor<Scalar>(call.kind, a.lend(), findings).solve(exec, b.matrix(), op);
  }
  b.write_back();
  return 0;
}

}  // namespace

template <class Scalar>
int perform(const Call& call) {
  const bool solves = call.b && call.b->columns > 0;
  if (call.a.rows == 0 || call.a.columns == 0 || !(call.factors || solves)) return 0;
  Context& context = Context::of(call.a.whole->context);
  Resident<Scalar> a(Distribution(context.grid(), call.a.rows, call.a.columns, blocking_of(call.a)),
                     call.a);
  if (call.factors) {
    const Failure failure = factor(call, context, a);
    a.write_back();
    if (failure.status != Status::ok) return static_cast<int>(failure.column) + 1;
  }
  return solves ? solve(call, a, *call.b) : 0;
}

template int perform<float>(const Call&);
template int perform<double>(const Call&);
template int perform<Kokkos::complex<float>>(const Call&);
template int perform<Kokkos::complex<double>>(const Call&);

}  // namespace lytikos::scalapack
