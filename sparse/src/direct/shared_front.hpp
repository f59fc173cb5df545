// A front that several ranks share, in the dense layer's matrices. F₁₁ is factored by L D Lᵀ, or by
// LU if the front has two sides. Each side has its F₂₁, of which the second is the transpose of
// F₁₂:
//
//   W₀ᵀ = F₁₁⁻ᵀ F₂₁ᵀ,  W₁ᵀ = F₁₁⁻¹ F₁₂,  F₂₂ −= F₂₁ W₁ᵀ
//
// Each of its ranks has room for all its vectors. On the way up they hold terms of a sum over those
// ranks, and on the way down the solution. All calls are collective over them.
#pragma once

#include <optional>

#include <lytikos/dense/algebra.hpp>
#include <lytikos/dense/factor.hpp>
#include <lytikos/dense/norms.hpp>
#include <lytikos/dense/products.hpp>

#include "dense/internal/copy.hpp"
#include "dense/internal/queue.hpp"
#include "sparse/src/direct/low_rank_panel.hpp"
#include "sparse/src/direct/move_columns.hpp"
#include "sparse/src/direct/multifrontal.hpp"
#include "sparse/src/direct/shared_assembly.hpp"

namespace lytikos {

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
  bool adds_to_vectors;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (adds_to_vectors) vectors(i, axis.global(j)) += own(i, j);
    else own(i, j) = vectors(i, axis.global(j));
  }
};

template <class Scalar, class Exec>
class SharedFront {
  using Matrix = MatrixOn<Scalar, Exec>;

 public:
  SharedFront(const Exec& exec, const Communicator& comm, AssemblyTree::Shared front,
              FrontSymmetry symmetry)
      : grid_(comm),
        transport_(comm),
        front_(std::move(front)),
        symmetry_(symmetry),
        boundary_(static_cast<Index>(front_.in_parent.size())),
        pivots_(front_.pivots) {
    comm.collectively([&] {
      in_parent_ = copy_to("lytikos::front_tree", exec, front_.in_parent.data(), boundary_);
      slots_ = copy_to("lytikos::front_tree", exec, front_.slots.data(), front_.slots.size());
    });
  }

  const AssemblyTree::Shared& front() const { return front_; }
  const int* in_parent() const { return in_parent_.data(); }
  const Factor<Scalar, Exec>& factor() const { return *factor_; }

  /// The matrices of a front, with an F₂₂ for each side.
  struct Assembled : SharedMatrices<Scalar, Exec> {
    std::vector<Matrix> F22;
  };

  /// Returns matrices of zeros, in the place of an earlier factor.
  Assembled make_matrices() {
    factor_.reset();
    Wt_.clear();
    compressed_.reset();
    const Distribution square(grid_, pivots_, pivots_,
                              {Distribution(grid_, pivots_ + boundary_, 1).rows().block});
    const Blocking blocking{square.rows().block};
    Assembled front{{Matrix(square), {}}, {}};
    for (int side = 0; side < symmetry_.sides; ++side) {
      front.F21.emplace_back(grid_, boundary_, pivots_, blocking);
      front.F22.emplace_back(grid_, boundary_, boundary_, blocking);
    }
    return front;
  }

  void add_child(const Exec& exec, int side, const ChildUpdate<Scalar>& child,
                 Assembled& front) const {
    const Range first{0, pivots_}, rest{pivots_, pivots_ + boundary_};
    add_update<Scalar>(exec, child, {first, first, /*mirrored=*/side == 1}, front.F11);
    add_update<Scalar>(exec, child, {rest, first}, front.F21[side]);
    add_update<Scalar>(exec, child, {rest, rest}, front.F22[side]);
  }

  /// Returns each side's update, in its lower triangle. Without a factor it is not updated.
  std::vector<Matrix> eliminate(const Exec& exec, Assembled front) {
    const Factorization kind = symmetry_.sides == 2  ? Factorization::lu
                               : symmetry_.hermitian ? Factorization::ldlh
                                                     : Factorization::ldlt;
    factor_.emplace(Factor<Scalar, Exec>::of(exec, kind, std::move(front.F11)));
    if (boundary_ == 0 || pivots_ == 0 || !*factor_) return std::move(front.F22);
    // A Hermitian front keeps W₁ᵀ, whose conjugate is W₀ᵀ.
    for (int side = 0; side < symmetry_.sides; ++side) {
      Wt_.push_back(transpose<Scalar>(exec, front.F21[side],
                                      symmetry_.hermitian ? Op::adjoint : Op::transpose));
      factor_->solve(exec, Wt_.back(), side == symmetry_.sides - 1 ? Op::plain : Op::transpose);
    }
    const Index block = front.F22[0].distribution().rows().block;
    const Index strip = divide_up(boundary_, 8 * block) * block;
    for (int side = 0; side < symmetry_.sides; ++side) {
      for (Index left = 0; left < boundary_; left += strip) {
        const Range rows{left, boundary_}, columns = rows.piece(left, strip), all{0, pivots_};
        Matrix lower = front.F22[side].view(rows, columns);
        gemm<Scalar>(exec, Op::plain, Op::plain, -1, front.F21[side].view(rows, all),
                     Wt_[symmetry_.other(side)].view(all, columns), 1, lower);
      }
    }
    return std::move(front.F22);
  }

  /// The largest entry of W, or infinity if F₁₁ has no factor.
  double largest_multiplier(const Exec& exec) const {
    if (compressed_) return compressed_->largest_multiplier;
    double largest = *factor_ ? 0 : infinity;
    for (const Matrix& Wt : Wt_) {
      for (const double size : column_maxima<Scalar>(exec, Wt))
        largest = larger(largest, nan_as_infinity(size));
    }
    return largest;
  }

  /// Replaces this rank's part of each Wᵀ by panels in block low-rank form.
  void compress(const Exec& exec, double tolerance) {
    if (Wt_.empty()) return;
    Compressed kept{Wt_[0].distribution(), largest_multiplier(exec)};
    grid_.all().collectively([&] {
      const Tile<Scalar> shape = Wt_[0].tile();
      if (shape.empty()) return;
      const Index side = smaller<Index>(kept.layout.rows().block, 128);
      std::vector<Range> rows;
      cut_into(rows, {0, shape.rows}, side);
      cut_into(kept.columns, {0, shape.columns}, side);
      const auto workspace =
          allocate<Scalar, Exec>("lytikos::front_workspace", 2 * shape.rows, side);
      for (int n = 0; n < symmetry_.sides; ++n) {
        for (const Range columns : kept.columns)
          kept.panels[n].emplace_back(exec, Wt_[n].tile().columns_in(columns), rows, tolerance,
                                      workspace.data());
      }
      exec.fence();
    });
    compressed_ = std::move(kept);
    Wt_.clear();
  }

  /// Of the factor, as this rank stores it.
  double entries() const {
    double sum = factor_ ? factor_->matrix().tile().size() : 0;
    for (const Matrix& Wt : Wt_) sum += Wt.tile().size();
    for (int side = 0; compressed_ && side < symmetry_.sides; ++side) {
      for (const LowRankPanel<Scalar, Exec>& panel : compressed_->panels[side])
        sum += panel.entries();
    }
    return sum;
  }

  void reserve(Index columns) {
    grid_.all().collectively([&] {
      storage_ = {};
      storage_ =
          allocate<Scalar, Exec>("lytikos::front_vectors", 3 * pivots_ + 2 * boundary_, columns);
    });
  }

  /// Takes this rank's terms from its child, and returns those for the parent.
  Tile<Scalar> forward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, int side,
                       Tile<Scalar> from_child, const int* rows) {
    const Exec& exec = queue.exec();
    const Tile<Scalar> y = vectors(x.rows), y1 = y.columns_in({0, pivots_}),
                       y2 = y.columns_in({pivots_, y.columns});
    set_to_zero(exec, y);
    for_each_entry("lytikos::front", exec, y.rows, slots_.size(),
                   MoveColumns<Scalar>{x, y, slots_.data()});
    for_each_entry("lytikos::front", exec, x.rows, from_child.columns,
                   MoveColumns<Scalar, true>{from_child, y, nullptr, rows});
    transport_.sum(exec, grid_.all(), y1.data, y1.size());
    if (symmetry_.hermitian) conjugate_tile(exec, y);
    subtract_product(queue, y1, side, Op::plain, y2);
    if (symmetry_.hermitian) conjugate_tile(exec, y);
    return y2;
  }

  /// Returns its vectors, for its children.
  Tile<Scalar> backward(const Queue<Scalar, Exec>& queue, Tile<Scalar> x, int side,
                        Tile<Scalar> above) {
    const Exec& exec = queue.exec();
    const Index m = x.rows;
    const Tile<Scalar> v = vectors(m), x1 = v.columns_in({0, pivots_}),
                       x2 = v.columns_in({pivots_, v.columns});
    if (!right_sides_ || right_sides_->columns() != m)
      right_sides_.emplace(factor_->matrix().distribution().with_columns(m), Uninitialized());
    const auto transpose_own = [&](bool to_vectors) {
      const Tile<Scalar> own = right_sides_->tile();
      const Distribution& layout = right_sides_->distribution();
      for_each_entry("lytikos::front", exec, own.rows, own.columns,
                     TransposeOwn<Scalar>{x1, own, layout.rows(), layout.columns(), to_vectors});
    };
    transpose_own(/*to_vectors=*/false);
    // In one batch, so that no group is interrupted by itself.
    factor_->solve(exec, *right_sides_, side == 0 ? Op::plain : Op::transpose);
    set_to_zero(exec, x1);
    transpose_own(/*to_vectors=*/true);
    for_each_entry("lytikos::front", exec, m, boundary_,
                   MoveColumns<Scalar>{above, x2, in_parent()});
    subtract_product(queue, x2, symmetry_.other(side), Op::transpose, x1);
    transport_.sum(exec, grid_.all(), x1.data, x1.size());
    for_each_entry("lytikos::front", exec, m, slots_.size(),
                   MoveColumns<Scalar>{x1, x, nullptr, slots_.data()});
    return v;
  }

 private:
  Tile<Scalar> vectors(Index m) const {
    return Tile<Scalar>::contiguous(storage_.data(), m, pivots_ + boundary_);
  }

  /// Takes this rank's terms of `from` op(Wᵀ) from `to`.
  void subtract_product(const Queue<Scalar, Exec>& queue, Tile<Scalar> from, int side, Op op,
                        Tile<Scalar> to) const {
    if (!compressed_ && Wt_.empty()) return;
    const Distribution& layout = compressed_ ? compressed_->layout : Wt_[side].distribution();
    BlockCyclic inner = layout.rows(), outer = layout.columns();
    if (inner.local_size() == 0 || outer.local_size() == 0) return;
    if (op != Op::plain) std::swap(inner, outer);
    const Index m = from.rows;
    const auto factor =
        Tile<Scalar>::contiguous(storage_.data() + vectors(m).size(), m, inner.local_size());
    const auto product =
        Tile<Scalar>::contiguous(factor.data + factor.size(), m, outer.local_size());
    for_each_entry("lytikos::front", queue.exec(), m, factor.columns,
                   PickOwn<Scalar>{from, factor, inner, /*adds_to_vectors=*/false});
    if (compressed_) subtract_by_panels(queue, factor, side, op, product);
    else queue.gemm(Op::plain, op, -1, factor, Wt_[side].tile(), 0, product);
    for_each_entry("lytikos::front", queue.exec(), m, product.columns,
                   PickOwn<Scalar>{to, product, outer, /*adds_to_vectors=*/true});
  }

  /// Sets `product` to −factor op(Wᵀ). The room after it is workspace.
  void subtract_by_panels(const Queue<Scalar, Exec>& queue, Tile<Scalar> factor, int side, Op op,
                          Tile<Scalar> product) const {
    set_to_zero(queue.exec(), product);
    const bool plain = op == Op::plain;
    for (std::size_t n = 0; n < compressed_->columns.size(); ++n) {
      const Range columns = compressed_->columns[n];
      compressed_->panels[side][n].subtract_product(
          queue, plain ? ProductForm::subtract : ProductForm::subtract_transposed,
          plain ? product.columns_in(columns) : product,
          plain ? factor : factor.columns_in(columns), product.data + product.size());
    }
  }

  struct Compressed {
    Distribution layout;
    double largest_multiplier;
    /// The local columns of each panel, and the panels of each side.
    std::vector<Range> columns = {};
    std::array<std::vector<LowRankPanel<Scalar, Exec>>, 2> panels = {};
  };

  ProcessGrid grid_;
  Transport<Exec> transport_;
  AssemblyTree::Shared front_;
  FrontSymmetry symmetry_;
  Index boundary_, pivots_;
  Array<int, Exec> in_parent_, slots_;
  std::optional<Factor<Scalar, Exec>> factor_;
  /// For each side, or none.
  std::vector<Matrix> Wt_;
  /// It takes their place.
  std::optional<Compressed> compressed_;
  std::optional<Matrix> right_sides_;
  Array<Scalar, Exec> storage_;
};

}  // namespace lytikos
