#include <lytikos/dense/mixed.hpp>

#include "tests/dense/fixture.hpp"

namespace lytikos::test {
namespace {

void expect_failure(Factorization kind, const ProcessGrid& grid, const Whole& a, Status status,
                    Index column) {
  SCOPED_TRACE(name_of(kind));
  auto matrix = spread<double>(grid, a, {3});
  const Failure mixed = MixedSolver<double>(Exec(), kind, matrix).failure();
  const auto factor = factor_of(kind, std::move(matrix));
  for (const Failure& failure : {factor.failure(), mixed}) {
    EXPECT_EQ(failure.status, status);
    EXPECT_EQ(failure.column, column);
  }
  const double reciprocal = factor.reciprocal_condition(Exec());
  EXPECT_TRUE(status == Status::not_finite ? std::isnan(reciprocal) : reciprocal == 0);
  DenseMatrix<double> b(grid, a.rows, 1, {3});
  EXPECT_THROW(factor.solve(Exec(), b), InvalidArgument);
}

TEST(DenseFaults, EveryRankHearsOfAFailedPivot) {
  on_each_grid([](const ProcessGrid& grid) {
    for (const Index column : {1, 4, 7, 13}) {
      Whole singular = good_matrix<double>(Factorization::lu, 14);
      for (Index i = 0; i < 14; ++i) singular(i, column) = 0;
      expect_failure(Factorization::lu, grid, singular, Status::singular, column);
      Whole indefinite = good_matrix<double>(Factorization::cholesky, 14);
      indefinite(column, column) = -1;
      expect_failure(Factorization::cholesky, grid, indefinite, Status::not_positive_definite,
                     column);
    }
  });
}

TEST(DenseFaults, EveryRankHearsOfAnEntryThatIsNotFinite) {
  on_each_grid([](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      const Whole good = good_matrix<double>(kind, 14);
      expect_failure(kind, grid, NAN * good, Status::not_finite, 0);
      for (const auto& [i, j, value] : {std::tuple{10, 4, infinity}, {13, 13, NAN}}) {
        Whole a = good;
        a(i, j) = value;
        expect_failure(kind, grid, a, Status::not_finite, j);
      }
    }
  });
}

TEST(DenseFaults, OverflowDuringEliminationIsNoSuccess) {
  Whole a(2, 2);
  a.entries = {1, -1, 1e308, 1e308};
  on_each_grid([&](const ProcessGrid& grid) {
    auto matrix = spread<double>(grid, a, {3});
    EXPECT_TRUE(MixedSolver<double>(Exec(), Factorization::lu, matrix));  // which equilibrates
    const Failure failure = lu(Exec(), std::move(matrix)).failure();
    EXPECT_EQ(std::pair(failure.status, failure.column), std::pair(Status::not_finite, Index{1}));
  });
}

TEST(DenseFaults, MisuseThrowsOnEveryRankAndLosesNothing) {
  on_grid({2, 3}, {}, [](const ProcessGrid& grid) {
    const bool odd_one = grid.all().rank() == 4;
    using Matrix = DenseMatrix<double>;
    EXPECT_THROW(Matrix(grid, -1, 2), InvalidArgument);
    EXPECT_THROW(Matrix(grid, 8, odd_one ? 9 : 8), InvalidArgument);
    EXPECT_THROW(Matrix(grid, Index{1} << 30, Index{1} << 30), OutOfMemory);
    const Array<double, Exec> storage("storage", 64);
    EXPECT_THROW(Matrix({grid, 8, 8, {2}}, storage.data(), odd_one ? 3 : 4), InvalidArgument);

    Matrix oblong(grid, 8, 7, {2}), other_blocks(grid, 8, 1, {3}), shorter(grid, 7, 1, {2});
    EXPECT_THROW(static_cast<void>(cholesky(Exec(), std::move(oblong))), InvalidArgument);

    const Whole a = good_matrix<double>(Factorization::lu, 8);
    Matrix matrix = spread<double>(grid, a, {2});
    FactorOptions options;
    options.pipeline = odd_one ? Pipeline::none : Pipeline::split;
    EXPECT_THROW(static_cast<void>(lu(Exec(), std::move(matrix), options)), InvalidArgument);
    // NOLINTBEGIN(bugprone-use-after-move): what a matrix is after a move is under test
    EXPECT_EQ(collect(matrix).entries, a.entries);
    const auto factor = lu(Exec(), std::move(matrix));
    EXPECT_THROW(factor.solve(Exec(), matrix), InvalidArgument);
    // NOLINTEND(bugprone-use-after-move)
    EXPECT_THROW(factor.solve(Exec(), other_blocks), InvalidArgument);
    EXPECT_THROW(factor.solve(Exec(), shorter), InvalidArgument);
  });
}

TEST(DenseFaults, SolvesInMessagesOf64Bytes) {
  on_grid({2, 3}, {Path::automatic, 64}, [](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      expect_solved<double>(kind, grid, good_matrix<double>(kind, 30), {4});
    }
  });
}

TEST(DenseFaults, SolvesForManyRightHandSides) {
  for (const GridShape shape : {GridShape{2, 1}, {1, 2}}) {
    on_grid(shape, {}, [](const ProcessGrid& grid) {
      expect_solved<double>(Factorization::lu, grid, good_matrix<double>(Factorization::lu, 250),
                            {50}, {}, 125);
    });
  }
}

TEST(DenseFaults, SolvesOnChangingGridsAndOnHalvesAtOnce) {
  const Whole a = good_matrix<double>(Factorization::lu, 9);
  on_ranks(4, {}, [&](const Communicator& comm) {
    for (int round = 0; round < 5; ++round) {
      expect_solved<double>(Factorization::lu, ProcessGrid(comm, {1, 4}), a, {2});
      expect_solved<double>(Factorization::lu, ProcessGrid(comm, {2, 2}, RankOrder::by_columns), a,
                            {2});
      const int half = comm.rank() % 2;
      expect_solved<double>(Factorization::lu, ProcessGrid(comm.split(half, 0), {1 + half, 0}), a,
                            {2 + half});
    }
  });
}

}  // namespace
}  // namespace lytikos::test
