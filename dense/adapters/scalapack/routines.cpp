#include "dense/adapters/scalapack/routines.hpp"

#include <algorithm>
#include <numeric>

#include <lytikos/dense/factor.hpp>
#include <lytikos/dense/factor_traits.hpp>

#include "dense/adapters/scalapack/operand.hpp"
#include "dense/adapters/scalapack/reblocked.hpp"
#include "dense/src/factor_kind.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos::scalapack {
namespace {

/// IPIV holds, for each local row of the whole matrix, a row of that matrix counted from 1.
class PivotArray {
 public:
  PivotArray(const Call& call, const Distribution& layout)
      : has_pivots_(traits_of(call.kind).pivots),
        entries_(call.pivots + (has_pivots_ ? whole_rows(call.a).local(call.a.top - 1) : 0)),
        offset_(call.a.top),
        layout_(layout) {}

  void write(const std::vector<Index>& pivots) const {
    const BlockCyclic& rows = layout_.rows();
    for (Index i = 0; has_pivots_ && i < rows.local(pivots.size()); ++i) {
      entries_[i] = static_cast<int>(pivots[rows.global(i)] + offset_);
    }
  }

  /// None for a kind that has none, and nothing if one lies outside the submatrix. Collective.
  std::optional<std::vector<Index>> read() const {
    if (!has_pivots_) return std::vector<Index>();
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
  bool has_pivots_;
  int* entries_;
  Index offset_;
  const Distribution& layout_;
};

int bad_pivots(const Call& call) { return -(call.a.positions.descriptor + 1); }

/// A = UᴴU is the lower factorization of Aᴴ.
template <class Scalar>
Reblocked<Scalar> working_matrix(const Call& call, Resident<Scalar>& a) {
  return {a.matrix(), call.kind, call.has_letter('U') ? Op::adjoint : Op::plain};
}

template <class Scalar>
int factor(const Call& call, Resident<Scalar>& a) {
  const Reblocked<Scalar> working = working_matrix(call, a);
  const auto factor = Factor<Scalar>::of(DefaultExecution(), call.kind, working.view());
  working.write_back();
  a.write_back();
  std::vector<Index> unswapped(smaller(call.a.rows, call.a.columns));
  std::iota(unswapped.begin(), unswapped.end(), 0);  // for a matrix that was left unchanged
  PivotArray(call, a.matrix().distribution())
      .write(factor.pivots().empty() ? unswapped : factor.pivots());
  return factor ? 0 : static_cast<int>(factor.failure().column) + 1;
}

template <class Scalar>
int invert(const Call& call, Resident<Scalar>& a) {
  const DefaultExecution exec;
  const auto pivots = PivotArray(call, a.matrix().distribution()).read();
  if (!pivots) return bad_pivots(call);
  const std::vector<Scalar> entries = diagonal(exec, a.matrix());
  const auto zero = std::find(entries.begin(), entries.end(), Scalar(0));
  if (zero != entries.end()) return static_cast<int>(zero - entries.begin()) + 1;
  const Reblocked<Scalar> working = working_matrix(call, a);
  typename Factor<Scalar>::Findings findings;
  findings.pivots = *pivots;
  kind_of<Scalar, DefaultExecution>(call.kind).invert(exec, working.view(), findings);
  working.write_back();
  a.write_back();
  return 0;
}

template <class Scalar>
int solve(const Call& call, Resident<Scalar>& a, const Operand& right) {
  const DefaultExecution exec;
  const Distribution& layout = a.matrix().distribution();
  auto b = resident<Scalar>(layout.with_columns(right.columns, right.whole->column_block,
                                                whole_columns(right).owner(right.left - 1)),
                            right);
  if (call.has_letter('U')) {
    solve_with<Scalar>(exec, a.matrix(),
                       {{Triangle::upper, Op::adjoint}, {Triangle::upper, Op::plain}}, b.matrix());
  } else {
    const auto pivots = PivotArray(call, layout).read();
    if (!pivots) return bad_pivots(call);
    typename Factor<Scalar>::Findings findings;
    findings.pivots = *pivots;
    const Op op = call.has_letter('T')   ? Op::transpose
                  : call.has_letter('C') ? Op::adjoint
                                         : Op::plain;
    Factor<Scalar>(call.kind, a.matrix().view(), findings).solve(exec, b.matrix(), op);
  }
  b.write_back();
  return 0;
}

}  // namespace

template <class Scalar>
int perform(const Call& call) {
  const bool solves = call.b && call.b->columns > 0;
  if (call.a.rows == 0 || call.a.columns == 0 || (call.task == Task::keep_factors && !solves))
    return 0;
  auto a = resident<Scalar>(call.a);
  if (call.task == Task::invert_factors) return invert(call, a);
  const int info = call.task == Task::factor ? factor(call, a) : 0;
  return info == 0 && solves ? solve(call, a, *call.b) : info;
}

template int perform<float>(const Call&);
template int perform<double>(const Call&);
template int perform<Kokkos::complex<float>>(const Call&);
template int perform<Kokkos::complex<double>>(const Call&);

}  // namespace lytikos::scalapack
