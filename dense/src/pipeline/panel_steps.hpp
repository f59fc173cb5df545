#pragma once

#include <array>
#include <optional>
#include <vector>

#include <lytikos/comm/transport.hpp>
#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/options.hpp>

#include "dense/src/factorization.hpp"
#include "dense/src/panel/factorizer.hpp"
#include "dense/src/pipeline/interrupts.hpp"
#include "dense/src/pipeline/overlap.hpp"
#include "dense/src/pipeline/recorder.hpp"
#include "dense/src/pipeline/steps.hpp"

namespace lytikos {

/// What LU and Cholesky share: the two streams, the buffers of panels and block rows, their
/// broadcasts, and the record of it all.
template <class Scalar, class Exec>
class PanelSteps : public FactorSteps {
 public:
  /// Allocates on this rank alone.
  PanelSteps(const Exec& exec, const MatrixOn<Scalar, Exec>& a, const FactorPlan& plan,
             const FactorOptions& options);

  /// Factors the matrix under the plan's schedule.
  void run();

  bool is_asynchronous() const final { return is_device<Exec>; }
  Index block() const final { return rows_.block; }
  Range trailing_columns(Index k) const final;
  void start_panel(Index k) final;
  bool finish_panel(Index k) final;
  void start_rows(Index k, Range columns) final;
  void finish_rows(Index k) final;
  void update(Index k, Range columns, Stream stream) final;
  void finish_updates(Index k) final;

 protected:
  /// Takes note of a panel that has arrived. False stops the factorization.
  virtual bool accept_panel(const Panel<Scalar>& panel, const std::vector<Index>& notes) = 0;
  /// Returns the broadcasts that it started.
  virtual Transfer form_rows(Index k, const Panel<Scalar>& panel, Range columns) = 0;
  virtual void subtract_product(const Queue<Scalar, Exec>& queue, const Panel<Scalar>& panel,
                                Range columns) = 0;
  /// What is left to do after the last step.
  virtual void conclude() {}

  /// The widest panel.
  Index width() const { return smaller(block(), order_); }
  Index steps() const { return divide_up(order_, block()); }
  Range diagonal(Index k) const { return Range{0, order_}.piece(k * block(), block()); }
  /// The buffer for these columns of a panel's block row.
  Tile<Scalar> block_row(const Panel<Scalar>& panel, Range columns) const;
  /// Starts a broadcast of whole columns of a buffer from the process row that owns `global_row`.
  Transfer broadcast_down(Tile<Scalar> tile, Index global_row);
  Shortcuts shortcuts() const { return {options_.matrix_units, options_.gemm3m}; }
  PanelContext<Scalar, Exec> panel_context() {
    return {urgent_, transport_, grid_.along_column(), layout_};
  }

  FactorPlan plan_;
  Streams<Scalar, Exec> streams_;
  const Queue<Scalar, Exec>&bulk_ = streams_.bulk, &urgent_ = streams_.urgent;
  ProcessGrid grid_;
  BlockCyclic rows_;
  BlockCyclic columns_;
  Tile<Scalar> a_;
  FactorOptions options_;
  Transport<Exec> transport_;
  Recorder recorder_;
  /// The constructor of a factorization sets it.
  std::unique_ptr<PanelFactorizer<Scalar>> factorizer_;

 private:
  /// A broadcast, and when it started.
  struct Flight {
    Transfer transfer;
    double start = 0;
  };

  bool factors_in_place() const;
  Panel<Scalar> panel(Index k) const;
  Route route_for(Index bytes) const;

  Index order_;
  PanelLayout<Scalar> layout_;
  std::array<Array<Scalar, Exec>, 2> panels_;
  Array<Scalar, Exec> block_row_;
  std::array<Flight, 2> panel_flights_;
  Flight row_flight_;
  InterruptChecks interrupts_{grid_.all()};
};

/// Plans, checks that `a` is finite, and factors it by Steps, whose `report` adds the outcome.
template <class Steps, class Scalar, class Exec>
Factor<Scalar, Exec> factor_by(const Exec& exec, Factorization kind, MatrixOn<Scalar, Exec>&& a,
                               const FactorOptions& options) {
  const Region region(std::string("lytikos::") + traits_of(kind).name);
  FactorPlan plan = plan_factorization<Scalar, Exec>(kind, a, options);
  auto findings = examine<Scalar>(exec, kind, a, plan.kernels, options.timeline);
  if (findings.failure.status == Status::ok) {
    plan.kernels = findings.kernels;
    findings.gemm3m = options.gemm3m;
    std::optional<Steps> steps;
    a.grid().all().collectively([&] { steps.emplace(exec, a, plan, options); });
    steps->run();
    steps->report(inspect_diagonal<Scalar>(exec, a), findings);
  }
  return {kind, std::move(a), std::move(findings)};
}

}  // namespace lytikos
