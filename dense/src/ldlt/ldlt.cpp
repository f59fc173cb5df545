// P A Pᵀ = L D Lᵀ, or L D Lᴴ, as a kind of factorization. window_steps.hpp has the elimination.
#include <lytikos/dense/algebra.hpp>

#include "dense/src/factor_kind.hpp"
#include "dense/src/factorization.hpp"
#include "dense/src/ldlt/divide_rows.hpp"
#include "dense/src/ldlt/window_steps.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos {

const FactorTraits ldlt_traits{"ldlt",
                               Structure::symmetric,
                               Triangle::unit_lower,
                               /*pivots=*/true,
                               Status::singular,
                               1.0 / 3,
                               0.5,
                               &Tuning::cholesky};
const FactorTraits ldlh_traits{"ldlh",
                               Structure::hermitian,
                               Triangle::unit_lower,
                               /*pivots=*/true,
                               Status::singular,
                               1.0 / 3,
                               0.5,
                               &Tuning::cholesky};

namespace {

/// One host factors a window's top, which must stay a small part of the work.
Index window_width(const BlockCyclic& rows) {
  const Index by_order = std::clamp<Index>(rows.size / 1024 * 32, 64, 256);
  return smaller(smaller(by_order, 8 * rows.block), rows.size);
}

/// Gives each step's columns of L the moves of all later steps. Returns the moves of all steps
/// together, as swaps.
template <class Scalar, class Exec>
std::vector<Index> move_rows_of_l(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                                  const WindowFindings<Scalar>& found) {
  const ProcessGrid& grid = a.grid();
  const BlockCyclic& rows = a.distribution().rows();
  std::optional<RowShuffle<Scalar, Exec>> shuffle;
  grid.all().collectively([&] {
    shuffle.emplace(grid.along_column(), rows, rows.size, divide_up(window_width(rows), 4));
  });
  Transport<Exec> transport(grid.all());
  std::vector<Index> destinations(rows.size);
  std::iota(destinations.begin(), destinations.end(), 0);
  for (auto step = found.steps.rbegin(); step != found.steps.rend(); ++step) {
    const Range columns = a.distribution().columns().local(step->columns);
    if (!columns.empty()) {
      shuffle->plan(exec, moves_to(destinations, step->columns.end));
      shuffle->apply(exec, transport, a.tile().columns_in(columns));
    }
    std::vector<Index> later;
    for (const RowMove& move : step->moves) later.push_back(destinations[move.to]);
    for (std::size_t n = 0; n < later.size(); ++n) destinations[step->moves[n].from] = later[n];
  }
  exec.fence();

  std::vector<Index> swaps(rows.size);  // at first, where the row that is due at each place lies
  for (Index row = 0; row < rows.size; ++row) swaps[destinations[row]] = row;
  for (Index place = 0; place < rows.size; ++place) {
    const Index displaced = destinations[place];
    destinations[swaps[place]] = displaced;
    swaps[displaced] = swaps[place];
  }
  return swaps;
}

template <class Scalar, class Exec>
void store_block_diagonal(const Exec& exec, const BlockDiagonal<Scalar>& D,
                          const MatrixOn<Scalar, Exec>& a) {
  Array<Scalar, Exec> lists;
  a.grid().all().collectively([&] {
    std::vector<Scalar> both = D.diagonal;
    both.insert(both.end(), D.above.begin(), D.above.end());
    lists = copy_to("lytikos::block_diagonal", exec, both.data(), 2 * D.order());
  });
  move_block_diagonal(exec, a, lists.data(), /*writes_matrix=*/true);
  exec.fence();
}

/// `values` are the eigenvalues of D, as far as the elimination has come.
template <class Findings>
void report(const std::vector<double>& values, Index order, Findings& findings) {
  const auto overflow =
      std::find_if(values.begin(), values.end(), [](double x) { return !std::isfinite(x); });
  const auto zero = std::find(values.begin(), values.end(), 0.0);
  if (overflow - values.begin() < order) {
    findings.failure = {Status::not_finite, overflow - values.begin()};
    findings.log_determinant = NAN;
    return;
  }
  if (zero != values.end()) findings.failure = {Status::singular, zero - values.begin()};
  for (const double value : values) findings.log_determinant += std::log(std::fabs(value));
}

template <class Scalar>
struct IdentityEntries {
  KOKKOS_FUNCTION Scalar operator()(Index i, Index j) const { return i == j ? 1 : 0; }
};

template <class Scalar, class Exec>
class LdltKind final : public FactorKind<Scalar, Exec> {
  using Matrix = MatrixOn<Scalar, Exec>;
  using Findings = typename Factor<Scalar, Exec>::Findings;

 public:
  explicit LdltKind(Factorization kind) : kind_(kind), mirror_{kind == Factorization::ldlh} {}

  Factor<Scalar, Exec> factor(const Exec& exec, Matrix&& a,
                              const FactorOptions& options) const override {
    const Region region("lytikos::ldlt");
    const FactorPlan plan = plan_factorization<Scalar, Exec>(kind_, a, options);
    Findings findings = examine<Scalar>(exec, kind_, a, plan.kernels, options.timeline);
    if (findings.failure.status != Status::ok) return {kind_, std::move(a), std::move(findings)};
    std::optional<WindowSteps<Scalar, Exec>> steps;
    a.grid().all().collectively([&] {
      steps.emplace(exec, a, mirror_, window_width(a.distribution().rows()), findings.kernels,
                    options);
    });
    const WindowFindings<Scalar> found = std::move(*steps).run();
    steps.reset();
    report(found.D.eigenvalues(), a.rows(), findings);
    if (findings.failure.status != Status::not_finite) {
      findings.pivots = move_rows_of_l(exec, a, found);
      store_block_diagonal(exec, found.D, a);
    }
    if (findings.failure.status == Status::singular)
      findings.failure.column = place_before_swaps(findings.pivots, findings.failure.column);
    return {kind_, std::move(a), std::move(findings)};
  }

  /// A⁻¹ = Pᵀ L⁻ᵀ D⁻¹ L⁻¹ P. Of A's two transposes, one is A and the other is its conjugate.
  void solve(const Exec& exec, const Matrix& factors, const Findings& findings, Matrix& b, Op op,
             const std::function<void(Op)>& permute) const override {
    const bool conjugates = op != Op::plain && op != mirror_.op();
    if (conjugates) conjugate_tile(exec, b.tile());
    permute(Op::plain);
    solve_with<Scalar>(exec, factors, {{Triangle::unit_lower, Op::plain}}, b, findings.kernels);
    divide_rows(exec, block_diagonal_of<Scalar>(exec, kind_, factors), b);
    solve_with<Scalar>(exec, factors, {{Triangle::unit_lower, mirror_.op()}}, b, findings.kernels);
    permute(Op::transpose);
    if (conjugates) conjugate_tile(exec, b.tile());
  }

  /// Solves leave A X − I small. The mirror image leaves X A − I small, as the other inverses do.
  void invert(const Exec& exec, const Matrix& factors, const Findings& findings) const override {
    Matrix result = factors.view();
    add<Scalar>(exec, mirror_.op(), 1, solve_identity(exec, factors, findings), 0, result);
  }

  std::vector<Scalar> inverse_diagonal(const Exec& exec, const Matrix& factors,
                                       const Findings& findings) const override {
    return diagonal<Scalar>(exec, solve_identity(exec, factors, findings));
  }

  std::vector<double> pivot_values(const Exec& exec, const Matrix& factors) const override {
    return block_diagonal_of<Scalar>(exec, kind_, factors).eigenvalues();
  }

 private:
  Matrix solve_identity(const Exec& exec, const Matrix& factors, const Findings& findings) const {
    Matrix x(factors.distribution(), Uninitialized());
    x.fill(exec, IdentityEntries<Scalar>());
    Factor<Scalar, Exec>(kind_, factors.view(), findings).solve(exec, x);
    return x;
  }

  Factorization kind_;
  Mirror mirror_;
};

}  // namespace

template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& ldlt_kind(Factorization kind) {
  static const LdltKind<Scalar, Exec> symmetric(Factorization::ldlt),
      hermitian(Factorization::ldlh);
  return kind == Factorization::ldlt ? symmetric : hermitian;
}

#define INSTANTIATE(S, Exec) template const FactorKind<S, Exec>& ldlt_kind<S, Exec>(Factorization);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
