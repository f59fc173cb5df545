// Random solves and inverses, held against LAPACK.
#include "tests/faults/random_cases.hpp"

namespace lytikos::test {
namespace {

template <class Scalar>
Whole random_system(Dice& dice, Factorization kind) {
  const Index n = dice.below(dice.among({4, 20, 80}));
  const Index columns = kind == Factorization::lu && dice.below(4) == 0 ? dice.below(40) : n;
  Whole a = random_matrix(n, columns, is_complex<Scalar>, dice.below(1 << 30));
  if (kind == Factorization::lu) return rounded<Scalar>(a);
  for (Index i = 0; i < n; ++i) a(i, i) += 4 * std::sqrt(double(n));
  return rounded<Scalar>(in_full(Structure::hermitian, a));
}

template <class Scalar>
void check_random_solve(Dice& dice, const ProcessGrid& grid) {
  const Factorization kind = both_factorizations[dice.below(2)];
  const Whole a = random_system<Scalar>(dice, kind);
  const Blocking blocking = random_blocking(dice, grid);
  FactorOptions options;
  options.pipeline = dice.among({Pipeline::automatic, Pipeline::none, Pipeline::lookahead,
                                 Pipeline::chunked, Pipeline::split});
  options.panel =
      dice.among({PanelStrategy::automatic, PanelStrategy::device, PanelStrategy::host,
                  PanelStrategy::columns, PanelStrategy::gathered,
                  grid.all().size() == 1 ? PanelStrategy::whole : PanelStrategy::gathered});
  options.kernels = dice.among(all_kernels());
  options.pivoting = dice.below(4) == 0 ? Pivoting::tournament : Pivoting::partial;
  options.route = dice.among({PanelRoute::automatic, PanelRoute::ring, PanelRoute::tree});
  const ForceDeviceShape shape(dice.toss());
  const Op op = all_ops[dice.below(3)];
  const Whole b =
      rounded<Scalar>(random_matrix(a.rows, dice.among({0, 1, 2, 7, 67}), is_complex<Scalar>));

  const auto factor = factor_of(kind, spread<Scalar>(grid, a, blocking), options);
  EXPECT_TRUE(factor);
  if (!factor) return;
  auto x = spread<Scalar>(grid, b, blocking);
  const bool square = a.rows == a.columns;
  if (square) factor.solve(Exec(), x, op);
  const Whole factors = collect(factor.matrix()), solution = collect(x);
  if (grid.all().rank() != 0 || a.entries.empty()) return;

  constexpr double roundoff = unit_roundoff<Scalar>;
  EXPECT_LT(factor_error(kind, a, factors, factor.pivots()), 30 * roundoff);
  const Oracle lapack(a);
  if (kind == Factorization::lu && !is_single<Scalar> && options.pivoting == Pivoting::partial) {
    EXPECT_EQ(factor.pivots(), lapack.pivots);
  }
  if (!square) return;
  EXPECT_NEAR(factor.log_determinant(), lapack.log_determinant,
              30 * a.rows * roundoff / lapack.reciprocal_condition);
  if (b.columns > 0) {
    EXPECT_LT(solve_error(with_op(op, a), solution, b), 30 * roundoff);
  }
}

template <class Scalar>
void check_random_inverse(Dice& dice, const ProcessGrid& grid) {
  const Factorization kind = both_factorizations[dice.below(2)];
  const Index n = dice.below(dice.among({4, 20, 80}));
  const Whole a = rounded<Scalar>(good_matrix<Scalar>(kind, n));
  Whole stored = a;
  for (Index j = 0; j < n && kind == Factorization::cholesky; ++j) {
    for (Index i = 0; i < j; ++i) stored(i, j) = NAN;
  }
  const Framed<Scalar> framed(dice, grid, stored);
  FactorOptions options;
  options.kernels = dice.among(all_kernels());
  options.gemm3m = dice.toss();
  const ForceDeviceShape shape(dice.toss());
  auto factor = factor_of(kind, framed.view.view(), options);
  EXPECT_TRUE(factor);
  if (!factor) return;
  const std::vector<Scalar> diagonal = factor.inverse_diagonal(Exec());
  const Whole inverse = collect(std::move(factor).inverse(Exec()));
  EXPECT_EQ(framed.collect_view().entries, inverse.entries);
  if (n == 0) return;

  const double rounding = n * unit_roundoff<Scalar> * one_norm(inverse);
  EXPECT_LT(one_norm(inverse * a - identity(n)), 30 * rounding * one_norm(a));
  for (Index i = 0; i < n; ++i)
    EXPECT_LT(std::abs(as_complex(diagonal[i]) - inverse(i, i)), 30 * rounding) << i;
  if (kind == Factorization::cholesky) {
    EXPECT_EQ(inverse.entries, with_op(Op::adjoint, inverse).entries);
  }
}

TEST(FaultsProperties, RandomSolvesAgreeWithLapack) {
  on_random_cases(IN_EACH_SCALAR(check_random_solve));
}
TEST(FaultsProperties, RandomInversesInvert) {
  on_random_cases(IN_EACH_SCALAR(check_random_inverse));
}

}  // namespace
}  // namespace lytikos::test
