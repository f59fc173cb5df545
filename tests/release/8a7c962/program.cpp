// Uses each public header of release 8a7c962, as a program of that time would.
#include <lytikos/comm/communicator.hpp>
#include <lytikos/comm/election.hpp>
#include <lytikos/comm/exchange.hpp>
#include <lytikos/comm/machine.hpp>
#include <lytikos/comm/process_grid.hpp>
#include <lytikos/comm/schedule.hpp>
#include <lytikos/comm/topology.hpp>
#include <lytikos/comm/transport.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/compat/lanes.hpp>
#include <lytikos/core/compat/math.hpp>
#include <lytikos/core/compat/spaces.hpp>
#include <lytikos/core/compat/sums.hpp>
#include <lytikos/core/error.hpp>
#include <lytikos/core/index.hpp>
#include <lytikos/core/launch.hpp>
#include <lytikos/core/matrix_entry.hpp>
#include <lytikos/core/memory.hpp>
#include <lytikos/core/operator.hpp>
#include <lytikos/core/region.hpp>
#include <lytikos/core/scalar.hpp>
#include <lytikos/core/status.hpp>
#include <lytikos/core/timeline.hpp>
#include <lytikos/dense/block_cyclic.hpp>
#include <lytikos/dense/cholesky.hpp>
#include <lytikos/dense/cost.hpp>
#include <lytikos/dense/distribution.hpp>
#include <lytikos/dense/factor.hpp>
#include <lytikos/dense/gemm.hpp>
#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/lu.hpp>
#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/mixed.hpp>
#include <lytikos/dense/multiply.hpp>
#include <lytikos/dense/norms.hpp>
#include <lytikos/dense/options.hpp>
#include <lytikos/dense/redistribution.hpp>
#include <lytikos/dense/tile.hpp>
#include <lytikos/sparse/cost.hpp>
#include <lytikos/sparse/helmholtz.hpp>
#include <lytikos/sparse/jacobi.hpp>
#include <lytikos/sparse/krylov.hpp>
#include <lytikos/sparse/matrix.hpp>
#include <lytikos/sparse/medium.hpp>
#include <lytikos/sparse/models.hpp>
#include <lytikos/sparse/multigrid.hpp>
#include <lytikos/sparse/slabs.hpp>
#include <lytikos/sparse/wavefield.hpp>

#ifdef WITH_TRILINOS
#include <Teuchos_DefaultMpiComm.hpp>

#include <lytikos/trilinos/block_cyclic.hpp>
#include <lytikos/trilinos/dense_inverse.hpp>
#include <lytikos/trilinos/dense_settings.hpp>
#include <lytikos/trilinos/krylov.hpp>
#include <lytikos/trilinos/krylov_settings.hpp>
#include <lytikos/trilinos/numbering.hpp>
#include <lytikos/trilinos/operator.hpp>
#include <lytikos/trilinos/teuchos.hpp>
#include <lytikos/trilinos/tpetra.hpp>
#include <lytikos/trilinos/vectors.hpp>
#endif

using namespace lytikos;
using Exec = DefaultExecution;

void expect_near(double found, double expected, const std::string& what) {
  require(math::fabs(found - expected) < 1e-5, what + " is " + std::to_string(found));
}

void use_core_and_comm(const Communicator& comm) {
  const Region region("mine");
  const Exec exec;
  const Array<double, Exec> values = allocate<double, Exec>("values", 3);
  for_each_index(
      "ones", exec, 3, KOKKOS_LAMBDA(Index i) { values(i) = 1; });
  Transport<Exec> transport(comm);
  transport.reserve(24, 2);
  transport.sum(exec, comm, values);
  Sums<3> sums;
  download(exec, sums.values, values.data(), 3);
  expect_near(sums[2], comm.size(), "a sum");
  expect_near(modulus(Kokkos::complex<double>(3, 4)), 5, "a modulus");
  require(wall_time() > 0 && (!has_lanes || register_bytes >= 16), "the clock or the registers");

  int payload = comm.rank();
  const Election::Ballot winner = Election(comm, sizeof payload).vote(comm.rank(), 0, &payload);
  require(winner.rank == comm.size() - 1 && payload == winner.rank, "the election");
  const Parcels<int, HostExecution> got = deliver(comm, std::vector{7}, [](int) { return 0; });
  require(got.shares.total() == (comm.rank() == 0 ? comm.size() : 0), "the delivery");

  const Machine machine = typical_machine(comm, false);
  const Topology topology = topology_of_places(comm.all_gather(place_of_this_rank()), machine);
  require(Schedules(topology).for_bytes(64).steps() > 0, "the schedule");
  const DensePlan plan =
      complete_plan(machine, {Factorization::lu, 999}, 2, {{1, 2}, 64, Pipeline::none});
  require(predict_seconds(machine, {Factorization::lu, 999, true, true}, plan) > 0,
          "the prediction");
  require(HelmholtzJob{{9, 9, 9}, Method::bicg, false}.stored_bytes(9, false) > 0, "the memory");
}

struct Diagonal {
  double value;
  KOKKOS_FUNCTION double operator()(Index i, Index j) const { return i == j ? value : 0; }
};

void use_dense(const Communicator& comm) {
  const Exec exec;
  const ProcessGrid grid(comm, {0, 1}, RankOrder::by_columns);
  const Distribution layout(grid, 6, 6, Blocking{2});
  DenseMatrix<double> a(layout), b(layout.with_columns(1)),
      same(layout, a.tile().data, a.tile().stride);
  a.fill(Diagonal{4});
  b.fill(Diagonal{2});
  const BlockCyclic rows = layout.rows();
  RowLayout<double> by_rows(
      exec, layout, comm.rank() == 0 ? std::vector<Index>{0, 1, 2, 3, 4, 5} : std::vector<Index>());
  require(rows.owner(2) == 1 && same.tile().rows == rows.local_size(), "the layout");

  multiply<double>(exec, a, b, b, {2, 0, Structure::hermitian, Op::plain});
  MixedSolver<double> mixed(exec, Factorization::lu, a);
  const auto [failure, refinements, gmres_steps, fallback] = mixed.solve(exec, b);
  require(failure.status == Status::ok && refinements + gmres_steps == 0 && fallback.empty(),
          "mixed");
  expect_near(column_maxima<double>(exec, b)[0], 4, "the mixed solve");

  Timeline timeline;
  const FactorOptions options{Pipeline::split, PanelPlace::host, PanelRoute::ring,
                              false,           nullptr,          &timeline};
  Factor<double> factor = cholesky(exec, std::move(a), options);
  factor.solve_lower(exec, b, Op::transpose);
  expect_near(norm(exec, b, Norm::one), 2, "Cholesky's solve");
  require(seconds_in(timeline, "update") >= 0 && !timeline.empty(), "the timeline");
  factor = lu(exec, std::move(factor).release());
  expect_near(factor.reciprocal_condition(exec), 1, "the condition");
  factor.solve(exec, b);
  const Kokkos::View<double**, Kokkos::HostSpace> whole("whole", 6, 1);
  gather<double>(exec, b, whole, 0);
  expect_near(comm.max(whole(0, 0)), 1, "LU's solve");
  const GemmPath path = trace_gemm<double>(exec);
  require(path.vendor_available || path.vendor.empty(), "the BLAS");
}

/// A preconditioner of the user's own.
struct Identity final : Operator<double> {
  Index local_size() const override { return 1; }
  bool is_symmetric() const override { return true; }
  void apply(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    Kokkos::deep_copy(exec, y, x);
  }
  void apply_transpose(const Exec& exec, const ConstVector& x, const Vector& y) const override {
    apply(exec, x, y);
  }
};

void use_sparse(const Communicator& comm) {
  const Exec exec;
  const SparseMatrix<double> A(exec, comm, 1, {MatrixEntry<double>{comm.rank(), comm.rank(), 2}});
  const auto x = A.make_vector(exec), y = A.make_vector(exec);
  require(bicgstab(exec, A, Jacobi(exec, A), A.diagonal(), x, {1e-9, 5}).iterations == 1, "Jacobi");
  require(bicg(exec, A, Identity(), A.diagonal(), y).history.size() == 2, "the history");

  const ModelProblem problem = make_model(Model::uniform, {40, 1, 40}, {10, 10, {}, true});
  const Medium& medium = problem.medium;
  const HelmholtzOperator<Kokkos::complex<double>> H(exec, Slabs(comm, medium.grid()), medium,
                                                     problem.frequency);
  const auto b = H.make_vector(exec), u = H.make_vector(exec);
  const Wavefield waves(H);
  waves.radiate(exec, {PointSource{problem.source}}, b);
  const KrylovReport report = cocg(exec, H, Multigrid(exec, H), b, u);
  require(to_string(report.status) == std::string("ok"), "COCG");
  // The imaginary part of (i/4) H₀(kr) at r = 0.
  require(std::abs(waves.sample(exec, u, {problem.source})[0].imag() - 0.25) < 0.02, "the field");
}

#ifdef WITH_TRILINOS
void use_trilinos() {
  const auto comm = Teuchos::rcp(new Teuchos::MpiComm<int>(MPI_COMM_WORLD));
  const auto map = Teuchos::rcp(new Tpetra::Map<>(2, 0, comm));
  const Communicator ours = trilinos::communicator_of(*comm);
  const auto A =
      Teuchos::rcp(new SparseMatrix<double>(Exec(), ours, 1, {{ours.rank(), ours.rank(), 2}}));
  const trilinos::TpetraOperator<double> wrapped(A, comm);
  Tpetra::Vector<double> b(map), x(map);
  trilinos::to_tpetra(Exec(), A->diagonal(), b);
  Teuchos::ParameterList krylov = trilinos::valid_krylov_parameters();
  krylov.set("Method", "BiCGSTAB").set("Convergence Tolerance", 1e-9).set("Maximum Iterations", 9);
  require(trilinos::solve(wrapped, b, x, krylov).iterations == 1, "Tpetra's Krylov solve");

  Tpetra::MultiVector<double> columns(map, 2);
  columns.replaceLocalValue(0, ours.rank(), 4);
  Teuchos::ParameterList dense;
  dense.set("Factorization", "Cholesky").set("Block Size", 1).set("Panel", "host");
  trilinos::DenseInverse<double>(columns, dense).apply(b, x);
  expect_near(x.normInf(), 0.5, "the dense inverse");
  const auto matrix = trilinos::to_block_cyclic(x, trilinos::dense_settings(*comm, dense).grid);
  require(matrix.rows() == trilinos::Numbering(ours, *map).size(), "the numbering");
}
#endif

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  int status = 0;
  try {
    const Communicator comm(MPI_COMM_WORLD, {Path::staged, 4096});
    use_core_and_comm(comm);
    use_dense(comm);
    use_sparse(comm);
#ifdef WITH_TRILINOS
    use_trilinos();
#endif
  } catch (const Error& error) {
    status = std::fprintf(stderr, "wrong: %s\n", error.what());
  }
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
