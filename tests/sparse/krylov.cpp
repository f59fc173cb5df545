#include <lytikos/sparse/models.hpp>

#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

/// Any map of whole vectors, by way of the host. It offers no fused directions.
class HostOperator final : public DistributedOperator<ComplexDouble> {
 public:
  using Map = std::function<Phasors(const Phasors& x, bool transposed)>;

  HostOperator(Slabs slabs, bool symmetric, Map map)
      : slabs_(std::move(slabs)), symmetric_(symmetric), map_(std::move(map)) {}

  const Communicator& comm() const override { return slabs_.comm(); }
  Index local_size() const override { return slabs_.local_size(); }
  bool is_symmetric() const override { return symmetric_; }
  void apply(const Exec&, const ConstVector& x, const Vector& y) const override {
    multiply(x, y, false);
  }
  void apply_transpose(const Exec&, const ConstVector& x, const Vector& y) const override {
    multiply(x, y, true);
  }

 private:
  void multiply(const ConstVector& x, const Vector& y, bool transposed) const {
    const auto copy = allocate<ComplexDouble, Exec>("test", x.size());
    Kokkos::deep_copy(copy, x);
    Kokkos::deep_copy(y, own_part<ComplexDouble>(slabs_, map_(whole_of(slabs_, copy), transposed)));
  }

  Slabs slabs_;
  bool symmetric_;
  Map map_;
};

/// Solves from zero, and checks the reported residual against one taken on the host.
template <class Scalar>
KrylovReport checked_solve(Method method, const DistributedOperator<Scalar>& A, const Slabs& slabs,
                           const Phasors& b, const KrylovOptions& options,
                           const Operator<Scalar>* M = nullptr) {
  SCOPED_TRACE(std::string(to_string(method)) + (M ? ", preconditioned" : ""));
  const auto rhs = own_part<Scalar>(slabs, b), x = own_part<Scalar>(slabs, Phasors(b.size()));
  const Krylov solve{method};
  KrylovReport report =
      M ? solve(Exec(), A, *M, rhs, x, options) : solve(Exec(), A, rhs, x, options);
  const double residual = relative_error(product_with(A, slabs, whole_of(slabs, x)), b);
  EXPECT_NEAR(report.residual, residual, 1e-5 * residual);
  EXPECT_EQ(report.status == Status::ok, residual <= options.tolerance);
  EXPECT_EQ(static_cast<Index>(report.history.size()), report.iterations + 1);
  return report;
}

template <class Scalar>
void expect_all_methods_converge(const Medium& medium, double tolerance) {
  const Phasors b = random_phasors(medium.grid(), 2);
  on_each_cut(medium.grid(), [&](const Slabs& slabs) {
    const HelmholtzOperator<Scalar> H(Exec(), slabs, medium, 0.1);
    const Multigrid<Scalar> M(Exec(), H);
    for (const Method method : all_methods) {
      EXPECT_TRUE(checked_solve(method, H, slabs, b, {tolerance}));
      EXPECT_TRUE(checked_solve(method, H, slabs, b, {tolerance}, &M));
    }
  });
}

TEST(SparseKrylov, EveryMethodConverges) {
  expect_all_methods_converge<ComplexDouble>(rough_medium({5, 2, 4}, 2), 1e-10);
  expect_all_methods_converge<ComplexFloat>(rough_medium({5, 2, 4}, 2), 1e-4);
  expect_all_methods_converge<ComplexDouble>(rough_medium({2, 3, 4}, 0), 1e-10);
  expect_all_methods_converge<ComplexDouble>(rough_medium({1, 1, 1}, 0), 1e-10);
}

TEST(SparseKrylov, EveryMethodConvergesWithTheKernelsOfADevice) {
  const ForceDeviceShape shape;
  expect_all_methods_converge<ComplexDouble>(rough_medium({2, 3, 4}, 0), 1e-10);
  expect_all_methods_converge<ComplexFloat>(rough_medium({5, 2, 4}, 2), 1e-4);
}

TEST(SparseKrylov, FusedStepsEqualPlainOnes) {
  // The second grid has planes wide enough to be swept in bands.
  for (const Extents& nodes : {Extents{21, 9, 30}, {6, 70, 251}}) {
    const Medium medium = rough_medium(nodes, 0);
    const Phasors b = random_phasors(nodes, 3);
    on_each_cut(nodes, [&](const Slabs& slabs) {
      const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, medium, 0.1);
      const HostOperator plain(slabs, true,
                               [&](const Phasors& x, bool) { return product_with(H, slabs, x); });
      for (const Method method : {Method::bicg, Method::cocg}) {
        const double expected = checked_solve(method, plain, slabs, b, {0, 3}).residual;
        const KrylovReport fused = checked_solve(method, H, slabs, b, {0, 3});
        EXPECT_NEAR(fused.residual, expected, 1e-10 * expected);
        EXPECT_NEAR(fused.history.back(), expected, 1e-10 * expected);
      }
    });
  }
}

/// Tridiagonal, and neither symmetric nor Hermitian.
Phasors lopsided(const Phasors& x, bool transposed) {
  Phasor below(-1, 0.7), above(0.3, 1.1);
  if (transposed) std::swap(below, above);
  Phasors y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    y[i] = Phasor(2.5, 0.1 * i) * x[i] + (i > 0 ? below * x[i - 1] : 0) +
           (i + 1 < x.size() ? above * x[i + 1] : 0);
  }
  return y;
}

TEST(SparseKrylov, SolvesWithoutSymmetry) {
  on_ranks(1, {}, [](const Communicator& comm) {
    const Slabs slabs(comm, {20, 1, 1});
    const HostOperator A(slabs, false, lopsided);
    const Phasors b = random_phasors(slabs.grid(), 4);
    for (const Operator<ComplexDouble>* M : {&A, static_cast<const HostOperator*>(nullptr)}) {
      // Only with the right transposes does BiCG end after as many steps as there are unknowns.
      const KrylovReport report = checked_solve(Method::bicg, A, slabs, b, {1e-8, 22}, M);
      EXPECT_TRUE(report);
      EXPECT_TRUE(report.restarts.empty());
      EXPECT_TRUE(checked_solve(Method::bicgstab, A, slabs, b, {1e-8}, M));
    }
    EXPECT_THROW((void)checked_solve(Method::cocg, A, slabs, b, {}), InvalidArgument);
  });
}

TEST(SparseKrylov, NamesABreakdownThatNoMethodSurvives) {
  on_ranks(1, {}, [](const Communicator& comm) {
    const Slabs slabs(comm, {2, 1, 1});
    const HostOperator exchange(slabs, true, [](const Phasors& x, bool) {
      return Phasors{x[1], x[0]};
    });
    const KrylovReport report = checked_solve(Method::cocg, exchange, slabs, {1, 0}, {});
    EXPECT_EQ(report.status, Status::breakdown);
    EXPECT_EQ(report.residual, 1);
  });
}

class SparseOutcomes : public testing::Test {
 protected:
  using Helmholtz = HelmholtzOperator<ComplexDouble>;

  void on_problem(const std::function<void(const Helmholtz&, const Slabs&)>& body) const {
    for (const int ranks : {1, 2}) {
      on_ranks(ranks, {}, [&](const Communicator& comm) {
        const Slabs slabs(comm, medium_.grid());
        body(Helmholtz(Exec(), slabs, medium_, 0.1), slabs);
      });
    }
  }

  Medium medium_ = rough_medium({4, 3, 3}, 2);
  Phasors b_ = random_phasors(medium_.grid(), 5);
};

TEST_F(SparseOutcomes, CocgGivesWayWhenTheSourcesCancel) {
  Phasors b(b_.size());
  b[100] = 1;
  b[300] = Phasor(0, 1);
  on_problem([&](const Helmholtz& H, const Slabs& slabs) {
    const KrylovReport report = checked_solve(Method::cocg, H, slabs, b, {});
    EXPECT_TRUE(report);
    EXPECT_EQ(report.restarts.size(), 1U);
    for (const Restart& restart : report.restarts) {
      EXPECT_EQ(restart.cause, Status::breakdown);
      EXPECT_EQ(restart.method, Method::bicg);
    }
  });
}

TEST_F(SparseOutcomes, LimitsAreKept) {
  on_problem([&](const Helmholtz& H, const Slabs& slabs) {
    for (const Method method : all_methods) {
      EXPECT_EQ(checked_solve(method, H, slabs, b_, {1e-6, 3}).status, Status::not_converged);
      EXPECT_EQ(checked_solve(method, H, slabs, b_, {0, 300}).iterations, 300);
      const KrylovReport too_fine = checked_solve(method, H, slabs, b_, {1e-19});
      EXPECT_EQ(too_fine.status, Status::inaccurate);
      EXPECT_LT(too_fine.residual, 1e-14);
    }
  });
}

TEST_F(SparseOutcomes, TakesAnyScaleAndAnyStart) {
  on_problem([&](const Helmholtz& H, const Slabs& slabs) {
    const auto solve = [&](double scale, const Helmholtz::Vector& x, Phasor last = 1) {
      Phasors b = b_;
      b.back() = last;
      for (Phasor& value : b) value *= scale;
      return bicg(Exec(), H, own_part<ComplexDouble>(slabs, b), x);
    };
    const auto x = H.make_vector(Exec());
    const Index iterations = solve(1, x).iterations;
    EXPECT_EQ(solve(1, x).iterations, 0);
    EXPECT_EQ(solve(0x1p-700, H.make_vector(Exec())).iterations, iterations);
    EXPECT_EQ(solve(0x1p700, H.make_vector(Exec())).iterations, iterations);
    EXPECT_EQ(solve(1, H.make_vector(Exec()), NAN).status, Status::not_finite);
    EXPECT_TRUE(solve(0, x));
    EXPECT_EQ(whole_of(slabs, x), Phasors(b_.size()));
  });
}

TEST_F(SparseOutcomes, ProgressRisesToOne) {
  on_problem([&](const Helmholtz& H, const Slabs& slabs) {
    std::vector<double> shares{0};
    const auto note = [&](double share) { shares.push_back(share); };
    EXPECT_TRUE(checked_solve(Method::cocg, H, slabs, b_, {1e-6, 1000, note}));
    EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
    EXPECT_EQ(shares.back(), 1);
  });
}

TEST(SparseKrylov, ReportsTheTruthInAResonantBox) {
  Medium box = classic({{7, 7, 7}});
  box.speed = [](Index, Index, Index) { return 1; };
  box.dispersion_correction = false;
  const double lowest_mode = std::sqrt(6 - 6 * std::cos(math::pi / 8)) / (2 * math::pi);
  on_ranks(1, {}, [&](const Communicator& comm) {
    const Slabs slabs(comm, box.grid());
    const HelmholtzOperator<ComplexDouble> H(Exec(), slabs, box, lowest_mode);
    for (const Method method : all_methods) {
      EXPECT_FALSE(checked_solve(method, H, slabs, random_phasors(box.grid(), 6), {1e-8, 500}));
    }
  });
}

}  // namespace
}  // namespace lytikos::test
