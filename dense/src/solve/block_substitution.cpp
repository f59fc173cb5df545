#include "dense/src/solve/block_substitution.hpp"

#include <algorithm>

#include "dense/internal/copy.hpp"
#include "dense/src/pipeline/interrupts.hpp"
#include "dense/src/solve/batches.hpp"

namespace lytikos {
namespace {

/// Block substitution through the distributed matrix. Blocks go in groups of one for each process
/// column: within a group they follow each other, while the far larger work between a group and
/// the rest of the matrix is done by all columns at once.
template <class Scalar, class Exec>
class BlockSubstitution {
 public:
  explicit BlockSubstitution(Batches<Scalar, Exec>& batches)
      : s_(batches),
        own_space_(batches, smaller(s_.rows.block, s_.rows.size)),
        passing_space_(batches, smaller(s_.rows.block, s_.rows.size)) {}

  /// Takes in `x` and leaves there terms whose sum along the process row is the batch.
  void solve(TriangularFactor factor, Tile<Scalar> x) {
    factor_ = factor;
    x_ = x;
    const bool plain = factor.op == Op::plain;
    if (!plain) s_.sum(s_.grid.along_row(), x);
    const Index groups = divide_up(s_.blocks(), s_.columns.ranks);
    for (Index g = 0; g < groups; ++g) {
      const Group group = group_at(is_forward() ? g : groups - 1 - g);
      if (plain) push_from(group);
      else pull_into(group);
    }
    if (!plain && s_.columns.me != 0) set_to_zero(s_.exec, x);
  }

 private:
  struct Group {
    Range extent;
    std::vector<Range> blocks;  // in the order of solution
    Range own;                  // the one in this process column, if any
  };

  bool is_forward() const { return acts_as_lower(factor_.triangle, factor_.op); }

  Group group_at(Index g) const {
    const Range indices = Range{0, s_.blocks()}.piece(g * s_.columns.ranks, s_.columns.ranks);
    Group group{{s_.block(indices.begin).begin, s_.block(indices.end - 1).end}, {}, {}};
    for (Index k = indices.begin; k < indices.end; ++k) {
      group.blocks.push_back(s_.block(k));
      if (s_.columns.owns(s_.block(k).begin)) group.own = s_.block(k);
    }
    if (!is_forward()) std::reverse(group.blocks.begin(), group.blocks.end());
    return group;
  }

  /// The local rows of `outer` in which the triangle has entries in the columns `inner`.
  Range off_diagonal(Range inner, Range outer) const {
    return s_.rows.local(is_lower(factor_.triangle) ? Range{inner.end, outer.end}
                                                    : Range{outer.begin, inner.begin});
  }

  /// The tile for a block's unknowns: they stay on its process column, and pass through others.
  Tile<Scalar> unknowns(Range block) const {
    return (s_.columns.owns(block.begin) ? own_space_ : passing_space_).tile(block.size());
  }

  void solve_diagonal(Range block) {
    if (!s_.owns_diagonal(block)) return;
    s_.queue.trsm(Side::left, factor_.triangle, factor_.op,
                  s_.a.at(s_.rows.local(block), s_.columns.local(block)), unknowns(block));
  }

  /// With T itself, solved unknowns are taken out of the equations to come.
  void push_from(const Group& group) {
    const auto push = [&](Range rows) {
      s_.queue.gemm(Op::plain, Op::plain, -1, s_.a.at(rows, s_.columns.local(group.own)),
                    unknowns(group.own), 1, x_.rows_in(rows));
    };
    for (const Range block : group.blocks) {
      const Tile<Scalar> home = x_.rows_in(s_.rows.local(block));
      if (s_.rows.owns(block.begin)) {
        copy_tile(s_.exec, home, unknowns(block));
        s_.sum(s_.grid.along_row(), unknowns(block));
        solve_diagonal(block);
        if (s_.owns_diagonal(block)) copy_tile(s_.exec, unknowns(block), home);
        else set_to_zero(s_.exec, home);
      }
      if (!s_.columns.owns(block.begin)) continue;
      s_.broadcast(s_.grid.along_column(), unknowns(block), s_.rows.owner(block.begin));
      push(off_diagonal(block, group.extent));
    }
    push(off_diagonal(group.extent, {0, s_.rows.size}));
  }

  /// With its transpose, an equation collects the unknowns that are solved, which x holds in full.
  void pull_into(const Group& group) {
    const auto pull = [&](Range rows) {
      s_.queue.gemm(factor_.op, Op::plain, -1, s_.a.at(rows, s_.columns.local(group.own)),
                    x_.rows_in(rows), 1, unknowns(group.own));
    };
    if (s_.rows.owns(group.own.begin)) {
      copy_tile(s_.exec, x_.rows_in(s_.rows.local(group.own)), unknowns(group.own));
    } else {
      set_to_zero(s_.exec, unknowns(group.own));
    }
    pull(off_diagonal(group.extent, {0, s_.rows.size}));
    for (const Range block : group.blocks) {
      if (s_.columns.owns(block.begin)) {
        pull(off_diagonal(block, group.extent));
        s_.sum(s_.grid.along_column(), unknowns(block));
        solve_diagonal(block);
      }
      if (!s_.rows.owns(block.begin)) continue;
      s_.broadcast(s_.grid.along_row(), unknowns(block), s_.columns.owner(block.begin));
      copy_tile(s_.exec, unknowns(block), x_.rows_in(s_.rows.local(block)));
    }
  }

  Batches<Scalar, Exec>& s_;
  typename Batches<Scalar, Exec>::Space own_space_;
  typename Batches<Scalar, Exec>::Space passing_space_;
  TriangularFactor factor_{};
  Tile<Scalar> x_;
};

}  // namespace

template <class Scalar, class Exec>
void solve_with(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                std::initializer_list<TriangularFactor> factors, MatrixOn<Scalar, Exec>& b,
                Kernels kernels) {
  InterruptChecks interrupts(a.grid().all());
  Index last_columns = 0;
  const auto begin_batch = [&](Index columns) {
    interrupts.after(1.0 * a.rows() * a.rows() * std::exchange(last_columns, columns),
                     [&] { exec.fence(); });
  };
  if (a.grid().all().size() == 1) {
    const Queue<Scalar, Exec> queue(exec, kernels);
    const Index width = interrupts.are_wanted() ? (is_device<Exec> ? 4096 : 512) : b.columns();
    for (Index j = 0; j < b.columns(); j += width) {
      const Tile<Scalar> some = b.tile().columns_in(Range{0, b.columns()}.piece(j, width));
      begin_batch(some.columns);
      for (const auto& [triangle, op] : factors)
        queue.trsm(Side::left, triangle, op, a.tile(), some);
    }
    return exec.fence();
  }
  Batches<Scalar, Exec> batches(exec, a, b, kernels);
  const typename Batches<Scalar, Exec>::Space space(batches, batches.a.rows);
  BlockSubstitution<Scalar, Exec> substitution(batches);
  batches.for_each([&] {
    const Tile<Scalar> x = space.tile(batches.a.rows);
    begin_batch(x.columns);
    batches.take_term(b.tile(), x);
    for (const TriangularFactor& factor : factors) substitution.solve(factor, x);
    batches.sum(batches.grid.along_row(), x);
    batches.put(1, x, 0, b.tile());
  });
}

#define INSTANTIATE(S, Exec)                                                               \
  template void solve_with<S>(const Exec&, const MatrixOn<S, Exec>&,                       \
                              std::initializer_list<TriangularFactor>, MatrixOn<S, Exec>&, \
                              Kernels);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
