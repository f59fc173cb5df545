// Each call goes to the adapter and to ScaLAPACK, which must leave the same behind.
#include "tests/adapters/blacs.hpp"

namespace lytikos::test {
namespace {

constexpr int nb = 4;
constexpr Maker ours = Maker::lytikos, theirs = Maker::scalapack;

/// Hermitian positive definite from row `top` and column `left` on, which count from 1.
Whole with_definite_corner(Whole a, int top, int left, int n) {
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < j; ++i) a(top - 1 + i, left - 1 + j) = conj(a(top - 1 + j, left - 1 + i));
    a(top - 1 + j, left - 1 + j) = n;
  }
  return a;
}

/// A system within larger matrices. B has blocks of its own width.
struct BlacsSystem {
  BlacsSystem(const BlacsGrid& grid, const Whole& whole, bool complex)
      : prefix(complex ? "pz" : "pd"),
        a(grid, whole, complex, nb),
        b(grid, random_matrix(whole.rows, 11, complex, 5), complex, nb, 3) {}

  int getrf(Maker maker, int m) {
    swaps = smaller(m, n);
    return call_routine(maker, prefix + "getrf_", m, n, a.first(), top, left, a.descriptor,
                        a.pivots[0]);
  }
  int getrs(Maker maker, char op) {
    return call_routine(maker, prefix + "getrs_", op, n, nrhs, a.first(), top, left, a.descriptor,
                        a.pivots[0], b.first(), b_top, b_left, b.descriptor);
  }
  int gesv(Maker maker) {
    return call_routine(maker, prefix + "gesv_", n, nrhs, a.first(), top, left, a.descriptor,
                        a.pivots[0], b.first(), b_top, b_left, b.descriptor);
  }
  int potrf(Maker maker, char triangle) {
    return call_routine(maker, prefix + "potrf_", triangle, n, a.first(), top, left, a.descriptor);
  }
  /// It asks how much workspace to bring.
  int getri(Maker maker) {
    std::vector<double> work(2);
    std::vector<int> integers(1);
    const auto call = [&](int length, int integer_length) {
      return call_routine(maker, prefix + "getri_", n, a.first(), top, left, a.descriptor,
                          a.pivots[0], work[0], length, integers[0], integer_length);
    };
    if (const int info = call(-1, -1); info != 0) return info;
    const int length = static_cast<int>(work[0]), integer_length = integers[0];
    work.resize(2 * length + 2);
    integers.resize(integer_length + 1);
    return call(length, integer_length);
  }
  int potri(Maker maker, char triangle) {
    return call_routine(maker, prefix + "potri_", triangle, n, a.first(), top, left, a.descriptor);
  }
  int solve_definite(Maker maker, const char* name, char triangle) {
    return call_routine(maker, prefix + name, triangle, n, nrhs, a.first(), top, left, a.descriptor,
                        b.first(), b_top, b_left, b.descriptor);
  }

  std::string prefix;
  BlacsMatrix a, b;
  int n = 18, swaps = n, nrhs = 5, top = nb + 1, left = 2 * nb + 1, b_top = top, b_left = 4;
};

using Calls = std::function<int(BlacsSystem&, Maker)>;

void expect_as_scalapack(const BlacsGrid& grid, const Whole& whole, bool complex, int info,
                         const Calls& calls) {
  BlacsSystem found(grid, whole, complex), expected(grid, whole, complex);
  EXPECT_EQ(calls(expected, theirs), info);
  EXPECT_EQ(calls(found, ours), info);
  if (info > 0) return;
  EXPECT_LT(one_norm(found.a.whole() - expected.a.whole()), 1e-11);
  EXPECT_LT(one_norm(found.b.whole() - expected.b.whole()), 1e-9);
  const Range swapped{nb, nb + found.swaps};
  EXPECT_EQ(found.a.pivots_of(swapped), expected.a.pivots_of(swapped));
}

TEST(Scalapack, LuFactorsAreInterchangeable) {
  on_each_blacs_grid([](const BlacsGrid& grid) {
    for (const bool complex : {false, true}) {
      const auto check = [&](const Calls& calls) {
        expect_as_scalapack(grid, random_matrix(30, 29, complex), complex, 0, calls);
      };
      for (const int m : {0, 1, 11, 18, 25}) {
        check([&](BlacsSystem& s, Maker maker) { return s.getrf(maker, m); });
      }
      check([](BlacsSystem& s, Maker maker) { return s.gesv(maker); });
      for (const char op : {'N', 't', 'C'}) {
        check(
            [&](BlacsSystem& s, Maker maker) { return s.getrf(maker, s.n), s.getrs(theirs, op); });
        check(
            [&](BlacsSystem& s, Maker maker) { return s.getrf(theirs, s.n), s.getrs(maker, op); });
      }
    }
  });
}

TEST(Scalapack, CholeskyKeepsToItsTriangle) {
  on_each_blacs_grid([](const BlacsGrid& grid) {
    for (const bool complex : {false, true}) {
      const Whole a = with_definite_corner(random_matrix(30, 29, complex), nb + 1, 2 * nb + 1, 18);
      for (const char triangle : {'L', 'u'}) {
        expect_as_scalapack(grid, a, complex, 0, [&](BlacsSystem& s, Maker maker) {
          return s.solve_definite(maker, "posv_", triangle);
        });
        expect_as_scalapack(grid, a, complex, 0, [&](BlacsSystem& s, Maker maker) {
          return s.potrf(theirs, triangle), s.solve_definite(maker, "potrs_", triangle);
        });
      }
    }
  });
}

TEST(Scalapack, InversesAreScalapacks) {
  on_each_blacs_grid([](const BlacsGrid& grid) {
    for (const bool complex : {false, true}) {
      const Whole a = with_definite_corner(random_matrix(30, 29, complex), nb + 1, 2 * nb + 1, 18);
      for (const char triangle : {'l', 'U'}) {
        expect_as_scalapack(grid, a, complex, 0, [&](BlacsSystem& s, Maker maker) {
          return s.potrf(theirs, triangle), s.potri(maker, triangle);
        });
      }
      // The pivots of a submatrix count from the top of the whole.
      const Whole general = random_matrix(30, 29, complex);
      BlacsSystem s(grid, general, complex);
      EXPECT_EQ(s.getrf(theirs, s.n), 0);
      EXPECT_EQ(s.getri(ours), 0);
      const Range rows{nb, nb + s.n}, columns{2 * Index{nb}, 2 * nb + s.n};
      EXPECT_LT(one_norm(part_of(general, rows, columns) * part_of(s.a.whole(), rows, columns) -
                         identity(s.n)),
                1e-11);
    }
  });
}

TEST(Scalapack, InfoNamesTheFailedColumn) {
  on_each_blacs_grid([](const BlacsGrid& grid) {
    Whole a = with_definite_corner(random_matrix(30, 29, false), nb + 1, 2 * nb + 1, 18);
    for (Index i = 0; i < a.rows; ++i) a(i, 2 * nb + 9) = 0;
    expect_as_scalapack(grid, a, false, 10,
                        [](BlacsSystem& s, Maker maker) { return s.gesv(maker); });
    for (const char triangle : {'L', 'U'}) {
      expect_as_scalapack(grid, a, false, 10,
                          [&](BlacsSystem& s, Maker maker) { return s.potrf(maker, triangle); });
    }
    expect_as_scalapack(grid, a, false, 10, [](BlacsSystem& s, Maker maker) {
      return s.getrf(maker, s.n), s.getri(maker);
    });
    expect_as_scalapack(grid, a, false, 10,
                        [](BlacsSystem& s, Maker maker) { return s.potri(maker, 'L'); });
    a(nb + 7, 2 * nb + 2) = NAN;
    EXPECT_EQ(BlacsSystem(grid, a, false).gesv(ours), 3);
  });
}

TEST(Scalapack, InfoNamesTheBadArgument) {
  on_each_blacs_grid([](const BlacsGrid& grid) {
    const auto check = [&](int info, const Calls& calls) {
      expect_as_scalapack(grid, random_matrix(30, 29, false), false, info, calls);
    };
    check(-1, [](BlacsSystem& s, Maker maker) { return s.getrs(maker, 'X'); });
    check(-1, [](BlacsSystem& s, Maker maker) { return s.potrf(maker, 'N'); });
    check(-1, [](BlacsSystem& s, Maker maker) { return s.getrf(maker, 27); });
    check(-1, [](BlacsSystem& s, Maker maker) { return s.n = -1, s.getri(maker); });
    check(-2, [](BlacsSystem& s, Maker maker) { return s.nrhs = -1, s.gesv(maker); });
    check(-609, [&](BlacsSystem& s, Maker maker) {
      if (grid.comm.rank() == 0) s.a.descriptor[8] = 1;
      return s.gesv(maker);
    });
    if (grid.rows > 1) {
      check(-10, [](BlacsSystem& s, Maker maker) { return s.b_top = 1, s.getrs(maker, 'N'); });
    }
    EXPECT_EQ(BlacsSystem(grid, random_matrix(30, 29, false), false).getrs(ours, 'N'), -8);
    EXPECT_EQ(BlacsSystem(grid, random_matrix(30, 29, false), false).getri(ours), -6);
    EXPECT_EQ(BlacsSystem(grid, random_matrix(30, 29, false), false).potri(ours, 'N'), -1);
  });
}

TEST(Scalapack, WhatStartsInsideABlockIsPassedOn) {
  on_each_blacs_grid([](const BlacsGrid& grid) {
    const Whole a = random_matrix(30, 29, false);
    expect_as_scalapack(grid, a, false, 0,
                        [](BlacsSystem& s, Maker maker) { return s.b_left = 2, s.gesv(maker); });
    expect_as_scalapack(grid, a, false, -4,
                        [](BlacsSystem& s, Maker maker) { return s.top = 2, s.getrf(maker, 9); });
  });
}

}  // namespace
}  // namespace lytikos::test
