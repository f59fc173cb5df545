#include <complex>

#include <lytikos/core/scalar.hpp>
#include <lytikos/sparse/jacobi.hpp>
#include <lytikos/sparse/multigrid.hpp>

#include "drivers/check/checks.hpp"

namespace lytikos::drivers {
namespace {

/// Solves from zero, and holds the answer to `known`, whose entries are about 1.
template <class Scalar, class Solve>
void expect_solution(const Communicator& comm, const std::vector<Scalar>& right_hand_side,
                     const std::vector<Scalar>& known, const Solve& solve) {
  const DefaultExecution exec;
  const auto size = static_cast<Index>(known.size());
  std::vector<Scalar> found(size);
  Array<Scalar, DefaultExecution> b, x;
  comm.collectively([&] {
    b = copy_to("lytikos::check", exec, right_hand_side.data(), size);
    x = copy_to("lytikos::check", exec, found.data(), size);
  });
  const double tolerance = is_single<Scalar> ? 1e-5 : 1e-11;
  const KrylovReport report = solve(b, x, KrylovOptions{tolerance, 2000});
  if (!report) throw Error(std::string("the outcome is ") + to_string(report.status));
  download(exec, found.data(), x.data(), size);
  double error = 0;
  for (Index i = 0; i < size; ++i) {
    error = larger(error, nan_as_infinity(modulus(found[i] - known[i])));
  }
  expect_within(comm, error, 1e3 * tolerance);
}

/// A lossy box with no layer, in which each product of sines is a mode of the stencil.
template <class Scalar>
void check_helmholtz(const Communicator& world, Method method, bool multigrid, int stencil) {
  constexpr double frequency = 0.1;
  const std::complex<double> speed(1, -0.15), mass = std::pow(2 * math::pi * frequency / speed, 2);
  Medium medium{{33 + 4 * smaller(world.size(), 16), 18, 37}};
  medium.speed = [speed](Index, Index, Index) { return speed; };
  medium.dispersion_correction = false;
  medium.stencil = stencil;
  medium.absorber = Absorber::sponge;
  const Slabs slabs(world, medium.grid());
  const auto [nx, ny, nz] = medium.grid();
  const double gap = medium.has_cells() ? 0.5 : 1;  // from a wall to the unknown beside it

  std::vector<Scalar> b(slabs.local_size()), known(b.size());
  for (const Extents& mode : {Extents{1, 1, 1}, {5, 2, 4}, {9, 3, 1}, {2, 11, 30}, {31, 17, 8}}) {
    const Point angle{math::pi * mode[0] / (nx - 1 + 2 * gap),
                      math::pi * mode[1] / (ny - 1 + 2 * gap),
                      math::pi * mode[2] / (nz - 1 + 2 * gap)};
    const double x = 2 - 2 * std::cos(angle[0]), y = 2 - 2 * std::cos(angle[1]),
                 z = 2 - 2 * std::cos(angle[2]);
    const double products = stencil == 27 ? x * y * z / 30 - (x * y + x * z + y * z) / 6 : 0;
    const auto eigenvalue = x + y + z + products - mass;
    for (Index node = 0; node < slabs.local_size(); ++node) {
      const Extents at{slabs.planes().begin + node / (ny * nz), node / nz % ny, node % nz};
      double value = 1;
      for (int axis = 0; axis < 3; ++axis)
        value *= std::sin(angle[axis] * (double(at[axis]) + gap));
      known[node] += make_scalar<Scalar>(value, 0.0);
      b[node] += make_scalar<Scalar>(value * eigenvalue.real(), value * eigenvalue.imag());
    }
  }
  const DefaultExecution exec;
  const HelmholtzOperator<Scalar> H(exec, slabs, medium, frequency);
  expect_solution(world, b, known, [&](const auto& rhs, const auto& x, const auto& options) {
    const Krylov solve{method};
    return multigrid ? solve(exec, H, Multigrid<Scalar>(exec, H), rhs, x, options)
                     : solve(exec, H, rhs, x, options);
  });
}

/// Each row reaches its successor, and a row half the matrix away.
template <class Scalar>
void check_sparse(const Communicator& world, Method method) {
  constexpr Index rows = 500;
  const Index order = rows * world.size(), first = rows * world.rank();
  const auto solution = [](Index i) { return make_scalar<Scalar>(1 + 0.1 * double(i % 7), 0.5); };
  std::vector<MatrixEntry<Scalar>> entries;
  std::vector<Scalar> b(rows), known(rows);
  for (Index row = first; row < first + rows; ++row) {
    known[row - first] = solution(row);
    for (const auto& [offset, value] :
         {std::pair{Index{0}, 4.0 + double(row % 3)}, {1, -2.0}, {order / 2, 1.0}}) {
      entries.push_back({row, (row + offset) % order, make_scalar<Scalar>(value, 0.25)});
      b[row - first] += entries.back().value * solution(entries.back().column);
    }
  }
  const DefaultExecution exec;
  const SparseMatrix<Scalar> A(exec, world, rows, entries);
  expect_solution(world, b, known, [&](const auto& rhs, const auto& x, const auto& options) {
    return Krylov{method}(exec, A, Jacobi<Scalar>(exec, A), rhs, x, options);
  });
}

}  // namespace

std::vector<Check> krylov_checks() {
  using Single = Kokkos::complex<float>;
  using Double = Kokkos::complex<double>;
  std::vector<Check> checks;
  const auto add = [&](const std::string& name, const std::string& remedy, auto check,
                       auto... how) {
    checks.push_back({name, remedy, [=](const Footing& footing) { check(footing.world, how...); }});
  };
  for (const Method method : {Method::cocg, Method::bicg, Method::bicgstab}) {
    const std::string option = std::string("--method=") + to_string(method);
    const std::string other = method == Method::bicgstab ? "--method=bicg" : "--method=bicgstab";
    for (const int stencil : {27, 7}) {
      const std::string name = "helmholtz " + option + (stencil == 7 ? " --stencil=7" : "");
      add(name + " --preconditioner=none", other, check_helmholtz<Double>, method, false, stencil);
      add(name + " --preconditioner=multigrid", "--preconditioner=none", check_helmholtz<Double>,
          method, true, stencil);
      add(name + " --scalar=c", "--scalar=z", check_helmholtz<Single>, method, true, stencil);
    }
    if (method == Method::cocg) continue;
    add("sparse " + option + " on a real matrix", other, check_sparse<double>, method);
    add("sparse " + option + " on a complex matrix", other, check_sparse<Double>, method);
  }
  return checks;
}

}  // namespace lytikos::drivers
