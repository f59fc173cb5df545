// The direct solver for any matrix, on seeded random patterns, scalings and numbers of ranks.
#include <random>

#include <lytikos/sparse/sparse_solver.hpp>

#include "tests/dense/reference.hpp"
#include "tests/harness/ranks.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {
namespace {

enum class MatrixKind { definite, indefinite, saddle, hollow, hermitian, general, permuted };

/// A ring with some chords, of which each row has about `chords`.
Whole random_sparse(MatrixKind kind, Index n, double chords, bool complex, std::mt19937& random) {
  std::normal_distribution<double> normal;
  const auto draw = [&] { return Complex(normal(random), complex ? normal(random) : 0); };
  const bool conjugates = kind == MatrixKind::hermitian || kind == MatrixKind::definite;
  Whole a(n, n);
  for (Index count = 0; count < n * (1 + chords / 2); ++count) {
    const Index i = count % n, j = count < n ? (i + 1) % n : static_cast<Index>(random() % n);
    if (i == j || (kind == MatrixKind::saddle && i % 3 == 0 && j % 3 == 0)) continue;
    a(i, j) = draw();
    if (kind < MatrixKind::general) a(j, i) = conjugates ? std::conj(a(i, j)) : a(i, j);
  }
  for (Index i = 0; i < n; ++i) {
    a(i, i) = conjugates ? normal(random) : draw();
    if (n > 2 && (kind == MatrixKind::hollow || (kind == MatrixKind::saddle && i % 3 == 0)))
      a(i, i) = 0;
    if (kind == MatrixKind::definite) a(i, i) = 0.01 + one_norm(part_of(a, {0, n}, {i, i + 1}));
  }
  for (Index i = 0; kind == MatrixKind::permuted && i < n; ++i) {
    for (Index j = 0, other = static_cast<Index>(random() % n); j < n; ++j)
      std::swap(a(i, j), a(other, j));
  }
  return a;
}

template <class Scalar>
struct KnownSystem {
  KnownSystem(const Communicator& comm, const Whole& a)
      : whole(a),
        rows(Range{0, a.rows}.share(comm.rank(), comm.size())),
        A(Exec(), comm, rows.size(), entries()) {}

  std::vector<MatrixEntry<Scalar>> entries() const {
    std::vector<MatrixEntry<Scalar>> own;
    for (Index j = rows.begin; j < rows.end; ++j) {
      for (Index i = 0; i < whole.rows; ++i) {
        if (whole(i, j) != 0.0)
          own.push_back({i, j, make_scalar<Scalar>(whole(i, j).real(), whole(i, j).imag())});
      }
    }
    return own;
  }

  Array<Scalar, Exec> own_part(const Whole& x) const {
    std::vector<Scalar> own;
    for (const Complex& entry : part_of(x, rows, {0, x.columns}).entries)
      own.push_back(make_scalar<Scalar>(entry.real(), entry.imag()));
    return copy_to("test", Exec(), own.data(), own.size());
  }

  Whole whole_of(const Array<Scalar, Exec>& part, Index columns) const {
    std::vector<Scalar> own(part.size());
    download(Exec(), own.data(), part.data(), own.size());
    Whole x(whole.rows, columns);
    for (Index at = 0; at < static_cast<Index>(own.size()); ++at)
      x(rows.begin + at % rows.size(), at / rows.size()) = {real_part(own[at]),
                                                            imaginary_part(own[at])};
    A.comm().sum(reinterpret_cast<double*>(x.entries.data()), 2 * x.rows * columns);
    return x;
  }

  /// Each row must hold beside its own terms.
  void expect_solved(DirectSolver<Scalar, Exec>& solver, Op op, Index columns) const {
    const Whole a = with_op(op, whole),
                b = a * random_matrix(a.rows, columns, is_complex<Scalar>, 5);
    const auto found = own_part(b);
    for (const KrylovReport& report : solver.solve(Exec(), own_part(b), found, columns, op))
      ASSERT_TRUE(report) << report.cause;
    const Whole x = whole_of(found, columns), r = b - a * x;
    for (Index i = 0; i < a.rows; ++i) {
      double terms = 0;
      for (Index j = 0; j < a.rows; ++j) terms += std::abs(a(i, j) * x(j, columns - 1));
      ASSERT_LE(std::abs(r(i, columns - 1)), 1e-12 * terms) << "row " << i;
    }
  }

  Whole whole;
  Range rows;
  SparseMatrix<Scalar, Exec> A;
};

template <class Scalar>
void expect_random_system(unsigned seed, double compression = 0) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  std::mt19937 random(seed);
  const auto kind = static_cast<MatrixKind>(seed % 7);
  const auto n = static_cast<Index>(1 + random() % (seed % 3 == 0 ? 12 : 150));
  Whole a = random_sparse(kind, n, 1 + random() % 4, is_complex<Scalar>, random);
  const double log_determinant = Oracle(a).log_determinant;
  if (Oracle(a).reciprocal_condition < 1e-7) return;
  std::vector<int> exponents(2 * n);
  for (int& exponent : exponents)
    exponent = seed % 5 == 0 ? static_cast<int>(random() % 17) - 8 : 0;
  if (kind < MatrixKind::general) std::copy_n(exponents.begin(), n, exponents.begin() + n);
  for (Index at = 0; at < n * n; ++at)
    a.entries[at] *= std::ldexp(1, exponents[at % n] + exponents[n + at / n]);

  DirectOptions options{static_cast<Ordering>(random() % 3), random() % 3 == 0};
  options.compression = compression;
  const ForceDeviceShape shape(random() % 4 == 0);
  on_ranks(static_cast<int>(1 + random() % 6), {}, [&](const Communicator& comm) {
    const KnownSystem<Scalar> system(comm, a);
    DirectSolver<Scalar, Exec> solver(Exec(), system.A, options);
    ASSERT_EQ(solver.factor(Exec(), system.A), Status::ok);
    if (solver.compression() == 0) {
      EXPECT_NEAR(
          solver.log_determinant(),
          log_determinant + std::log(2) * std::accumulate(exponents.begin(), exponents.end(), 0),
          options.mixed ? 0.1 : 1e-6);
    }
    if (kind == MatrixKind::definite) {
      EXPECT_EQ(solver.factorization(), Factorization::cholesky);
    }
    for (const Op op : {Op::plain, Op::transpose, Op::adjoint})
      system.expect_solved(solver, op, op == Op::plain ? 1 : 1 + seed % 37);
  });
}

TEST(SparseMultifrontal, RandomMatricesAreSolvedInEveryRow) {
  for (unsigned seed = 0; seed < 56; ++seed) {
    expect_random_system<double>(seed);
    expect_random_system<Kokkos::complex<double>>(1000 + seed);
  }
}

TEST(SparseMultifrontal, FrontsOfSeveralPanelsAreSolvedInBothKernelShapes) {
  using Scalar = Kokkos::complex<double>;
  for (const MatrixKind kind : {MatrixKind::saddle, MatrixKind::hermitian, MatrixKind::general}) {
    // Two full blocks that a third joins.
    std::mt19937 random(7);
    Whole a = random_sparse(kind, 700, 700, true, random);
    for (Index at = 0; at < 700 * 700; ++at) {
      const auto [first, second] = std::minmax({at % 700, at / 700});
      if (first < 270 && second >= 270 && second < 570) a.entries[at] = 0;
    }
    for (const bool device_shape : {false, true}) {
      const ForceDeviceShape shape(device_shape);
      on_ranks(1, {}, [&](const Communicator& comm) {
        const KnownSystem<Scalar> system(comm, a);
        DirectSolver<Scalar, Exec> solver(Exec(), system.A, {Ordering::nested_dissection});
        ASSERT_EQ(solver.factor(Exec(), system.A), Status::ok);
        EXPECT_EQ(solver.delayed_pivots(), 0);
        system.expect_solved(solver, Op::plain, 1);
        system.expect_solved(solver, Op::transpose, 6);
      });
    }
  }
}

/// The Laplacian of a grid of side × side nodes without a boundary condition, less a `shift`.
Whole free_membrane(Index side, double shift) {
  Whole a(side * side, side * side);
  for (Index node = 0; node < side * side; ++node) {
    a(node, node) -= shift;
    for (const Index other : {node % side > 0 ? node - 1 : -1, node - side}) {
      if (other < 0) continue;
      a(node, other) = a(other, node) = -1;
      a(node, node) += 1;
      a(other, other) += 1;
    }
  }
  return a;
}

TEST(SparseMultifrontal, TheInertiaCountsTheModesBelowAShift) {
  constexpr Index side = 14;
  // A shift of 2 or 3 makes many parts of the grid resonate, though not the whole.
  for (const double shift : {-0.1, 0.0, 0.37, 3.0, 5.0}) {
    Inertia expected;
    for (Index mode = 0; mode < side * side; ++mode) {
      const Index along = mode % side, across = mode / side;
      const double value =
          4 - 2 * std::cos(M_PI * along / side) - 2 * std::cos(M_PI * across / side) - shift;
      ++(std::fabs(value) < 1e-12 ? expected.zero
         : value < 0              ? expected.negative
                                  : expected.positive);
    }
    for (const int ranks : {1, 4}) {
      on_ranks(ranks, {}, [&](const Communicator& comm) {
        const KnownSystem<double> system(comm, free_membrane(side, shift));
        const SparseSolver<double, Exec> solver(Exec(), system.A);
        EXPECT_EQ(solver.factor(Exec()).inertia(), expected) << shift;
        const auto b = system.own_part(system.whole * random_matrix(side * side, 1, false));
        EXPECT_EQ(solver.solve(Exec(), b, system.A.make_vector(Exec())).status,
                  expected.zero > 0 ? Status::singular : Status::ok)
            << shift;
      });
    }
  }
}

TEST(SparseMultifrontal, NewValuesNeedNoAnalysisAndNoView) {
  on_ranks(1, {}, [](const Communicator& comm) {
    const KnownSystem<double> first(comm, free_membrane(12, -1)),
        second(comm, free_membrane(12, 0.3));
    DirectSolver<double, Exec> solver(Exec(), first.A);
    ASSERT_EQ(solver.factor(Exec(), first.A), Status::ok);
    {
      const Observer observer;
      ASSERT_EQ(solver.factor(Exec(), second.A), Status::ok);
      EXPECT_EQ(observer.allocations, decltype(observer.allocations)());
    }
    second.expect_solved(solver, Op::plain, 2);
    EXPECT_EQ(solver.analyses(), 1);

    std::mt19937 random(1);
    for (const Whole& other :
         {1e-200 * second.whole, random_sparse(MatrixKind::permuted, 144, 3, false, random)}) {
      const KnownSystem<double> changed(comm, other);
      ASSERT_EQ(solver.factor(Exec(), changed.A), Status::ok);
      changed.expect_solved(solver, Op::plain, 2);
    }
    EXPECT_EQ(solver.analyses(), 3);
  });
}

TEST(SparseMultifrontal, AMatrixWithoutAFactorSaysWhy) {
  Whole crowded = identity(9), unknown = identity(9);
  crowded(4, 4) = 0;
  crowded(4, 2) = 1;
  unknown(3, 5) = NAN;
  on_ranks(2, {}, [&](const Communicator& comm) {
    for (const auto& [a, status] : {std::pair(crowded, Status::singular),
                                    {unknown, Status::not_finite},
                                    {Whole(0, 0), Status::ok}}) {
      const KnownSystem<double> system(comm, a);
      DirectSolver<double, Exec> solver(Exec(), system.A);
      const auto b = system.own_part(random_matrix(a.rows, 1, false)),
                 x = system.A.make_vector(Exec());
      EXPECT_THROW(static_cast<void>(solver.solve(Exec(), b, x)), InvalidArgument);
      EXPECT_EQ(solver.factor(Exec(), system.A), status);
      EXPECT_EQ(solver.solve(Exec(), b, x).at(0).status, status);
    }
  });
}

/// Two bodies of 150 unknowns that each touch all 400 of a third. The couplings fall smoothly with
/// the distance, so their blocks have a low rank.
Whole smooth_couplings(MatrixKind kind) {
  Whole a(700, 700);
  for (Index at = 0; at < a.rows * a.columns; ++at) {
    const Index i = at % a.rows, j = at / a.rows;
    if (i < 300 && j < 300 && i / 150 != j / 150) continue;
    const double turn = kind == MatrixKind::hermitian ? 0.01 * (i - j) : 0,
                 lean = kind == MatrixKind::general && i > j ? 0.5 : 1;
    a(i, j) = std::polar(lean / (1 + std::abs(i - j)), turn);
    if (i == j) a(i, j) += i % 3 == 0 ? -9 : 4;
  }
  return a;
}

template <class Scalar>
void expect_compressed(const Communicator& comm, MatrixKind kind) {
  const KnownSystem<Scalar> system(comm, smooth_couplings(kind));
  DirectOptions options{Ordering::minimum_degree};
  DirectSolver<Scalar, Exec> full(Exec(), system.A, options);
  options.compression = 1e-6;
  DirectSolver<Scalar, Exec> solver(Exec(), system.A, options);
  ASSERT_EQ(solver.factor(Exec(), system.A), Status::ok);
  for (const Op op : {Op::plain, Op::transpose})
    system.expect_solved(solver, op, op == Op::plain ? 1 : 5);
  EXPECT_EQ(solver.compression(), 1e-6);
  EXPECT_TRUE(std::isnan(solver.log_determinant()));
  if (kind != MatrixKind::general) {
    EXPECT_EQ(solver.inertia(), Inertia({234, 0, 466}));
  }
  if (comm.size() == 1) {
    EXPECT_LT(solver.forecast().factor_entries, 0.6 * full.forecast().factor_entries);
  }
}

TEST(SparseCompression, EachSymmetryIsSolvedToWorkingPrecision) {
  for (const auto& [ranks, device_shape] : {std::pair(1, false), {1, true}, {2, false}}) {
    if (is_device<Exec> && device_shape) continue;
    const ForceDeviceShape shape(device_shape);
    on_ranks(ranks, {}, [](const Communicator& comm) {
      expect_compressed<double>(comm, MatrixKind::indefinite);
      expect_compressed<double>(comm, MatrixKind::general);
      expect_compressed<Kokkos::complex<double>>(comm, MatrixKind::hermitian);
    });
  }
}

TEST(SparseCompression, RandomMatricesAreSolvedInEveryRow) {
  for (unsigned seed = 0; seed < 56; ++seed) {
    expect_random_system<double>(2000 + seed, 1e-4);
    expect_random_system<Kokkos::complex<double>>(3000 + seed, 1e-6);
  }
}

TEST(SparseCompression, AMeshIsSolvedOnAnyRanks) {
  for (const Ordering ordering : {Ordering::nested_dissection, Ordering::minimum_degree}) {
    for (const int ranks : {2, 3, 5}) {
      on_ranks(ranks, {}, [&](const Communicator& comm) {
        const KnownSystem<double> system(comm, free_membrane(24, -0.1));
        DirectOptions options{ordering};
        options.compression = 1e-4;
        DirectSolver<double, Exec> solver(Exec(), system.A, options);
        ASSERT_EQ(solver.factor(Exec(), system.A), Status::ok);
        system.expect_solved(solver, Op::plain, 2);
        EXPECT_EQ(solver.compression(), 1e-4);
      });
    }
  }
}

TEST(SparseCompression, ItDoesNotHideThatAMatrixIsSingular) {
  Whole a = smooth_couplings(MatrixKind::indefinite);
  for (Index i = 0; i < a.rows; ++i) {
    a(i, i) = 0;
    for (Index j = 0; j < a.rows; ++j) a(i, i) -= i == j ? 0 : a(i, j);
  }
  on_ranks(1, {}, [&](const Communicator& comm) {
    const KnownSystem<double> system(comm, a);
    DirectOptions options;
    options.compression = 1e-4;
    DirectSolver<double, Exec> solver(Exec(), system.A, options);
    static_cast<void>(solver.factor(Exec(), system.A));
    EXPECT_TRUE(solver.is_nearly_singular());
    EXPECT_EQ(solver.compression(), 0);
  });
}

}  // namespace
}  // namespace lytikos::test
