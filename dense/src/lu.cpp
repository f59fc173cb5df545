// P A = L U, looking right, in blocks. Step k splits what is left of A after its first block row
// and block column, and then does this:
//
//   panel       P [A₁₁; A₂₁] = [L₁₁; L₂₁] U₁₁   on one process column, then sent along the rows
//   block row   U₁₂ = L₁₁⁻¹ (P A)₁₂             on one process row, then sent down the columns
//   lookahead   A₂₂ -= L₂₁ U₁₂                  in the next panel's columns, which then starts
//   update      A₂₂ -= L₂₁ U₁₂                  in all others, while that panel is made and sent
//
// The rows of L take their swaps at the end. pipeline/schedules.cpp has this order, and three more.
#include <numeric>

#include "dense/internal/copy.hpp"
#include "dense/internal/update.hpp"
#include "dense/src/factor_kind.hpp"
#include "dense/src/inverse/inverse.hpp"
#include "dense/src/kernels/row_shuffle.hpp"
#include "dense/src/line_sums.hpp"
#include "dense/src/pipeline/panel_steps.hpp"
#include "dense/src/solve/block_substitution.hpp"

namespace lytikos {

const FactorTraits lu_traits{"lu",
                             Structure::general,
                             Triangle::unit_lower,
                             /*pivots=*/true,
                             Status::singular,
                             2.0 / 3,
                             -0.5,
                             &Tuning::lu};

namespace {

template <class Scalar, class Exec>
class LuSteps final : public PanelSteps<Scalar, Exec> {
  using Base = PanelSteps<Scalar, Exec>;
  using Base::a_, Base::columns_, Base::grid_, Base::recorder_, Base::rows_, Base::transport_,
      Base::urgent_, Base::width;

 public:
  LuSteps(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const FactorPlan& plan,
          const FactorOptions& options)
      : Base(exec, a, plan, options),
        shuffle_(grid_.along_column(), rows_, 2 * width(),
                 at_once(this->trailing_columns(0).size())),
        late_shuffle_(grid_.along_column(), rows_, rows_.size,
                      at_once(this->steps() > 1 ? width() : 0)) {
    this->factorizer_ = make_lu_factorizer(this->panel_context(), plan, options.pivoting);
  }

  /// It goes on past a zero pivot, which the diagonal then shows.
  void report(const Diagonal& diagonal, typename Factor<Scalar, Exec>::Findings& findings) {
    findings.failure = diagonal.failure;
    findings.log_determinant = diagonal.log_modulus;
    findings.pivots = std::move(pivots_);
  }

 private:
  /// The columns whose rows move together. Where none travel, a device fits twice as many in the
  /// same room.
  Index at_once(Index columns) const {
    return divide_up(columns, this->plan_.devices && grid_.rows() == 1 ? 2 : 4);
  }

  bool accept_panel(const Panel<Scalar>& panel, const std::vector<Index>& notes) override {
    pivots_.insert(pivots_.end(), notes.begin(), notes.end());
    shuffle_.plan(urgent_.exec(), moves_of_swaps(pivots_, panel.diagonal));
    return true;
  }

  /// U₁₂ = L₁₁⁻¹ (P A)₁₂.
  Transfer form_rows(Index k, const Panel<Scalar>& panel, Range columns) override {
    const Exec& exec = urgent_.exec();
    recorder_.phase("swap rows", exec, Span::Track::urgent, k,
                    [&] { shuffle_.apply(exec, transport_, a_.columns_in(columns)); });
    const Tile<Scalar> home = a_.at(rows_.local(panel.diagonal), columns),
                       u = upper(panel, columns);
    if (panel.owns_top()) {
      recorder_.phase("triangular solve", exec, Span::Track::urgent, k, [&] {
        urgent_.trsm(Side::left, Triangle::unit_lower, Op::plain, panel.top(), home);
        copy_tile(exec, home, u);
      });
    }
    return this->broadcast_down(u, panel.diagonal.begin);
  }

  /// A₂₂ -= L₂₁ U₁₂.
  void subtract_product(const Queue<Scalar, Exec>& queue, const Panel<Scalar>& panel,
                        Range columns) override {
    const Tile<Scalar> trailing = a_.at(panel.local_below(), columns);
    update_all<Scalar>(queue,
                       {{panel.below()}, {upper(panel, columns)}, trailing, this->shortcuts()});
  }

  /// Each block column of L still owes the swaps of all later panels, and takes them in one pass.
  void conclude() override {
    std::vector<Index> destinations(rows_.size);
    std::iota(destinations.begin(), destinations.end(), 0);
    recorder_.phase("swap rows of L", urgent_.exec(), Span::Track::urgent, this->steps(), [&] {
      for (Index k = this->steps() - 1; k > 0; --k) {
        const Range later = this->diagonal(k), columns = columns_.local(this->diagonal(k - 1));
        for (Index i = later.end - 1; i >= later.begin; --i) {
          std::swap(destinations[i], destinations[pivots_[i]]);
        }
        if (columns.empty()) continue;
        late_shuffle_.plan(urgent_.exec(), moves_to(destinations, later.begin));
        late_shuffle_.apply(urgent_.exec(), transport_, a_.columns_in(columns));
      }
    });
  }

  Tile<Scalar> upper(const Panel<Scalar>& panel, Range columns) const {
    return grid_.rows() == 1 ? a_.at(panel.diagonal, columns) : this->block_row(panel, columns);
  }

  RowShuffle<Scalar, Exec> shuffle_;
  RowShuffle<Scalar, Exec> late_shuffle_;
  std::vector<Index> pivots_;
};

template <class Scalar, class Exec>
struct LuKind final : FactorKind<Scalar, Exec> {
  using Matrix = MatrixOn<Scalar, Exec>;
  using Findings = typename Factor<Scalar, Exec>::Findings;
  static constexpr TrianglePair triangles{
      {Triangle::unit_lower, Op::plain}, {Triangle::upper, Op::plain}, Structure::general};

  Factor<Scalar, Exec> factor(const Exec& exec, Matrix&& a,
                              const FactorOptions& options) const override {
    return lu<Scalar>(exec, std::move(a), options);
  }

  /// A⁻¹ = U⁻¹ L⁻¹ P, and op(A)⁻¹ = Pᵀ op(L)⁻¹ op(U)⁻¹.
  void solve(const Exec& exec, const Matrix& factors, const Findings& findings, Matrix& b, Op op,
             const std::function<void(Op)>& permute) const override {
    const TriangularFactor L{Triangle::unit_lower, op}, U{Triangle::upper, op};
    if (op == Op::plain) {
      permute(op);
      solve_with<Scalar>(exec, factors, {L, U}, b, findings.kernels);
    } else {
      solve_with<Scalar>(exec, factors, {U, L}, b, findings.kernels);
      permute(op);
    }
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
    return diagonal_moduli<Scalar>(exec, factors);
  }
};

}  // namespace

template <class Scalar, class Exec>
const FactorKind<Scalar, Exec>& lu_kind() {
  static const LuKind<Scalar, Exec> kind;
  return kind;
}

template <class Scalar, class Exec>
Factor<Scalar, Exec> lu(const Exec& exec, MatrixOn<Scalar, Exec>&& a,
                        const FactorOptions& options) {
  return factor_by<LuSteps<Scalar, Exec>, Scalar>(exec, Factorization::lu, std::move(a), options);
}

#define INSTANTIATE(S, Exec)                              \
  template const FactorKind<S, Exec>& lu_kind<S, Exec>(); \
  template Factor<S, Exec> lu<S>(const Exec&, MatrixOn<S, Exec>&&, const FactorOptions&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
