// What Kokkos Tools can see of a solve.
#include <lytikos/core/compat/device.hpp>
#include <lytikos/dense/mixed.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/harness/device_counts.hpp"

namespace lytikos::test {
namespace {

template <class Scalar>
class DenseVendor : public testing::Test {};
TYPED_TEST_SUITE(DenseVendor, AllScalars, );

TYPED_TEST(DenseVendor, EveryProductOfASolveReachesTheVendorLibrary) {
  using Scalar = TypeParam;
  const GemmPath path = trace_gemm<Scalar>(Exec());
  EXPECT_EQ(path.vendor.empty(), !path.vendor_available);
  if (!path.vendor_available) GTEST_SKIP() << "this build has no vendor's BLAS";
  on_grid({1, 2}, {}, [&](const ProcessGrid& grid) {
    const Observer observer;
    for (const Factorization kind : both_factorizations) {
      expect_solved<Scalar>(kind, grid, good_matrix<Scalar>(kind, 90), {40});
    }
    Index products = 0;
    for (const std::string& region : observer.regions) {
      if (region.find("::gemm[") == std::string::npos) continue;
      ++products;
      EXPECT_NE(region.find(path.vendor), std::string::npos) << region;
    }
    EXPECT_GT(products, 0);
  });
}

TEST(DenseConventions, TheKernelsThatWereAskedForDoTheWork) {
  if (!has_vendor_kernels()) {
    FactorOptions options;
    options.kernels = Kernels::vendor;
    return on_grid({1, 2}, {}, [&](const ProcessGrid& grid) {
      EXPECT_THROW(static_cast<void>(lu(Exec(), DenseMatrix<double>(grid, 4, 4), options)),
                   InvalidArgument);
    });
  }
  on_grid({1, 1}, {}, [](const ProcessGrid& grid) {
    for (const Kernels kernels : {Kernels::vendor, Kernels::portable}) {
      FactorOptions options;
      options.kernels = kernels;
      options.panel = PanelStrategy::device;
      const Observer observer;
      for (const Factorization kind : both_factorizations) {
        expect_solved<double>(kind, grid, good_matrix<double>(kind, 90), {40}, options);
      }
      std::set<std::string> called;
      for (const std::string& region : observer.regions) {
        if (region.rfind("lytikos::", 0) != 0 || region.back() != ']') continue;
        called.insert(region.substr(9, region.find('[') - 9));
      }
      const std::set<std::string> all{"gemm", "getrf", "herk", "potrf", "trsm"};
      EXPECT_EQ(called, kernels == Kernels::vendor ? all : std::set<std::string>());
    }
  });
}

TEST(DenseConventions, KernelsRunOnTheInstanceThatWasPassedInOrOnItsUrgentOne) {
  if (!InstancesInUse::can_be_seen())
    GTEST_SKIP() << "it needs two instances that can be told apart";
  const auto id_of = InstancesInUse::id_of;
  const Exec own = *make_urgent_instance(Exec());
  const std::set allowed{id_of(own), id_of(*make_urgent_instance(own))};
  EXPECT_EQ(allowed.count(id_of(Exec())), 0U);
  on_grid({2, 2}, {}, [&](const ProcessGrid& grid) {
    for (const Factorization kind : both_factorizations) {
      for (const Pivoting pivoting : {Pivoting::partial, Pivoting::tournament}) {
        auto a = spread<double>(grid, good_matrix<double>(kind, 50), {8});
        auto b = spread<double>(grid, random_matrix(50, 2, false), {8});
        FactorOptions options;
        options.pivoting = pivoting;
        // An old Kokkos Kernels multiplies on the default instance alone.
        if (pivoting == Pivoting::partial && KOKKOS_VERSION >= 30600)
          options.kernels = Kernels::portable;
        const InstancesInUse used;
        EXPECT_TRUE(MixedSolver<double>(own, kind, a, options).solve(own, b));
        const auto factor = kind == Factorization::lu ? lu(own, std::move(a), options)
                                                      : cholesky(own, std::move(a), options);
        EXPECT_GT(factor.reciprocal_condition(own), 0);
        EXPECT_EQ(used.ids(), allowed);
      }
    }
  });
}

TEST(DenseConventions, LabelsAllAndDownloadsOnlyMessagesPivotsAndScalars) {
  const ForceDeviceShape shape;
  const Index n = 96;
  for (const GridShape grid_shape : {GridShape{1, 1}, {2, 2}}) {
    on_grid(grid_shape, {}, [&](const ProcessGrid& grid) {
      for (const Factorization kind : both_factorizations) {
        auto a = spread<double>(grid, good_matrix<double>(kind, n), {16});
        auto b = spread<double>(grid, random_matrix(n, 2, false), {16});
        const Observer observer;
        factor_of(kind, std::move(a)).solve(Exec(), b);

        EXPECT_GT(observer.kernels.size(), 5U);
        for (const std::string& label : observer.kernels) {
          EXPECT_TRUE(label.rfind("lytikos::", 0) == 0 || label.rfind("Kokkos::", 0) == 0) << label;
        }
        for (const std::string& label : observer.allocations) {
          EXPECT_TRUE(label.rfind("lytikos::", 0) == 0 || label.rfind("Kokkos::", 0) == 0) << label;
        }
        std::uint64_t pivot_bytes = 0;
        for (const auto& [region, bytes] : observer.downloads) {
          const bool is_message = region == "lytikos::message" && grid.all().size() > 1;
          if (region == "lytikos::pivots") pivot_bytes += bytes;
          else EXPECT_TRUE(is_message || bytes <= 16) << bytes << " bytes in " << region;
        }
        EXPECT_EQ(pivot_bytes, is_device<Exec> ? n * sizeof(Index) : 0);
      }
    });
  }
}

}  // namespace
}  // namespace lytikos::test
