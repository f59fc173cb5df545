// A tall matrix in block low-rank form. Each block of rows is Uᵢ Vᵢ, and the Vᵢ lie on top of each
// other, so that W = diag(Uᵢ) V. A block that has no low rank is its own Vᵢ, and has no Uᵢ.
#pragma once

#include "sparse/src/direct/cross_approximation.hpp"
#include "sparse/src/direct/front_tables.hpp"

namespace lytikos {

struct LowRankBlock {
  /// Its rows in the matrix, and those of its Vᵢ in V.
  Range rows, in_V;
  /// Where its Uᵢ starts, or −1.
  Index U;
};

/// A panel where kernels see it.
template <class Scalar>
struct LowRankView {
  const LowRankBlock* blocks;
  Tile<Scalar> V;

  KOKKOS_FUNCTION Tile<Scalar> U_of(const LowRankBlock& block) const {
    return {V.data + V.rows * V.columns + block.U, block.rows.size(), block.in_V.size(),
            block.rows.size()};
  }
  KOKKOS_FUNCTION Tile<Scalar> V_of(const LowRankBlock& block) const {
    return part_of(V, block.in_V.begin, 0, block.in_V.size(), V.columns);
  }
};

/// Finds each block's rank, or else copies its factors to their places in `panel`.
template <class Scalar>
struct CompressBlock {
  Tile<Scalar> W;
  Scalar* workspace;
  double tolerance;
  LowRankView<Scalar> panel;
  int* ranks;

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, Index number) const {
    const LowRankBlock block = panel.blocks[number];
    const Tile<Scalar> dense = part_of(W, block.rows.begin, 0, block.rows.size(), W.columns);
    const CrossApproximation<Scalar> cross(dense.rows, dense.columns,
                                           workspace + 2 * block.rows.begin * W.columns);
    if (ranks) {
      ranks[number] = cross.find(executor, dense, tolerance);
      return;
    }
    executor.each(block.in_V.size(), W.columns,
                  MoveColumns<Scalar>{block.U < 0 ? dense : cross.V, panel.V_of(block)});
    if (block.U >= 0)
      executor.each(dense.rows, block.in_V.size(), MoveColumns<Scalar>{cross.U, panel.U_of(block)});
  }
};

template <class Scalar>
struct SubtractEntries {
  Tile<Scalar> from, terms;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { from(i, j) -= terms(i, j); }
};

/// wide −= thin diag(Uᵢ)ᵀ if it `widens`, and else thin = wide diag(Uᵢ).
template <class Scalar>
struct TimesLeftFactors {
  LowRankView<Scalar> panel;
  Tile<Scalar> wide, thin;
  bool widens;

  LYTIKOS_ANY_CALLER
  template <class Executor>
  KOKKOS_FUNCTION void operator()(const Executor& executor, Index number) const {
    const LowRankBlock block = panel.blocks[number];
    if (block.in_V.empty()) return;
    const Tile<Scalar> y = part_of(wide, 0, block.rows.begin, wide.rows, block.rows.size()),
                       t = part_of(thin, 0, block.in_V.begin, wide.rows, block.in_V.size());
    if (block.U >= 0) {
      executor.multiply(
          widens ? FrontProduct<Scalar>{ProductForm::subtract_transposed, y, t, panel.U_of(block)}
                 : FrontProduct<Scalar>{ProductForm::assign, t, y, panel.U_of(block)});
    } else if (widens) {
      executor.each(y.rows, y.columns, SubtractEntries<Scalar>{y, t});
    } else {
      executor.each(y.rows, y.columns, MoveColumns<Scalar>{y, t});
    }
  }
};

template <class Exec, class Work>
struct BlockByTeam {
  Work work;
  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    work(OneTeam<Exec>{team}, team.league_rank());
  }
};

template <class Scalar, class Exec>
class LowRankPanel {
 public:
  /// Compresses the blocks of W that have these `rows`. No entry changes by much more than
  /// `tolerance`. `workspace` has room for twice the entries of W. The host waits for the ranks.
  LowRankPanel(const Exec& exec, Tile<Scalar> W, const std::vector<Range>& rows, double tolerance,
               Scalar* workspace) {
    for (const Range some : rows) blocks_.push_back({some, {}, -1});
    const auto count = static_cast<Index>(blocks_.size());
    table_ = copy_to("lytikos::low_rank_blocks", exec, blocks_.data(), count);
    const auto found = allocate<int, Exec>("lytikos::low_rank_blocks", count);
    for_each_block(exec, CompressBlock<Scalar>{W, workspace, tolerance, view(), found.data()});
    std::vector<int> ranks(count);
    download(exec, ranks.data(), found.data(), count);

    Index height = 0, left_entries = 0;
    for (Index n = 0; n < count; ++n) {
      LowRankBlock& block = blocks_[n];
      block.in_V = {height, height + (ranks[n] < 0 ? block.rows.size() : ranks[n])};
      height = block.in_V.end;
      if (ranks[n] >= 0)
        block.U = std::exchange(left_entries, left_entries + block.rows.size() * ranks[n]);
    }
    upload(exec, table_.data(), blocks_.data(), count);
    storage_ = allocate<Scalar, Exec>("lytikos::fronts", height * W.columns + left_entries);
    V_ = Tile<Scalar>::contiguous(storage_.data(), height, W.columns);
    for_each_block(exec, CompressBlock<Scalar>{W, workspace, tolerance, view(), nullptr});
  }

  const std::vector<LowRankBlock>& blocks() const { return blocks_; }
  LowRankView<Scalar> view() const { return {table_.data(), V_}; }
  Index entries() const { return static_cast<Index>(storage_.size()); }

  /// Queues c −= a Wᵀ or c −= a W, as `form` says. `workspace` has room for a.rows times W's rows.
  void subtract_product(const Queue<Scalar, Exec>& queue, ProductForm form, Tile<Scalar> c,
                        Tile<Scalar> a, Scalar* workspace) const {
    if (V_.empty()) return;
    const auto thin = Tile<Scalar>::contiguous(workspace, a.rows, V_.rows);
    const AllThreads<Scalar, Exec> all{queue};
    if (form == ProductForm::subtract_transposed) {
      all.multiply({ProductForm::assign_transposed, thin, a, V_});
      for_each_block(queue.exec(), TimesLeftFactors<Scalar>{view(), c, thin, /*widens=*/true});
    } else {
      for_each_block(queue.exec(), TimesLeftFactors<Scalar>{view(), a, thin, /*widens=*/false});
      all.multiply({ProductForm::subtract, c, thin, V_});
    }
  }

 private:
  /// A host's threads take turns, since the ranks fall with the distance from the diagonal.
  template <class Work>
  void for_each_block(const Exec& exec, const Work& work) const {
    const auto count = static_cast<Index>(blocks_.size());
    if (has_device_shape<Exec>()) {
      for_each_team("lytikos::low_rank_blocks", exec, count, OneTeam<Exec>::threads,
                    BlockByTeam<Exec, Work>{work});
    } else if constexpr (!is_device<Exec>) {
      const Index threads = threads_for(exec, count);
      for_each_share("lytikos::low_rank_blocks", exec, {0, threads}, threads,
                     [&](Range, Index thread) {
                       for (Index n = thread; n < count; n += threads) work(OneThread(), n);
                     });
    }
  }

  std::vector<LowRankBlock> blocks_;
  Array<LowRankBlock, Exec> table_;
  Array<Scalar, Exec> storage_;
  Tile<Scalar> V_ = {};
};

/// Appends the pieces of `whole` that have at most `length` items.
inline void cut_into(std::vector<Range>& pieces, Range whole, Index length) {
  for (Index first = whole.begin; first < whole.end; first += length)
    pieces.push_back(whole.piece(first, length));
}

}  // namespace lytikos
