#include "bindings/python/src/matrix.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/vector.h>

#include <lytikos/dense/redistribution.hpp>

namespace lytikos::bindings {
namespace {

using Runs = std::vector<std::array<Index, 2>>;

template <class Work>
void with_matrix(const PythonMatrix& matrix, const Work& work) {
  call_library([&](Warnings&) { std::visit(work, *matrix); });
}

PythonMatrix zeros(const Ranks& ranks, Index rows, Index columns, int type) {
  return PythonMatrix::from([&] {
    return with_scalar(static_cast<ScalarType>(type), [&](auto scalar) {
      return new AnyMatrix(DenseMatrix<decltype(scalar)>(*ranks, rows, columns));
    });
  });
}

/// The ranges of rows, and of columns, that this rank has.
std::array<Runs, 2> own_runs(const PythonMatrix& matrix) {
  std::array<Runs, 2> runs;
  with_matrix(matrix, [&](const auto& a) {
    for (int side = 0; side < 2; ++side) {
      const BlockCyclic& axis = side == 0 ? a.distribution().rows() : a.distribution().columns();
      for (Index local = 0; local < axis.local_size(); local += axis.block)
        runs[side].push_back({axis.global_run(local).begin, axis.global_run(local).end});
    }
  });
  return runs;
}

/// The array must be one of this rank's blocks.
template <class Scalar>
void set_block(DenseMatrix<Scalar>& a, const ProcessGrid& alone, Index top, Index left,
               const WholeArray& block) {
  const Distribution& layout = a.distribution();
  DenseMatrix<Scalar> part(Distribution(alone, block.rows, block.columns),
                           &a.tile()(layout.rows().local(top), layout.columns().local(left)),
                           a.tile().stride);
  WholeArrays<Scalar>::load(block, part);
}

/// Copies between the matrix and each rank's consecutive rows, a few columns at a time. The rows of
/// a result are stored by columns.
template <class Scalar>
void move_rows(DenseMatrix<Scalar>& a, const ProcessGrid& alone, Index first,
               const WholeArray& rows, bool to_matrix) {
  const DefaultExecution exec;
  const Communicator& comm = a.grid().all();
  const RowLayout<Scalar> layout(exec, a.distribution(), indices_of({first, first + rows.rows}));
  const Index width = a.distribution().columns().block * a.grid().columns();
  for (Index left = 0; left < a.columns(); left += width) {
    const Range columns = Range{0, a.columns()}.piece(left, width);
    WholeArray some = rows;
    some.data = static_cast<Real<Scalar>*>(rows.data) +
                (is_complex<Scalar> ? 2 : 1) * left * rows.column_step;
    some.columns = columns.size();
    std::optional<DenseMatrix<Scalar>> own;
    comm.collectively([&] {
      const Distribution whole(alone, some.rows, some.columns);
      own = to_matrix ? WholeArrays<Scalar>::copy_of(some, whole)
                      : WholeArrays<Scalar>::room_for(some, whole);
    });
    DenseMatrix<Scalar> strip = a.view({0, a.rows()}, columns);
    if (to_matrix) {
      const Tile<Scalar> from = own->tile();
      layout.to_matrix(exec, {from.data, from.rows, from.columns, from.stride}, strip);
    } else {
      layout.from_matrix(exec, strip, own->tile());
      comm.collectively([&] { WholeArrays<Scalar>::deliver(*own, some); });
    }
  }
}

template <class Scalar>
void move_whole(DenseMatrix<Scalar>& a, const WholeArray& array, bool to_matrix) {
  if (to_matrix) return WholeArrays<Scalar>::load(array, a);
  auto copy = WholeArrays<Scalar>::room_for(array, a.distribution());
  redistribute<Scalar>(DefaultExecution(), a, copy);
  WholeArrays<Scalar>::deliver(copy, array);
}

template <class Scalar>
void assign(DenseMatrix<Scalar>& to, const AnyMatrix& from) {
  redistribute<Scalar>(DefaultExecution(), std::get<DenseMatrix<Scalar>>(from), to);
}

}  // namespace

void bind_matrix(nb::module_& module) {
  nb::class_<PythonMatrix>(module, "Matrix")
      .def(nb::new_(&zeros))
      .def("own_runs", own_runs)
      .def("set_block",
           [](const PythonMatrix& matrix, const Ranks& alone, Index top, Index left,
              const AnyArray& block) {
             with_matrix(matrix, [&](auto& a) { set_block(a, *alone, top, left, whole(block)); });
           })
      .def("move_rows",
           [](const PythonMatrix& matrix, const Ranks& alone, Index first, const AnyArray& rows,
              bool to_matrix) {
             with_matrix(matrix,
                         [&](auto& a) { move_rows(a, *alone, first, whole(rows), to_matrix); });
           })
      .def("move_whole",
           [](const PythonMatrix& matrix, const AnyArray& array, bool to_matrix) {
             with_matrix(matrix, [&](auto& a) { move_whole(a, whole(array), to_matrix); });
           })
      .def("assign", [](const PythonMatrix& matrix, const PythonMatrix& from) {
        with_matrix(matrix, [&](auto& a) { assign(a, *from); });
      });
}

}  // namespace lytikos::bindings
