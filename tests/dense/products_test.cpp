// Views, products and inverses: their refusals, and what random cases do not reach.
#include <optional>

#include <lytikos/dense/products.hpp>
#include <lytikos/dense/redistribution.hpp>
#include <lytikos/dense/refined.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/dense/gemm3m_counter.hpp"
#include "tests/harness/refusal.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {
namespace {

using Matrix = DenseMatrix<double>;
using Z = Kokkos::complex<double>;

TEST(DenseViews, ShareTheirEntriesAndKeepThemAlive) {
  on_each_grid([](const ProcessGrid& grid) {
    const Whole a = random_matrix(20, 17, false);
    std::optional<Matrix> whole = spread<double>(grid, a, {4, grid.rows() - 1});
    const Observer observer;
    Matrix corner = whole->view({4, 19}, {8, 17}).view({4, 9}, {0, 3});
    EXPECT_TRUE(observer.allocations.empty() && observer.kernels.empty());
    scale(Exec(), 2, corner);
    EXPECT_EQ(collect(*whole)(8, 10), 2.0 * a(8, 10));
    whole.reset();
    EXPECT_EQ(collect(corner).entries, (2 * part_of(a, {8, 13}, {8, 11})).entries);
  });
}

TEST(DenseViews, WrapTheCallersView) {
  on_grid({2, 3}, {}, [](const ProcessGrid& grid) {
    const Distribution layout(grid, 9, 7, {2});
    const Index rows = layout.rows().local_size(), columns = layout.columns().local_size();
    const Kokkos::View<double**, Kokkos::LayoutLeft> own("test", rows + 3, columns);
    Matrix a(layout, Kokkos::subview(own, std::pair<Index, Index>(1, rows + 1), Kokkos::ALL));
    EXPECT_EQ(std::pair(a.tile().data, a.tile().stride), std::pair(own.data() + 1, rows + 3));
    expect_refusal("the view to wrap is 8 x 3", [&] { return Matrix(layout, own); });
  });
}

TEST(DenseViews, GiveASchurComplementWithinOneMatrix) {
  on_each_grid([](const ProcessGrid& grid) {
    const Whole a = good_matrix<double>(Factorization::cholesky, 21);
    const Matrix whole = spread<double>(grid, a, {3});
    const Range head{0, 12}, tail{12, 21};
    Matrix right = whole.view(head, tail), corner = whole.view(tail, tail);
    const auto first = lu(Exec(), whole.view(head, head));
    first.solve(Exec(), right);
    gemm(Exec(), Op::plain, Op::plain, -1, whole.view(tail, head), right, 1, corner);
    EXPECT_NEAR(first.log_determinant() + cholesky(Exec(), std::move(corner)).log_determinant(),
                Oracle(a).log_determinant, 1e-12);
  });
}

TEST(DenseViews, RefuseBadBounds) {
  on_grid({2, 2}, {}, [](const ProcessGrid& grid) {
    const Matrix a(grid, 10, 8, {4});
    expect_refusal("rows from 2 up to 6 must start at a multiple of the block size, 4", [&] {
      return a.view({2, 6}, {0, 8});
    });
    expect_refusal("columns from 4 up to 9 does not lie within the 8", [&] {
      return a.view({0, 4}, {4, 9});
    });
    expect_refusal("does not lie within", [&] { return a.view({8, 4}, {0, 4}); });
    expect_refusal("same on every rank", [&] { return a.view({0, grid.all().rank()}, {0, 4}); });
    EXPECT_EQ(a.view({10, 10}, {0, 8}).rows(), 0);
  });
}

TEST(DenseProducts, RefuseWhatDoesNotFit) {
  on_grid({2, 2}, {}, [](const ProcessGrid& grid) {
    const Exec exec;
    Matrix a(grid, 6, 4, {2}), c(grid, 6, 6, {2}), elsewhere(ProcessGrid(grid.all(), {1, 4}), 6, 6);
    expect_refusal("6 x 4 times one of 6 x 4",
                   [&] { gemm(exec, Op::plain, Op::plain, 1, a, a, 0, c); });
    expect_refusal("one process grid", [&] { herk(exec, Op::plain, 1, a, 0, elsewhere); });
    expect_refusal("shares entries", [&] {
      herk(exec, Op::plain, 1, c.view({0, 6}, {4, 6}), 0, c);
    });
    expect_refusal("shares entries",
                   [&] { trmm(exec, Side::left, Triangle::lower, Op::plain, 1, c, c); });
    expect_refusal("shares entries", [&] { add(exec, Op::transpose, 1, c, 1, c); });
    expect_refusal("must be square",
                   [&] { trmm(exec, Side::left, Triangle::lower, Op::plain, 1, a, c); });
    expect_refusal("same on every rank",
                   [&] { herk(exec, Op::plain, grid.all().rank(), a, 0, c); });
    expect_refusal("source is 6 x 4, and the target 6 x 6", [&] { redistribute(exec, a, c); });
    expect_refusal("has 4 entries", [&] { add_to_diagonal<double>(exec, {1, 2}, a); });
    expect_refusal("must be square", [&] { return trace(exec, a); });
    DenseMatrix<Z> z(grid, 4, 4), other(grid, 4, 4);
    expect_refusal("Op::adjoint", [&] { herk(exec, Op::transpose, 1, z, 0, other); });
  });
}

/// Where a term is far smaller than the others, three real products lose its digits, and four do
/// not.
TEST(DenseProducts, Gemm3mIsAccurateInNormAndOnlyOnRequest) {
  on_grid({1, 2}, {}, [](const ProcessGrid& grid) {
    constexpr Index n = 96;
    const Whole a =
        random_matrix(n, n, false) - Complex(0, 0x1p-60) * random_matrix(n, n, false, 2);
    const auto factor = spread<Z>(grid, a, {32});
    DenseMatrix<Z> c(factor.distribution());
    host_gemm3m_calls = 0;
    for (const bool gemm3m : {false, true}) {
      gemm(Exec(), Op::plain, Op::plain, 1, factor, factor, 0, c, {Kernels::automatic, gemm3m});
      const Whole error = collect(c) - a * a;
      double in_imaginary = 0;
      for (const Complex& entry : error.entries)
        in_imaginary = larger(in_imaginary, std::abs(entry.imag()));
      EXPECT_LT(one_norm(error), 4 * unit_roundoff<Z> * one_norm(a) * one_norm(a));
      EXPECT_TRUE(gemm3m || in_imaginary < 1e-25) << in_imaginary;
      EXPECT_EQ(std::exchange(host_gemm3m_calls, 0) > 0,
                gemm3m && !is_device<Exec> && has_gemm3m<Z>(Exec()));
    }
  });
}

TEST(DenseRedistribution, BetweenGridsOnOtherRanks) {
  on_ranks(5, {}, [](const Communicator& comm) {
    const Whole a = random_matrix(23, 14, false);
    const auto on_some = [&](bool is_member, GridShape shape, Index block, const Whole& entries) {
      const Communicator some = comm.split(is_member ? 1 : 0, comm.rank());
      if (!is_member) return std::unique_ptr<Matrix>();
      return std::make_unique<Matrix>(spread<double>(ProcessGrid(some, shape), entries, {block}));
    };
    const auto from = on_some(comm.rank() < 2, {2, 1}, 3, a);
    const auto to = on_some(comm.rank() % 4 != 0, {1, 3}, 5, NAN * a);
    redistribute<double>(Exec(), comm, from.get(), to.get());
    if (to) {
      EXPECT_EQ(collect(*to).entries, a.entries);
    }
    expect_refusal("all ranks of one process grid, and no others, must give the target", [&] {
      redistribute<double>(Exec(), comm, from.get(), comm.rank() == 2 ? nullptr : to.get());
    });
    expect_refusal("no rank gave the source",
                   [&] { redistribute<double>(Exec(), comm, nullptr, to.get()); });
  });
}

struct Numbered {
  KOKKOS_FUNCTION double operator()(Index i, Index j) const { return double(i * 10000 + j); }
};

TEST(DenseRedistribution, OfAMatrixOfManyBoxes) {
  on_grid({1, 2}, {}, [](const ProcessGrid& grid) {
    Matrix a(grid, 2300, 2100, {7}), b(ProcessGrid(grid.all(), {2, 1}), 2100, 2300, {600});
    a.fill(Numbered{});
    add(Exec(), Op::transpose, 1, a, 0, b);
    EXPECT_EQ(diagonal(Exec(), b.view({1800, 2100}, {600, 900}))[5], Numbered{}(605, 1805));
    add(Exec(), Op::transpose, -1, b, 1, a);
    EXPECT_EQ(dot(Exec(), a, a), 0);
  });
}

/// min(i, j) + 1, whose inverse is the second difference.
struct Brownian {
  KOKKOS_FUNCTION double operator()(Index i, Index j) const { return double(smaller(i, j) + 1); }
};

TEST(DenseInverse, OfBrownianMotionIsTheSecondDifference) {
  constexpr Index n = 700;
  Whole exact(n, n);
  for (Index i = 0; i < n; ++i) exact(i, i) = i + 1 < n ? 2 : 1;
  for (Index i = 1; i < n; ++i) exact(i, i - 1) = exact(i - 1, i) = -1;
  for (const auto& [shape, block] : {std::pair<GridShape, Index>{{1, 1}, n}, {{2, 2}, 48}}) {
    on_grid(shape, {}, [&, block = block](const ProcessGrid& grid) {
      for (const Factorization kind : both_factorizations) {
        Matrix a(grid, n, n, {block});
        a.fill(Brownian{});
        const double* storage = a.tile().data;
        const Matrix inverse = factor_of(kind, std::move(a)).inverse(Exec());
        EXPECT_EQ(inverse.tile().data, storage);
        EXPECT_LT(one_norm(collect(inverse) - exact), 1e-12);
      }
    });
  }
}

TEST(DenseInverse, IsRefusedWhereASolveIs) {
  on_grid({1, 2}, {}, [](const ProcessGrid& grid) {
    auto failed = lu(Exec(), Matrix(grid, 4, 4));
    expect_refusal("singular at column 0", [&] { return failed.inverse_diagonal(Exec()); });
    expect_refusal("singular at column 0", [&] { return failed.view().inverse(Exec()); });
    expect_refusal("must be square", [&] {
      return lu(Exec(), spread<double>(grid, random_matrix(5, 3, false), {})).inverse(Exec());
    });
    expect_refusal("no pivots", [&] {
      return Factor<double>(Factorization::lu, Matrix(grid, 4, 4), {}).inverse(Exec());
    });
  });
}

TEST(DenseInverse, OfARefinedSolverUndoesItsScalingAndTellsASingularMatrix) {
  on_grid({2, 2}, {}, [](const ProcessGrid& grid) {
    constexpr Index n = 30;
    Whole scales(n, n);
    for (Index i = 0; i < n; ++i) scales(i, i) = std::ldexp(1, 9 * int(i % 11));
    for (const Factorization kind : both_factorizations) {
      const Whole a = good_matrix<double>(kind, n);
      const Matrix graded = spread<double>(grid, scales * a * scales, {4});
      for (const bool mixed : {false, true}) {
        RefinedSolver<double> solver(Exec(), kind, graded, {{}, mixed});
        EXPECT_EQ(solver.factor(Exec()).factor.inverse_diagonal(Exec()).size(),
                  30U);  // spends none
        const auto entries = solver.inverse_diagonal(Exec());
        const auto report = std::move(solver).inverse(Exec());
        EXPECT_TRUE(report && entries);
        if (!report || !entries) continue;
        EXPECT_NEAR(entries.inverse->at(7) / diagonal(Exec(), *report.inverse)[7], 1, 1e-12);
        EXPECT_LT(one_norm(a * (scales * collect(*report.inverse) * scales) - identity(n)), 1e-11);
      }
    }
    const Matrix deficient = spread<double>(
        grid, 0.1 * random_matrix(n, n - 1, false) * random_matrix(n - 1, n, false, 2), {4});
    const auto report = RefinedSolver<double>(Exec(), Factorization::lu, deficient).inverse(Exec());
    EXPECT_EQ(report.failure.status, Status::singular);
    EXPECT_FALSE(report);
  });
}

}  // namespace
}  // namespace lytikos::test
