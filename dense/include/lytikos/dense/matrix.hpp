#pragma once

#include <utility>

#include <lytikos/core/launch.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/dense/distribution.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

namespace detail {

/// The kernel of `DenseMatrix::fill`. It sets entry `i` of one block of rows in one column, so that
/// global indices cost a division only once for each such run.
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

/// A tag that asks a `DenseMatrix` constructor to leave the entries unset.
struct Uninitialized {};

/// A dense matrix that is distributed block-cyclically over a process grid. Each rank stores its
/// part by columns in the memory space `Memory`. A matrix can be moved but not copied. All
/// constructors except the move constructor are collective.
template <class Scalar, class Memory = DefaultMemory>
class DenseMatrix {
  static_assert(std::is_floating_point_v<Real<Scalar>>,
                "use float, double or Kokkos::complex of those, and not std::complex");

 public:
  /// An unmanaged Kokkos view of one rank's entries.
  using LocalView = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Memory, Kokkos::MemoryUnmanaged>;

  /// Allocates a matrix of zeros with the global size `rows` × `columns`. Throws `InvalidArgument`
  /// for sizes that `Distribution` refuses, and `OutOfMemory` if the matrix does not fit.
  DenseMatrix(const ProcessGrid& grid, Index rows, Index columns, Blocking blocking = {})
      : DenseMatrix(Distribution(grid, rows, columns, blocking)) {}
  /// Allocates a matrix of zeros with the given distribution. Throws `OutOfMemory` if it does not
  /// fit.
  explicit DenseMatrix(const Distribution& distribution);
  /// Allocates a matrix and leaves its entries unset. Throws `OutOfMemory` if it does not fit.
  DenseMatrix(const Distribution& distribution, Uninitialized);
  /// Wraps the caller's storage without copying or owning it. `local` points to this rank's entries
  /// in `Memory`, and its columns start `stride` elements apart.
  ///
  /// Throws `InvalidArgument` if `stride` is below the number of local rows or above 2³¹ − 1, if
  /// `local` is misaligned, or if it is null on a rank that has entries.
  DenseMatrix(const Distribution& distribution, Scalar* local, Index stride);
  /// Wraps the caller's view without copying it or keeping it alive. Throws `InvalidArgument`
  /// unless `local` has exactly this rank's numbers of rows and columns.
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
  /// Returns the global number of rows.
  Index rows() const { return distribution_.rows().size; }
  /// Returns the global number of columns.
  Index columns() const { return distribution_.columns().size; }

  /// Returns this rank's entries as a Kokkos view. `distribution()` converts their indices to
  /// global ones. Throws `InvalidArgument` if the matrix was moved from.
  LocalView local() const {
    const Tile<Scalar>& own = tile();
    return Kokkos::subview(LocalView(own.data, own.stride, own.columns),
                           std::pair<Index, Index>(0, own.rows), Kokkos::ALL);
  }
  /// Returns this rank's entries as a `Tile`. Throws `InvalidArgument` if the matrix was moved
  /// from.
  const Tile<Scalar>& tile() const {
    if (tile_.stride == 0) throw InvalidArgument("the matrix was moved away, as into a factor");
    return tile_;
  }

  /// Returns the submatrix with the global indices `row_range` and `column_range`. It shares this
  /// matrix's entries, and keeps their storage alive unless the caller owns that storage.
  ///
  /// Throws `InvalidArgument` if a range leaves the matrix or does not start at a multiple of the
  /// block size. The call is collective.
  DenseMatrix view(Range row_range, Range column_range) const;
  /// Returns a second matrix that shares all entries of this one. The call does not communicate.
  DenseMatrix view() const { return {distribution_, storage_, tile()}; }

  /// Queues a kernel on `exec` that sets each entry (i, j) of this rank to `entry(i, j)`. The
  /// indices are global and count from 0. `entry` must be callable in a kernel. The call neither
  /// waits nor communicates.
  template <class Exec, class Entry>
  void fill(const Exec& exec, const Entry& entry) {
    const BlockCyclic& axis = distribution_.rows();
    const Index runs = divide_up(tile().rows, axis.block);
    for_each_entry(
        "lytikos::fill", exec, smaller(axis.block, tile_.rows), runs * tile_.columns,
        detail::FillRun<Scalar, Entry>{entry, tile_, axis, distribution_.columns(), runs});
  }

  /// Sets each entry (i, j) of this rank to `entry(i, j)` on the default execution space instance,
  /// and waits. The indices are global and count from 0. `entry` must be callable in a kernel.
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

/// A `DenseMatrix` in the memory space of the execution space `Exec`.
template <class Scalar, class Exec>
using MatrixOn = DenseMatrix<Scalar, typename Exec::memory_space>;

}  // namespace lytikos
