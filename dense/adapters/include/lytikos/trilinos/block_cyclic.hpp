// Converts between Tpetra objects and block-cyclic matrices, in the memory where Tpetra computes.
// Row i of a matrix is the i-th smallest global index of the Map. The process grid must have the
// ranks of the Map.
#pragma once

#include <Tpetra_CrsMatrix.hpp>

#include <lytikos/dense/options.hpp>
#include <lytikos/dense/redistribution.hpp>
#include <lytikos/trilinos/numbering.hpp>
#include <lytikos/trilinos/tpetra.hpp>

namespace lytikos::trilinos {

/// The `DenseMatrix` type that matches a Tpetra class with the template arguments `Types`.
template <class... Types>
using MatrixFor =
    MatrixOn<typename TpetraTypes<Types...>::Scalar, typename TpetraTypes<Types...>::Exec>;

/// The `RowLayout` type that matches a Tpetra class with the template arguments `Types`.
template <class... Types>
using LayoutFor =
    RowLayout<typename TpetraTypes<Types...>::Scalar, typename TpetraTypes<Types...>::Exec>;

inline Op op_of(Teuchos::ETransp mode) {
  return mode == Teuchos::NO_TRANS ? Op::plain
         : mode == Teuchos::TRANS  ? Op::transpose
                                   : Op::adjoint;
}

/// Returns a `Tile` on the entries of a two-dimensional view that is stored by columns.
template <class View>
Tile<typename View::value_type> tile_of(const View& view) {
  const auto rows = static_cast<Index>(view.extent(0));
  return {view.data(), rows, static_cast<Index>(view.extent(1)),
          larger(static_cast<Index>(view.stride(1)), larger<Index>(rows, 1))};
}

/// Returns the `RowLayout` that moves rows between `map` and the distribution `target`. Throws
/// `InvalidArgument` unless `map` is one-to-one and has one index for each row of `target`. The
/// call is collective.
template <class... Types>
LayoutFor<Types...> layout_of(const typename TpetraTypes<Types...>::Map& map,
                              const Distribution& target) {
  const Numbering numbering(target.grid().all(), map);
  require(numbering.size() == target.rows().size,
          "the Map has " + std::to_string(numbering.size()) + " indices, and the matrix " +
              std::to_string(target.rows().size) + " rows");
  return LayoutFor<Types...>(typename TpetraTypes<Types...>::Exec(), target, numbering.of(map));
}

/// Returns a copy of `x` as a block-cyclic matrix on `grid`, which must have the ranks of the Map
/// of `x`. Row i of the result belongs to the i-th smallest global index of that Map. Throws
/// `InvalidArgument` if the Map is not one-to-one. The call is collective.
template <class... Types>
MatrixFor<Types...> to_block_cyclic(const Tpetra::MultiVector<Types...>& x, const ProcessGrid& grid,
                                    Blocking blocking = {}) {
  const typename TpetraTypes<Types...>::Exec exec;
  MatrixFor<Types...> matrix(Distribution(grid, x.getGlobalLength(), x.getNumVectors(), blocking),
                             Uninitialized{});
  const auto layout = layout_of<Types...>(*x.getMap(), matrix.distribution());
  read_local(x, [&](const auto& rows) { layout.to_matrix(exec, tile_of(rows), matrix); });
  return matrix;
}

/// Copies `matrix` into `x`. Row i goes to the i-th smallest global index of the Map of `x`, which
/// must have the ranks of the matrix. Throws `InvalidArgument` if the shapes differ or the Map is
/// not one-to-one. The call is collective.
template <class Scalar, class Memory, class... Types>
void from_block_cyclic(const DenseMatrix<Scalar, Memory>& matrix,
                       Tpetra::MultiVector<Types...>& x) {
  const typename TpetraTypes<Types...>::Exec exec;
  const auto layout = layout_of<Types...>(*x.getMap(), matrix.distribution());
  write_local(x, [&](const auto& rows) { layout.from_matrix(exec, matrix, tile_of(rows)); });
}

namespace detail {

/// A kernel that lists the stored entries of a local sparse matrix, from the entry `first` on, with
/// their rows and columns in the dense matrix.
template <class Local, class Scalar>
struct ListEntries {
  Local local;
  const Index* row_numbers;
  const Index* column_numbers;
  Index first;
  MatrixEntry<Scalar>* list;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index place = first + k;
    Index row = 0;
    for (Index beyond = local.numRows(); beyond - row > 1;) {
      const Index middle = (row + beyond) / 2;
      (static_cast<Index>(local.graph.row_map(middle)) <= place ? row : beyond) = middle;
    }
    list[k] = {row_numbers[row], column_numbers[local.graph.entries(place)], local.values(place)};
  }
};

}  // namespace detail

/// Returns a dense copy of the sparse matrix `A` on `grid`, which must have the ranks of `A`. The
/// rows follow the ascending global indices of the range Map, and the columns those of the domain
/// Map.
///
/// Throws `InvalidArgument` if `fillComplete` has not been called, or if either Map is not
/// one-to-one. The call is collective.
template <class... Types>
MatrixFor<Types...> to_block_cyclic(const Tpetra::CrsMatrix<Types...>& A, const ProcessGrid& grid,
                                    Blocking blocking = {}) {
  using Scalar = typename TpetraTypes<Types...>::Scalar;
  using Exec = typename TpetraTypes<Types...>::Exec;
  const Exec exec;
  const Communicator& comm = grid.all();
  comm.collectively([&] { require(A.isFillComplete(), "call fillComplete on the matrix first"); });
  const Numbering rows(comm, *A.getRangeMap()), columns(comm, *A.getDomainMap());
  MatrixFor<Types...> matrix(grid, rows.size(), columns.size(), blocking);

  const auto local = A.getLocalMatrixDevice();
  typename Tpetra::CrsMatrix<Types...>::execution_space().fence();
  const Range stored{0, static_cast<Index>(local.nnz())};
  constexpr Index batch = Index{1} << 20;
  Array<Index, Exec> row_numbers, column_numbers;
  Array<MatrixEntry<Scalar>, Exec> list;
  comm.collectively([&] {
    const auto copy = [&](const std::vector<Index>& numbers) {
      return copy_to<Index>("lytikos::numbers", exec, numbers.data(), numbers.size());
    };
    row_numbers = copy(rows.of(*A.getRowMap()));
    column_numbers = copy(columns.of(*A.getColMap()));
    list = allocate<MatrixEntry<Scalar>, Exec>("lytikos::entries", smaller(batch, stored.end));
  });
  for (Index first = 0, most = -comm.min(-stored.end); first < most; first += batch) {
    const Index count = stored.piece(first, batch).size();
    for_each_index("lytikos::list_entries", exec, count,
                   detail::ListEntries<decltype(local), Scalar>{
                       local, row_numbers.data(), column_numbers.data(), first, list.data()});
    add_entries<Scalar>(exec, list.data(), count, matrix);
  }
  return matrix;
}

}  // namespace lytikos::trilinos
