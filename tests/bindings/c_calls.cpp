#include <lytikos.h>

#include "tests/dense/fixture.hpp"

namespace lytikos::test {
namespace {

void expect_status(lytikos_status status, lytikos_status expected, const std::string& cause) {
  EXPECT_EQ(status, expected);
  EXPECT_NE(std::string(lytikos_message()).find(cause), std::string::npos) << lytikos_message();
}

#define EXPECT_OK(call) EXPECT_EQ(call, LYTIKOS_OK) << lytikos_message()

/// Complex doubles in blocks of 7, with a gap after each column, from a given process row on.
class Local {
 public:
  Local(const lytikos_grid* grid, const Whole& whole, int first_row)
      : grid_(grid), whole_(whole), first_row_(first_row) {
    entries_.assign((rows() + 2) * columns(), NAN);
    each([&](Complex& entry, Index i, Index j) { entry = whole(i, j); });
    described = {LYTIKOS_COMPLEX_DOUBLE,
                 whole.rows,
                 whole.columns,
                 7,
                 entries_.data(),
                 rows() + 2,
                 first_row,
                 0,
                 0};
  }

  Whole gathered(const Communicator& comm) {
    Whole whole(whole_.rows, whole_.columns);
    each([&](const Complex& entry, Index i, Index j) { whole(i, j) = entry; });
    comm.sum(reinterpret_cast<double*>(whole.entries.data()), 2 * whole.rows * whole.columns);
    return whole;
  }

  lytikos_matrix described{};

 private:
  Index rows() const { return lytikos_local_size(grid_, LYTIKOS_ROWS, whole_.rows, 7, first_row_); }
  Index columns() const { return lytikos_local_size(grid_, LYTIKOS_COLUMNS, whole_.columns, 7, 0); }

  void each(const std::function<void(Complex&, Index, Index)>& visit) {
    for (Index j = 0; j < columns(); ++j) {
      for (Index i = 0; i < rows(); ++i)
        visit(entries_[i + j * (rows() + 2)],
              lytikos_global_index(grid_, LYTIKOS_ROWS, i, 7, first_row_),
              lytikos_global_index(grid_, LYTIKOS_COLUMNS, j, 7, 0));
    }
  }

  const lytikos_grid* grid_;
  Whole whole_;
  int first_row_;
  std::vector<Complex> entries_;
};

void on_square_grid(const std::function<void(const Communicator&, const lytikos_grid*)>& body) {
  on_ranks(4, {}, [&](const Communicator& comm) {
    lytikos_grid* grid = nullptr;
    EXPECT_OK(lytikos_grid_create(comm.native(), 2, 0, "order=columns", &grid));
    EXPECT_EQ(lytikos_global_index(grid, LYTIKOS_ROWS, 0, 7, 0), 7 * (comm.rank() % 2));
    body(comm, grid);
    lytikos_grid_destroy(grid);
  });
}

TEST(CBinding, FactorsSolveAndInvertInTheCallersMemory) {
  on_square_grid([](const Communicator& comm, const lytikos_grid* grid) {
    for (const Factorization kind : both_factorizations) {
      for (const std::string options : {"", "refine=on", "precision=mixed"}) {
        SCOPED_TRACE(options);
        const Whole a = good_matrix<Kokkos::complex<double>>(kind, 40),
                    b = random_matrix(40, 9, true, 3);
        Local matrix(grid, a, 1), x(grid, b, 1), inverse(grid, a, 1);
        lytikos_factor* factor = nullptr;
        EXPECT_OK((kind == Factorization::lu ? lytikos_lu : lytikos_cholesky)(
            grid, &matrix.described, options.c_str(), &factor));
        EXPECT_OK(lytikos_solve(factor, LYTIKOS_PLAIN, &x.described));
        EXPECT_OK(lytikos_inverse(factor, &inverse.described));
        EXPECT_LT(solve_error(a, x.gathered(comm), b), 1e-15);
        EXPECT_LT(solve_error(a, inverse.gathered(comm) * b, b), 1e-14);
        if (!options.empty()) {
          EXPECT_EQ(matrix.gathered(comm).entries, a.entries);
        }
        lytikos_factor_destroy(factor);
      }
    }
  });
}

TEST(CBinding, FiguresAndFailuresReachAllRanks) {
  on_square_grid([](const Communicator&, const lytikos_grid* grid) {
    Whole a(20, 20);
    for (Index i = 0; i < 20; ++i) a(i, i) = i == 12 ? -8 : 1;
    lytikos_factor* factor = nullptr;
    Local indefinite(grid, a, 0), regular(grid, a, 0);
    expect_status(lytikos_cholesky(grid, &indefinite.described, nullptr, &factor),
                  LYTIKOS_NOT_POSITIVE_DEFINITE, "column 12");
    EXPECT_EQ(factor, nullptr);
    EXPECT_OK(lytikos_lu(grid, &regular.described, nullptr, &factor));
    EXPECT_STREQ(lytikos_message(), "");
    double value = 0;
    EXPECT_OK(lytikos_log_determinant(factor, &value));
    EXPECT_NEAR(value, std::log(8), 1e-15);
    EXPECT_OK(lytikos_reciprocal_condition(factor, &value));
    EXPECT_NEAR(value, 0.125, 1e-15);
    std::array<int64_t, 3> counts{};
    expect_status(lytikos_inertia(factor, counts.data()), LYTIKOS_INVALID_ARGUMENT, "inertia");
    lytikos_factor_destroy(factor);
    Local symmetric(grid, a, 0);
    EXPECT_OK(lytikos_ldlt(grid, &symmetric.described, nullptr, &factor));
    EXPECT_OK(lytikos_inertia(factor, counts.data()));
    EXPECT_EQ(counts, (std::array<int64_t, 3>{1, 0, 19}));
    lytikos_factor_destroy(factor);
  });
}

TEST(CBinding, OneRanksMistakeIsRefusedOnAll) {
  on_square_grid([](const Communicator& comm, const lytikos_grid* grid) {
    Local a(grid, random_matrix(20, 20, true), 0);
    lytikos_factor* factor = nullptr;
    const auto expect_refused = [&](const std::string& cause, const auto& spoil,
                                    const char* options = nullptr) {
      lytikos_matrix matrix = a.described;
      if (comm.rank() == 3) spoil(matrix);
      expect_status(lytikos_lu(grid, &matrix, options, &factor), LYTIKOS_INVALID_ARGUMENT, cause);
    };
    expect_refused("NULL", [](lytikos_matrix& m) { m.local = nullptr; });
    expect_refused("stride", [](lytikos_matrix& m) { m.stride = 3; });
    expect_refused("block", [](lytikos_matrix& m) { m.block = 0; });
    expect_refused("same on every rank", [](lytikos_matrix& m) { m.rows = 21; });
    expect_refused("same on every rank", [](lytikos_matrix& m) { m.scalar = LYTIKOS_FLOAT; });
    expect_refused(
        "name=value", [](lytikos_matrix&) {}, comm.rank() == 1 ? "refine" : "");
    expect_status(lytikos_solve(nullptr, LYTIKOS_PLAIN, &a.described), LYTIKOS_INVALID_ARGUMENT,
                  "the factor is NULL");

    EXPECT_OK(lytikos_lu(grid, &a.described, "refine=on", &factor));
    expect_status(lytikos_inverse(factor, &a.described), LYTIKOS_INVALID_ARGUMENT, "other memory");
    lytikos_factor_destroy(factor);
    lytikos_grid* other = nullptr;
    expect_status(lytikos_grid_create(comm.native(), 3, 0, nullptr, &other),
                  LYTIKOS_INVALID_ARGUMENT, "3");
    expect_status(lytikos_grid_create(MPI_COMM_NULL, 0, 0, nullptr, &other),
                  LYTIKOS_INVALID_ARGUMENT, "MPI_COMM_NULL");
  });
}

TEST(CBinding, TheGradientIsThatOfTheMisfit) {
  on_ranks(3, {}, [](const Communicator& comm) {
    std::vector<double> speeds(30 * 20, 1500), gradient(speeds.size());
    speeds[0] = 1400;  // these two hold the range of speeds, and so the stencil
    speeds[1] = 1600;
    const lytikos_model model{2, {30, 20}, {10, 10}, {}, speeds.data(), 0, nullptr, nullptr};
    const std::array<double, 4> sources{40, 50, 250, 30};
    const std::array<double, 2> receiver{200, 150};
    lytikos_survey survey{2, sources.data(), 1, receiver.data(), 0};
    lytikos_helmholtz* waves = nullptr;
    EXPECT_OK(lytikos_helmholtz_create(comm.native(), &model, 15, "tolerance=1e-12", &waves));
    std::vector<Complex> data(2), fields(2 * speeds.size());
    EXPECT_OK(lytikos_helmholtz_solve(waves, &survey, data.data(), fields.data()));
    EXPECT_LT(std::abs(fields[600 + 20 * 20 + 15] / data[1] - 1.0), 1e-6);

    const std::vector<Complex> observed(2, 0.01);
    const auto misfit_at = [&](double speed) {
      double misfit = 0;
      speeds[12 * 20 + 9] = speed;
      EXPECT_OK(lytikos_helmholtz_set_values(waves, speeds.data()));
      EXPECT_OK(
          lytikos_helmholtz_gradient(waves, &survey, observed.data(), &misfit, gradient.data()));
      return misfit;
    };
    const double slope = (misfit_at(1500.1) - misfit_at(1499.9)) / 0.2;
    EXPECT_NEAR(misfit_at(1500), (std::norm(data[0] - 0.01) + std::norm(data[1] - 0.01)) / 2,
                1e-12);
    EXPECT_NEAR(gradient[12 * 20 + 9] / slope, 1, 1e-5);

    speeds[599] = -1;
    expect_status(lytikos_helmholtz_set_values(waves, speeds.data()), LYTIKOS_INVALID_ARGUMENT,
                  "speed");
    if (comm.rank() == 2) survey.receivers = sources.data();
    expect_status(lytikos_helmholtz_solve(waves, &survey, data.data(), nullptr),
                  LYTIKOS_INVALID_ARGUMENT, "receivers must be the same");
    if (comm.rank() == 2) survey.sources = nullptr;
    expect_status(lytikos_helmholtz_solve(waves, &survey, data.data(), nullptr),
                  LYTIKOS_INVALID_ARGUMENT, "sources is NULL");
    lytikos_helmholtz_destroy(waves);
  });
}

#undef EXPECT_OK

}  // namespace
}  // namespace lytikos::test
