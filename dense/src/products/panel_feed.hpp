#pragma once

#include <array>
#include <optional>

#include "dense/internal/update.hpp"
#include "dense/src/redistribution/box_exchange.hpp"

namespace lytikos {

/// op(A), or op(T) for a triangle T of A, as a factor of a distributed product.
template <class Scalar, class Exec>
struct Operand {
  const MatrixOn<Scalar, Exec>& matrix;
  Op op = Op::plain;
  std::optional<Triangle> triangle = std::nullopt;
};

/// The inner dimension of a product, in panels of one width.
struct InnerPanels {
  Index size;
  Index width;
  bool backwards = false;

  Index count() const { return divide_up(size, width); }
  Range operator[](Index step) const {
    return Range{0, size}.piece((backwards ? count() - 1 - step : step) * width, width);
  }
};

/// Brings the panels of an operand to where a product C needs them. On the left that is a block
/// column, which each rank gets for its rows of C. On the right it is a block row.
///
/// A panel is first collected on one process column (or row), which takes no message if it is
/// there already, and then broadcast. The one happens two steps ahead, and the other one step.
template <class Scalar, class Exec>
class PanelFeed {
 public:
  struct Panel {
    Multiplicand<Scalar> entries;
    /// The local rows (or columns) of C that it reaches. A triangle leaves some out.
    Range outer;
  };

  /// Allocates on this rank alone. Its copies run on `exec`.
  PanelFeed(const Exec& exec, Transport<Exec>& transport, Side side,
            const Operand<Scalar, Exec>& operand, const MatrixOn<Scalar, Exec>& c,
            const InnerPanels& inner);
  ~PanelFeed();
  PanelFeed(const PanelFeed&) = delete;
  PanelFeed& operator=(const PanelFeed&) = delete;

  /// Sends this step's panel, if there is one, over that of two steps before, which no kernel may
  /// still read. The operand must not change in the next panel until that is sent. Collective.
  void send(Index step);
  /// Waits for it. Any instance can then read it, whatever becomes of the operand.
  Panel receive(Index step);
  /// Moves the messages along.
  bool is_idle();

 private:
  /// Global, as are the box's, which is in the operand as it is stored.
  Range outer_of(Index step) const;
  MatrixBox box_of(Index step) const;
  Tile<Scalar> tile_of(Index step) const;

  Exec exec_;
  Transport<Exec>& transport_;
  Operand<Scalar, Exec> operand_;
  InnerPanels inner_;
  /// Whether a panel is some of the columns that are stored, and not of the rows.
  bool is_tall_;
  /// The axis of C that panels follow, and where along the other one each is collected.
  BlockCyclic outer_, roots_;
  Communicator along_;
  /// None where each panel is on all its ranks already, and can be used in place.
  std::optional<BoxExchange<Scalar, Exec>> exchange_;
  std::array<std::shared_ptr<Scalar>, 2> buffers_;
  std::array<Transfer, 2> broadcasts_;
};

}  // namespace lytikos
