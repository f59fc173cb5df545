// The multifrontal solver on a tree that comes from no grid.
#include "sparse/src/direct/multifrontal.hpp"

#include "tests/harness/ranks.hpp"

namespace lytikos::test {
namespace {

/// Block p is the parent of the blocks 3p + 1 to 3p + 3, and each block touches only its parent.
constexpr int block_size = 5, ternary_blocks = 13, ternary_order = block_size * ternary_blocks;

struct TernaryEntries {
  using Unknown = int;

  template <class Scalar>
  KOKKOS_FUNCTION Scalar off_diagonal(int a, int b, const Scalar*) const {
    const int upper = smaller(a, b) / block_size, lower = larger(a, b) / block_size;
    if (upper != lower && upper != (lower - 1) / 3) return Scalar();
    return make_scalar<Scalar>((a * b % 7 - 3) / 4.0, ((a + b) % 5 - 2) / 4.0);
  }
  KOKKOS_FUNCTION double size_of_row(int, const void*) const { return 1; }
};

/// Rank 0 keeps the root. Each rank is to have one of its three subtrees, or one rank all.
AssemblyTree<int> ternary_tree(const Communicator& comm, std::vector<int>& kept) {
  const auto rows_of = [](int block) {
    FrontRows<int> rows;
    for (int n = 0; n < block_size; ++n) rows.unknowns.push_back(block * block_size + n);
    for (int n = 0; n < block_size && block > 0; ++n) {
      rows.unknowns.push_back((block - 1) / 3 * block_size + n);
      rows.in_parent.push_back(n);
    }
    return rows;
  };
  const auto keep = [&](int unknown) {
    kept.push_back(unknown);
    return static_cast<int>(kept.size()) - 1;
  };
  AssemblyTree<int> tree;
  const std::function<void(int, int)> add = [&](int block, int parent) {
    const int number = tree.add_front(parent, rows_of(block), keep);
    for (int child = 3 * block + 1; child <= 3 * block + 3 && child < ternary_blocks; ++child)
      add(child, number);
  };
  if (comm.size() > 1) tree.shared.push_back({rows_of(0), {}, comm.rank()});
  for (int n = 0; n < block_size && comm.size() > 1 && comm.rank() == 0; ++n)
    tree.shared[0].slots.push_back(keep(n));
  add(comm.size() > 1 ? 1 + comm.rank() : 0, -1);
  return tree;
}

template <class Scalar>
void expect_known_solution(const Communicator& comm) {
  const auto known = [](int unknown) { return make_scalar<Scalar>(1 + unknown % 3, unknown % 2); };
  std::vector<int> kept;
  Multifrontal<Scalar, TernaryEntries, Exec> fronts(Exec(), comm, ternary_tree(comm, kept));
  const auto slots = static_cast<Index>(kept.size());
  std::vector<Scalar> diagonal(slots), x(slots);
  for (Index slot = 0; slot < slots; ++slot) {
    const int row = kept[slot];
    diagonal[slot] = Scalar(row % 2 == 0 ? 20 : -20);
    for (int column = 0; column < ternary_order; ++column) {
      x[slot] += known(column) *
                 (column == row ? diagonal[slot]
                                : TernaryEntries().off_diagonal<Scalar>(row, column, nullptr));
    }
  }
  const auto on_device = [&](const std::vector<Scalar>& values) {
    return copy_to("test", Exec(), values.data(), slots);
  };
  const auto stored = on_device(diagonal), b = on_device(x);
  EXPECT_TRUE(
      fronts.factor(Exec(), {}, Tile<Scalar>::contiguous(stored.data(), 1, slots), nullptr));
  fronts.solve(Exec(), Tile<Scalar>::contiguous(b.data(), 1, slots));
  download(Exec(), x.data(), b.data(), slots);
  EXPECT_EQ(comm.sum(static_cast<double>(slots)), ternary_order);
  for (Index slot = 0; slot < slots; ++slot)
    EXPECT_LT(modulus(x[slot] - known(kept[slot])), 100 * unit_roundoff<Scalar>) << kept[slot];
}

TEST(SparseMultifrontal, AnyTreeIsSolvedInEveryScalar) {
  for (const int ranks : {1, 3}) {
    for (const bool device_shape : {false, true}) {
      const ForceDeviceShape shape(device_shape);
      on_ranks(ranks, {}, expect_known_solution<float>);
      on_ranks(ranks, {}, expect_known_solution<double>);
      on_ranks(ranks, {}, expect_known_solution<Kokkos::complex<float>>);
      on_ranks(ranks, {}, expect_known_solution<Kokkos::complex<double>>);
    }
  }
}

}  // namespace
}  // namespace lytikos::test
