// Random solves, held against LAPACK. LYTIKOS_PROPERTY_CASES sets how many.
#include <cstdlib>
#include <optional>
#include <random>

#include "tests/dense/fixture.hpp"
#include "tests/faults/nan_filled.hpp"
#include "tests/faults/unruly_mpi.hpp"

namespace lytikos::test {
namespace {

/// Gives every rank, and every standard library, the same choices.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % count); }
  bool toss() { return below(2) == 1; }
  template <class Value>
  Value among(std::initializer_list<Value> values) {
    return among(std::vector(values));
  }
  template <class Value>
  Value among(const std::vector<Value>& values) {
    return values[below(static_cast<int>(values.size()))];
  }

 private:
  std::mt19937 engine_;
};

template <class Scalar>
Whole random_system(Dice& dice, Factorization kind) {
  const Index n = dice.below(dice.among({4, 20, 80}));
  const Index columns = kind == Factorization::lu && dice.below(4) == 0 ? dice.below(40) : n;
  Whole a = random_matrix(n, columns, is_complex<Scalar>, dice.below(1 << 30));
  if (kind == Factorization::lu) return rounded<Scalar>(a);
  for (Index i = 0; i < n; ++i) a(i, i) += 4 * std::sqrt(double(n));
  return rounded<Scalar>(in_full(Structure::hermitian, a));
}

template <class Scalar>
void check_random_solve(Dice& dice, const ProcessGrid& grid) {
  const Factorization kind = both_factorizations[dice.below(2)];
  const Whole a = random_system<Scalar>(dice, kind);
  const Blocking blocking{dice.among({0, 1, 2, 3, 5, 8, 13, 32, 70}), dice.below(grid.rows()),
                          dice.below(grid.columns())};
  FactorOptions options;
  options.pipeline = dice.among({Pipeline::automatic, Pipeline::none, Pipeline::lookahead,
                                 Pipeline::chunked, Pipeline::split});
  options.panel =
      dice.among({PanelStrategy::automatic, PanelPlace::device, PanelPlace::host,
                  PanelStrategy::columns, PanelStrategy::gathered,
                  grid.all().size() == 1 ? PanelStrategy::whole : PanelStrategy::gathered});
  options.kernels = dice.among(all_kernels());
  options.pivoting = dice.below(4) == 0 ? Pivoting::tournament : Pivoting::partial;
  options.route = dice.among({PanelRoute::automatic, PanelRoute::ring, PanelRoute::tree});
  const ForceDeviceShape shape(dice.toss());
  const Op op = all_ops[dice.below(3)];
  const Whole b =
      rounded<Scalar>(random_matrix(a.rows, dice.among({0, 1, 2, 7, 67}), is_complex<Scalar>));

  const auto factor = factor_of(kind, spread<Scalar>(grid, a, blocking), options);
  EXPECT_TRUE(factor);
  if (!factor) return;
  auto x = spread<Scalar>(grid, b, blocking);
  const bool square = a.rows == a.columns;
  if (square) factor.solve(Exec(), x, op);
  const Whole factors = collect(factor.matrix()), solution = collect(x);
  if (grid.all().rank() != 0 || a.entries.empty()) return;

  constexpr double roundoff = unit_roundoff<Scalar>;
  EXPECT_LT(factor_error(kind, a, factors, factor.pivots()), 30 * roundoff);
  const Oracle lapack(a);
  if (kind == Factorization::lu && !is_single<Scalar> && options.pivoting == Pivoting::partial) {
    EXPECT_EQ(factor.pivots(), lapack.pivots);
  }
  if (!square) return;
  EXPECT_NEAR(factor.log_determinant(), lapack.log_determinant,
              30 * a.rows * roundoff / lapack.reciprocal_condition);
  if (b.columns > 0) {
    EXPECT_LT(solve_error(with_op(op, a), solution, b), 30 * roundoff);
  }
}

TEST(FaultsProperties, RandomSolvesAgreeWithLapack) {
  constexpr int cases_per_grid = 5;
  const NanFilledHeap heap;
  const char* wish = std::getenv("LYTIKOS_PROPERTY_CASES");
  const int cases = wish != nullptr ? std::atoi(wish) : 200;
  for (int first = 0; first < cases; first += cases_per_grid) {
    Dice dice(first);
    const auto shape = dice.among<GridShape>(
        {{1, 1}, {1, 2}, {2, 1}, {1, 3}, {3, 1}, {2, 2}, {1, 5}, {4, 1}, {2, 3}, {3, 2}, {6, 1}});
    const TransportOptions transport{dice.among({Path::automatic, Path::staged}),
                                     dice.among<Index>({192, 4096, 1 << 21}), 0,
                                     dice.among({SumAlgorithm::mpi, SumAlgorithm::schedule})};
    on_ranks(shape.rows * shape.columns, transport, [&](const Communicator& comm) {
      const ProcessGrid grid(comm, shape, dice.among({RankOrder::by_rows, RankOrder::by_columns}));
      for (int number = first; number < first + cases_per_grid; ++number) {
        SCOPED_TRACE("case " + std::to_string(number));
        std::optional<UnrulyMpi> unruly;
        if (dice.toss() && (!is_device<Exec> || transport.path == Path::staged)) {
          unruly.emplace(number + comm.rank());
        }
        dice.among<void (*)(Dice&, const ProcessGrid&)>(
            {check_random_solve<float>, check_random_solve<double>,
             check_random_solve<Kokkos::complex<float>>,
             check_random_solve<Kokkos::complex<double>>})(dice, grid);
        EXPECT_EQ(unruly ? unruly->faults() : 0, 0);
      }
    });
  }
}

}  // namespace
}  // namespace lytikos::test
