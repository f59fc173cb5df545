// X = T⁻¹ in the place of T, by substitution in X T = I. That leaves a small residual on this side,
// as Xᴴ X needs to be a good inverse. For a lower triangle the steps go from the last diagonal
// block to the first. The right-hand sides B lie in the rows that T has freed.
//
//   panel          [T₁₀ T₁₁]                                sent down the columns, a step ahead
//   block column   [X₁₁; X₂₁] = [I; B₂₁] T₁₁⁻¹              on one process column, then sent along
//   lookahead      [B₁₀; B₂₀] = [0; B₂₀] - [X₁₁; X₂₁] T₁₀   in the next block column, which starts
//   update         the same                                 in all other columns
//
// An upper triangle is its mirror image.
#include "dense/internal/copy.hpp"
#include "dense/src/inverse/inverse.hpp"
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
                is_lower(triangle)},
        feed_(streams_.urgent.exec(), transport_, Side::right, {a, Op::plain, triangle}, a,
              blocks_) {
    for (auto& buffer : buffers_) {
      buffer = grid_.all().buffers().take<Scalar, Exec>(
          "lytikos::block_column",
          padded_stride<Scalar>(a_.rows) * smaller(blocks_.width, a.rows()));
    }
  }

  void run() {
    streams_.fence();
    InterruptChecks interrupts(grid_.all());
    feed_.send(0);
    Panel panel = start_column(0);
    for (Index k = 0; k + 1 < blocks_.count(); ++k) {
      const auto [early, late] = columns_to_update(k);
      if (is_device<Exec>) broadcasts_[k % 2].wait();
      else broadcasts_[k % 2].wait_for_arrival();
      streams_.fence();
      interrupts.after(1.0 * done(k).size() * to_do(k).size() * blocks_[k].size(), [&] {
        while (!messages_are_done()) continue;
      });
      if (is_device<Exec>) update(streams_.bulk, k, panel, late);
      feed_.send(k + 1);
      update(streams_.urgent, k, panel, early);
      const Panel next = start_column(k + 1);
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

  /// The local columns to update before the next block column starts, and the rest. A host first
  /// hides the next panel's message, if there is one, and then that column's.
  std::pair<Range, Range> columns_to_update(Index k) const {
    const Range all = columns_.local(to_do(k));
    Index early = columns_.local(blocks_[k + 1]).size();
    if (!is_device<Exec> && rows_.ranks > 1) early = larger(early, all.size() / 2);
    if (!is_device<Exec> && columns_.ranks == 1) early = all.size();
    const Index cut = blocks_.backwards ? all.end - early : all.begin + early;
    const Range before{all.begin, cut}, after{cut, all.end};
    return blocks_.backwards ? std::pair(after, before) : std::pair(before, after);
  }

  /// The buffer for step k, which has the rows that are done by then.
  Tile<Scalar> block_column(Index k) const {
    const Index height = rows_.local(done(k)).size();
    return {buffers_[k % 2].get(), height, blocks_[k].size(), padded_stride<Scalar>(height)};
  }

  bool messages_are_done() {
    return feed_.is_idle() && broadcasts_[0].test() && broadcasts_[1].test();
  }

  static Range within(Range outer, Range range) {
    return {range.begin - outer.begin, range.end - outer.begin};
  }

  Panel start_column(Index k) {
    const Exec& exec = streams_.urgent.exec();
    const Panel panel = feed_.receive(k);
    const Range columns = columns_.local(blocks_[k]), all = rows_.local(done(k));
    const Tile<Scalar> whole = block_column(k);
    broadcasts_[k % 2].wait();
    if (!columns.empty()) {
      const Range rows = rows_.local(blocks_[k]),
                  earlier = k > 0 ? rows_.local(done(k - 1)) : Range{};
      const Tile<Scalar> square = whole.rows_in(within(all, rows)),
                         rest = whole.rows_in(within(all, earlier));
      copy_tile(exec, a_.at(earlier, columns), rest);
      for_each_entry("lytikos::identity", exec, square.rows, square.columns,
                     SetIdentity<Scalar>{square});
      streams_.urgent.trsm(Side::right, triangle_, Op::plain,
                           panel.entries.tile.columns_in(within(panel.outer, columns)), whole);
      copy_tile(exec, rest, a_.at(earlier, columns));
      for_each_entry("lytikos::copy_triangle", exec, square.rows, square.columns,
                     CopyTriangle<Scalar>{triangle_, square, a_.at(rows, columns)});
    }
    const bool is_needed = k + 1 < blocks_.count() && !whole.empty();
    const Buffer buffer(whole.data, is_needed ? whole.stride * whole.columns : 0);
    broadcasts_[k % 2] =
        transport_.broadcast(exec, grid_.along_row(), buffer, columns_.owner(blocks_[k].begin),
                             quicker_route(grid_.along_row(), buffer.bytes));
    return panel;
  }

  void update(const Queue<Scalar, Exec>& queue, Index k, const Panel& panel, Range columns) {
    set_to_zero(queue.exec(), a_.at(rows_.local(blocks_[k]), columns));
    update_with_pauses<Exec>(
        columns, blocks_.width, [&] { return messages_are_done(); },
        [&](Range part) {
          update_all<Scalar>(queue, {{block_column(k)},
                                     panel.entries.columns_in(within(panel.outer, part)),
                                     a_.at(rows_.local(done(k)), part),
                                     shortcuts_});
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
