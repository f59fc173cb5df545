#pragma once

#include <functional>

#include <lytikos/dense/products.hpp>

#include "dense/src/pipeline/interrupts.hpp"
#include "dense/src/pipeline/overlap.hpp"
#include "dense/src/products/panel_feed.hpp"

namespace lytikos {

/// A width at which GEMM runs near its limit, and which is a multiple of `block` where it can be.
Index panel_width(Index block, Index size);

/// A product as a sum of terms, each a block column of the left operand times a block row of the
/// right one, while C stays where it is (van de Geijn and Watts). The panels of the next term
/// travel while this one is added.
///
/// An operand may be C itself, if no term is added to entries that a later one reads.
template <class Scalar, class Exec>
class Summa {
 public:
  struct Term {
    Range inner;
    /// The local rows and columns of C that it reaches, which are those of the update.
    Range rows, columns;
    Update<Scalar> update;
  };

  /// Collective.
  Summa(const Exec& exec, const Operand<Scalar, Exec>& left, const Operand<Scalar, Exec>& right,
        const MatrixOn<Scalar, Exec>& c, const GemmOptions& options, bool backwards = false);

  /// Calls `visit` on each term in turn, which may queue work on `exec`. Collective, and waits.
  void for_each_term(const std::function<void(const Term&)>& visit);
  /// Adds alpha times a term to C. With Structure::hermitian, only to its lower triangle.
  void add(Term term, Scalar alpha, Structure structure = Structure::general);

 private:
  Streams<Scalar, Exec> streams_;
  Transport<Exec> transport_;
  const MatrixOn<Scalar, Exec>& c_;
  Shortcuts shortcuts_;
  InnerPanels inner_;
  std::optional<PanelFeed<Scalar, Exec>> left_, right_;
};

}  // namespace lytikos
