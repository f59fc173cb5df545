// A = L Lᴴ, looking right, in blocks, in the lower triangle. Step k splits what is left of A after
// its first block row and block column, and then does this:
//
//   panel       L₁₁ L₁₁ᴴ = A₁₁, L₂₁ = A₂₁ L₁₁⁻ᴴ   on one process column, then sent along the rows
//   block row   L₂₁ᴴ                              each block sent down its process column
//   lookahead   A₂₂ -= L₂₁ L₂₁ᴴ                   in the next panel's columns, which then starts
//   update      A₂₂ -= L₂₁ L₂₁ᴴ                   in all others, while that panel is made and sent
//
// It stops at a pivot that is not positive. pipeline/schedules.cpp has this order, and three more.
#include <algorithm>

#include "dense/internal/copy.hpp"
#include "dense/internal/update.hpp"
#include "dense/src/factor_kind.hpp"
#include "dense/src/inverse/inverse.hpp"
#include "dense/src/line_sums.hpp"
#include "dense/src/pipeline/panel_steps.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos {

const FactorTraits cholesky_traits{
    "cholesky",       Structure::hermitian,          Triangle::lower,
    /*pivots=*/false, Status::not_positive_definite, 1.0 / 3,         0.5, &Tuning::cholesky};

namespace {

template <class Scalar, class Exec>
class CholeskySteps final : public PanelSteps<Scalar, Exec> {
  using Base = PanelSteps<Scalar, Exec>;
  using Base::a_, Base::columns_, Base::grid_, Base::recorder_, Base::rows_, Base::urgent_;

 public:
  CholeskySteps(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const FactorPlan& plan,
                const FactorOptions& options)
      : Base(exec, a, plan, options) {
    this->factorizer_ = make_cholesky_factorizer(this->panel_context(), plan);
    this->bulk_.scratch();
    urgent_.scratch();
  }

  void report(const Diagonal& diagonal, typename Factor<Scalar, Exec>::Findings& findings) const {
    findings.failure = failure_;
    findings.log_determinant = failure_.status == Status::ok ? 2 * diagonal.log_modulus : NAN;
  }

 private:
  bool accept_panel(const Panel<Scalar>& panel, const std::vector<Index>& marks) override {
    const auto failed = std::find(marks.begin(), marks.end(), 1);
    if (failed == marks.end()) return true;
    failure_ = {Status::not_positive_definite, panel.diagonal.begin + (failed - marks.begin())};
    return false;
  }

  /// The block row is L₂₁ᴴ. Each of its blocks comes from the process row that has it in the panel.
  Transfer form_rows(Index k, const Panel<Scalar>& panel, Range columns) override {
    Transfer transfer;
    if (is_alone()) return transfer;
    const auto for_each_block = [&](const auto& visit) {
      for (Index j = columns.begin; j < columns.end;) {
        const Range global = columns_.global_run(j);
        visit(global, this->block_row(panel, {j, j + global.size()}));
        j += global.size();
      }
    };
    recorder_.phase("transpose panel", urgent_.exec(), Span::Track::urgent, k, [&] {
      for_each_block([&](Range global, Tile<Scalar> block) {
        const Index row = panel.row_of(global.begin);
        if (row >= 0)
          copy_adjoint(urgent_.exec(), panel.tile.rows_in({row, row + global.size()}), block);
      });
    });
    for_each_block([&](Range global, Tile<Scalar> block) {
      transfer += this->broadcast_down(block, global.begin);
    });
    return transfer;
  }

  /// A₂₂ -= L₂₁ L₂₁ᴴ.
  void subtract_product(const Queue<Scalar, Exec>& queue, const Panel<Scalar>& panel,
                        Range columns) override {
    const Range rows = panel.local_below();
    Multiplicand<Scalar> right{panel.below(), Op::adjoint};
    if (is_alone())
      right = right.columns_in({columns.begin - rows.begin, columns.end - rows.begin});
    else right = {this->block_row(panel, columns)};
    update_lower<Scalar>(queue,
                         {{panel.below()},
                          right,
                          a_.at(rows, columns),
                          this->shortcuts(),
                          /*alpha=*/-1,
                          /*is_gram=*/true},
                         {rows_, columns_, rows.begin, columns.begin});
  }

  bool is_alone() const { return grid_.all().size() == 1; }

  Failure failure_;
};

template <class Scalar, class Exec>
struct CholeskyKind final : FactorKind<Scalar, Exec> {
  using Matrix = MatrixOn<Scalar, Exec>;
  using Findings = typename Factor<Scalar, Exec>::Findings;
  static constexpr TrianglePair triangles{
      {Triangle::lower, Op::plain}, {Triangle::lower, Op::adjoint}, Structure::hermitian};

  Factor<Scalar, Exec> factor(const Exec& exec, Matrix&& a,
                              const FactorOptions& options) const override {
    return cholesky<Scalar>(exec, std::move(a), options);
  }

  /// A⁻¹ = L⁻ᴴ L⁻¹. The transpose of a Hermitian matrix is its conjugate.
  void solve(const Exec& exec, const Matrix& factors, const Findings& findings, Matrix& b, Op op,
             const std::function<void(Op)>&) const override {
    if (op == Op::transpose) conjugate_tile(exec, b.tile());
    solve_with<Scalar>(exec, factors, {triangles.left, triangles.right}, b, findings.kernels);
    if (op == Op::transpose) conjugate_tile(exec, b.tile());
  }

  void invert(const Exec& exec, const Matrix& factors, const Findings& findings) const override {
    invert_factors<Scalar>(exec, triangles, factors, findings.pivots,
                           {findings.kernels, findings.gemm3m});
  }

  std::vector<Scalar> inverse_diagonal(const Exec& exec, const Matrix& factors,
                                       const Findings& findings) const override {
    return diagonal_of_inverse<Scalar>(exec, triangles, factors, findings.pivots,
                                       {findings.kernels, findings.gemm3m});
  }

  std::vector<double> pivot_values(const Exec& exec, const Matrix& factors) const override {
    std::vector<double> values = diagonal_moduli<Scalar>(exec, factors);
    for (double& value : values) value *= value;
    return values;
  }
};

}  // namespace

template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& cholesky_kind() {
  static const CholeskyKind<Scalar, Exec> kind;
  return kind;
}

template <class Scalar, class Exec>
Factor<Scalar, Exec> cholesky(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                              const FactorOptions& options) {
  return factor_by<CholeskySteps<Scalar, Exec>, Scalar>(exec, Factorization::cholesky, std::move(a),
                                                        options);
}

#define INSTANTIATE(S, Exec)                                    \
  template const FactorKind<S, Exec>& cholesky_kind<S, Exec>(); \
  template Factor<S, Exec> cholesky<S>(const Exec&, MatrixOn<S, Exec>&&, const FactorOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
