#include <lytikos/dense/host_copy.hpp>
#include <lytikos/dense/mixed.hpp>
#include <lytikos/dense/products.hpp>

#include "drivers/check/checks.hpp"
#include "drivers/dense/choices.hpp"
#include "drivers/dense/generated.hpp"

namespace lytikos::drivers {
namespace {

/// Several blocks for each of a few ranks, a ragged last one, and panels of more than one team.
constexpr Index checked_order = 410, checked_block = 72;

/// The generated matrix, but for a column of zeros if one is named.
template <class Scalar>
struct CheckedMatrix {
  Factorization kind;
  Index zero_column = -1;
  PositiveDefiniteEntries<Scalar> definite{checked_order};

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    if (j == zero_column) return 0;
    if (kind == Factorization::lu) return random_entry<Scalar>(i, j);
    if (kind == Factorization::cholesky) return definite(i, j);
    // A saddle point, whose first columns find no pivots among themselves.
    return i == zero_column || larger(i, j) < checked_order / 3 ? 0 : definite(i, j);
  }
};

/// A times the known solution, by no kernel that is under test.
template <class Scalar>
struct CheckedRightHandSides {
  CheckedMatrix<Scalar> a;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const {
    Scalar sum = 0;
    for (Index k = 0; k < checked_order; ++k) sum += a(i, k) * KnownSolution<Scalar>()(k, j);
    return sum;
  }
};

struct DenseCase {
  Factorization kind;
  ScalarKind scalar = {false, false};
  FactorOptions options = {};
  bool mixed = false;
  Index zero_column = -1;
  bool by_inverse = false;
};

template <class Scalar>
double largest_error(const DenseMatrix<Scalar>& x) {
  const Distribution& layout = x.distribution();
  double error = 0;
  store_strips(DefaultExecution(), x, [&](Range columns, Tile<Scalar> strip) {
    for (Index j = 0; j < strip.columns; ++j) {
      for (Index i = 0; i < strip.rows; ++i) {
        const Scalar known = KnownSolution<Scalar>()(layout.rows().global(i),
                                                     layout.columns().global(columns.begin + j));
        error = larger(error, nan_as_infinity(modulus(strip(i, j) - known)));
      }
    }
  });
  return error;
}

void expect_outcome(const Failure& found, const DenseCase& given) {
  const Status failed = traits_of(given.kind).breakdown;
  const Failure expected{given.zero_column < 0 ? Status::ok : failed, given.zero_column};
  if (found.status == expected.status && found.column == expected.column) return;
  const auto text = [](const Failure& outcome) {
    return to_string(outcome.status) +
           (outcome.column < 0 ? "" : " at column " + std::to_string(outcome.column + 1));
  };
  throw Error("the outcome is " + text(found) + ", and should be " + text(expected));
}

template <class Scalar>
void solve_case(const ProcessGrid& grid, const DenseCase& given) {
  const DefaultExecution exec;
  const CheckedMatrix<Scalar> entries{given.kind, given.zero_column};
  DenseMatrix<Scalar> a(grid, checked_order, checked_order, {checked_block});
  a.fill(entries);
  const auto expect_solves = [&](const auto& solve) {
    for (const Index columns : {1, 5}) {  // a single one takes other kernels
      DenseMatrix<Scalar> x(a.distribution().with_columns(columns));
      x.fill(CheckedRightHandSides<Scalar>{entries});
      solve(x);
      // The random matrix has a condition number of some thousands, and x entries up to 7.
      expect_within(grid.all(), largest_error(x), 5e5 * unit_roundoff<Scalar>);
    }
  };
  if constexpr (!is_single<Scalar>) {
    if (given.mixed) {
      MixedSolver<Scalar> solver(exec, given.kind, a, given.options);
      return expect_solves([&](DenseMatrix<Scalar>& x) {
        const RefinedReport report = solver.solve(exec, x);
        expect_outcome(report.failure, given);
        if (!report.fallback.empty()) throw Error(report.fallback);
      });
    }
  }
  auto factor = Factor<Scalar>::of(exec, given.kind, a.view(), given.options);
  expect_outcome(factor.failure(), given);
  if (!factor) return;
  if (!given.by_inverse)
    return expect_solves([&](DenseMatrix<Scalar>& x) { factor.solve(exec, x); });
  const DenseMatrix<Scalar> inverse = std::move(factor).inverse(exec);
  expect_solves([&](DenseMatrix<Scalar>& x) {
    gemm(exec, Op::plain, Op::transpose, 1, inverse, transpose(exec, x), 0, x,
         {given.options.kernels});
  });
}

/// On the most nearly square grid, and on its transpose.
void run_case(const Footing& footing, DenseCase given) {
  if (given.options.kernels == Kernels::automatic && !footing.vendor_kernels_work) {
    given.options.kernels = Kernels::portable;
  }
  const Communicator& world = footing.world;
  const bool alone = given.options.panel == PanelStrategy::whole;
  const ProcessGrid wide(alone ? world.split(world.rank(), 0) : world);
  const auto solve_on = [&](const ProcessGrid& grid) {
    with_scalar(given.scalar, [&](auto scalar) { solve_case<decltype(scalar)>(grid, given); });
  };
  if (alone) return world.collectively([&] { solve_on(wide); });
  solve_on(wide);
  if (wide.rows() != wide.columns()) solve_on(ProcessGrid(world, {wide.columns(), wide.rows()}));
}

class DenseCheckList {
 public:
  void add_kernels(Factorization kind, Kernels kernels, const std::string& remedy) {
    const std::string part = "--kernels=" + kernels_setting.word_for(kernels);
    const auto avoid = [kernels](Footing& footing) {
      if (kernels == Kernels::vendor) footing.vendor_kernels_work = false;
    };
    DenseCase given{kind};
    given.options.kernels = kernels;
    given.options.panel = PanelStrategy::gathered;  // which calls all five
    for (const auto& [letter, scalar] : scalar_setting.choices) {
      given.scalar = scalar;
      add(std::string(part).append(" --scalar=").append(letter), remedy, given).avoid = avoid;
    }
    given.scalar = {};
    given.zero_column = 100;
    add(part + " with a failed pivot", remedy, given).avoid = avoid;
  }

  void add_strategies(Factorization kind) {
    for (const auto& [word, pipeline] : pipeline_setting.choices) {
      DenseCase given{kind};
      given.options.pipeline = pipeline;
      add("--pipeline=" + word,
          pipeline == Pipeline::none ? "--pipeline=lookahead" : "--pipeline=none", given);
    }
    for (const PanelStrategy panel : {PanelStrategy::columns, PanelStrategy::gathered,
                                      PanelStrategy::host, PanelStrategy::whole}) {
      DenseCase given{kind};
      given.options.panel = panel;
      add("--panel=" + panel_setting.word_for(panel),
          panel == PanelStrategy::host ? "--panel=device" : "--panel=host", given);
    }
    if (kind == Factorization::lu) {
      DenseCase given{kind};
      given.options.pivoting = Pivoting::tournament;
      add("--pivoting=tournament", "--pivoting=partial", given);
    }
    add("--precision=mixed --scalar=d", "--precision=full", {kind, {false, false}, {}, true});
    add("--precision=mixed --scalar=z", "--precision=full", {kind, {true, false}, {}, true});
    DenseCase inverse{kind};
    inverse.by_inverse = true;
    add("--inverse, and a product with it", "", inverse);
  }

  std::vector<Check> checks;

 private:
  Check& add(const std::string& part, const std::string& remedy, const DenseCase& given) {
    checks.push_back({traits_of(given.kind).name + (" " + part), remedy,
                      [given](const Footing& footing) { run_case(footing, given); }});
    return checks.back();
  }
};

}  // namespace

std::vector<Check> dense_checks() {
  const bool has_vendor = !vendor_libraries(is_device<DefaultExecution>).blas.empty();
  DenseCheckList list;
  for (const Factorization kind :
       {Factorization::lu, Factorization::cholesky, Factorization::ldlh}) {
    if (has_vendor) list.add_kernels(kind, Kernels::vendor, "--kernels=portable");
    list.add_kernels(kind, Kernels::portable, has_vendor ? "--kernels=vendor" : "");
  }
  list.add_strategies(Factorization::lu);
  list.add_strategies(Factorization::cholesky);
  return list.checks;
}

}  // namespace lytikos::drivers
