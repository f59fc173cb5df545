#include <lytikos/core/message.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/sparse/direct_solver.hpp>

#include "sparse/src/direct/solver_state.hpp"

namespace lytikos {

template <class Scalar, class Exec>
DirectSolver<Scalar, Exec>::DirectSolver(const Exec& exec, const SparseMatrix<Scalar, Exec>& A,
                                         const DirectOptions& options)
    : state_(std::make_unique<State>(exec, A, options)) {}
template <class Scalar, class Exec>
DirectSolver<Scalar, Exec>::DirectSolver(DirectSolver&&) noexcept = default;
template <class Scalar, class Exec>
auto DirectSolver<Scalar, Exec>::operator=(DirectSolver&&) noexcept -> DirectSolver& = default;
template <class Scalar, class Exec>
DirectSolver<Scalar, Exec>::~DirectSolver() = default;

template <class Scalar, class Exec>
const DirectForecast& DirectSolver<Scalar, Exec>::forecast() const {
  return state_->forecast;
}

template <class Scalar, class Exec>
Status DirectSolver<Scalar, Exec>::factor(const Exec& exec, const SparseMatrix<Scalar, Exec>& A) {
  return state_->factor(exec, A);
}

template <class Scalar, class Exec>
std::vector<KrylovReport> DirectSolver<Scalar, Exec>::solve(const Exec& exec, const ConstVector& b,
                                                            const Vector& x, Index columns, Op op) {
  const Region region("lytikos::direct_solve");
  const Communicator& comm = state_->A.comm();
  const Index n = local_size(), width = MatrixFactor<Scalar, Exec>::widest_block;
  comm.require_same("the number of columns and the transposition", columns, op);
  std::shared_ptr<Scalar> conjugates;
  comm.collectively([&] {
    require(state_->status.has_value(), "the direct solver must factor before it solves");
    require(columns >= 0 && static_cast<Index>(b.size()) == n * columns && b.size() == x.size(),
            sentence("b and x must each hold ", columns, " columns of this rank's ", n, " rows"));
    require(b.data() + b.size() <= x.data() || x.data() + x.size() <= b.data(),
            "b and x must not overlap");
    if (op == Op::adjoint)
      conjugates = state_->pool->template take<Scalar, Exec>("lytikos::conjugates",
                                                             n * smaller(columns, width));
  });
  std::vector<KrylovReport> reports;
  for (Index first = 0; first < columns; first += width) {
    const Index count = smaller(width, columns - first);
    auto given = Tile<Scalar>::contiguous(const_cast<Scalar*>(b.data()) + first * n, n, count);
    const auto found = Tile<Scalar>::contiguous(x.data() + first * n, n, count);
    if (op == Op::adjoint) {
      copy_tile(exec, given, Tile<Scalar>::contiguous(conjugates.get(), n, count));
      given.data = conjugates.get();
      conjugate_tile(exec, given);
    }
    for (KrylovReport& report : state_->solve(exec, given, found, op != Op::plain))
      reports.push_back(std::move(report));
    if (op == Op::adjoint && state_->status == Status::ok) conjugate_tile(exec, found);
  }
  exec.fence();
  return reports;
}

template <class Scalar, class Exec>
Factorization DirectSolver<Scalar, Exec>::factorization() const {
  const FrontSymmetry symmetry = state_->analysis->symmetry;
  if (symmetry.sides == 2) return Factorization::lu;
  if (inertia() == Inertia{0, 0, state_->A.order()}) return Factorization::cholesky;
  return symmetry.hermitian ? Factorization::ldlh : Factorization::ldlt;
}

template <class Scalar, class Exec>
std::optional<Inertia> DirectSolver<Scalar, Exec>::inertia() const {
  if (!state_->has_sure_pivots() || !state_->A.is_hermitian()) return {};
  return state_->pivots.inertia;
}

template <class Scalar, class Exec>
double DirectSolver<Scalar, Exec>::log_determinant() const {
  if (state_->status == Status::singular) return -infinity;
  if (!state_->has_sure_determinant()) return NAN;
  const auto total = [](const std::vector<short>& exponents) {
    return std::accumulate(exponents.begin(), exponents.end(), 0.0);
  };
  return state_->pivots.log_determinant - std::log(2) * (total(state_->analysis->row_exponents) +
                                                         total(state_->analysis->column_exponents));
}

template <class Scalar, class Exec>
bool DirectSolver<Scalar, Exec>::is_nearly_singular() const {
  return state_->is_nearly_singular();
}

template <class Scalar, class Exec>
bool DirectSolver<Scalar, Exec>::is_mixed() const {
  return state_->is_single;
}

template <class Scalar, class Exec>
double DirectSolver<Scalar, Exec>::compression() const {
  return state_->compression;
}

template <class Scalar, class Exec>
Index DirectSolver<Scalar, Exec>::delayed_pivots() const {
  return state_->analysis->delayed;
}

template <class Scalar, class Exec>
Index DirectSolver<Scalar, Exec>::analyses() const {
  return state_->analyses;
}

template <class Scalar, class Exec>
Index DirectSolver<Scalar, Exec>::local_size() const {
  return state_->A.local_size();
}

template <class Scalar, class Exec>
bool DirectSolver<Scalar, Exec>::is_symmetric() const {
  return state_->A.is_symmetric();
}

template <class Scalar, class Exec>
void DirectSolver<Scalar, Exec>::apply(const Exec& exec, const ConstVector& x,
                                       const Vector& y) const {
  state_->apply(exec, x, y, /*transposed=*/false);
}

template <class Scalar, class Exec>
void DirectSolver<Scalar, Exec>::apply_transpose(const Exec& exec, const ConstVector& x,
                                                 const Vector& y) const {
  state_->apply(exec, x, y, /*transposed=*/true);
}

#define INSTANTIATE(Scalar, Exec) template class DirectSolver<Scalar, Exec>;
LYTIKOS_FOR_EACH_DOUBLE_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
