// Saved factors from C++. tests/drivers/test_saved_factors.py has the damaged files.
#include <filesystem>

#include <unistd.h>

#include <lytikos/io/factor_file.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/harness/refusal.hpp"

namespace lytikos::test {
namespace {

void with_factor_file(const std::function<void(const Communicator&, const io::OutputFile&)>& body) {
  try {
    io::require_factor_files("the test");
  } catch (const InvalidArgument& error) {
    GTEST_SKIP() << error.what();
  }
  on_ranks(4, {}, [&](const Communicator& comm) {
    std::string path = testing::TempDir() + "lytikos-" + std::to_string(getpid()) + ".h5";
    comm.broadcast(path, 0);
    body(comm, io::OutputFile(comm, path));
    comm.barrier();
    if (comm.rank() == 0) std::filesystem::remove(path);
  });
}

TEST(DenseFactorFile, GivesTheSameFactorOnAnotherGrid) {
  with_factor_file([](const Communicator& comm, const io::OutputFile& output) {
    using Scalar = Kokkos::complex<float>;
    for (const Index columns : {0, 70, 150}) {
      const auto saved = lu(
          Exec(), spread<Scalar>(ProcessGrid(comm), random_matrix(141, columns, true), {5, 1, 1}));
      io::write_factor(output, saved);
      const io::FactorFile file(comm, output.path(), Factorization::lu);
      const auto read = file.read<Scalar>(ProcessGrid(comm, {4, 1}), {33, 2});
      EXPECT_EQ(collect(read.matrix()).entries, collect(saved.matrix()).entries);
      EXPECT_EQ(read.pivots(), saved.pivots());
      EXPECT_EQ(read.norm(), saved.norm());
      expect_refusal("holds a complex factor", [&] { return file.read<float>(ProcessGrid(comm)); });
    }
  });
}

TEST(DenseFactorFile, GivesScaledFactorsToASolverAlone) {
  with_factor_file([](const Communicator& comm, const io::OutputFile& output) {
    const ProcessGrid grid(comm);
    const Whole a = 1e-200 * good_matrix<double>(Factorization::cholesky, 20);
    const auto matrix = spread<double>(grid, a, {3});
    io::write_factor(output,
                     RefinedSolver<double>(Exec(), Factorization::cholesky, matrix).factor(Exec()));
    expect_refusal("the factorization failed", [&] {
      io::write_factor(output, cholesky(Exec(), DenseMatrix<double>(grid, 3, 3)));
    });

    const io::FactorFile file(comm, output.path(), Factorization::cholesky);
    expect_refusal("read_scaled", [&] { return file.read<double>(grid); });
    expect_refusal("the blocking of its factor", [&] {
      return RefinedSolver<double>(Exec(), file.read_scaled<double>(grid, {4}), matrix);
    });
    auto x = spread<double>(grid, a, {4});
    EXPECT_TRUE(
        RefinedSolver<double>(Exec(), file.read_scaled<double>(grid, {4})).solve(Exec(), x));
    EXPECT_LT(one_norm(collect(x) - identity(20)), 1e-14);
  });
}

}  // namespace
}  // namespace lytikos::test
