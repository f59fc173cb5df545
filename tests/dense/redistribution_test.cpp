#include <lytikos/dense/redistribution.hpp>

#include "tests/dense/fixture.hpp"
#include "tests/harness/refusal.hpp"
#include "tests/harness/tools.hpp"

namespace lytikos::test {
namespace {

using Entry = MatrixEntry<Kokkos::complex<double>>;

void add_list(const std::vector<Entry>& list, DenseMatrix<Kokkos::complex<double>>& matrix) {
  const auto entries = copy_to<Entry>("test", Exec(), list.data(), list.size());
  add_entries(Exec(), entries.data(), list.size(), matrix);
}

TEST(DenseRedistribution, EntriesFromAnyRankAddUp) {
  const Whole a = rounded<float>(random_matrix(13, 9, true));
  on_each_grid([&](const ProcessGrid& grid) {
    const int me = grid.all().rank(), ranks = grid.all().size();
    const ForceDeviceShape shape(ranks == 2);
    std::vector<Entry> own;
    for (Index k = 0; k < a.rows * a.columns; ++k) {
      for (const Index giver : {k % 5 % ranks, Index{0}}) {
        if (giver == me) own.push_back({k % a.rows, k / a.rows, a.entries[k]});
      }
    }
    DenseMatrix<Kokkos::complex<double>> matrix(grid, a.rows, a.columns, {2, grid.rows() - 1});
    add_list(own, matrix);
    if (me == ranks - 1) own.push_back({0, a.columns, 1});
    expect_refusal("outside the 13 x 9 matrix", [&] { add_list(own, matrix); });
    EXPECT_EQ(collect(matrix).entries, (2 * a).entries);
  });
}

TEST(DenseRedistribution, RowsInAnyOrderGoThereAndBack) {
  const Whole a = random_matrix(17, 11, false);
  on_each_grid([&](const ProcessGrid& grid) {
    std::vector<Index> own;
    for (Index i = a.rows - 1; i >= 0; --i) {
      if (i * i % 7 % grid.all().size() == grid.all().rank()) own.push_back(i);
    }
    const auto count = static_cast<Index>(own.size()), stride = count + 2;
    std::vector<double> rows(stride * a.columns, -1), back = rows;
    for (Index j = 0; j < a.columns; ++j) {
      for (Index k = 0; k < count; ++k) rows[k + j * stride] = a(own[k], j).real();
    }
    const auto in = copy_to<double>("test", Exec(), rows.data(), rows.size());
    const auto out = copy_to<double>("test", Exec(), back.data(), back.size());

    DenseMatrix<double> matrix(grid, a.rows, a.columns, {3, 0, grid.columns() - 1});
    const RowLayout<double> layout(Exec(), matrix.distribution(), own);
    {
      const Observer observer;
      layout.to_matrix(Exec(), {in.data(), count, a.columns, stride}, matrix);
      layout.from_matrix(Exec(), matrix, {out.data(), count, a.columns, stride});
      EXPECT_TRUE(observer.downloads.empty() || grid.all().size() > 1);
    }
    EXPECT_EQ(collect(matrix).entries, a.entries);
    download(Exec(), back.data(), out.data(), back.size());
    EXPECT_EQ(back, rows);

    if (grid.all().rank() == 0) own.push_back(4);
    expect_refusal("row 4 is held 2 times",
                   [&] { return RowLayout<double>(Exec(), matrix.distribution(), own); });
  });
}

}  // namespace
}  // namespace lytikos::test
