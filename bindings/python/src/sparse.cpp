#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <lytikos/sparse/sparse_solver.hpp>

#include "bindings/common/krylov_options.hpp"
#include "bindings/python/src/arrays.hpp"

namespace lytikos::bindings {
namespace {

using Indices = HostArray<const Index>;

/// The method, the iterations, the residual, its history, the backward error and the error's
/// estimate.
using ColumnReport = std::tuple<std::string, Index, double, std::vector<double>, double, double>;

SparseOptions sparse_options(OptionReader& reader) {
  SparseOptions options{reader.choice(sparse_method_setting()), reader.choice(jacobi_setting),
                        krylov_options(reader)};
  options.krylov.estimates_error = reader.choice(estimate_error_setting);
  reader.finish();
  return options;
}

template <class Scalar>
class SparseSystem {
 public:
  /// Each rank gives some of the entries.
  SparseSystem(const Communicator& comm, Index order, const Indices& rows, const Indices& columns,
               const WholeArray& values, const SparseOptions& options)
      : A_(DefaultExecution(), comm, even_rows(comm, order), entries(comm, rows, columns, values)),
        solver_(DefaultExecution(), A_, options) {}

  /// Starts from that column of x, and leaves the last iterate there also if it fails.
  ColumnReport solve(const WholeArray& b, const WholeArray& x, Index column,
                     Warnings& warnings) const {
    const DefaultExecution exec;
    const auto rhs = rows_of_column<Scalar>(A_.comm(), b, A_.rows(), column);
    const auto part = rows_of_column<Scalar>(A_.comm(), x, A_.rows(), column);
    const KrylovReport report = solver_.solve(exec, rhs, part);
    deliver_column(A_.comm(), part, x, A_.rows(), column);
    pass_on(report.status, report.cause, report.warnings, warnings);
    const Method last = report.restarts.empty() ? solver_.method() : report.restarts.back().method;
    return {to_string(last), report.iterations,     report.residual,
            report.history,  report.backward_error, report.error_estimate};
  }

 private:
  static Index even_rows(const Communicator& comm, Index order) {
    return order * (comm.rank() + 1) / comm.size() - order * comm.rank() / comm.size();
  }

  static std::vector<MatrixEntry<Scalar>> entries(const Communicator& comm, const Indices& rows,
                                                  const Indices& columns,
                                                  const WholeArray& values) {
    constexpr Index parts = is_complex<Scalar> ? 2 : 1;
    std::vector<MatrixEntry<Scalar>> list;
    comm.collectively([&] { list.reserve(values.rows); });
    for (Index n = 0; n < values.rows; ++n) {
      const double* const value = static_cast<const double*>(values.data) + parts * n;
      list.push_back(
          {rows.data()[n], columns.data()[n], make_scalar<Scalar>(value[0], value[parts - 1])});
    }
    return list;
  }

  SparseMatrix<Scalar> A_;
  SparseSolver<Scalar> solver_;
};

template <class Scalar>
void bind_system(nb::module_& module, const char* name) {
  using System = Held<SparseSystem<Scalar>>;
  nb::class_<System>(module, name)
      .def(nb::new_([](const Ranks& ranks, Index order, const Indices& rows, const Indices& columns,
                       const AnyArray& values, const OptionTexts& options) {
        return System::from([&] {
          OptionReader reader(ranks->all(), options);
          return new SparseSystem<Scalar>(ranks->all(), order, rows, columns, whole(values),
                                          sparse_options(reader));
        });
      }))
      .def("solve", [](const System& system, const AnyArray& b, const AnyArray& x, Index column) {
        ColumnReport report;
        call_library([&](Warnings& warnings) {
          report = system->solve(whole(b), whole(x), column, warnings);
        });
        return report;
      });
}

}  // namespace

void bind_sparse(nb::module_& module) {
  bind_system<double>(module, "RealSystem");
  bind_system<Kokkos::complex<double>>(module, "ComplexSystem");
}

}  // namespace lytikos::bindings
