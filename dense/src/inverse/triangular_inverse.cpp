// X = T⁻¹ in the place of T, by substitution in T X = I. For a lower triangle, step k splits the
// matrix around its k-th diagonal block. The right-hand sides B lie in the columns that T has
// freed.
//
//   panel       [T₁₁; T₂₁]                         sent along the process rows, a step ahead
//   block row   [X₁₀ X₁₁] = T₁₁⁻¹ [B₁₀ I]          on one process row, then sent down the columns
//   lookahead   [B₂₀ B₂₁] = [B₂₀ 0] - T₂₁ [X₁₀ X₁₁]   in the next block row, which then starts
//   update      the same                           in all other rows
//
// An upper triangle is its mirror image, from the last block to the first.
#include "dense/src/inverse/inverse.hpp"
#include "dense/src/kernels/copy.hpp"
#include "dense/src/products/summa.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct SetIdentity {
  Tile<Scalar> a;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { a(i, j) = i == j ? 1 : 0; }
};

template <class Scalar>
struct CopyTriangle {
  Triangle triangle;
  Tile<Scalar> from, to;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if (i == j ? !has_unit_diagonal(triangle) : (i > j) == is_lower(triangle))
      to(i, j) = from(i, j);
  }
};

template <class Scalar, class Exec>
class TriangularInverse {
  using Panel = typename PanelFeed<Scalar, Exec>::Panel;

 public:
  /// Allocates on this rank alone.
  TriangularInverse(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Triangle triangle,
                    const GemmOptions& options)
      : streams_(exec, options.kernels),
        grid_(a.grid()),
        transport_(grid_.all()),
        rows_(a.distribution().rows()),
        columns_(a.distribution().columns()),
        a_(a.tile()),
        triangle_(triangle),
        shortcuts_{false, options.gemm3m},
        // A diagonal block must be on one rank.
        blocks_{a.rows(),
                grid_.all().size() == 1 ? panel_width(rows_.block, a.rows()) : rows_.block,
                !is_lower(triangle)},
        feed_(streams_.urgent.exec(), transport_, Side::left, {a, Op::plain, triangle}, a,
              blocks_) {
    for (auto& buffer : buffers_) {
      buffer = grid_.all().buffers().take<Scalar, Exec>(
          "lytikos::block_row", smaller(blocks_.width, a.rows()) * a_.columns);
    }
  }

  void run() {
    streams_.fence();
    feed_.send(0);
    Panel panel = start_row(0);
    for (Index k = 0; k + 1 < blocks_.count(); ++k) {
      const auto [early, late] = rows_to_update(k);
      if (is_device<Exec>) broadcasts_[k % 2].wait();
      else broadcasts_[k % 2].wait_for_arrival();
      streams_.fence();
      if (is_device<Exec>) update(streams_.bulk, k, panel, late);
      feed_.send(k + 1);
      update(streams_.urgent, k, panel, early);
      const Panel next = start_row(k + 1);
      if (!is_device<Exec>) update(streams_.bulk, k, panel, late);
      panel = next;
    }
    for (Transfer& broadcast : broadcasts_) broadcast.wait();
    streams_.fence();
  }

 private:
  /// The global indices of the blocks up to and with that of step k, and those of the later ones.
  Range done(Index k) const {
    return blocks_.backwards ? Range{blocks_[k].begin, rows_.size} : Range{0, blocks_[k].end};
  }
  Range to_do(Index k) const {
    return blocks_.backwards ? Range{0, blocks_[k].begin} : Range{blocks_[k].end, rows_.size};
  }

  /// The local rows to update before the next block row starts, and the rest. A host first hides
  /// the next panel's message, and then that row's if it has any.
  std::pair<Range, Range> rows_to_update(Index k) const {
    const Range all = rows_.local(to_do(k));
    const Index next = rows_.local(blocks_[k + 1]).size();
    const Index early = is_device<Exec> ? next : larger(next, all.size() / smaller(rows_.ranks, 2));
    const Index cut = blocks_.backwards ? all.end - early : all.begin + early;
    const Range before{all.begin, cut}, after{cut, all.end};
    return blocks_.backwards ? std::pair(after, before) : std::pair(before, after);
  }

  /// The buffer for these global columns of the block row of step k.
  Tile<Scalar> block_row(Index k, Range columns) const {
    return Tile<Scalar>::contiguous(buffers_[k % 2].get(), blocks_[k].size(), a_.columns)
        .columns_in(columns_.local(columns));
  }

  static Tile<Scalar> rows_of(const Panel& panel, Range rows) {
    return panel.entries.tile.rows_in(
        {rows.begin - panel.outer.begin, rows.end - panel.outer.begin});
  }

  Panel start_row(Index k) {
    const Exec& exec = streams_.urgent.exec();
    const Panel panel = feed_.receive(k);
    const Range block = blocks_[k], rows = rows_.local(block),
                earlier = k > 0 ? done(k - 1) : Range{};
    const Tile<Scalar> whole = block_row(k, done(k)), square = block_row(k, block);
    broadcasts_[k % 2].wait();
    if (!rows.empty()) {
      const Tile<Scalar> home = a_.at(rows, columns_.local(earlier));
      copy_tile(exec, home, block_row(k, earlier));
      for_each_entry("lytikos::identity", exec, square.rows, square.columns,
                     SetIdentity<Scalar>{square});
      streams_.urgent.trsm(Side::left, triangle_, Op::plain, rows_of(panel, rows), whole);
      copy_tile(exec, block_row(k, earlier), home);
      for_each_entry("lytikos::copy_triangle", exec, square.rows, square.columns,
                     CopyTriangle<Scalar>{triangle_, square, a_.at(rows, columns_.local(block))});
    }
    const Buffer buffer(whole.data, k + 1 < blocks_.count() ? whole.size() : 0);
    broadcasts_[k % 2] =
        transport_.broadcast(exec, grid_.along_column(), buffer, rows_.owner(block.begin),
                             quicker_route(grid_.along_column(), buffer.bytes));
    return panel;
  }

  void update(const Queue<Scalar, Exec>& queue, Index k, const Panel& panel, Range rows) {
    const Update<Scalar> whole{{rows_of(panel, rows)},
                               {block_row(k, done(k))},
                               a_.at(rows, columns_.local(done(k))),
                               shortcuts_};
    set_to_zero(queue.exec(), a_.at(rows, columns_.local(blocks_[k])));
    update_with_pauses<Exec>(
        {0, whole.c.columns}, blocks_.width,
        [&] { return feed_.is_idle() && broadcasts_[0].test() && broadcasts_[1].test(); },
        [&](Range columns) {
          update_all(queue, whole.at({0, rows.size()}, columns));
        });
  }

  Streams<Scalar, Exec> streams_;
  ProcessGrid grid_;
  Transport<Exec> transport_;
  BlockCyclic rows_, columns_;
  Tile<Scalar> a_;
  Triangle triangle_;
  Shortcuts shortcuts_;
  InnerPanels blocks_;
  PanelFeed<Scalar, Exec> feed_;
  std::array<std::shared_ptr<Scalar>, 2> buffers_;
  std::array<Transfer, 2> broadcasts_;
};

}  // namespace

template <class Scalar, class Exec>
void invert_triangle(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Triangle triangle,
                     const GemmOptions& options) {
  if (a.rows() == 0) return;
  std::optional<TriangularInverse<Scalar, Exec>> inverse;
  a.grid().all().collectively([&] { inverse.emplace(exec, a, triangle, options); });
  inverse->run();
}

#define INSTANTIATE(S, Exec)                                                        \
  template void invert_triangle<S>(const Exec&, const MatrixOn<S, Exec>&, Triangle, \
                                   const GemmOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
