#include "bindings/common/whole_array.hpp"

#include <cstdint>
#include <cstring>

#include <lytikos/comm/transport.hpp>
#include <lytikos/dense/host_copy.hpp>

namespace lytikos::bindings {
namespace {

/// The side of the squares in which a host transposes, so that both sides stay in its cache.
constexpr Index patch = 32;

template <class Scalar>
struct StridedEntries {
  static constexpr Index parts = is_complex<Scalar> ? 2 : 1;

  explicit StridedEntries(const WholeArray& array)
      : data(static_cast<Real<Scalar>*>(array.data)),
        row_step(parts * array.row_step),
        column_step(parts * array.column_step) {}

  KOKKOS_FUNCTION Real<Scalar>* at(Index i, Index j) const {
    return data + i * row_step + j * column_step;
  }
  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    return make_scalar<Scalar>(at(i, j)[0], at(i, j)[parts - 1]);
  }

  Real<Scalar>* data;
  Index row_step, column_step;
};

template <class Scalar>
struct StoreEntry {
  Tile<Scalar> from;
  StridedEntries<Scalar> to;
  BlockCyclic rows, columns;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    Real<Scalar>* const parts = to.at(rows.global(i), columns.global(j));
    parts[to.parts - 1] = imaginary_part(from(i, j));
    parts[0] = real_part(from(i, j));
  }
};

/// Swaps a square of `side` entries below the diagonal with its mirror image.
template <class Scalar>
struct SwapMirrors {
  Tile<Scalar> a;
  Index side;
  KOKKOS_FUNCTION void operator()(Index down, Index across) const {
    for (Index j = across * side; j < smaller((across + 1) * side, a.columns); ++j) {
      for (Index i = larger(down * side, j + 1); i < smaller((down + 1) * side, a.rows); ++i) {
        const Scalar below = a(i, j);
        a(i, j) = a(j, i);
        a(j, i) = below;
      }
    }
  }
};

/// Whether a DenseMatrix can wrap the array's memory, with these steps.
template <class Scalar>
bool can_wrap(const WholeArray& array, const Distribution& layout, Index row_step,
              Index column_step) {
  return layout.grid().all().size() == 1 && array.on_device == is_device<DefaultExecution> &&
         reinterpret_cast<std::uintptr_t>(array.data) % alignof(Scalar) == 0 && array.rows > 0 &&
         array.columns > 0 && row_step == 1 && column_step >= array.rows;
}

/// Sets `strip` to all local rows of some local columns.
template <class Scalar>
void read_strip(const StridedEntries<Scalar>& whole, const Distribution& layout, Range columns,
                Tile<Scalar> strip) {
  const BlockCyclic& rows = layout.rows();
  const bool by_columns = whole.row_step == whole.parts;
  constexpr Index width = 64 / sizeof(Scalar);  // a cache line
  for (Index left = 0; left < strip.columns; left += width) {
    for (Index top = 0, height = 0; top < strip.rows; top += height) {
      const Range run = rows.ranks == 1 ? Range{top, rows.size} : rows.global_run(top);
      height = by_columns ? run.size() : smaller(run.size(), 8 * patch);
      for (Index j = left; j < smaller(left + width, strip.columns); ++j) {
        const Index column = layout.columns().global(columns.begin + j);
        if (by_columns)
          std::memcpy(static_cast<void*>(&strip(top, j)), whole.at(run.begin, column),
                      height * sizeof(Scalar));
        for (Index i = 0; !by_columns && i < height; ++i)
          strip(top + i, j) = whole(run.begin + i, column);
      }
    }
  }
}

}  // namespace

template <class Scalar>
void WholeArrays<Scalar>::load(const WholeArray& array, Matrix& matrix) {
  const DefaultExecution exec;
  const StridedEntries<Scalar> whole(array);
  const Distribution& layout = matrix.distribution();
  const Tile<Scalar> own = matrix.tile();
  if constexpr (is_device<DefaultExecution>) {
    if (array.on_device) return matrix.fill(whole);
    load_strips(exec, matrix, [&](Range columns, Tile<Scalar> strip) {
      read_strip(whole, layout, columns, strip);
    });
  } else {
    for_each_share("lytikos::load", HostExecution(), Range{0, own.columns},
                   threads_for(exec, own.columns, patch), [&](Range columns, Index) {
                     read_strip(whole, layout, columns, own.columns_in(columns));
                   });
  }
}

template <class Scalar>
auto WholeArrays<Scalar>::copy_of(const WholeArray& array, const Distribution& layout) -> Matrix {
  Matrix matrix(layout, Uninitialized{});
  load(array, matrix);
  return matrix;
}

template <class Scalar>
auto WholeArrays<Scalar>::taking(const WholeArray& array, const Distribution& layout) -> Matrix {
  auto* const entries = static_cast<Scalar*>(array.data);
  if (can_wrap<Scalar>(array, layout, array.row_step, array.column_step))
    return {layout, entries, array.column_step};
  if (array.rows != array.columns ||
      !can_wrap<Scalar>(array, layout, array.column_step, array.row_step))
    return copy_of(array, layout);
  Matrix matrix(layout, entries, array.row_step);
  const DefaultExecution exec;
  const Index side = has_device_shape<DefaultExecution>() ? 1 : patch,
              count = divide_up(array.rows, side);
  for_each_entry("lytikos::transpose", exec, count, count,
                 SwapMirrors<Scalar>{matrix.tile(), side});
  exec.fence();
  return matrix;
}

template <class Scalar>
auto WholeArrays<Scalar>::room_for(const WholeArray& array, const Distribution& layout) -> Matrix {
  if (!can_wrap<Scalar>(array, layout, array.row_step, array.rows))
    return {layout, Uninitialized{}};
  return {layout, static_cast<Scalar*>(array.data), array.rows};
}

template <class Scalar>
void WholeArrays<Scalar>::deliver(const Matrix& result, const WholeArray& array) {
  const Distribution& layout = result.distribution();
  if (array.rows * array.columns == 0 ||
      can_wrap<Scalar>(array, layout, array.row_step, array.rows))
    return;
  const DefaultExecution exec;
  const StridedEntries<Scalar> whole(array);
  const Index count = whole.parts * array.rows * array.columns;
  if (array.on_device || array.row_step != 1) {
    const Communicator& comm = layout.grid().all();
    if (comm.size() > 1)
      Kokkos::deep_copy(Array<Real<Scalar>, DefaultExecution>(whole.data, count), 0);
    for_each_entry("lytikos::store", exec, result.tile().rows, result.tile().columns,
                   StoreEntry<Scalar>{result.tile(), whole, layout.rows(), layout.columns()});
    Transport<DefaultExecution>(comm).sum(exec, comm, whole.data, count);
    return exec.fence();
  }
  std::fill_n(whole.data, count, 0);
  store_strips(exec, result, [&](Range columns, Tile<Scalar> strip) {
    for (Index j = 0; j < strip.columns; ++j) {
      for (Index top = 0; top < strip.rows; top += layout.rows().block) {
        const Range run = layout.rows().global_run(top);
        std::memcpy(whole.at(run.begin, layout.columns().global(columns.begin + j)),
                    static_cast<const void*>(&strip(top, j)), run.size() * sizeof(Scalar));
      }
    }
  });
  layout.grid().all().sum(whole.data, count);
}

template struct WholeArrays<float>;
template struct WholeArrays<double>;
template struct WholeArrays<Kokkos::complex<float>>;
template struct WholeArrays<Kokkos::complex<double>>;

}  // namespace lytikos::bindings
