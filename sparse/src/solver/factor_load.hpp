#pragma once

#include <lytikos/sparse/strategy.hpp>

namespace lytikos {

/// What the factor of a matrix on a grid costs the busiest rank of a task. `entry` is the bytes of
/// one of its entries.
class FactorLoad {
 public:
  FactorLoad(const WaveTask& task, const Extents& grid, const Machine& machine, bool compresses);

  /// Whether a rank can number its nodes in 32 bits. The fronts would fill any memory long before.
  bool is_numbered() const { return nodes_ < 1e9; }

  /// The bytes that it always holds, and those that come on top while it is made, or while it
  /// solves for a `block`. Each node brings so many `numbers` of `number` bytes to the
  /// factorization.
  double kept_bytes(double entry) const;
  double factoring_bytes(double entry, double numbers, double number) const;
  double solving_bytes(double entry, Index block) const;

  double setup_seconds(double entry) const;
  /// For one column of a block, in one pass through the factor.
  double pass_seconds(double entry, Index block) const;

 private:
  /// The time of a multiplication of two entries.
  double product_seconds(double entry) const;

  Machine machine_;
  int ranks_;
  /// Of a launch on a device, and zero on a host.
  double launch_seconds_;
  double nodes_, products_ = 0, factor_entries_ = 0, update_entries_ = 0, vector_rows_ = 0,
                 table_bytes_ = 0, factoring_launches_ = 0, solving_launches_ = 0;
  /// The entries of the factor before any compression.
  double dense_entries_ = 0;
  /// The entries that arrive from other ranks while factoring, and for one column of a solve.
  double factoring_traffic_ = 0, solving_traffic_ = 0;
};

}  // namespace lytikos
