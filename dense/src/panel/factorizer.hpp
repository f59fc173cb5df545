// The ways to factor a panel, behind one interface.
#pragma once

#include <memory>

#include <lytikos/dense/cost.hpp>

#include "dense/internal/copy.hpp"
#include "dense/internal/queue.hpp"
#include "dense/src/panel/panel.hpp"

namespace lytikos {

template <class Scalar>
class PanelFactorizer {
 public:
  PanelFactorizer() = default;
  PanelFactorizer(const PanelFactorizer&) = delete;
  PanelFactorizer& operator=(const PanelFactorizer&) = delete;
  virtual ~PanelFactorizer() = default;

  /// Takes a panel whose top is on its owner alone, and leaves it factored, with its top and its
  /// notes on every rank. Collective over the process column; the last kernels are left queued.
  virtual void factor(const Panel<Scalar>& panel) = 0;
};

/// What a factorizer works with.
template <class Scalar, class Exec>
struct PanelContext {
  const Queue<Scalar, Exec>& queue;
  Transport<Exec>& transport;
  Communicator column;
  PanelLayout<Scalar> layout;

  const Exec& exec() const { return queue.exec(); }
  Array<Scalar, Exec> make_buffer(const char* label, Index rows, Index columns = 1) const {
    return allocate<Scalar, Exec>(label, rows, columns);
  }
  /// The shape of a tile with the panels' width.
  Tile<Scalar> shape(Index rows) const {
    return {nullptr, rows, layout.width, padded_stride<Scalar>(rows)};
  }
  void broadcast(Buffer buffer, int root) const {
    transport.broadcast(exec(), column, buffer, root, quicker_route(column, buffer.bytes)).wait();
  }
};

/// Copies the top of a panel from its owner to the rest of the process column.
template <class Scalar, class Exec>
class TopBroadcast {
 public:
  explicit TopBroadcast(const PanelContext<Scalar, Exec>& context)
      : context_(context),
        packed_(context.make_buffer("lytikos::panel_top", context.layout.width,
                                    context.column.size() > 1 ? context.layout.width : 0)) {}

  void operator()(const Panel<Scalar>& panel) const {
    if (context_.column.size() == 1) return;
    const auto packed = Tile<Scalar>::contiguous(packed_.data(), panel.width(), panel.width());
    if (panel.owns_top()) copy_tile(context_.exec(), panel.top(), packed);
    context_.broadcast({packed.data, packed.size()}, panel.rows.owner(panel.diagonal.begin));
    if (!panel.owns_top()) copy_tile(context_.exec(), packed, panel.top());
  }

 private:
  PanelContext<Scalar, Exec> context_;
  Array<Scalar, Exec> packed_;
};

// Both allocate on this rank alone, for a plan that is complete.

template <class Scalar, class Exec>
std::unique_ptr<PanelFactorizer<Scalar>> make_lu_factorizer(
    const PanelContext<Scalar, Exec>& context, const DensePlan& plan, Pivoting pivoting);

template <class Scalar, class Exec>
std::unique_ptr<PanelFactorizer<Scalar>> make_cholesky_factorizer(
    const PanelContext<Scalar, Exec>& context, const DensePlan& plan);

}  // namespace lytikos
