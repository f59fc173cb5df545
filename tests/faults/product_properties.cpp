// Random products, sums and redistributions of views, held against plain loops.
#include <lytikos/dense/products.hpp>
#include <lytikos/dense/redistribution.hpp>

#include "tests/faults/random_cases.hpp"

namespace lytikos::test {
namespace {

/// The random choices of one case.
template <class Scalar>
struct Draw {
  explicit Draw(Dice& dice) : dice(dice), shape(dice.toss()) {}

  Index size() { return dice.below(dice.among({3, 20, 60})); }
  Op op() { return all_ops[dice.below(3)]; }
  Scalar number() {
    const auto value = dice.among<Complex>({0, 1, -1, {0.5, 0}, {-2, 0.25}});
    return make_scalar<Scalar>(value.real(), value.imag());
  }
  Whole matrix(Index rows, Index columns) {
    return rounded<Scalar>(random_matrix(rows, columns, is_complex<Scalar>, dice.below(1 << 30)));
  }
  GemmOptions options() { return {dice.among(all_kernels()), dice.toss()}; }

  /// For sums of `terms` products of entries that are at most 1.
  static void expect_near(const Whole& found, const Whole& expected, Index terms) {
    EXPECT_EQ(std::pair(found.rows, found.columns), std::pair(expected.rows, expected.columns));
    if (found.entries.size() != expected.entries.size() || found.entries.empty()) return;
    EXPECT_LE(one_norm(found - expected), 16 * unit_roundoff<Scalar> * (terms + 1) * found.rows);
  }

  Dice& dice;
  ForceDeviceShape shape;
};

/// What a matrix may hold that is to be multiplied by beta.
template <class Scalar>
Whole ignored_if_zero(Scalar beta, const Whole& c) {
  return beta == Scalar(0) ? NAN * c : c;
}

template <class Scalar>
void check_gemm(Dice& dice, const ProcessGrid& grid) {
  Draw<Scalar> draw(dice);
  const Index m = draw.size(), n = draw.size(), k = draw.size();
  const Op op_a = draw.op(), op_b = draw.op();
  const Scalar alpha = draw.number(), beta = draw.number();
  const Whole a = draw.matrix(m, k), b = draw.matrix(k, n), c = draw.matrix(m, n);
  Framed<Scalar> left(dice, grid, with_op(op_a, a)), right(dice, grid, with_op(op_b, b)),
      sum(dice, grid, ignored_if_zero(beta, c));
  gemm(Exec(), op_a, op_b, alpha, left.view, right.view, beta, sum.view, draw.options());
  draw.expect_near(sum.collect_view(), as_complex(alpha) * (a * b) - as_complex(-beta) * c, k);
}

template <class Scalar>
void check_herk(Dice& dice, const ProcessGrid& grid) {
  Draw<Scalar> draw(dice);
  const Index n = draw.size(), k = draw.size();
  const Op op = dice.toss() ? Op::plain : Op::adjoint;
  const double alpha = real_part(draw.number()), beta = real_part(draw.number());
  const Whole a = draw.matrix(n, k), c = draw.matrix(n, n);
  Whole stored = c;
  for (Index j = 0; j < n && beta == 0; ++j) {
    for (Index i = j; i < n; ++i) stored(i, j) = NAN;
  }
  Framed<Scalar> left(dice, grid, with_op(op, a)), sum(dice, grid, stored);
  herk(Exec(), op, alpha, left.view, beta, sum.view, draw.options());
  const Whole found = sum.collect_view();
  const Whole expected =
      alpha * (a * with_op(Op::adjoint, a)) - (-beta) * in_full(Structure::hermitian, c);
  draw.expect_near(in_full(Triangle::lower, found), in_full(Triangle::lower, expected), k);
  EXPECT_EQ(in_full(Triangle::unit_upper, found).entries, in_full(Triangle::unit_upper, c).entries);
  for (Index i = 0; i < n; ++i) EXPECT_EQ(found(i, i).imag(), 0);
  make_hermitian(Exec(), sum.view);
  EXPECT_EQ(sum.collect_view().entries, in_full(Structure::hermitian, found).entries);
}

template <class Scalar>
void check_trmm(Dice& dice, const ProcessGrid& grid) {
  Draw<Scalar> draw(dice);
  const Index n = draw.size(), other = draw.size();
  const bool left = dice.toss();
  const Triangle triangle = all_triangles[dice.below(4)];
  const Op op = draw.op();
  const Scalar alpha = draw.number();
  Whole t = draw.matrix(n, n);
  const Whole full = with_op(op, in_full(triangle, t)),
              b = left ? draw.matrix(n, other) : draw.matrix(other, n);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) {
      if (i == j ? has_unit_diagonal(triangle) : (i < j) == is_lower(triangle)) t(i, j) = NAN;
    }
  }
  Framed<Scalar> factor(dice, grid, t), product(dice, grid, b);
  trmm(Exec(), left ? Side::left : Side::right, triangle, op, alpha, factor.view, product.view,
       draw.options());
  draw.expect_near(product.collect_view(), as_complex(alpha) * (left ? full * b : b * full), n);
}

/// The same ranks, backwards and in another shape.
ProcessGrid another_grid(Dice& dice, const ProcessGrid& grid) {
  const Communicator& comm = grid.all();
  return ProcessGrid(comm.split(0, -comm.rank()),
                     dice.among<GridShape>({{grid.columns(), grid.rows()}, {1, comm.size()}}));
}

template <class Scalar>
void check_algebra(Dice& dice, const ProcessGrid& grid) {
  Draw<Scalar> draw(dice);
  const Index m = draw.size(), n = draw.size();
  const Op op = draw.op();
  const Scalar alpha = draw.number(), beta = draw.number();
  const Whole a = draw.matrix(m, n), b = draw.matrix(m, n);
  Framed<Scalar> from(dice, grid, with_op(op, a));
  Framed<Scalar> to(dice, dice.toss() ? grid : another_grid(dice, grid), ignored_if_zero(beta, b));
  add(Exec(), op, alpha, from.view, beta, to.view);
  Whole sum = to.collect_view();
  draw.expect_near(sum, as_complex(alpha) * a - as_complex(-beta) * b, 1);

  DenseMatrix<Scalar> turned = transpose(Exec(), from.view, op);
  EXPECT_EQ(collect(turned).entries, a.entries);
  std::complex<long double> product = 0;
  for (std::size_t i = 0; i < a.entries.size(); ++i) product += conj(a.entries[i]) * sum.entries[i];
  EXPECT_LE(abs(as_complex(dot(Exec(), turned, to.view)) - Complex(product)),
            16 * unit_roundoff<Scalar> * m * n);

  redistribute(Exec(), turned, to.view);
  EXPECT_EQ(to.collect_view().entries, a.entries);
  add_to_diagonal(Exec(), diagonal(Exec(), turned), to.view);
  scale(Exec(), alpha, to.view);
  Whole doubled = a;
  Complex total = 0;
  for (Index i = 0; i < smaller(m, n); ++i) total += std::exchange(doubled(i, i), 2.0 * a(i, i));
  draw.expect_near(to.collect_view(), as_complex(alpha) * doubled, 1);
  const Range square{0, smaller(m, n)};
  EXPECT_LE(abs(as_complex(trace(Exec(), turned.view(square, square))) - total),
            4 * unit_roundoff<Scalar> * m);
}

TEST(FaultsProperties, GeneralProducts) { on_random_cases(IN_EACH_SCALAR(check_gemm)); }
TEST(FaultsProperties, HermitianProducts) { on_random_cases(IN_EACH_SCALAR(check_herk)); }
TEST(FaultsProperties, TriangularProducts) { on_random_cases(IN_EACH_SCALAR(check_trmm)); }
TEST(FaultsProperties, SumsTransposesAndDiagonals) {
  on_random_cases(IN_EACH_SCALAR(check_algebra));
}

}  // namespace
}  // namespace lytikos::test
