#include <lytikos/core/region.hpp>
#include <lytikos/dense/redistribution.hpp>

namespace lytikos {
namespace {

template <class Scalar>
struct OwnerOfEntry {
  BlockCyclic rows;
  BlockCyclic columns;
  int ranks_per_row;  // from one process row to the next
  int ranks_per_column;

  KOKKOS_FUNCTION int operator()(const MatrixEntry<Scalar>& entry) const {
    return rows.owner(entry.row) * ranks_per_row + columns.owner(entry.column) * ranks_per_column;
  }
};

template <class Scalar>
struct AddEntry {
  const MatrixEntry<Scalar>* entries;
  BlockCyclic rows;
  BlockCyclic columns;
  Tile<Scalar> tile;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const MatrixEntry<Scalar>& entry = entries[k];
    // By parts, since an atomic of 16 bytes would take a lock.
    auto* const parts =
        reinterpret_cast<Real<Scalar>*>(&tile(rows.local(entry.row), columns.local(entry.column)));
    Kokkos::atomic_add(parts, real_part(entry.value));
    if (is_complex<Scalar>) Kokkos::atomic_add(parts + 1, imaginary_part(entry.value));
  }
};

template <class Scalar, class Exec>
Index count_outside(const Exec& exec, const MatrixEntry<Scalar>* entries, Index count, Range rows,
                    Range columns) {
  Index outside = 0;
  Kokkos::parallel_reduce(
      "lytikos::check_entries", Indices<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(Index k, Index & sum) {
        if (!rows.contains(entries[k].row) || !columns.contains(entries[k].column)) ++sum;
      },
      outside);
  return outside;
}

}  // namespace

template <class Scalar, class Exec>
void add_entries(const Exec& exec, const MatrixEntry<Scalar>* entries, Index count,
                 MatrixOn<Scalar, Exec>& matrix) {
  const Region region("lytikos::redistribute");
  const ProcessGrid& grid = matrix.grid();
  const BlockCyclic rows = matrix.distribution().rows(), columns = matrix.distribution().columns();
  Tile<Scalar> tile;
  grid.all().collectively([&] {
    tile = matrix.tile();
    require(count >= 0 && (entries != nullptr || count == 0), "the entries are missing");
    require(count_outside(exec, entries, count, {0, rows.size}, {0, columns.size}) == 0,
            "an entry lies outside the " + std::to_string(rows.size) + " x " +
                std::to_string(columns.size) + " matrix");
  });
  const OwnerOfEntry<Scalar> owner{rows, columns, grid.rank_at(1, 0), grid.rank_at(0, 1)};
  const auto own = deliver(exec, grid.all(), sort_by_rank(exec, grid.all(), entries, count, owner));
  for_each_in_turn("lytikos::add_entries", exec, own.shares.total(),
                   AddEntry<Scalar>{own.items.data(), rows, columns, tile});
  exec.fence();
}

#define INSTANTIATE(S, Exec) \
  template void add_entries<S>(const Exec&, const MatrixEntry<S>*, Index, MatrixOn<S, Exec>&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
