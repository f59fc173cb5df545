#include "dense/adapters/scalapack/level3.hpp"

#include <algorithm>
#include <cctype>

#include "dense/adapters/scalapack/operand.hpp"
#include "dense/adapters/scalapack/reblocked.hpp"
#include "dense/src/inverse/inverse.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos::scalapack {
namespace {

template <class Value>
std::optional<Value> named(char letter, const std::string& capitals,
                           std::initializer_list<Value> values) {
  const std::size_t place =
      capitals.find(static_cast<char>(std::toupper(static_cast<unsigned char>(letter))));
  return place == std::string::npos ? std::nullopt : std::optional(values.begin()[place]);
}

}  // namespace

Submatrix::Submatrix(void* data, int rows, int columns, Op op, int top, int left,
                     const int* descriptor)
    : operand{data,
              op == Op::plain ? rows : columns,
              op == Op::plain ? columns : rows,
              top,
              left,
              &whole,
              {}} {
  const int* const d = descriptor;
  // The long form also gives the size of the first block.
  if (d[0] == 1) whole = {1, d[1], d[2], d[3], d[4], d[5], d[6], d[7], d[8]};
  else if (d[0] == 2 && d[4] == d[6] && d[5] == d[7])
    whole = {1, d[1], d[2], d[3], d[6], d[7], d[8], d[9], d[10]};
}

bool Submatrix::suits(const Submatrix& other) const {
  const Operand& x = operand;
  const int block = whole.row_block;
  if (whole.type != 1 || whole.context != other.whole.context || block != whole.column_block ||
      std::min({block, x.rows, x.columns, x.top, x.left}) < 1 || (x.top - 1) % block != 0 ||
      (x.left - 1) % block != 0)
    return false;
  const Place place(whole.context);
  return Index{x.top} + x.rows - 1 <= whole.rows &&
         Index{x.left} + x.columns - 1 <= whole.columns &&
         Range{0, place.rows}.contains(whole.first_row) &&
         Range{0, place.columns}.contains(whole.first_column) &&
         whole.stride >= (whole_columns(x).local_size() == 0
                              ? 1
                              : larger<Index>(1, whole_rows(x).local_size()));
}

std::optional<Op> op_named(char letter) {
  return named(letter, "NTC", {Op::plain, Op::transpose, Op::adjoint});
}
std::optional<Side> side_named(char letter) {
  return named(letter, "LR", {Side::left, Side::right});
}

std::optional<Triangle> triangle_named(char part, char diagonal) {
  const std::optional<bool> is_unit = named(diagonal, "NU", {false, true});
  if (!is_unit) return {};
  return *is_unit ? named(part, "LU", {Triangle::unit_lower, Triangle::unit_upper})
                  : named(part, "LU", {Triangle::lower, Triangle::upper});
}

template <class Scalar>
void Level3<Scalar>::gemm(Op op_a, Op op_b, Scalar alpha, const Operand& a, const Operand& b,
                          Scalar beta, const Operand& c) {
  auto left = resident<Scalar>(a), right = resident<Scalar>(b), result = resident<Scalar>(c);
  if (alpha == Scalar(0)) scale(DefaultExecution(), beta, result.matrix());
  else
    lytikos::gemm<Scalar>(DefaultExecution(), op_a, op_b, alpha, left.matrix(), right.matrix(),
                          beta, result.matrix());
  result.write_back();
}

/// The upper triangle of C is the lower one of its mirror image.
template <class Scalar>
void Level3<Scalar>::rank_update(Op mirror, Triangle triangle, Op op, Scalar alpha,
                                 const Operand& a, Scalar beta, const Operand& c) {
  const DefaultExecution exec;
  auto factor = resident<Scalar>(a), result = resident<Scalar>(c);
  auto lower = is_lower(triangle) ? result.matrix().view()
                                  : transpose<Scalar>(exec, result.matrix(), mirror);
  if (mirror == Op::adjoint)
    herk<Scalar>(exec, op, real_part(alpha), factor.matrix(), real_part(beta), lower);
  else syrk<Scalar>(exec, op, alpha, factor.matrix(), beta, lower);
  if (!is_lower(triangle)) add<Scalar>(exec, mirror, 1, lower, 0, result.matrix());
  result.write_back();
}

template <class Scalar>
void Level3<Scalar>::trmm(Side side, Triangle triangle, Op op, Scalar alpha, const Operand& t,
                          const Operand& b) {
  auto factor = resident<Scalar>(t), result = resident<Scalar>(b);
  if (alpha == Scalar(0)) scale(DefaultExecution(), alpha, result.matrix());
  else
    lytikos::trmm<Scalar>(DefaultExecution(), side, triangle, op, alpha, factor.matrix(),
                          result.matrix());
  result.write_back();
}

/// X op(T) = B is a solve from the left for the mirror image of X.
template <class Scalar>
void Level3<Scalar>::trsm(Side side, Triangle triangle, Op op, Scalar alpha, const Operand& t,
                          const Operand& b) {
  const DefaultExecution exec;
  auto factor = resident<Scalar>(t), result = resident<Scalar>(b);
  DenseMatrix<Scalar>& x = result.matrix();
  scale(exec, alpha, x);
  const Distribution& layout = factor.matrix().distribution();
  if (alpha == Scalar(0)) return result.write_back();
  if (side == Side::left && layout.has_rows_of(x.distribution())) {
    solve_with<Scalar>(exec, factor.matrix(), {{triangle, op}}, x);
  } else {
    const Op turn = side == Side::left  ? Op::plain
                    : op == Op::adjoint ? Op::adjoint
                                        : Op::transpose;
    DenseMatrix<Scalar> turned(layout.with_columns(side == Side::left ? x.columns() : x.rows()),
                               Uninitialized{});
    add<Scalar>(exec, turn, 1, x, 0, turned);
    solve_with<Scalar>(exec, factor.matrix(),
                       {{triangle, side == Side::left ? op
                                   : op == Op::plain  ? Op::transpose
                                                      : Op::plain}},
                       turned);
    add<Scalar>(exec, turn, 1, turned, 0, x);
  }
  result.write_back();
}

template <class Scalar>
int Level3<Scalar>::trtri(Triangle triangle, const Operand& t) {
  const DefaultExecution exec;
  auto a = resident<Scalar>(t);
  const std::vector<Scalar> entries = diagonal(exec, a.matrix());
  const auto zero = std::find(entries.begin(), entries.end(), Scalar(0));
  if (!has_unit_diagonal(triangle) && zero != entries.end())
    return static_cast<int>(zero - entries.begin()) + 1;
  const Reblocked<Scalar> working(a.matrix(), Factorization::cholesky, Op::plain);
  invert_triangle<Scalar>(exec, working.view(), triangle, {});
  working.write_back();
  a.write_back();
  return 0;
}

template struct Level3<float>;
template struct Level3<double>;
template struct Level3<Kokkos::complex<float>>;
template struct Level3<Kokkos::complex<double>>;

}  // namespace lytikos::scalapack
