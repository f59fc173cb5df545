#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <lytikos/dense/factor_traits.hpp>
#include <lytikos/dense/redistribution.hpp>
#include <lytikos/dense/settings.hpp>
#include <lytikos/sparse/sparse_solver.hpp>

#include "bindings/common/krylov_options.hpp"
#include "bindings/python/src/matrix.hpp"

namespace lytikos::bindings {
namespace {

using Indices = HostArray<const Index>;

/// The method, the iterations, the residual, its history, the backward error and the error's
/// estimate.
using ColumnReport = std::tuple<std::string, Index, double, std::vector<double>, double, double>;
/// The factorization, the inertia if there is one, and the logarithm of the determinant.
using FactorReport = std::tuple<std::string, std::optional<std::vector<Index>>, double>;

SparseOptions sparse_options(OptionReader& reader) {
  SparseOptions options{reader.choice(sparse_method_setting()), reader.choice(jacobi_setting),
                        krylov_options(reader), reader.choice(ordering_setting),
                        reader.choice(precision_setting)};
  options.compression = reader.real(compression_setting.name, 0).value_or(0);
  options.krylov.estimates_error = reader.choice(estimate_error_setting);
  reader.finish();
  return options;
}

/// Each rank gives some of the entries.
template <class Scalar>
SparseMatrix<Scalar> matrix_of(const Communicator& comm, Index order, const Indices& rows,
                               const Indices& columns, const WholeArray& values) {
  constexpr Index parts = is_complex<Scalar> ? 2 : 1;
  std::vector<MatrixEntry<Scalar>> list;
  comm.collectively([&] { list.reserve(values.rows); });
  for (Index n = 0; n < values.rows; ++n) {
    const double* const value = static_cast<const double*>(values.data) + parts * n;
    list.push_back(
        {rows.data()[n], columns.data()[n], make_scalar<Scalar>(value[0], value[parts - 1])});
  }
  return {DefaultExecution(), comm, Range{0, order}.share(comm.rank(), comm.size()).size(),
          std::move(list)};
}

/// Calls function(vector, whether to transpose), which overwrites a whole vector on the host.
template <class Scalar>
class PythonPreconditioner final : public Operator<Scalar> {
  using Base = Operator<Scalar>;

 public:
  /// The Python object that owns this one keeps `function` alive.
  PythonPreconditioner(const SparseMatrix<Scalar>& A, nb::handle function, bool symmetric)
      : comm_(A.comm()),
        rows_(A.rows()),
        order_(A.order()),
        function_(function),
        symmetric_(symmetric) {}

  Index local_size() const override { return rows_.size(); }
  bool is_symmetric() const override { return symmetric_; }
  void apply(const DefaultExecution& exec, const typename Base::ConstVector& x,
             const typename Base::Vector& y) const override {
    call(exec, x.data(), y.data(), false);
  }
  void apply_transpose(const DefaultExecution& exec, const typename Base::ConstVector& x,
                       const typename Base::Vector& y) const override {
    call(exec, x.data(), y.data(), true);
  }

 private:
  void call(const DefaultExecution& exec, const Scalar* x, Scalar* y, bool transposes) const {
    constexpr std::size_t parts = is_complex<Scalar> ? 2 : 1;
    std::vector<Scalar> vector;
    comm_.collectively([&] { vector.resize(order_); });
    auto* const reals = reinterpret_cast<double*>(vector.data());
    download(exec, vector.data() + rows_.begin, x, rows_.size());
    comm_.sum(reals, parts * order_);
    comm_.collectively([&] {
      call_python([&] {
        function_(nb::ndarray<nb::numpy, double>(reals, {parts * vector.size()})
                      .cast(nb::rv_policy::reference),
                  transposes);
      });
    });
    upload(exec, y, vector.data() + rows_.begin, rows_.size());
  }

  Communicator comm_;
  Range rows_;
  Index order_;
  nb::handle function_;
  bool symmetric_;
};

template <class Scalar>
class SparseSystem {
 public:
  /// The preconditioner is the factor of a `nearby` system, or a `function`, or neither.
  SparseSystem(SparseMatrix<Scalar> A, const SparseOptions& options, const SparseSystem* nearby,
               nb::handle function)
      : A_(std::move(A)) {
    const DefaultExecution exec;
    const Operator<Scalar>* preconditioner = nullptr;
    if (nearby != nullptr) {
      require(nearby->A_.comm().has_ranks_of(A_.comm()),
              "the preconditioner must be on the same ranks");
      preconditioner = &nearby->sound_factor();
    } else if (!function.is_none()) {
      preconditioner = &given_.emplace(A_, function, options.method == Method::cocg);
    }
    solver_.emplace(exec, A_, options, preconditioner);
  }

  const SparseMatrix<Scalar>& matrix() const { return A_; }

  void refactor(SparseMatrix<Scalar> A) {
    solver_->refactor(DefaultExecution(), A);
    A_ = std::move(A);
  }

  /// Starts from x, and leaves the last iterates there also if it fails.
  void solve(const WholeArray& b, const WholeArray& x, Op op, Warnings& warnings) {
    constexpr Index widest = 32;
    const Index n = A_.local_size();
    Array<Scalar, DefaultExecution> storage;
    A_.comm().collectively([&] {
      storage =
          allocate<Scalar, DefaultExecution>("lytikos::vectors", 2 * n, smaller(widest, x.columns));
    });
    reports.clear();
    std::vector<KrylovReport> all;
    for (Index first = 0; first < x.columns; first += widest) {
      const Index count = smaller(widest, x.columns - first);
      const auto part = [&](Index column, Index columns) {
        return Array<Scalar, DefaultExecution>(storage.data() + column * n, columns * n);
      };
      for (Index j = 0; j < count; ++j) {
        Kokkos::deep_copy(part(j, 1), rows_of_column<Scalar>(A_.comm(), b, A_.rows(), first + j));
        Kokkos::deep_copy(part(count + j, 1),
                          rows_of_column<Scalar>(A_.comm(), x, A_.rows(), first + j));
      }
      solve_columns(part(0, count), part(count, count), count, op, all);
      for (Index j = 0; j < count; ++j)
        deliver_column(A_.comm(), part(count + j, 1), x, A_.rows(), first + j);
    }
    for (const KrylovReport& report : all)
      pass_on(report.status, report.cause, report.warnings, warnings);
  }

  /// The same for matrices that stay spread out.
  void solve(const DenseMatrix<Scalar>& b, DenseMatrix<Scalar>& x, Op op, Warnings& warnings) {
    const DefaultExecution exec;
    const Index n = A_.local_size(), count = x.columns();
    Array<Scalar, DefaultExecution> given, found;
    A_.comm().collectively([&] {
      given = allocate<Scalar, DefaultExecution>("lytikos::vectors", n, count);
      found = allocate<Scalar, DefaultExecution>("lytikos::vectors", n, count);
    });
    const RowLayout<Scalar> layout(exec, x.distribution(), indices_of(A_.rows()));
    layout.from_matrix(exec, b, Tile<Scalar>::contiguous(given.data(), n, count));
    layout.from_matrix(exec, x, Tile<Scalar>::contiguous(found.data(), n, count));
    reports.clear();
    std::vector<KrylovReport> all;
    solve_columns(given, found, count, op, all);
    layout.to_matrix(exec, Tile<const Scalar>::contiguous(found.data(), n, count), x);
    for (const KrylovReport& report : all)
      pass_on(report.status, report.cause, report.warnings, warnings);
  }

  FactorReport describe_factor() const {
    const DirectSolver<Scalar>& direct = solver_->factor(DefaultExecution());
    std::optional<std::vector<Index>> counts;
    if (const auto inertia = direct.inertia())
      counts = {inertia->negative, inertia->zero, inertia->positive};
    return {traits_of(direct.factorization()).name, counts, direct.log_determinant()};
  }

  /// Of the columns of the last solve that succeeded.
  std::vector<ColumnReport> reports;

 private:
  void solve_columns(const Array<Scalar, DefaultExecution>& b,
                     const Array<Scalar, DefaultExecution>& x, Index count, Op op,
                     std::vector<KrylovReport>& all) {
    const Method started = solver_->method();
    for (const KrylovReport& report : solver_->solve_block(DefaultExecution(), b, x, count, op)) {
      const bool is_direct =
          started == Method::direct || op != Op::plain ||
          (!reports.empty() && std::get<0>(reports.back()) == to_string(Method::direct));
      const Method last = !report.restarts.empty() ? report.restarts.back().method
                          : is_direct              ? Method::direct
                                                   : started;
      all.push_back(report);
      if (!report) continue;
      reports.emplace_back(to_string(last), report.iterations, report.residual, report.history,
                           report.backward_error, report.error_estimate);
    }
  }

  const DirectSolver<Scalar>& sound_factor() const {
    const DirectSolver<Scalar>& direct = solver_->factor(DefaultExecution());
    if (direct.is_nearly_singular())
      throw Failed(Status::singular, "the preconditioner's matrix is singular");
    return direct;
  }

  SparseMatrix<Scalar> A_;
  std::optional<PythonPreconditioner<Scalar>> given_;
  std::optional<SparseSolver<Scalar>> solver_;
};

template <class Scalar>
void bind_system(nb::module_& module, const char* name) {
  using System = Held<SparseSystem<Scalar>>;
  const auto make = [](const Ranks& ranks, Index order, const Indices& rows, const Indices& columns,
                       const AnyArray& values, const OptionTexts& options, const System* nearby,
                       nb::handle function) {
    return System::from([&] {
      OptionReader reader(ranks->all(), options);
      const SparseOptions chosen = sparse_options(reader);
      return new SparseSystem<Scalar>(
          matrix_of<Scalar>(ranks->all(), order, rows, columns, whole(values)), chosen,
          nearby != nullptr ? &**nearby : nullptr, function);
    });
  };
  nb::class_<System>(module, name)
      .def(nb::new_(make), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg().none())
      .def("refactor",
           [](const System& system, const Indices& rows, const Indices& columns,
              const AnyArray& values) {
             call_library([&](Warnings&) {
               const SparseMatrix<Scalar>& old = system->matrix();
               system->refactor(
                   matrix_of<Scalar>(old.comm(), old.order(), rows, columns, whole(values)));
             });
           })
      .def("solve",
           [](const System& system, const AnyArray& b, const AnyArray& x, int op) {
             call_library([&](Warnings& warnings) {
               system->solve(whole(b), whole(x), static_cast<Op>(op), warnings);
             });
           })
      .def("solve_matrix",
           [](const System& system, const PythonMatrix& b, const PythonMatrix& x, int op) {
             call_library([&](Warnings& warnings) {
               system->solve(std::get<DenseMatrix<Scalar>>(*b), std::get<DenseMatrix<Scalar>>(*x),
                             static_cast<Op>(op), warnings);
             });
           })
      .def("reports",
           [](const System& system) {
             std::vector<ColumnReport> reports;
             call_library([&](Warnings&) { reports = system->reports; });
             return reports;
           })
      .def("factor", [](const System& system) {
        FactorReport report;
        call_library([&](Warnings&) { report = system->describe_factor(); });
        return report;
      });
}

}  // namespace

void bind_sparse(nb::module_& module) {
  bind_system<double>(module, "RealSystem");
  bind_system<Kokkos::complex<double>>(module, "ComplexSystem");
}

}  // namespace lytikos::bindings
