#include <lytikos/sparse/jacobi.hpp>

#include "tests/harness/refusal.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

using Entries = std::vector<MatrixEntry<ComplexDouble>>;

constexpr Index order = 41;
const Extents line{order, 1, 1};

/// Some at one place, and on a diagonal whose sizes differ widely.
Entries scattered_entries() {
  const Phasors values = random_phasors({5 * order, 1, 1}, 3);
  Entries entries;
  for (Index i = 0; i < order; ++i) entries.push_back({i, i, {8 + 10.0 * i * i, 1}});
  for (Index k = 0; k < 5 * order; ++k)
    entries.push_back({k % order, k * k / 7 % order, values[k]});
  return entries;
}

Phasors plain_product(const Entries& entries, bool transposed, const Phasors& x) {
  Phasors y(order);
  for (const auto& [i, j, value] : entries) {
    y[transposed ? j : i] += Phasor(value.real(), value.imag()) * x[transposed ? i : j];
  }
  return y;
}

/// The last rank gives all entries.
SparseMatrix<ComplexDouble> matrix_of(const Slabs& slabs, const Entries& entries) {
  const Communicator& comm = slabs.comm();
  return {Exec(), comm, slabs.local_size(), comm.rank() == comm.size() - 1 ? entries : Entries()};
}

TEST(SparseRows, ProductsAndSolvesMatchTheEntries) {
  const Entries entries = scattered_entries();
  const Phasors u = random_phasors(line, 4);
  on_each_cut(line, [&](const Slabs& slabs) {
    const auto A = matrix_of(slabs, entries);
    EXPECT_LT(relative_error(product_with(A, slabs, u), plain_product(entries, false, u)), 1e-15);
    const auto b = own_part<ComplexDouble>(slabs, u), y = A.make_vector(Exec());
    A.apply_transpose(Exec(), b, y);
    EXPECT_LT(relative_error(whole_of(slabs, y), plain_product(entries, true, u)), 1e-15);

    const Jacobi jacobi(Exec(), A);
    for (const Krylov method : {bicg, bicgstab}) {
      const auto x = A.make_vector(Exec());
      EXPECT_LT(method(Exec(), A, jacobi, b, x, {1e-12}).iterations, 12);
      EXPECT_LT(relative_error(plain_product(entries, false, whole_of(slabs, x)), u), 1e-12);
    }
    expect_refusal("COCG needs a symmetric", [&] { return cocg(Exec(), A, b, y); });
  });
}

TEST(SparseRows, TheFirstAsymmetryAndEmptyDiagonalsAreFound) {
  on_each_cut(line, [&](const Slabs& slabs) {
    Entries entries{{2, 40, {1, 2}}, {40, 2, {1, 2}}, {7, 7, 1}};
    EXPECT_TRUE(matrix_of(slabs, entries).is_symmetric());
    EXPECT_FALSE(matrix_of(slabs, {{1, 1, 1e30}, {5, 5, 1e30}, {1, 5, 1}}).is_symmetric());
    entries.push_back({39, 30, 1});
    const auto A = matrix_of(slabs, entries);
    EXPECT_EQ(A.asymmetry(), (std::array<Index, 2>{30, 39}));
    EXPECT_EQ(Jacobi(Exec(), A).unscaled_rows(), order - 1);
    entries.push_back({order, 0, 1});
    expect_refusal("(41, 0) lies outside", [&] { return matrix_of(slabs, entries); });
  });
}

}  // namespace
}  // namespace lytikos::test
