#include <lytikos/sparse/separable.hpp>
#include <lytikos/trilinos/krylov.hpp>
#include <lytikos/trilinos/operator.hpp>

#include "tests/adapters/tpetra.hpp"
#include "tests/harness/refusal.hpp"
#include "tests/sparse/problems.hpp"

namespace lytikos::test {
namespace {

template <class Number>
class TrilinosSparse : public testing::Test {};
TYPED_TEST_SUITE(TrilinosSparse, TpetraScalars);

/// One column, in the real form if Number is real.
template <class Number>
Whole column_of(const Phasors& values) {
  Whole column(0, 1);
  for (const Phasor value : values) {
    if (is_std_complex<Number>) column.entries.push_back(value);
    else column.entries.insert(column.entries.end(), {value.real(), value.imag()});
  }
  column.rows = static_cast<Index>(column.entries.size());
  return column;
}

Phasors conjugated(Phasors values) {
  for (Phasor& value : values) value = std::conj(value);
  return values;
}

TYPED_TEST(TrilinosSparse, HelmholtzAndItsPreconditionersAreOperators) {
  using Wrapped = trilinos::TpetraOperator<TypeParam>;
  const Medium medium = rough_medium({7, 6, 5}, 3);
  on_ranks(3, {}, [&](const Communicator& comm) {
    const Slabs slabs(comm, medium.grid(), {2, 0, 1});
    const auto H = Teuchos::rcp(new HelmholtzOperator<ComplexDouble>(Exec(), slabs, medium, 0.1));
    const Wrapped A(H, teuchos_comm(comm));
    const Wrapped M(Teuchos::rcp(new Multigrid<ComplexDouble>(Exec(), *H)), teuchos_comm(comm));
    const Phasors u = random_phasors(slabs.grid(), 1);
    const auto x = vectors_of<TypeParam>(A.getDomainMap(), column_of<TypeParam>(u));
    Tpetra::Vector<TypeParam> y(A.getRangeMap());
    for (const Op op : all_ops) {
      const bool adjoint = op == Op::adjoint || (op == Op::transpose && !is_std_complex<TypeParam>);
      const Phasors expected =
          adjoint ? conjugated(product_with(*H, slabs, conjugated(u))) : product_with(*H, slabs, u);
      A.apply(x, y, mode_of(op));
      EXPECT_EQ(gathered(comm, y).entries, column_of<TypeParam>(expected).entries);
    }

    Teuchos::ParameterList parameters;
    parameters.set("Convergence Tolerance", 1e-10);
    y.putScalar(0);
    const KrylovReport plain = trilinos::solve(A, *x.getVector(0), y, parameters);
    y.putScalar(0);
    const KrylovReport cycled = trilinos::solve(A, M, *x.getVector(0), y, parameters);
    EXPECT_TRUE(plain && cycled);
    EXPECT_LT(2 * cycled.iterations, plain.iterations);
    const Wrapped S(Teuchos::rcp(new Separable<ComplexDouble>(Exec(), *H)), teuchos_comm(comm));
    y.putScalar(0);
    const KrylovReport separated = trilinos::solve(A, S, *x.getVector(0), y, parameters);
    EXPECT_TRUE(separated);
    EXPECT_LT(2 * separated.iterations, plain.iterations);
    const auto solution = H->make_vector(Exec());
    trilinos::from_tpetra(Exec(), y, solution);
    EXPECT_LT(relative_error(product_with(*H, slabs, whole_of(slabs, solution)), u), 2e-10);
  });
}

TYPED_TEST(TrilinosSparse, KrylovMethodsTakeAnyOperator) {
  constexpr int n = 30;
  Whole a = random_matrix(n, n, is_std_complex<TypeParam>);
  for (Index i = 0; i < n; ++i) a(i, i) += 6;
  const Whole b = random_matrix(n, 1, is_std_complex<TypeParam>, 2);
  on_ranks(4, {}, [&](const Communicator& comm) {
    const MapPointer map = awkward_map(comm, n, 2);
    const auto right = vectors_of<TypeParam>(map, b).getVector(0);
    for (const std::string method : {"BiCG", "BiCGSTAB", "COCG"}) {
      const Whole matrix = method == "COCG" ? a - -1 * with_op(Op::transpose, a) : a;
      const auto A = crs_of<TypeParam>(map, map, 2, matrix);
      Teuchos::ParameterList parameters;
      parameters.set("Method", method).set("Convergence Tolerance", 1e-12);
      Tpetra::Vector<TypeParam> x(map);
      const auto solve = [&] { return trilinos::solve(*A, *right, x, parameters); };
      if (method == "COCG") {
        expect_refusal("COCG needs a symmetric", solve);
        parameters.set("Symmetric", true);
      }
      const KrylovReport report = solve();
      EXPECT_TRUE(report && report.restarts.empty()) << method;
      EXPECT_LT(solve_error(matrix, gathered(comm, x), b), 1e-12) << method;
      parameters.set("Tolerance", 1e-3);
      expect_refusal("unknown parameter \"Tolerance\"", solve);
    }
  });
}

}  // namespace
}  // namespace lytikos::test
