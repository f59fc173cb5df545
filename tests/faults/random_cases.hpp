// Runs a property on random grids and transports. LYTIKOS_PROPERTY_CASES sets how often.
#pragma once

#include <cstdlib>
#include <optional>
#include <random>

#include "tests/dense/fixture.hpp"
#include "tests/faults/nan_filled.hpp"
#include "tests/faults/unruly_mpi.hpp"

namespace lytikos::test {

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

inline Blocking random_blocking(Dice& dice, const ProcessGrid& grid) {
  return {dice.among({0, 1, 2, 3, 5, 8, 13, 32, 70}), dice.below(grid.rows()),
          dice.below(grid.columns())};
}

template <class Scalar>
Complex as_complex(Scalar x) {
  return {real_part(x), imaginary_part(x)};
}

/// A matrix in random blocks, as a view with a random frame around it.
template <class Scalar>
class Framed {
 public:
  Framed(Dice& dice, const ProcessGrid& grid, const Whole& a)
      : Framed(dice, Distribution(grid, a.rows, a.columns, random_blocking(dice, grid)), a) {}

  /// It expects the frame to be as it was.
  Whole collect_view() const {
    Whole all = collect(whole_);
    Whole inside = part_of(all, rows_, columns_);
    for (Index j = 0; j < all.columns; ++j) {
      for (Index i = 0; i < all.rows; ++i) {
        if (rows_.contains(i) && columns_.contains(j)) all(i, j) = frame;
      }
    }
    EXPECT_EQ(all.entries, std::vector<Complex>(all.entries.size(), frame));
    return inside;
  }

 private:
  static constexpr double frame = -77;

  Framed(Dice& dice, const Distribution& like, const Whole& a)
      : rows_(Range{0, 1000}.piece(dice.below(3) * like.rows().block, a.rows)),
        columns_(Range{0, 1000}.piece(dice.below(3) * like.rows().block, a.columns)),
        whole_(with_frame(dice, like)),
        view(whole_.view(rows_, columns_)) {
    assign(view, a);
  }

  DenseMatrix<Scalar> with_frame(Dice& dice, const Distribution& like) const {
    const Index below = dice.below(3), beside = dice.below(3);
    Whole all(rows_.end + below, columns_.end + beside);
    all.entries.assign(all.entries.size(), frame);
    return spread<Scalar>(like.grid(), all,
                          {like.rows().block, like.rows().first, like.columns().first});
  }

  Range rows_, columns_;
  DenseMatrix<Scalar> whole_;

 public:
  DenseMatrix<Scalar> view;
};

/// Each case takes one of the `checks`.
inline void on_random_cases(const std::vector<void (*)(Dice&, const ProcessGrid&)>& checks) {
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
        dice.among(checks)(dice, grid);
        EXPECT_EQ(unruly ? unruly->faults() : 0, 0);
      }
    });
  }
}

#define IN_EACH_SCALAR(check) \
  { check<float>, check<double>, check<Kokkos::complex<float>>, check<Kokkos::complex<double>> }

}  // namespace lytikos::test
