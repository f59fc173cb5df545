// The three phases of a direct solver on a symmetric matrix from a file, by Lytikos or by MUMPS.
#include <numeric>

#include <dmumps_c.h>
#include <metis.h>
#include <zmumps_c.h>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/message.hpp>
#include <lytikos/io/sparse_matrix.hpp>
#include <lytikos/sparse/direct_solver.hpp>
#include <lytikos/sparse/settings.hpp>

#include "drivers/frame/peak_memory.hpp"
#include "drivers/frame/program.hpp"
#include "drivers/frame/report.hpp"

namespace lytikos::perf {
namespace {

using Complex = Kokkos::complex<double>;

class Phases {
 public:
  explicit Phases(Communicator world) : world_(std::move(world)) {}

  void time(const std::string& name, const std::function<void()>& work) {
    world_.barrier();
    const double start = wall_time();
    work();
    const double seconds = world_.max(wall_time() - start);
    report.add(name + "_seconds", seconds);
    total_ += seconds;
  }

  Status finish(const drivers::Options& options, double residual) {
    const Status status = residual < 1e-9 ? Status::ok : Status::inaccurate;
    report.add("status", status)
        .add("seconds", total_)
        .add("residual", residual)
        .add("peak_host_bytes", drivers::peak_host_memory(world_))
        .print(world_, options);
    return status;
  }

  drivers::Report report;

 private:
  Communicator world_;
  double total_ = 0;
};

template <class Scalar>
Status by_lytikos(const Communicator& world, const drivers::Options& options,
                  io::MatrixFile& file) {
  const DefaultExecution exec;
  const auto A = io::read_sparse_matrix<Scalar>(world, file);
  const auto b = A.make_vector(exec), x = A.make_vector(exec);
  Kokkos::deep_copy(x, Scalar(1));
  A.apply(exec, x, b);
  // No peer estimates its error.
  const DirectOptions chosen{options.choice(ordering_setting), false, /*estimates_error=*/false};
  std::optional<DirectSolver<Scalar>> solver;
  std::vector<KrylovReport> reports;
  Phases phases(world);
  phases.time("analyse", [&] { solver.emplace(exec, A, chosen); });
  phases.time("factor", [&] { require(solver->factor(exec, A) == Status::ok, "it is singular"); });
  phases.time("solve", [&] { reports = solver->solve(exec, b, x); });
  phases.report.add(ordering_setting, solver->forecast().ordering)
      .add("factor_entries", solver->forecast().factor_entries)
      .add("flops", solver->forecast().flops)
      .add("predicted_seconds", solver->forecast().factor_seconds)
      .add("predicted_bytes", world.sum(solver->forecast().memory.host))
      .add("delayed_pivots", solver->delayed_pivots())
      .add("passes", reports[0].iterations);
  return phases.finish(options, reports[0].residual);
}

/// The lower triangle, on the first rank. Indices count from 1.
template <class Scalar>
struct LowerTriangle {
  explicit LowerTriangle(const io::MarketReader& file) : order(file.header().rows) {
    file.stream([&](const std::vector<io::MarketEntry>& batch) {
      for (const auto& [i, j, value] : batch) {
        if (i < j || value == 0.0) continue;
        rows.push_back(static_cast<int>(i + 1));
        columns.push_back(static_cast<int>(j + 1));
        values.push_back(make_scalar<Scalar>(value.real(), value.imag()));
      }
    });
  }

  std::vector<Scalar> times(const std::vector<Scalar>& x) const {
    std::vector<Scalar> y(order);
    for (std::size_t n = 0; n < rows.size(); ++n) {
      y[rows[n] - 1] += values[n] * x[columns[n] - 1];
      if (rows[n] != columns[n]) y[columns[n] - 1] += values[n] * x[rows[n] - 1];
    }
    return y;
  }

  /// The place of each unknown in the order of METIS, which Debian's MUMPS lacks.
  std::vector<int> places_by_metis() const {
    std::vector<idx_t> starts(order + 2), unknowns(order), places(order);
    const auto for_each_edge = [&](const auto& visit) {
      for (std::size_t n = 0; n < rows.size(); ++n) {
        if (rows[n] == columns[n]) continue;
        visit(rows[n], columns[n]);
        visit(columns[n], rows[n]);
      }
    };
    for_each_edge([&](int i, int) { ++starts[i + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<idx_t> neighbours(starts.back());
    for_each_edge([&](int i, int j) { neighbours[starts[i]++] = j - 1; });
    auto count = static_cast<idx_t>(order);
    METIS_NodeND(&count, starts.data(), neighbours.data(), nullptr, nullptr, unknowns.data(),
                 places.data());
    for (idx_t& place : places) ++place;
    return {places.begin(), places.end()};
  }

  Index order;
  std::vector<int> rows, columns;
  std::vector<Scalar> values;
};

template <class Scalar, class Mumps>
Status by_mumps(const Communicator& world, const drivers::Options& options, io::MatrixFile& file,
                void (*routine)(Mumps*)) {
  require(file.market.has_value(), "the file must list its entries");
  LowerTriangle<Scalar> A(*file.market);
  const std::vector<Scalar> b = A.times(std::vector<Scalar>(A.order, 1));
  std::vector<Scalar> x = b;
  Mumps mumps{};
  const auto call = [&](int job) {
    mumps.job = job;
    routine(&mumps);
    require(mumps.infog[0] >= 0, sentence("MUMPS failed in job ", job, " with ", mumps.infog[0]));
  };
  const auto control = [&](int number) -> MUMPS_INT& { return mumps.icntl[number - 1]; };
  mumps.comm_fortran = MPI_Comm_c2f(world.native());
  mumps.par = 1;
  mumps.sym = options.choice<int>("kind", {{"definite", 1}, {"indefinite", 2}});
  call(-1);
  control(1) = control(2) = control(3) = -1;  // no printing
  control(7) = options.choice<int>(
      "ordering", {{"amd", 0}, {"metis", 1}, {"amf", 2}, {"scotch", 3}, {"pord", 4}});
  control(14) = 50;  // percent of spare workspace, which costs nothing until it is used
  mumps.n = static_cast<MUMPS_INT>(A.order);
  mumps.nnz = static_cast<MUMPS_INT8>(A.rows.size());
  mumps.irn = A.rows.data();
  mumps.jcn = A.columns.data();
  mumps.a = reinterpret_cast<decltype(mumps.a)>(A.values.data());
  mumps.rhs = reinterpret_cast<decltype(mumps.rhs)>(x.data());

  std::vector<int> places;
  Phases phases(world);
  phases.time("analyse", [&] {
    if (control(7) == 1 && world.rank() == 0) places = A.places_by_metis();
    mumps.perm_in = places.data();
    call(1);
  });
  phases.time("factor", [&] { call(2); });
  phases.time("solve", [&] { call(3); });
  phases.report.add("flops", mumps.rinfog[2]);
  call(-2);

  const std::vector<Scalar> product = A.times(x);
  double left = 0, whole = 0;
  for (Index i = 0; i < A.order; ++i) {
    left += std::pow(modulus(b[i] - product[i]), 2);
    whole += std::pow(modulus(b[i]), 2);
  }
  return phases.finish(options, std::sqrt(world.sum(left) / world.sum(whole)));
}

Status run_lytikos(const Communicator& world, const drivers::Options& options) {
  io::MatrixFile file(world, options.text("matrix"));
  return file.holds_complex() ? by_lytikos<Complex>(world, options, file)
                              : by_lytikos<double>(world, options, file);
}

Status run_mumps(const Communicator& world, const drivers::Options& options) {
  io::MatrixFile file(world, options.text("matrix"));
  return file.holds_complex() ? by_mumps<Complex>(world, options, file, zmumps_c)
                              : by_mumps<double>(world, options, file, dmumps_c);
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  using namespace lytikos;
  const drivers::Option matrix{"matrix", "FILE", "", "A symmetric matrix"};
  return drivers::run_program(
      argc, argv, "peer-direct",
      {{"lytikos",
        "Solve with Lytikos",
        {matrix, drivers::option_for(ordering_setting)},
        perf::run_lytikos},
       {"mumps",
        "Solve with MUMPS",
        {matrix,
         {"kind", "definite|indefinite", "indefinite", "Of the matrix"},
         {"ordering", "amd|amf|metis|scotch|pord", "metis", "Against fill"}},
        perf::run_mumps}});
}
