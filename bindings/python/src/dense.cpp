#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <lytikos/dense/algebra.hpp>

#include "bindings/common/dense_solver.hpp"
#include "bindings/python/src/matrix.hpp"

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
AnyDenseSolver* solver_for(const DenseMatrix<Scalar>& a, Factorization kind, bool overwrite,
                           const OptionTexts& options) {
  OptionReader reader(a.grid().all(), options);
  const DenseChoices choices(kind, reader);
  reader.finish();
  return new AnyDenseSolver(std::make_unique<DenseSolver<Scalar>>(
      overwrite ? a.view() : transpose<Scalar>(DefaultExecution(), a, Op::plain), choices));
}

PythonFactor factor_matrix(const PythonMatrix& matrix, int kind, bool overwrite,
                           const OptionTexts& options) {
  return PythonFactor::from([&] {
    return std::visit(
        [&](const auto& a) {
          return solver_for(a, static_cast<Factorization>(kind), overwrite, options);
        },
        *matrix);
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

/// The matrix, which has the solver's type.
template <class Scalar>
DenseMatrix<Scalar>& matching(const DenseSolver<Scalar>&, const PythonMatrix& matrix) {
  return std::get<DenseMatrix<Scalar>>(*matrix);
}

std::vector<double> solve_matrix(const PythonFactor& factor, const PythonMatrix& b, int op) {
  std::vector<double> bounds;
  with_solver(factor, [&](auto& solver, Warnings& warnings) {
    bounds = solver.solve(matching(solver, b), static_cast<Op>(op), warnings);
  });
  return bounds;
}

void invert_matrix(const PythonFactor& factor, const PythonMatrix& inverse) {
  with_solver(factor, [&](auto& solver, Warnings& warnings) {
    solver.invert_into(matching(solver, inverse).view(), warnings);
  });
}

PythonMatrix take_inverse(const PythonFactor& factor) {
  PythonMatrix inverse;
  with_solver(factor, [&](auto& solver, Warnings& warnings) {
    inverse.object.reset(new AnyMatrix(solver.take_inverse(warnings)));
  });
  return inverse;
}

/// With a negative `op` it copies the triangle, and otherwise solves with it.
void use_triangle(const PythonFactor& factor, bool lower, int op, const PythonMatrix& matrix) {
  with_solver(factor, [&](auto& solver, Warnings&) {
    const auto parts = solver.parts();
    using Part = typename decltype(parts)::Part;
    const Part part = lower ? Part::lower : Part::upper;
    if (op < 0) parts.copy(DefaultExecution(), part, matching(solver, matrix));
    else parts.solve(DefaultExecution(), part, static_cast<Op>(op), matching(solver, matrix));
  });
}

std::vector<Index> permutation_of(const PythonFactor& factor) {
  std::vector<Index> order;
  with_solver(factor, [&](auto& solver, Warnings&) { order = solver.parts().permutation(); });
  return order;
}

std::complex<double> sign_of(const PythonFactor& factor) {
  std::complex<double> sign;
  with_solver(factor, [&](auto& solver, Warnings& warnings) {
    solver.log_determinant(warnings);  // which warns if the sign may be rounding
    const auto found = solver.parts().determinant_sign(DefaultExecution());
    sign = {real_part(found), imaginary_part(found)};
  });
  return sign;
}

std::array<std::vector<std::complex<double>>, 2> block_diagonal_of(const PythonFactor& factor) {
  std::array<std::vector<std::complex<double>>, 2> lists;
  with_solver(factor, [&](auto& solver, Warnings&) {
    const auto found = solver.parts().block_diagonal(DefaultExecution());
    for (int n = 0; n < 2; ++n) {
      for (const auto& entry : found[n])
        lists[n].emplace_back(real_part(entry), imaginary_part(entry));
    }
  });
  return lists;
}

}  // namespace

void bind_dense(nb::module_& module) {
  nb::class_<PythonFactor>(module, "Factor")
      .def(nb::new_(&factor_array))
      .def_static("of_matrix", factor_matrix)
      .def("solve", solve_array)
      .def("solve_matrix", solve_matrix)
      .def("invert_matrix", invert_matrix)
      .def("take_inverse", take_inverse)
      .def("use_triangle", use_triangle)
      .def("permutation", permutation_of)
      .def("sign", sign_of)
      .def("block_diagonal", block_diagonal_of)
      .def("inverse", invert_array)
      .def("inertia", inertia_of)
      .def("log_determinant", log_determinant_of)
      .def("reciprocal_condition", reciprocal_condition_of);
}

}  // namespace lytikos::bindings
