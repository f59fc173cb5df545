// A front that several ranks share, in the dense layer's matrices:
//
//   P F₁₁ = L U,  Wᵀ = F₁₁⁻¹ F₂₁ᵀ,  F₂₂ −= F₂₁ Wᵀ
//
// Each of its ranks has room for all its vectors. On the way up they hold terms of a sum over those
// ranks, and on the way down the solution. All calls are collective over them.
#pragma once

#include <optional>

#include <lytikos/dense/lu.hpp>
#include <lytikos/dense/products.hpp>

#include "sparse/src/direct/assembly_tree.hpp"
#include "sparse/src/direct/front_steps.hpp"
#include "sparse/src/direct/shared_assembly.hpp"

namespace lytikos {

template <class Scalar, class Entries>
struct SharedEntries {
  Entries entries;
  const typename Entries::Unknown* unknowns;
  Tile<Scalar> diagonal;
  Index top;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    return top + i == j ? diagonal(0, j)
                        : entries.off_diagonal(unknowns[top + i], unknowns[j], &diagonal(0, j));
  }
};

/// Between a front's vectors and a rank's part of a matrix that has them as its columns.
template <class Scalar>
struct TransposeOwn {
  Tile<Scalar> vectors, own;
  BlockCyclic rows, columns;
  bool to_vectors;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    Scalar& entry = vectors(columns.global(j), rows.global(i));
    if (to_vectors) entry = own(i, j);
    else own(i, j) = entry;
  }
};

/// Between a front's vectors and those of their columns that this rank has of an axis.
template <class Scalar>
struct PickOwn {
  Tile<Scalar> vectors, own;
  BlockCyclic axis;
  bool subtracts_from_vectors;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (subtracts_from_vectors) vectors(i, axis.global(j)) -= own(i, j);
    else own(i, j) = vectors(i, axis.global(j));
  }
};

template <class Scalar, class Entries, class Exec>
class SharedFront {
  using Unknown = typename Entries::Unknown;
  using Matrix = MatrixOn<Scalar, Exec>;

 public:
  /// `slots` are those of the pivots, on the rank that keeps them.
  SharedFront(const Exec& exec, const Communicator& comm, const FrontRows<Unknown>& front,
              const std::vector<int>& slots)
      : grid_(comm),
        transport_(comm),
        boundary_(static_cast<Index>(front.in_parent.size())),
        pivots_(front.pivots()) {
    comm.collectively([&] {
      unknowns_ =
          copy_to("lytikos::front_tree", exec, front.unknowns.data(), front.unknowns.size());
      in_parent_ = copy_to("lytikos::front_tree", exec, front.in_parent.data(), boundary_);
      slots_ = copy_to("lytikos::front_tree", exec, slots.data(), slots.size());
    });
  }

  const int* in_parent() const { return in_parent_.data(); }
  /// Whether a pivot was zero or not finite, so that there is no factor.
  bool failed() const { return !*factor_; }

  /// The matrices of a front before its elimination.
  struct Assembled {
    Matrix F11, F21, F22;
  };

  /// `diagonal` is that of the matrix, by slots.
  Assembled assemble(const Exec& exec, const Entries& entries, Tile<Scalar> diagonal,
                     const ChildUpdate<Scalar>& child) {
    reserve(diagonal.rows);
    const Tile<Scalar> own = take_pivots(exec, diagonal);
    transport_.sum(exec, grid_.all(), own.data, own.size());
    const Distribution square(grid_, pivots_, pivots_);
    const Blocking blocking{square.rows().block};
    Assembled front{{square, Uninitialized()},
                    {Distribution(grid_, boundary_, pivots_, blocking), Uninitialized()},
                    {grid_, boundary_, boundary_, blocking}};
    front.F11.fill(exec, SharedEntries<Scalar, Entries>{entries, unknowns_.data(), own, 0});
    front.F21.fill(exec, SharedEntries<Scalar, Entries>{entries, unknowns_.data(), own, pivots_});
    const Range first{0, child.pivots}, rest{child.pivots, child.rows.size};
    add_update<Scalar>(exec, child, {first, first, 0, 0}, front.F11);
    add_update<Scalar>(exec, child, {first, first, 0, 0, /*mirrored=*/true}, front.F11);
    add_update<Scalar>(exec, child, {rest, first, pivots_, 0}, front.F21);
    add_update<Scalar>(exec, child, {rest, rest, pivots_, pivots_}, front.F22);
    return front;
  }

  /// Returns the update, in its lower triangle.
  Matrix eliminate(const Exec& exec, Assembled front) {
    factor_.emplace(lu<Scalar>(exec, std::move(front.F11)));
    if (boundary_ == 0 || failed()) return std::move(front.F22);
    Wt_.emplace(transpose<Scalar>(exec, front.F21));
    factor_->solve(exec, *Wt_);
    const Index block = front.F22.distribution().rows().block;
    const Index strip = divide_up(boundary_, 8 * block) * block;
    for (Index left = 0; left < boundary_; left += strip) {
      const Range rows{left, boundary_}, columns = rows.piece(left, strip), all{0, pivots_};
      Matrix lower = front.F22.view(rows, columns);
      gemm<Scalar>(exec, Op::plain, Op::plain, -1, front.F21.view(rows, all),
                   Wt_->view(all, columns), 1, lower);
    }
    return std::move(front.F22);
  }

  void reserve(Index columns) {
    grid_.all().collectively([&] {
      storage_ = {};
      storage_ =
          allocate<Scalar, Exec>("lytikos::front_vectors", 2 * (pivots_ + boundary_), columns);
    });
  }

  /// Takes this rank's terms from its child, and returns those for the parent.
  Tile<Scalar> forward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, Tile<Scalar> from_child,
                       const int* rows) {
    const Exec& exec = queue.exec();
    const Tile<Scalar> y1 = take_pivots(exec, x), y = vectors(x.rows);
    for_each_entry("lytikos::front", exec, x.rows, from_child.columns,
                   MoveColumns<Scalar, true>{from_child, y, nullptr, rows});
    transport_.sum(exec, grid_.all(), y1.data, y1.size());
    const Tile<Scalar> y2 = y.columns_in({pivots_, y.columns});
    if (Wt_) subtract_product(queue, y1, Op::plain, y2);
    return y2;
  }

  /// Returns its vectors, for its children.
  Tile<Scalar> backward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, Tile<Scalar> above) {
    const Exec& exec = queue.exec();
    const Index m = x.rows;
    const Tile<Scalar> v = vectors(m), x1 = v.columns_in({0, pivots_}),
                       x2 = v.columns_in({pivots_, v.columns});
    if (!sides_ || sides_->columns() != m)
      sides_.emplace(factor_->matrix().distribution().with_columns(m), Uninitialized());
    const auto transpose_own = [&](bool to_vectors) {
      const Tile<Scalar> own = sides_->tile();
      const Distribution& layout = sides_->distribution();
      for_each_entry("lytikos::front", exec, own.rows, own.columns,
                     TransposeOwn<Scalar>{x1, own, layout.rows(), layout.columns(), to_vectors});
    };
    transpose_own(/*to_vectors=*/false);
    factor_->solve(exec, *sides_);  // in one batch, so that no group is interrupted by itself
    for_each_entry("lytikos::front", exec, m, pivots_, ClearEntries<Scalar>{x1});
    transpose_own(/*to_vectors=*/true);
    for_each_entry("lytikos::front", exec, m, boundary_,
                   MoveColumns<Scalar>{above, x2, in_parent()});
    if (Wt_) subtract_product(queue, x2, Op::transpose, x1);
    transport_.sum(exec, grid_.all(), x1.data, x1.size());
    for_each_entry("lytikos::front", exec, m, slots_.size(),
                   MoveColumns<Scalar>{x1, x, nullptr, slots_.data()});
    return v;
  }

 private:
  Tile<Scalar> vectors(Index m) const {
    return Tile<Scalar>::contiguous(storage_.data(), m, pivots_ + boundary_);
  }

  /// Starts the vectors with the entries that this rank keeps, and returns the pivots' columns.
  Tile<Scalar> take_pivots(const Exec& exec, Tile<Scalar> x) const {
    const Tile<Scalar> y = vectors(x.rows);
    for_each_entry("lytikos::front", exec, y.rows, y.columns, ClearEntries<Scalar>{y});
    for_each_entry("lytikos::front", exec, y.rows, slots_.size(),
                   MoveColumns<Scalar>{x, y, slots_.data()});
    return y.columns_in({0, pivots_});
  }

  /// Takes this rank's terms of `from` op(Wᵀ) from `to`.
  void subtract_product(const Queue<Scalar, Exec>& queue, Tile<Scalar> from, Op op,
                        Tile<Scalar> to) const {
    if (Wt_->tile().empty()) return;
    BlockCyclic inner = Wt_->distribution().rows(), outer = Wt_->distribution().columns();
    if (op != Op::plain) std::swap(inner, outer);
    const Index m = from.rows;
    const auto factor =
        Tile<Scalar>::contiguous(storage_.data() + vectors(m).size(), m, inner.local_size());
    const auto product =
        Tile<Scalar>::contiguous(factor.data + factor.size(), m, outer.local_size());
    for_each_entry("lytikos::front", queue.exec(), m, factor.columns,
                   PickOwn<Scalar>{from, factor, inner, /*subtracts_from_vectors=*/false});
    queue.gemm(Op::plain, op, 1, factor, Wt_->tile(), 0, product);
    for_each_entry("lytikos::front", queue.exec(), m, product.columns,
                   PickOwn<Scalar>{to, product, outer, /*subtracts_from_vectors=*/true});
  }

  ProcessGrid grid_;
  Transport<Exec> transport_;
  Index boundary_, pivots_;
  Array<Unknown, Exec> unknowns_;
  Array<int, Exec> in_parent_, slots_;
  std::optional<Factor<Scalar, Exec>> factor_;
  std::optional<Matrix> Wt_, sides_;
  Array<Scalar, Exec> storage_;
};

}  // namespace lytikos
