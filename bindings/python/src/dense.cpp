#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/common/dense_solver.hpp"
#include "bindings/python/src/arrays.hpp"

namespace lytikos::bindings {
namespace {

using PythonFactor = Held<AnyDenseSolver>;

PythonFactor factor_array(const Ranks& ranks, int kind, const AnyArray& matrix, bool overwrite,
                          const OptionTexts& options) {
  const WholeArray a = whole(matrix);
  return PythonFactor::from([&] {
    OptionReader reader(ranks->all(), options);
    const DenseChoices choices(static_cast<Factorization>(kind), reader);
    reader.finish();
    const Distribution layout(*ranks, a.rows, a.columns);
    return with_scalar(a.type, [&](auto scalar) {
      using Scalar = decltype(scalar);
      return new AnyDenseSolver(
          std::make_unique<DenseSolver<Scalar>>(overwrite ? WholeArrays<Scalar>::taking(a, layout)
                                                          : WholeArrays<Scalar>::copy_of(a, layout),
                                                choices));
    });
  });
}

template <class Scalar>
std::vector<double> solve_into(DenseSolver<Scalar>& solver, const WholeArray& b,
                               const WholeArray& x, Op op, Warnings& warnings) {
  auto matrix = WholeArrays<Scalar>::room_for(x, solver.distribution().with_columns(x.columns));
  WholeArrays<Scalar>::load(b, matrix);
  std::vector<double> bounds = solver.solve(matrix, op, warnings);
  WholeArrays<Scalar>::deliver(matrix, x);
  return bounds;
}

template <class Scalar>
void write_inverse(DenseSolver<Scalar>& solver, const WholeArray& inverse, Warnings& warnings) {
  auto matrix = WholeArrays<Scalar>::room_for(inverse, solver.distribution());
  solver.invert_into(matrix.view(), warnings);
  WholeArrays<Scalar>::deliver(matrix, inverse);
}

template <class Work>
void with_solver(const PythonFactor& factor, const Work& work) {
  call_library([&](Warnings& warnings) {
    std::visit([&](auto& solver) { work(*solver, warnings); }, *factor);
  });
}

std::vector<double> solve_array(const PythonFactor& factor, const AnyArray& b, const AnyArray& x,
                                int op) {
  std::vector<double> bounds;
  with_solver(factor, [&](auto& solver, Warnings& warnings) {
    bounds = solve_into(solver, whole(b), whole(x), static_cast<Op>(op), warnings);
  });
  return bounds;
}

void invert_array(const PythonFactor& factor, const AnyArray& inverse) {
  with_solver(factor, [&](auto& solver, Warnings& warnings) {
    write_inverse(solver, whole(inverse), warnings);
  });
}

double log_determinant_of(const PythonFactor& factor) {
  double value = 0;
  with_solver(factor,
              [&](auto& solver, Warnings& warnings) { value = solver.log_determinant(warnings); });
  return value;
}

double reciprocal_condition_of(const PythonFactor& factor) {
  double value = 0;
  with_solver(factor, [&](auto& solver, Warnings&) { value = solver.reciprocal_condition(); });
  return value;
}

std::vector<Index> inertia_of(const PythonFactor& factor) {
  Inertia counts;
  with_solver(factor, [&](auto& solver, Warnings&) { counts = solver.inertia(); });
  return {counts.negative, counts.zero, counts.positive};
}

}  // namespace

void bind_dense(nb::module_& module) {
  nb::class_<PythonFactor>(module, "Factor")
      .def(nb::new_(&factor_array))
      .def("solve", solve_array)
      .def("inverse", invert_array)
      .def("inertia", inertia_of)
      .def("log_determinant", log_determinant_of)
      .def("reciprocal_condition", reciprocal_condition_of);
}

}  // namespace lytikos::bindings
