#include <lytikos/core/region.hpp>
#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/multiply.hpp>

#include "dense/internal/copy.hpp"
#include "dense/src/factor_kind.hpp"
#include "dense/src/factorization.hpp"
#include "dense/src/kernels/row_shuffle.hpp"
#include "dense/src/solve/batches.hpp"
#include "dense/src/solve/block_substitution.hpp"
#include "dense/src/solve/condition.hpp"

namespace lytikos {
namespace {

template <class Matrix>
Matrix& with_sound_pivots(Matrix& factors, const std::vector<Index>& pivots) {
  factors.grid().all().collectively([&] {
    const Index needed = smaller(factors.rows(), factors.columns());
    if (!pivots.empty() && static_cast<Index>(pivots.size()) < needed) {
      throw InvalidArgument("every rank needs all " + std::to_string(needed) +
                            " pivots, and this one has " + std::to_string(pivots.size()));
    }
    for (Index i = 0; i < needed && !pivots.empty(); ++i) {
      if (Range{0, factors.rows()}.contains(pivots[i])) continue;
      throw InvalidArgument("pivot " + std::to_string(i) + " is " + std::to_string(pivots[i]) +
                            ", and the " + std::to_string(factors.rows()) +
                            " rows count from 0, not from 1 as in LAPACK");
    }
  });
  return factors;
}

}  // namespace

template <class Scalar, class Exec>
Factor<Scalar, Exec>::Factor(Factorization kind, Matrix&& factors, Findings findings)
    : kind_(kind),
      factors_(std::move(traits_of(kind).pivots && findings.failure.status == Status::ok
                             ? with_sound_pivots(factors, findings.pivots)
                             : factors)),
      findings_(std::move(findings)) {
  if (norm() > 0) findings_.kernels = kernels_for_norm<Scalar, Exec>(findings_.kernels, norm());
}

template <class Scalar, class Exec>
Factor<Scalar, Exec> Factor<Scalar, Exec>::of(const Exec& exec, Factorization kind, Matrix&& a,
                                              const FactorOptions& options) {
  return kind_of<Scalar, Exec>(kind).factor(exec, std::move(a), options);
}

template <class Scalar, class Exec>
struct Factor<Scalar, Exec>::Permutation {
  RowShuffle<Scalar, Exec> shuffle;
  /// What its buffers were made for.
  Index columns;
  bool device_shape;
};

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::permute_rows(const Exec& exec, Matrix& b, Op op) const {
  const ProcessGrid& grid = factors_.grid();
  const Index columns = smaller<Index>(b.tile().columns, 128);
  const bool device_shape = has_device_shape<Exec>();
  std::shared_ptr<Permutation>& kept = permutations_[op == Op::plain ? 0 : 1];
  std::shared_ptr<Permutation> permutation = kept;
  grid.all().collectively([&] {
    if (kept && kept->columns >= columns && kept->device_shape == device_shape) return;
    require_pivots();
    std::vector<RowMove> moves = moves_of_swaps(pivots(), {0, b.rows()});
    for (RowMove& move : moves) {
      if (op != Op::plain) std::swap(move.from, move.to);
    }
    const Index width = larger(columns, kept ? kept->columns : 0);
    permutation = std::make_shared<Permutation>(Permutation{
        {grid.along_column(), b.distribution().rows(), b.rows(), width}, width, device_shape});
    permutation->shuffle.plan(exec, moves);
  });
  kept = permutation;  // on all ranks or on none, so that they cut their messages alike
  Transport<Exec> transport(grid.along_column());
  kept->shuffle.apply(exec, transport, b.tile());
  exec.fence();
}

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::require_success() const {
  if (*this) return;
  throw InvalidArgument(std::string("the factorization failed: ") + to_string(failure().status) +
                        " at column " + std::to_string(failure().column));
}

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::require_pivots() const {
  require(!traits_of(kind_).pivots || static_cast<Index>(pivots().size()) >= factors_.rows(),
          "this factor was given no pivots");
}

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::require_usable(const Matrix& b, Op op) const {
  require_success();
  require_system(factors_, b);
  factors_.grid().all().require_same("the transposition", op);
}

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::solve(const Exec& exec, Matrix& b, Op op) const {
  const Region region("lytikos::solve");
  require_usable(b, op);
  kind_of<Scalar, Exec>(kind_).solve(exec, factors_, findings_, b, op,
                                     [&](Op how) { permute_rows(exec, b, how); });
  exec.fence();
}

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::solve_lower(const Exec& exec, Matrix& b, Op op) const {
  const Region region("lytikos::solve");
  require_usable(b, op);
  solve_with<Scalar>(exec, factors_, {{traits_of(kind_).lower, op}}, b, findings_.kernels);
}

template <class Scalar, class Exec>
void Factor<Scalar, Exec>::multiply_lower(const Exec& exec, Matrix& b, Op op) const {
  require_usable(b, op);
  const bool unit = has_unit_diagonal(traits_of(kind_).lower);
  multiply<Scalar>(exec, factors_, b, b,
                   {1, 0, unit ? Structure::unit_lower : Structure::lower, op, findings_.kernels});
}

template <class Scalar, class Exec>
Factor<Scalar, Exec> Factor<Scalar, Exec>::copy_into(const Exec& exec, Matrix&& storage) const {
  factors_.grid().all().collectively([&] {
    require(storage.distribution() == factors_.distribution(),
            "the storage must have the shape, the process grid and the blocking of the factor");
  });
  copy_tile(exec, factors_.tile(), storage.tile());
  exec.fence();
  return {kind_, std::move(storage), findings_};
}

template <class Scalar, class Exec>
auto Factor<Scalar, Exec>::spend() -> Matrix {
  require_usable(factors_, Op::plain);
  factors_.grid().all().collectively([&] { require_pivots(); });
  return std::move(factors_);
}

template <class Scalar, class Exec>
auto Factor<Scalar, Exec>::inverse(const Exec& exec) && -> Matrix {
  Matrix a = spend();
  kind_of<Scalar, Exec>(kind_).invert(exec, a, findings_);
  if (kind_ == Factorization::cholesky) make_hermitian<Scalar>(exec, a);
  return a;
}

template <class Scalar, class Exec>
std::vector<Scalar> Factor<Scalar, Exec>::inverse_diagonal(const Exec& exec) && {
  return kind_of<Scalar, Exec>(kind_).inverse_diagonal(exec, spend(), findings_);
}

template <class Scalar, class Exec>
std::vector<Scalar> Factor<Scalar, Exec>::inverse_diagonal(const Exec& exec) const& {
  require_success();
  return Factor(kind_, transpose<Scalar>(exec, factors_, Op::plain), findings_)
      .inverse_diagonal(exec);
}

template <class Scalar, class Exec>
double Factor<Scalar, Exec>::reciprocal_condition(const Exec& exec) const {
  if (!*this) return failure().status == Status::not_finite ? NAN : 0;
  if (factors_.rows() == 0) return 1;
  // The inverse of a tiny matrix is huge, so it is applied to tiny vectors.
  const double scale = smaller(norm(), 1.0);
  Matrix x(factors_.distribution().with_columns(1), Uninitialized{});
  const double estimate = estimate_norm<Scalar>(exec, x, scale, [&](Op op) { solve(exec, x, op); });
  return estimate > 0 ? scale / norm() / estimate : 0;
}

template <class Scalar, class Exec>
std::vector<double> Factor<Scalar, Exec>::pivot_values(const Exec& exec) const {
  return kind_of<Scalar, Exec>(kind_).pivot_values(exec, factors_);
}

template <class Scalar, class Exec>
std::optional<Inertia> Factor<Scalar, Exec>::inertia(const Exec& exec, double negligible) const {
  const Structure structure = traits_of(kind_).structure;
  if (structure == Structure::general || (structure == Structure::symmetric && is_complex<Scalar>))
    return {};
  if (!*this && failure().status != Status::singular) return {};
  Inertia counts;
  for (const double value : pivot_values(exec))
    ++(std::fabs(value) <= negligible ? counts.zero
       : value < 0                    ? counts.negative
                                      : counts.positive);
  return counts;
}

#define INSTANTIATE(S, Exec) template class Factor<S, Exec>;
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
