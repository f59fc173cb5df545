#pragma once

#include <utility>

#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/distribution.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

namespace detail {

/// Takes entry i of one run of rows, so that global indices cost a division for each run only.
template <class Scalar, class Entry>
struct FillRun {
  Entry entry;
  Tile<Scalar> tile;
  BlockCyclic rows;
  BlockCyclic columns;
  Index runs_per_column;

  KOKKOS_FUNCTION void operator()(Index i, Index run) const {
    const Index top = run % runs_per_column * rows.block, j = run / runs_per_column;
    const Index global_top = rows.global(top), global_j = columns.global(j);
    if (top + i < tile.rows) tile(top + i, j) = entry(global_top + i, global_j);
  }
};

}  // namespace detail

/// Asks a constructor to leave the entries unset.
struct Uninitialized {};

/// A matrix spread over a process grid, each rank's part stored by columns in `Memory`. It can be
/// moved and not copied. Constructors are collective.
template <class Scalar, class Memory = DefaultMemory>
class DenseMatrix {
  static_assert(std::is_floating_point_v<Real<Scalar>>,
                "use float, double or Kokkos::complex of those, and not std::complex");

 public:
  using LocalView = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Memory, Kokkos::MemoryUnmanaged>;

  /// A matrix of zeros.
  DenseMatrix(const ProcessGrid& grid, Index rows, Index columns, Blocking blocking = {})
      : DenseMatrix(Distribution(grid, rows, columns, blocking)) {}
  explicit DenseMatrix(const Distribution& distribution);
  DenseMatrix(const Distribution& distribution, Uninitialized);
  /// Wraps the caller's storage, whose local columns start `stride` elements apart.
  DenseMatrix(const Distribution& distribution, Scalar* local, Index stride);
  /// Wraps the caller's view, which has this rank's rows and columns. It does not keep that alive.
  DenseMatrix(const Distribution& distribution, const LocalView& local);

  DenseMatrix(DenseMatrix&& other) noexcept
      // NOLINTNEXTLINE(performance-move-constructor-init): `other` keeps its grid to complain on
      : distribution_(other.distribution_),
        storage_(std::exchange(other.storage_, {})),
        tile_(std::exchange(other.tile_, moved_away)) {}
  DenseMatrix& operator=(DenseMatrix&& other) noexcept {
    distribution_ = other.distribution_;
    storage_ = std::exchange(other.storage_, {});
    tile_ = std::exchange(other.tile_, moved_away);
    return *this;
  }
  ~DenseMatrix() = default;

  const Distribution& distribution() const { return distribution_; }
  const ProcessGrid& grid() const { return distribution_.grid(); }
  Index rows() const { return distribution_.rows().size; }
  Index columns() const { return distribution_.columns().size; }

  /// This rank's entries. The distribution turns their indices into global ones.
  LocalView local() const {
    const Tile<Scalar>& own = tile();
    return Kokkos::subview(LocalView(own.data, own.stride, own.columns),
                           std::pair<Index, Index>(0, own.rows), Kokkos::ALL);
  }
  const Tile<Scalar>& tile() const {
    if (tile_.stride == 0) throw InvalidArgument("the matrix was moved away, as into a factor");
    return tile_;
  }

  /// These rows and columns as a matrix that shares this one's entries, and keeps their storage
  /// alive if that is not the caller's. Both ranges start where a block does. Collective.
  DenseMatrix view(Range row_range, Range column_range) const;
  DenseMatrix view() const { return {distribution_, storage_, tile()}; }

  /// Queues a kernel that sets entry (i, j) to entry(i, j), with global indices from 0.
  template <class Exec, class Entry>
  void fill(const Exec& exec, const Entry& entry) {
    const BlockCyclic& axis = distribution_.rows();
    const Index runs = divide_up(tile().rows, axis.block);
    for_each_entry(
        "lytikos::fill", exec, smaller(axis.block, tile_.rows), runs * tile_.columns,
        detail::FillRun<Scalar, Entry>{entry, tile_, axis, distribution_.columns(), runs});
  }

  /// The same on the default instance, and waits.
  template <class Entry>
  void fill(const Entry& entry) {
    const typename Memory::execution_space exec;
    fill(exec, entry);
    exec.fence();
  }

 private:
  static constexpr Tile<Scalar> moved_away{nullptr, 0, 0, 0};

  DenseMatrix(Distribution distribution, Array<Scalar, Memory> storage, Tile<Scalar> tile)
      : distribution_(std::move(distribution)), storage_(std::move(storage)), tile_(tile) {}

  Distribution distribution_;
  Array<Scalar, Memory> storage_;
  Tile<Scalar> tile_;
};

/// The matrix that lives where Exec computes.
template <class Scalar, class Exec>
using MatrixOn = DenseMatrix<Scalar, typename Exec::memory_space>;

}  // namespace lytikos
