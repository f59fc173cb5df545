#include <lytikos/core/launch.hpp>

#include "dense/src/panel/factorizer.hpp"

namespace lytikos {
namespace {

template <class Scalar>
struct MarkFailedPivots {
  Panel<Scalar> panel;
  KOKKOS_FUNCTION void operator()(Index j) const {
    panel.notes[j] = real_part(panel.tile(j, j)) > 0 ? 0 : 1;
  }
};

/// L₁₁ L₁₁ᴴ = A₁₁ on the owner of the top, and L₂₁ = A₂₁ L₁₁⁻ᴴ on every rank.
template <class Scalar, class Exec>
class CholeskyPanel : public PanelFactorizer<Scalar> {
 public:
  explicit CholeskyPanel(const PanelContext<Scalar, Exec>& context)
      : queue_(context.queue), share_top_(context) {
    queue_.prepare_potrf(context.shape(context.layout.width));
  }

  void factor(const Panel<Scalar>& panel) final {
    if (panel.owns_top()) factor_top(panel.top());
    share_top_(panel);
    for_each_index("lytikos::mark_failed_pivots", queue_.exec(), panel.width(),
                   MarkFailedPivots<Scalar>{panel});
    queue_.trsm(Side::right, Triangle::lower, Op::adjoint, panel.top(), panel.below());
  }

 protected:
  virtual void factor_top(Tile<Scalar> top) { queue_.potrf(top); }

  const Queue<Scalar, Exec>& queue_;

 private:
  TopBroadcast<Scalar, Exec> share_top_;
};

template <class Scalar, class Exec>
class CholeskyPanelWithHost final : public CholeskyPanel<Scalar, Exec> {
  using Host = StagingMemory<Exec>;

 public:
  CholeskyPanelWithHost(const PanelContext<Scalar, Exec>& context, Kernels kernels)
      : CholeskyPanel<Scalar, Exec>(context),
        host_queue_(HostExecution(), kernels),
        packed_(
            context.make_buffer("lytikos::panel_top", context.layout.width, context.layout.width)),
        on_host_(allocate<Scalar, Host>("lytikos::host_panel", packed_.size())) {
    host_queue_.prepare_potrf(context.shape(context.layout.width));
  }

 private:
  void factor_top(Tile<Scalar> top) override {
    const Exec& exec = this->queue_.exec();
    const auto packed = Tile<Scalar>::contiguous(packed_.data(), top.rows, top.rows);
    copy_tile(exec, top, packed);
    copy_elements<Host, Exec>(exec, on_host_.data(), packed.data, packed.size());
    exec.fence();
    host_queue_.potrf(Tile<Scalar>::contiguous(on_host_.data(), top.rows, top.rows));
    copy_elements<Exec, Host>(exec, packed.data, on_host_.data(), packed.size());
    copy_tile(exec, packed, top);
  }

  Queue<Scalar, HostExecution> host_queue_;
  Array<Scalar, Exec> packed_;
  Array<Scalar, Host> on_host_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<PanelFactorizer<Scalar>> make_cholesky_factorizer(
    const PanelContext<Scalar, Exec>& context, const DensePlan& plan) {
  if (plan.panel != PanelStrategy::host) {
    return std::make_unique<CholeskyPanel<Scalar, Exec>>(context);
  }
  return std::make_unique<CholeskyPanelWithHost<Scalar, Exec>>(context, plan.kernels);
}

#define INSTANTIATE(S, Exec)                                             \
  template std::unique_ptr<PanelFactorizer<S>> make_cholesky_factorizer( \
      const PanelContext<S, Exec>&, const DensePlan&);
LYTIKOS_FOR_EACH_SCALAR_AND_SPACE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace lytikos
