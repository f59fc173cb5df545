#include <nanobind/stl/vector.h>

#include <lytikos/core/message.hpp>
#include <lytikos/dense/batch.hpp>
#include <lytikos/dense/refined.hpp>

#include "bindings/python/src/matrix.hpp"

namespace lytikos::bindings {
namespace {

using AnyBatch =
    std::variant<FactorBatch<float>, FactorBatch<double>, FactorBatch<Kokkos::complex<float>>,
                 FactorBatch<Kokkos::complex<double>>>;
using PythonBatch = Held<AnyBatch>;

/// A copy of a contiguous vector on the host.
template <class Scalar>
Array<Scalar, DefaultExecution> copy_of(const WholeArray& vector) {
  auto copy = allocate<Scalar, DefaultExecution>("lytikos::batch", vector.rows);
  upload(DefaultExecution(), reinterpret_cast<char*>(copy.data()),
         static_cast<const char*>(vector.data), vector.rows * sizeof(Scalar));
  return copy;
}

void require_factors(const std::vector<BatchOutcome>& outcomes) {
  for (std::size_t number = 0; number < outcomes.size(); ++number) {
    const auto& [failure, is_asymmetric, log_determinant] = outcomes[number];
    if (!is_asymmetric && failure.status == Status::ok) continue;
    const std::string which =
        sentence("matrix ", number, " of the stack, counted from 0 in C order");
    require(!is_asymmetric, which + ", is not Hermitian; " + the_setting("lower=on") +
                                " reads its lower triangle alone");
    throw Failed(failure.status, which + ": " + describe(failure), failure.column);
  }
}

PythonBatch factor_stack(int kind, Index order, Index count, const AnyArray& entries, bool lower) {
  return PythonBatch::from([&] {
    return with_scalar(whole(entries).type, [&](auto scalar) {
      using Scalar = decltype(scalar);
      FactorBatch<Scalar> batch(DefaultExecution(), static_cast<Factorization>(kind), order, count,
                                copy_of<Scalar>(whole(entries)), lower);
      require_factors(batch.outcomes());
      return new AnyBatch(std::move(batch));
    });
  });
}

template <class Scalar>
void solve_in(const FactorBatch<Scalar>& batch, const WholeArray& b, Index columns, Op op) {
  const auto copy = copy_of<Scalar>(b);
  batch.solve(DefaultExecution(), copy, columns, op);
  download(DefaultExecution(), static_cast<char*>(b.data),
           reinterpret_cast<const char*>(copy.data()), b.rows * sizeof(Scalar));
}

}  // namespace

void bind_batch(nb::module_& module) {
  nb::class_<PythonBatch>(module, "Batch")
      .def(nb::new_(&factor_stack))
      .def(
          "solve",
          [](const PythonBatch& batch, const AnyArray& b, Index columns, int op) {
            call_library([&](Warnings&) {
              std::visit(
                  [&](const auto& each) { solve_in(each, whole(b), columns, static_cast<Op>(op)); },
                  *batch);
            });
          })
      .def("log_determinants", [](const PythonBatch& batch) {
        std::vector<double> values;
        std::visit(
            [&](const auto& each) {
              for (const BatchOutcome& outcome : each.outcomes())
                values.push_back(outcome.log_determinant);
            },
            *batch);
        return values;
      });
}

}  // namespace lytikos::bindings
