// A survey with MUMPS, on Lytikos' own matrix: symmetric, with sparse right-hand sides in blocks.
#include <zmumps_c.h>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/io/table.hpp>

#include "drivers/frame/peak_memory.hpp"
#include "perf/peers/model_operator.hpp"
#include "sparse/src/waves/probe.hpp"

namespace lytikos::perf {
namespace {

std::vector<Point> points_in(const Communicator& comm, const std::string& path, bool planar) {
  std::vector<Point> points;
  std::vector<std::string> axes{"x", "y", "z"};
  if (planar) axes = {"x", "z"};
  io::read_table(io::read_text_file(comm, path), axes, {}, [&](const io::TableRow& row) {
    points.push_back({row.at("x"), planar ? 0 : row.at("y"), row.at("z")});
  });
  return points;
}

/// Indices count from 1.
struct SparseEntries {
  std::vector<MUMPS_INT> rows, columns;
  std::vector<ZMUMPS_COMPLEX> values;

  void add(Index row, Complex value) {
    rows.push_back(static_cast<MUMPS_INT>(row + 1));
    values.push_back({value.real(), value.imag()});
  }
};

/// What the first rank holds.
struct HostSurvey {
  HostSurvey(const Communicator& self, const drivers::Options& options)
      : H(operator_of_file(self, options, options.integer("layer", 0))),
        sources(points_in(self, options.text("sources"), H.medium().planar)),
        probe(exec, H, points_in(self, options.text("receivers"), H.medium().planar)),
        b(H.make_vector(exec)) {}

  SparseEntries upper_triangle() const {
    SparseEntries matrix;
    const ProbedMatrix probed(H);
    for (Index row = 0; row < H.local_size(); ++row) {
      probed.for_each_in_row(row, [&](Index column, Complex value) {
        if (column < row) return;
        matrix.add(row, value);
        matrix.columns.push_back(static_cast<MUMPS_INT>(column + 1));
      });
    }
    return matrix;
  }

  /// Its `columns` are where each starts. It leaves the last in b.
  SparseEntries right_sides(Range shots) const {
    SparseEntries block{{}, {1}, {}};
    for (Index shot = shots.begin; shot < shots.end; ++shot) {
      Wavefield(H).radiate(exec, {{sources[shot]}}, b);
      for (Index row = 0; row < H.local_size(); ++row) {
        if (b(row) != 0.0) block.add(row, b(row));
      }
      block.columns.push_back(static_cast<MUMPS_INT>(block.rows.size() + 1));
    }
    return block;
  }

  double residual_of(const Complex* x) const {
    const auto product = H.make_vector(exec);
    H.apply(exec, HostHelmholtz::ConstVector(x, H.local_size()), product);
    double left = 0, whole = 0;
    for (Index row = 0; row < H.local_size(); ++row) {
      left += std::pow(Kokkos::abs(b(row) - product(row)), 2);
      whole += std::pow(Kokkos::abs(b(row)), 2);
    }
    return std::sqrt(left / whole);
  }

  HostExecution exec;
  HostHelmholtz H;
  std::vector<Point> sources;
  Probe<Complex, HostExecution> probe;
  HostHelmholtz::Vector b;
};

Status solve(const Communicator& world, const drivers::Options& options) {
  ZMUMPS_STRUC_C mumps{};
  const auto call = [&](int job) {
    mumps.job = job;
    zmumps_c(&mumps);
    require(mumps.infog[0] >= 0, "MUMPS failed in job " + std::to_string(job) + " with " +
                                     std::to_string(mumps.infog[0]) + ", " +
                                     std::to_string(mumps.infog[1]));
  };
  const auto control = [&](int number) -> MUMPS_INT& { return mumps.icntl[number - 1]; };
  mumps.comm_fortran = MPI_Comm_c2f(world.native());
  mumps.par = 1;
  mumps.sym = 2;
  call(-1);
  control(1) = control(2) = control(3) = -1;  // no printing
  control(7) = options.choice<int>(
      "ordering", {{"amd", 0}, {"amf", 2}, {"scotch", 3}, {"pord", 4}, {"qamd", 6}});
  control(20) = 1;  // sparse right-hand sides
  const Index block = options.integer("block", 1);
  control(27) = static_cast<MUMPS_INT>(block);

  std::optional<HostSurvey> host;
  SparseEntries matrix;
  const Communicator self = world.split(world.rank(), 0);
  world.collectively([&] {
    if (world.rank() == 0) matrix = host.emplace(self, options).upper_triangle();
  });
  const Index n = host ? host->H.local_size() : 0;
  mumps.n = static_cast<MUMPS_INT>(n);
  mumps.nnz = static_cast<MUMPS_INT8>(matrix.rows.size());
  mumps.irn = matrix.rows.data();
  mumps.jcn = matrix.columns.data();
  mumps.a = matrix.values.data();
  const double begin = wall_time();
  call(4);  // analyse and factor
  const double factored = wall_time();
  matrix = {};

  const Index shots = world.all_reduce<Index>(Reduction::max, host ? host->sources.size() : 0);
  std::vector<Complex> x(n * smaller(block, shots));
  double residual = 0, energy = 0;
  for (Index first = 0; first < shots; first += block) {
    const Range some = Range{0, shots}.piece(first, block);
    SparseEntries b = host ? host->right_sides(some) : SparseEntries();
    mumps.nrhs = static_cast<MUMPS_INT>(some.size());
    mumps.lrhs = mumps.n;
    mumps.nz_rhs = static_cast<MUMPS_INT>(b.rows.size());
    mumps.irhs_ptr = b.columns.data();
    mumps.irhs_sparse = b.rows.data();
    mumps.rhs_sparse = b.values.data();
    mumps.rhs = reinterpret_cast<ZMUMPS_COMPLEX*>(x.data());
    call(3);
    for (Index j = 0; host && j < some.size(); ++j) {
      for (const auto& value : host->probe.sample(host->exec, &x[j * n], host->probe.all()))
        energy += std::norm(value) / 2;
    }
    if (host && some.end == shots) residual = host->residual_of(&x[(some.size() - 1) * mumps.n]);
  }
  drivers::Report report;
  report.add("setup_seconds", factored - begin)
      .add("energy", energy)
      .add("peak_host_bytes", drivers::peak_host_memory(world));
  const double seconds = wall_time() - factored;
  call(-2);
  return report_solve(world, options, shots, seconds, world.max(residual), report);
}

}  // namespace
}  // namespace lytikos::perf

int main(int argc, char** argv) {
  return lytikos::drivers::run_program(
      argc, argv, "peer-mumps",
      {{"helmholtz",
        "Solve a survey with MUMPS",
        {{"velocity", "FILE", "", "Speeds, for 27 points and a matched layer"},
         {"spacing", "H", "1", "Between its nodes"},
         {"frequency", "F", "1", "In cycles"},
         {"layer", "CELLS", "12", "Of the matched layer"},
         {"sources", "FILE", "", "A table of positions"},
         {"receivers", "FILE", "", "Likewise"},
         {"ordering", "amd|amf|scotch|pord|qamd", "pord", "Against fill"},
         {"block", "SHOTS", "32", "Solved for together"},
         {"tolerance", "T", "1e-6", "The relative residual of the last shot"}},
        lytikos::perf::solve}});
}
