#pragma once

#include <lytikos/core/index.hpp>

namespace lytikos {

/// The two execution space instances of a factorization.
enum class Stream { bulk, urgent };

/// What a right-looking factorization does at step k. Columns are local ones. Panels and rows run
/// on the urgent stream.
class FactorSteps {
 public:
  FactorSteps() = default;
  FactorSteps(const FactorSteps&) = delete;
  FactorSteps& operator=(const FactorSteps&) = delete;
  virtual ~FactorSteps() = default;

  /// Whether update returns before its work is done.
  virtual bool is_asynchronous() const = 0;
  virtual Index block() const = 0;
  /// All that lies right of panel k.
  virtual Range trailing_columns(Index k) const = 0;

  /// The owners factor panel k, if there is one, and all start its broadcast.
  virtual void start_panel(Index k) = 0;
  /// Waits for it. False, on every rank, if there is none or the factorization has failed.
  virtual bool finish_panel(Index k) = 0;

  /// Forms the block row that multiplies panel k in these columns, and starts its broadcast.
  virtual void start_rows(Index k, Range columns) = 0;
  /// Waits for that.
  virtual void finish_rows(Index k) = 0;

  /// Subtracts the product of the panel and the block row from these columns.
  virtual void update(Index k, Range columns, Stream stream) = 0;
  /// Waits for the bulk stream.
  virtual void finish_updates(Index k) = 0;
};

}  // namespace lytikos
