#include <optional>

#include <lytikos/dense/algebra.hpp>

#include "dense/src/operands.hpp"
#include "dense/src/redistribution/between_grids.hpp"
#include "dense/src/sum_over_ranks.hpp"

namespace lytikos {
namespace {

/// Copies this rank's entries of the diagonal to a vector of them all, or adds those to them.
template <class Scalar>
struct AtDiagonal {
  Tile<Scalar> a;
  BlockCyclic rows, columns;
  Scalar* values;
  bool adds;

  KOKKOS_FUNCTION void operator()(Index j) const {
    const Index i = columns.global(j);
    if (i >= rows.size || !rows.owns(i)) return;
    if (adds) a(rows.local(i), j) += values[i];
    else values[i] = a(rows.local(i), j);
  }
};

template <class Scalar, class Exec>
void at_diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Scalar* values, bool adds) {
  const Distribution& layout = a.distribution();
  for_each_index("lytikos::diagonal", exec, a.tile().columns,
                 AtDiagonal<Scalar>{a.tile(), layout.rows(), layout.columns(), values, adds});
}

/// A team for each column, which sums in double precision.
template <class Scalar, class Exec>
struct ColumnProducts {
  Tile<Scalar> a, b;
  Double<Scalar>* sums;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index j = team.league_rank();
    double parts[2] = {};
    for (int part = 0; part < (is_complex<Scalar> ? 2 : 1); ++part) {
      reduce_in_team(
          team, {0, a.rows},
          [&](Index i, double& sum) {
            const auto term = conjugate(scalar_cast<Double<Scalar>>(a(i, j))) *
                              scalar_cast<Double<Scalar>>(b(i, j));
            sum += part == 0 ? real_part(term) : imaginary_part(term);
          },
          parts[part]);
    }
    Kokkos::single(Kokkos::PerTeam(team),
                   [&] { sums[j] = make_scalar<Double<Scalar>>(parts[0], parts[1]); });
  }
};

template <class Scalar>
Double<Scalar> total_of(const std::vector<Scalar>& terms) {
  Double<Scalar> total = 0;
  for (const Scalar& term : terms) total += scalar_cast<Double<Scalar>>(term);
  return total;
}

}  // namespace

template <class Scalar, class Exec>
void add(const Exec& exec, Op op, Coefficient<Scalar> alpha, const MatrixOn<Scalar, Exec>& a,
         Coefficient<Scalar> beta, MatrixOn<Scalar, Exec>& b) {
  const Communicator& comm = a.grid().all();
  comm.require_same("the sum's arguments", op, real_part(alpha), imaginary_part(alpha),
                    real_part(beta), imaginary_part(beta));
  blend_between_grids<Scalar>(exec, comm, op, &a, &b, {alpha, beta});
}

template <class Scalar, class Exec>
MatrixOn<Scalar, Exec> transpose(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Op op) {
  a.grid().all().require_same("the transposition", op);
  const Distribution& layout = a.distribution();
  MatrixOn<Scalar, Exec> result(
      op == Op::plain ? layout
                      : Distribution(a.grid(), a.columns(), a.rows(), {layout.rows().block}),
      Uninitialized{});
  add<Scalar>(exec, op, 1, a, 0, result);
  return result;
}

template <class Scalar, class Exec>
void scale(const Exec& exec, Coefficient<Scalar> alpha, MatrixOn<Scalar, Exec>& a) {
  a.grid().all().require_same("the factor", real_part(alpha), imaginary_part(alpha));
  scale_tile(exec, alpha, a.tile());
  exec.fence();
}

template <class Scalar, class Exec>
void make_hermitian(const Exec& exec, MatrixOn<Scalar, Exec>& a) {
  require_square(a, "a Hermitian matrix");
  require(a.distribution().has_square_blocks(), "a Hermitian matrix needs square blocks");
  const Layout layout = Layout::of(a.distribution());
  std::vector<MatrixBox> below;
  for (Index k = 0; k < a.rows(); k += layout.rows.block) {
    const Range block = Range{0, a.rows()}.piece(k, layout.rows.block);
    below.push_back({{block.end, a.rows()}, block});
    const Tile<Scalar> own = a.tile().at(layout.rows.local(block), layout.columns.local(block));
    copy_in_full(exec, Structure::hermitian, own, own);
  }
  move_boxes(exec, a.grid().all(), layout, a.tile(), Op::adjoint, layout, a.tile(), below);
}

template <class Scalar, class Exec>
std::vector<Scalar> diagonal(const Exec& exec, const MatrixOn<Scalar, Exec>& a) {
  return sum_over_ranks<Scalar>(exec, a.grid().all(), smaller(a.rows(), a.columns()),
                                [&](Scalar* values) { at_diagonal(exec, a, values, false); });
}

template <class Scalar, class Exec>
void add_to_diagonal(const Exec& exec, const std::vector<Scalar>& values,
                     MatrixOn<Scalar, Exec>& a) {
  const Index count = smaller(a.rows(), a.columns());
  Array<Scalar, Exec> copy;
  a.grid().all().collectively([&] {
    require(static_cast<Index>(values.size()) == count,
            "the diagonal has " + std::to_string(count) + " entries, and " +
                std::to_string(values.size()) + " were given");
    copy = copy_to("lytikos::diagonal", exec, values.data(), count);
  });
  at_diagonal(exec, a, copy.data(), true);
  exec.fence();
}

template <class Scalar, class Exec>
Scalar trace(const Exec& exec, const MatrixOn<Scalar, Exec>& a) {
  require_square(a, "the matrix");
  return scalar_cast<Scalar>(total_of(diagonal<Scalar>(exec, a)));
}

template <class Scalar, class Exec>
Scalar dot(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const MatrixOn<Scalar, Exec>& b) {
  require(a.rows() == b.rows() && a.columns() == b.columns(),
          "one matrix is " + Shape(a).text() + ", and the other " + Shape(b).text());
  const Communicator& comm = a.grid().all();
  std::optional<MatrixOn<Scalar, Exec>> copy;
  if (comm.any(!(a.distribution() == b.distribution())))
    add<Scalar>(exec, Op::plain, 1, a, 0, copy.emplace(b.distribution(), Uninitialized{}));
  const Tile<Scalar> left = copy ? copy->tile() : a.tile(), right = b.tile();
  const BlockCyclic& columns = b.distribution().columns();
  const auto add_terms = [&](Double<Scalar>* sums) {
    for_each_team("lytikos::dot", exec, right.columns, 256,
                  ColumnProducts<Scalar, Exec>{left, right, sums});
  };
  const Index widest = columns.seen_by(columns.first).local_size();
  return scalar_cast<Scalar>(
      total_of(sum_over_ranks<Double<Scalar>>(exec, comm, widest, add_terms)));
}

#define INSTANTIATE(S, Exec)                                                                 \
  template MatrixOn<S, Exec> transpose<S>(const Exec&, const MatrixOn<S, Exec>&, Op);        \
  template void add<S>(const Exec&, Op, S, const MatrixOn<S, Exec>&, S, MatrixOn<S, Exec>&); \
  template void scale<S>(const Exec&, S, MatrixOn<S, Exec>&);                                \
  template void make_hermitian<S>(const Exec&, MatrixOn<S, Exec>&);                          \
  template std::vector<S> diagonal<S>(const Exec&, const MatrixOn<S, Exec>&);                \
  template void add_to_diagonal<S>(const Exec&, const std::vector<S>&, MatrixOn<S, Exec>&);  \
  template S trace<S>(const Exec&, const MatrixOn<S, Exec>&);                                \
  template S dot<S>(const Exec&, const MatrixOn<S, Exec>&, const MatrixOn<S, Exec>&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
