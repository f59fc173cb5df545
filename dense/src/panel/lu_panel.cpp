#include "dense/src/kernels/recursive_lu.hpp"
#include "dense/src/panel/gathered.hpp"
#include "dense/src/panel/tournament.hpp"

namespace lytikos {
namespace {

/// All ranks eliminate in their own rows, and meet to find each pivot.
template <class Scalar, class Exec>
class LuPanelByColumns final : public PanelFactorizer<Scalar> {
 public:
  explicit LuPanelByColumns(const PanelContext<Scalar, Exec>& context)
      : queue_(context.queue),
        share_top_(context),
        lu_(context.exec(), context.layout.most_rows(), context.layout.width, &context.column) {}

  void factor(const Panel<Scalar>& panel) override {
    share_top_(panel);
    lu_.factor(queue_, panel);
  }

 private:
  const Queue<Scalar, Exec>& queue_;
  TopBroadcast<Scalar, Exec> share_top_;
  RecursiveLu<Scalar, Exec> lu_;
};

/// The panel goes to the host's cores and back, so no device waits in the search for pivots.
template <class Scalar, class Exec>
class LuPanelOnHost final : public PanelFactorizer<Scalar> {
  using Host = StagingMemory<Exec>;

 public:
  LuPanelOnHost(const PanelContext<Scalar, Exec>& context, DensePlan plan, Pivoting pivoting)
      : exec_(context.exec()),
        layout_(context.layout),
        queue_(HostExecution(), plan.kernels),
        transport_(context.column),
        copy_(allocate<Scalar, Host>("lytikos::host_panel", layout_.buffer_size())) {
    plan.panel = PanelStrategy::columns;
    on_host_ = make_lu_factorizer<Scalar, HostExecution>(
        {queue_, transport_, context.column, layout_}, plan, pivoting);
  }

  void factor(const Panel<Scalar>& panel) override {
    const Buffer buffer = layout_.message(panel);
    char* const host = reinterpret_cast<char*>(copy_.data());
    copy_elements<Host, Exec>(exec_, host, buffer.data, buffer.bytes);
    exec_.fence();
    on_host_->factor(layout_.panel_in(copy_.data(), panel.diagonal));
    copy_elements<Exec, Host>(exec_, buffer.data, host, buffer.bytes);
  }

 private:
  Exec exec_;
  PanelLayout<Scalar> layout_;
  Queue<Scalar, HostExecution> queue_;
  Transport<HostExecution> transport_;
  Array<Scalar, Host> copy_;
  std::unique_ptr<PanelFactorizer<Scalar>> on_host_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<PanelFactorizer<Scalar>> make_lu_factorizer(
    const PanelContext<Scalar, Exec>& context, const DensePlan& plan, Pivoting pivoting) {
  if (plan.panel == PanelStrategy::host) {
    return std::make_unique<LuPanelOnHost<Scalar, Exec>>(context, plan, pivoting);
  }
  // A tournament of one is partial pivoting.
  if (pivoting == Pivoting::tournament && context.column.size() > 1) {
    return std::make_unique<TournamentLuPanel<Scalar, Exec>>(context);
  }
  if (plan.panel == PanelStrategy::columns) {
    return std::make_unique<LuPanelByColumns<Scalar, Exec>>(context);
  }
  return std::make_unique<GatheredLuPanel<Scalar, Exec>>(context);
}

#define INSTANTIATE(S, Exec)                                                                    \
  template std::unique_ptr<PanelFactorizer<S>> make_lu_factorizer(const PanelContext<S, Exec>&, \
                                                                  const DensePlan&, Pivoting);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
